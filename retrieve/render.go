package retrieve

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/recall/recall/corpus"
	"github.com/recall/recall/internal/analysis"
	"github.com/recall/recall/internal/calendar"
	"github.com/recall/recall/route"
)

// A context reads:
//
//	Memory of project Atlas (route project_memory).
//	Conflict: a.md L9 (2026-05-12) is newer than b.md L7 (2026-03-04).
//
//	## a.md (2026-05-12)
//	[L9 Decisions]
//	> - We moved to PostgreSQL.
//
// Every line from a file starts with ">", so no text of a file can pass for the frame.

// render fills in the context, the refs and the conflicts.
func (s *search) render(result *SearchResult) {
	defer s.trace.finish("render")
	budget, say := s.args.MaxTokens*analysis.TokenSize, english
	if s.question.sentence.Chinese() {
		say = chinese
	}
	s.trace.Budget.MaxTokens = s.args.MaxTokens
	if s.decision.Route == route.None {
		s.traceCandidates(nil)
		return
	}
	if s.decision.MustAsk() {
		s.traceCandidates(nil)
		if result.Context = say.ask(s.decision.Selection.Reason); analysis.Size(result.Context) > budget {
			result.Context = within(say.unselectedBriefly, budget)
		}
		return
	}
	opening := say.user
	if id := s.decision.Project(); id != "" {
		opening = fmt.Sprintf(say.project, oneLine(analysis.Prefix(s.projects.find(id).Name, 20*analysis.TokenSize)))
	}
	p := s.packConflicts(budget-analysis.Size(opening+fmt.Sprintf(say.cut, 1000)), say)
	var body strings.Builder
	for _, e := range p.excerpts {
		s.write(&body, e)
		result.Refs.Files = append(result.Refs.Files, e.file.Doc.ID)
	}
	if len(p.cut) > 0 {
		fmt.Fprintf(&body, say.cut, len(p.cut))
	} else if len(p.excerpts) == 0 {
		body.WriteString(say.nothing)
	}
	for _, c := range s.conflicts {
		described := s.describe(c)
		notice := "\n" + say.conflict(described)
		shown := p.shows(c) && analysis.Size(opening+notice+body.String()) <= budget
		if shown {
			opening, result.Conflicts = opening+notice, append(result.Conflicts, described)
		}
		s.trace.Conflicts = append(s.trace.Conflicts, TracedConflict{described, c.newer.Text, c.older.Text, shown})
	}
	result.Context = within(opening+body.String(), budget)
	s.traceCandidates(p)
}

// within cuts a frame that is larger than the whole budget, and marks the cut.
func within(text string, budget int) string {
	if analysis.Size(text) <= budget {
		return text
	}
	return analysis.Prefix(text, budget-1) + "…"
}

// packConflicts packs as many conflicts as fit whole, each with its notice. Of the
// others only the newer side is quoted: the older one alone would mislead.
func (s *search) packConflicts(room int, say *phrases) *packer {
	named := slices.Clone(s.conflicts)
	var unnamed []conflictPair
	for {
		left := room
		for _, c := range named {
			left -= analysis.Size("\n" + say.conflict(s.describe(c)))
		}
		p, unfit := s.pack(left, unnamed), len(named)-1
		for unfit >= 0 && p.shows(named[unfit]) {
			unfit--
		}
		if unfit < 0 {
			return p
		}
		unnamed, named = append(unnamed, named[unfit]), slices.Delete(named, unfit, unfit+1)
	}
}

// shows reports whether both sides are quoted, the newer first.
func (p *packer) shows(c conflictPair) bool {
	place := func(side claim) int {
		return slices.IndexFunc(p.excerpts, func(e *excerpt) bool { return e.file == side.passage.File })
	}
	return p.quotes(c.newer) && p.quotes(c.older) && place(c.newer) <= place(c.older)
}

func (p *packer) quotes(c claim) bool {
	return slices.ContainsFunc(p.excerpts, func(e *excerpt) bool {
		return e.file == c.passage.File && slices.Contains(e.passages, c.passage.Index)
	})
}

var unbracket = strings.NewReplacer("[", "(", "]", ")")

type textWriter interface{ WriteString(string) (int, error) }

// sizer measures what would be written, so that the budget and the text cannot disagree.
type sizer int

func (n *sizer) WriteString(text string) (int, error) {
	*n += sizer(analysis.Size(text))
	return len(text), nil
}

func (s *search) measure(e *excerpt) int {
	var size sizer
	s.write(&size, e)
	return int(size)
}

func (s *search) write(w textWriter, e *excerpt) {
	put := func(texts ...string) {
		for _, text := range texts {
			_, _ = w.WriteString(text) // neither writer can fail
		}
	}
	doc := e.file.Doc
	runs := s.runs(e)
	date := doc.Passages[runs[0].first].Date
	put("\n\n## ", oneLine(doc.ID), " (", s.dateLabel(&doc.Document, date), ")")
	section := -1
	for _, run := range runs {
		first, last := &doc.Passages[run.first], &doc.Passages[run.last]
		put("\n[L", strconv.Itoa(first.Line))
		if last.EndLine > first.Line {
			put("-", strconv.Itoa(last.EndLine))
		}
		if first.Section != section && first.Section >= 0 && !isOnlyDate(doc.Sections[first.Section].Heading) {
			put(" ", unbracket.Replace(oneLine(analysis.Prefix(doc.Sections[first.Section].Heading, 15*analysis.TokenSize))))
		}
		if offset := s.ranker.Filter.Offset; first.Date != date && !sameDay(first.Date, date, offset) {
			put(", ", first.Date.Format(offset))
		}
		if section = first.Section; first.Untrusted {
			put(", untrusted")
		}
		put("]")
		text := doc.Text[first.Start:last.End]
		if e.clipped != "" {
			text = e.clipped + " […]"
		}
		for line := range strings.SplitSeq(strings.Map(asNewline, text), "\n") {
			put("\n> ", line)
		}
	}
}

// A run is passages that follow each other and share a marker.
type run struct{ first, last int }

// runs come in the order of the file, except that the newer side of a conflict within it goes first.
func (s *search) runs(e *excerpt) (runs []run) {
	passages, newer := e.file.Doc.Passages, -1
	for _, c := range s.conflicts {
		if c.newer.passage.File == e.file && c.older.passage.File == e.file && c.newer.passage.Index > c.older.passage.Index {
			newer = max(newer, c.newer.passage.Index)
		}
	}
	for _, i := range e.passages {
		if n := len(runs) - 1; n >= 0 && runs[n].last == i-1 && i != newer {
			before, p := &passages[i-1], &passages[i]
			if before.Section == p.Section && before.Untrusted == p.Untrusted && p.Line <= before.EndLine+2 && sameDay(before.Date, p.Date, s.ranker.Filter.Offset) {
				runs[n].last = i
				continue
			}
		}
		runs = append(runs, run{i, i})
	}
	if n := slices.IndexFunc(runs, func(r run) bool { return r.first == newer }); n > 0 {
		runs = slices.Concat(runs[n:n+1], runs[:n], runs[n+1:])
	}
	return runs
}

func sameDay(a, b corpus.Date, offset int) bool {
	return a.Span(offset).From/calendar.Day == b.Span(offset).From/calendar.Day
}

func (s *search) dateLabel(doc *corpus.Document, date corpus.Date) string {
	label := date.Format(s.ranker.Filter.Offset)
	if date.Source == corpus.FromModTime {
		label = "modified " + label
	}
	// A role's notes on its project go stale fast.
	if age := (calendar.Wall(s.now) - date.Span(s.ranker.Filter.Offset).From) / calendar.Day; doc.Role != "" && doc.Type == corpus.TypeProject && age > 1 {
		label += fmt.Sprintf(", %d days old", age)
	}
	if doc.ReplacedBy != "" {
		label += ", superseded"
	}
	return label
}

func isOnlyDate(heading string) bool {
	return len(heading) >= 8 && strings.Trim(heading, "0123456789-:/ ") == ""
}

// asNewline maps whatever a reader might take for a line break to one.
func asNewline(r rune) rune {
	if r == '\r' || r == '\v' || r == '\f' || r == '\u0085' || r == '\u2028' || r == '\u2029' {
		return '\n'
	}
	return r
}

// oneLine keeps a name from breaking out of its line of the frame.
func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(asNewline(r)) {
			return ' '
		}
		return r
	}, text)
}
