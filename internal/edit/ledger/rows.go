package ledger

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/recall/recall/internal/edit"
	"github.com/recall/recall/internal/edit/journal"
	"github.com/recall/recall/internal/notation"
)

const taskWindow = 50

// Task is a row of the task ledger. In an update, an empty field keeps its cell.
type Task struct {
	ID, Status, Goal, Ref, Details string
	Project                        string // with which the goal of a new one is marked
}

// PutTask updates the task with the given id or adds one, under the next id if it has none.
// A task that was archived comes back with what it had.
func (l Ledger) PutTask(ctx context.Context, task Task) (id string, change Change, err error) {
	change, err = l.change(ctx, func(d *draft) error {
		current, archived := tasks.table(d.ledger), tasks.tables(&d.archive.Text)
		id = cmp.Or(escape(edit.OneLine(task.ID)), nextID(append(archived, current)))
		_, r, listed := findRow([]table{current}, idField, id)
		from, old, wasArchived := findRow(archived, idField, id)
		switch _, hasIDs := current.places[idField]; {
		case !hasIDs:
			return edit.Mistakef("the task table of %s has no column titled ID, so its rows cannot be told apart; add one", d.File)
		case listed:
		case wasArchived:
			r = current.adopt(from, old)
		case strings.TrimSpace(task.Goal) == "" && task.ID != "":
			return edit.Mistakef("there is no task %s; give a goal to add it", id)
		case strings.TrimSpace(task.Goal) == "":
			return edit.Mistakef("the goal is empty; give a goal to add a task, or an id to update one")
		default:
			r, d.Created = current.newRow(), true
			current.preset(&r, idField, id)
			current.preset(&r, statusField, "TODO")
		}
		goal, project := escape(task.Goal), escape(task.Project)
		if !d.Created {
			_, project = notation.CutMark(current.value(r, goalField))
		}
		if goal != "" {
			goal = journal.Mark(goal, project)
		}
		if err := cmp.Or(
			current.put(&r, statusField, escape(strings.ToUpper(task.Status))), current.put(&r, goalField, goal),
			current.put(&r, refField, escape(task.Ref)), current.put(&r, detailsField, escape(task.Details)),
		); err != nil {
			return err
		}
		newestFirst := current.runsBackwards()
		switch {
		case listed:
			d.ledger.Splice(r.lines.From, r.lines.To, r.render()...)
			return nil
		case newestFirst:
			d.ledger.Insert(current.rows[0].lines.From, r.render()...)
		default:
			d.ledger.Insert(current.end, r.render()...)
		}
		var spans []edit.Span
		for _, r := range tasks.table(d.ledger).rows {
			spans = append(spans, r.lines)
		}
		if newestFirst {
			slices.Reverse(spans)
		}
		d.trim(tasks, spans, taskWindow)
		return nil
	})
	return id, change, err
}

// numberOf cuts the id BT-07 into "BT-" and "07".
func (t table) numberOf(r row) (prefix, digits string, number int) {
	id := strings.Trim(t.value(r, idField), "*_`")
	prefix = strings.TrimRight(id, "0123456789")
	number, _ = strconv.Atoi(id[len(prefix):]) // 0 if it has none
	return prefix, id[len(prefix):], number
}

// runsBackwards reports whether most rows have a lower number than the one above.
func (t table) runsBackwards() bool {
	falls := 0
	for i := 1; i < len(t.rows); i++ {
		prefixAbove, _, above := t.numberOf(t.rows[i-1])
		if prefix, _, number := t.numberOf(t.rows[i]); prefix == prefixAbove {
			falls += cmp.Compare(above, number)
		}
	}
	return falls > 1 // two rows that were merely given out of order say nothing
}

// nextID follows the highest id ever used, in its style.
func nextID(tables []table) string {
	prefix, width, highest := "BT-", 2, 0
	for _, t := range tables {
		for _, r := range t.rows {
			if own, digits, number := t.numberOf(r); number > highest && len(digits) < 10 {
				prefix, width, highest = own, len(digits), number
			}
		}
	}
	return fmt.Sprintf("%s%0*d", prefix, width, highest+1)
}

// PutHypothesis updates the row with this very hypothesis, or adds one. Evidence that it replaces goes to the archive.
func (l Ledger) PutHypothesis(ctx context.Context, hypothesis, status, evidence, project string) (Change, error) {
	if hypothesis, status, evidence = escape(hypothesis), escape(status), wrap(escape(evidence)); hypothesis == "" {
		return Change{}, edit.Mistakef("the hypothesis is empty; say what you suspect")
	}
	return l.change(ctx, func(d *draft) error {
		t := hypotheses.table(d.ledger)
		own := t // another project's hypothesis is another, though its words are the same
		own.rows = slices.DeleteFunc(slices.Clone(t.rows), func(r row) bool {
			_, mark := notation.CutMark(t.value(r, hypothesisField))
			return mark != "" && project != "" && mark != escape(project)
		})
		_, r, listed := findRow([]table{own}, hypothesisField, hypothesis)
		if !listed {
			r, d.Created = t.newRow(), true
			r.lines = edit.Span{From: t.end, To: t.end}
			t.preset(&r, statusField, "OPEN")
			if err := t.put(&r, hypothesisField, journal.Mark(hypothesis, escape(project))); err != nil {
				return err
			}
		}
		if old := t.value(r, evidenceField); old != "" && evidence != "" && old != evidence {
			d.keep(hypotheses, closed(d.ledger.Lines()[r.lines.From:r.lines.To]))
		}
		if err := cmp.Or(t.put(&r, statusField, status), t.put(&r, evidenceField, evidence)); err != nil {
			return err
		}
		d.ledger.Splice(r.lines.From, r.lines.To, r.render()...)
		return nil
	})
}
