// Package ledger keeps lessons-learned.md: its ledgers of tasks and hypotheses, its
// decision log and the findings of the current run. Whatever leaves that file is
// first saved to an archive beside it, which has the same sections and is searched too.
package ledger

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/recall/recall/corpus"
	"github.com/recall/recall/internal/edit"
)

const (
	fileName    = "lessons-learned.md"
	archiveName = "lessons-learned-archive.md"
)

// A section is one of the file's four parts.
type section struct {
	heading, archived string   // as recall writes them
	word              string   // by which any spelling of them is known
	columns           []string // if it holds a table
}

var (
	tasks      = section{"📋 Task Ledger", "Task Ledger", "task ledger", []string{"ID", "Status", "Goal", "PR/Ref", "Details"}}
	hypotheses = section{"🧪 Hypothesis Ledger", "Hypothesis Ledger", "hypothesis ledger", []string{"Hypothesis", "Status", "Evidence"}}
	decisions  = section{"📜 Decision Log (Append-Only)", "Decision Log", "decision log", nil}
	findings   = section{"📝 Detailed Investigation Findings (Current Run)", "Investigation Findings of Earlier Runs", "investigation findings", nil}
)

func (s section) find(t *edit.Text) (edit.Span, bool) {
	return edit.OutlineOf(t.Lines()).Section(func(level int, title string) bool { return level > 1 && strings.Contains(title, s.word) })
}

// body returns the section's lines, adding the section to a file that lacks it.
func (s section) body(f *edit.File) edit.Span {
	if _, found := s.find(&f.Text); !found && path.Base(f.Name) == archiveName {
		f.Append("## " + s.archived)
	} else if !found {
		f.Append("## " + s.heading)
	}
	body, _ := s.find(&f.Text)
	return body
}

// table returns the section's table, starting one under the given head if there is none.
func (s section) table(f *edit.File, head ...string) table {
	body := s.body(f)
	if found := tableIn(&f.Text, body); found.header >= 0 {
		return found
	}
	if len(head) == 0 {
		head = []string{"| " + strings.Join(s.columns, " | ") + " |", "|" + strings.Repeat(" :--- |", len(s.columns))}
	}
	f.InsertBlock(body.To, head...)
	return tableIn(&f.Text, s.body(f))
}

// Ledger is one lessons-learned.md, which need not exist yet.
type Ledger struct {
	tree edit.Tree
	Name string
}

// Find returns the ledger at the top of a tree, else its only one, else a new one at the top.
func Find(tree edit.Tree) (Ledger, error) {
	if tree.Has(fileName) || !tree.Has(".") {
		return Ledger{tree, fileName}, nil
	}
	listing, err := corpus.Tree{Roots: []corpus.Root{{Dir: tree.Dir()}}}.Scan(nil)
	if err != nil {
		return Ledger{}, err
	}
	var names []string
	for _, file := range listing.Files {
		if path.Base(file.ID) == fileName {
			names = append(names, file.ID)
		}
	}
	if len(names) > 1 {
		return Ledger{}, edit.Mistakef("the tree has %d ledgers (%s); name the folder of one with --root", len(names), strings.Join(names[:min(len(names), 5)], ", "))
	}
	return Ledger{tree, append(names, fileName)[0]}, nil
}

// Change says what a write did.
type Change struct {
	File     string
	Created  bool   // it added a row, and did not update one
	Archive  string // the file that anything was moved to
	Archived int
}

// A draft is the ledger and its archive while they are being changed.
type draft struct {
	ledger, archive *edit.File
	Change
}

func (l Ledger) change(ctx context.Context, change func(*draft) error) (Change, error) {
	if err := l.tree.Writable(l.Name); err != nil {
		return Change{}, err
	}
	var d draft
	err := l.tree.Change(ctx, func(tx *edit.Tx) (err error) {
		d = draft{}
		if d.ledger, err = tx.Open(l.Name); err != nil {
			return err
		}
		if d.archive, err = tx.Open(path.Join(path.Dir(l.Name), archiveName)); err != nil {
			return err
		}
		if d.File = d.ledger.Name; d.ledger.IsBlank() {
			d.ledger.Append("# Gemini Bot Brain: Memory & State")
			tasks.table(d.ledger)
			hypotheses.table(d.ledger)
			decisions.body(d.ledger)
			findings.body(d.ledger)
		}
		if err := cmp.Or(d.ledger.CheckRecalled(), change(&d)); err != nil {
			return err
		}
		return tx.Save(d.archive, d.ledger)
	})
	return d.Change, err
}

// keep copies lines to the end of the archive's section. If they are there already, an earlier try
// was cut short; only a decision can rightly be made twice.
func (d *draft) keep(s section, lines []string) {
	if d.archive.IsBlank() {
		d.archive.Append("# Archive of " + fileName)
	}
	d.Archive, d.Archived = d.archive.Name, d.Archived+1
	at := s.body(d.archive).To
	if s.columns != nil {
		head := s.table(d.ledger).header
		at = s.table(d.archive, d.ledger.Lines()[head:head+2]...).end
	}
	switch {
	case at >= len(lines) && slices.Equal(d.archive.Lines()[at-len(lines):at], lines) && s.word != decisions.word:
	case s.columns != nil:
		d.archive.Insert(at, lines...)
	default:
		d.archive.InsertBlock(at, lines...)
	}
}

// trim archives and removes what lies beyond a window. spans are oldest first.
func (d *draft) trim(s section, spans []edit.Span, window int) {
	old := slices.Clone(spans[:max(0, len(spans)-window)])
	for _, span := range old {
		d.keep(s, d.ledger.Lines()[span.From:span.To])
	}
	slices.SortFunc(old, func(a, b edit.Span) int { return b.From - a.From })
	for _, span := range old {
		d.ledger.Splice(span.From, span.To)
	}
}

func wrap(evidence string) string {
	if evidence == "" {
		return ""
	}
	return edit.OpenUntrusted + evidence + edit.CloseUntrusted
}
