package ledger

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/recall/recall/internal/calendar"
	"github.com/recall/recall/internal/edit"
	"github.com/recall/recall/internal/edit/journal"
)

const decisionWindow = 20

// AddDecision adds a dated line to the decision log.
func (l Ledger) AddDecision(ctx context.Context, text, project string, now time.Time) (Change, error) {
	if strings.TrimSpace(text) == "" {
		return Change{}, edit.Mistakef("the text is empty; say what was decided, and why")
	}
	return l.change(ctx, func(d *draft) error {
		items := func() []edit.Span {
			body := decisions.body(d.ledger)
			return edit.OutlineOf(d.ledger.Lines()).Items(body)
		}
		before := items()
		at, newestFirst := decisions.body(d.ledger).To, datesFall(d.ledger.Lines(), before)
		if newestFirst {
			at = before[0].From
		} else if len(before) > 0 {
			at = before[len(before)-1].To
		}
		d.ledger.InsertBlock(at, edit.Item("**["+now.Format(time.DateOnly)+"]**: ", journal.Mark(edit.Defuse(text), project))...)
		after := items()
		if newestFirst {
			slices.Reverse(after)
		}
		d.Created = true
		d.trim(decisions, after, decisionWindow)
		return nil
	})
}

// datesFall reports whether a log is kept newest first.
func datesFall(lines []string, items []edit.Span) bool {
	falls, above := 0, calendar.Date{}
	for _, item := range items {
		date, _, dated := calendar.Find(lines[item.From])
		if dated && !above.IsZero() {
			falls += cmp.Compare(above.Unix, date.Unix)
		}
		above = date
	}
	return falls > 0
}

// Findings is what one run found out.
type Findings struct{ Hypotheses, Evidence, Conclusions, Actions, Project string }

var findingLabels = []string{"Formulated Hypotheses", "Evidence Gathered", "Root Cause & Conclusions", "Proposed Actions"}

// SetFindings replaces the findings of the last run, which go to the archive. Anything else in the section stays.
func (l Ledger) SetFindings(ctx context.Context, found Findings, now time.Time) (Change, error) {
	if strings.TrimSpace(found.Hypotheses+found.Evidence+found.Conclusions+found.Actions) == "" {
		return Change{}, edit.Mistakef("the findings are empty; give hypotheses, evidence, conclusions or actions")
	}
	clean := func(value string) string { return edit.Defuse(strings.TrimSpace(value)) }
	return l.change(ctx, func(d *draft) error {
		var lines []string
		for i, value := range []string{clean(found.Hypotheses), wrap(clean(found.Evidence)), clean(found.Conclusions), clean(found.Actions)} {
			value = journal.Mark(cmp.Or(value, d.ledger.Either("—", "-")), found.Project)
			lines = append(lines, edit.Item("**"+findingLabels[i]+"**: ", value)...)
		}
		body := findings.body(d.ledger)
		old := findingsIn(d.ledger.Lines(), body)
		var replaced []string
		for _, item := range old {
			replaced = append(replaced, closed(d.ledger.Lines()[item.From:item.To])...)
		}
		if slices.Equal(replaced, lines) {
			return nil
		}
		if d.Created = len(old) == 0; !d.Created {
			d.keep(findings, slices.Concat([]string{"### Replaced on " + now.Format(time.DateOnly), ""}, replaced))
		}
		at := body.To
		for _, item := range slices.Backward(old) {
			d.ledger.Splice(item.From, item.To)
			at = item.From
		}
		d.ledger.InsertBlock(at, lines...)
		return nil
	})
}

// findingsIn returns the labelled items of a section, each with any lines that follow it without a break.
func findingsIn(lines []string, body edit.Span) (found []edit.Span) {
	outline := edit.OutlineOf(lines)
	for _, item := range outline.Items(body) {
		opening := strings.ToLower(strings.TrimLeft(lines[item.From], "-*+_ "))
		if !slices.ContainsFunc(findingLabels, func(label string) bool { return strings.HasPrefix(opening, strings.ToLower(label[:10])) }) {
			continue
		}
		for ; item.To < body.To; item.To++ {
			line := lines[item.To]
			if level, _ := outline.Heading(item.To); !outline.IsQuoted(item.To) && (level > 0 || line == "" || edit.IsItem(line)) {
				break
			}
		}
		found = append(found, item)
	}
	return found
}
