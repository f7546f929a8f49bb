package inspect

import (
	"strings"

	"github.com/recall/recall/internal/traces"
	"github.com/recall/recall/retrieve"
)

// View is a trace with what a page needs to draw it.
type View struct {
	retrieve.Status
	Trace   *traces.Record `json:"trace"`
	Command string         `json:"command"` // the same search, for a shell
	// Marks splits each text of the trace in which a term occurs. Its odd pieces are the matches.
	Marks map[string][]string `json:"marks"`
}

// NewView marks the passages, the conflicts and the quoted lines of the context.
func NewView(r *traces.Record) *View {
	v := &View{Status: retrieve.Status{OK: true}, Trace: r, Command: searchCommand(r.Args, ""), Marks: make(map[string][]string)}
	for _, c := range r.Candidates {
		for _, p := range c.Passages {
			v.mark(p.Text)
		}
	}
	for _, c := range r.Conflicts {
		v.mark(c.NewerText)
		v.mark(c.OlderText)
	}
	for line := range strings.SplitSeq(r.Context, "\n") {
		if quote, ok := strings.CutPrefix(line, "> "); ok {
			v.mark(quote)
		}
	}
	return v
}

func (v *View) mark(text string) {
	var pieces []string
	at := 0
	for _, m := range v.Trace.Matches(text) {
		pieces, at = append(pieces, text[at:m.Start], text[m.Start:m.End]), m.End
	}
	if len(pieces) > 0 {
		v.Marks[text] = append(pieces, text[at:])
	}
}
