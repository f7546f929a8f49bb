package main

import (
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"

	"github.com/recall/recall/internal/model"
	"github.com/recall/recall/internal/search"
	"github.com/recall/recall/internal/store"
)

// A verdict is a pair that the doctor might list, by its places, and whether a reader found it real.
type verdict struct {
	Older, Newer         string
	OlderLine, NewerLine int // 0 for any
	Real                 bool
}

// readVerdicts adds those in a set's verdicts folder to the trees that they are named after, which may be another set's.
func (d *data) readVerdicts(set string) error {
	for _, t := range d.trees {
		verdicts, err := readLines[verdict](filepath.Join(set, "verdicts", t.name+".jsonl"))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		t.verdicts = append(t.verdicts, verdicts...)
	}
	return nil
}

// A listing counts the stale statements that the doctor lists.
type listing struct{ Listed, Judged, Real int }

// add runs the doctor on those of some trees that have verdicts.
func (l *listing) add(ctx context.Context, trees []*tree, weights *model.Weights) error {
	for _, t := range filter(trees, func(t *tree) bool { return len(t.verdicts) > 0 }) {
		pairs, err := t.engine.Conflicts(search.WithTrial(ctx, &search.Trial{Weights: weights}))
		if err != nil {
			return err
		}
		for _, p := range pairs {
			older, olderErr := t.passageLine(ctx, p.Older, p.OlderLine)
			newer, newerErr := t.passageLine(ctx, p.Newer, p.NewerLine)
			if err := errors.Join(olderErr, newerErr); err != nil {
				return err
			}
			is := func(real bool) bool {
				return slices.Contains(t.verdicts, verdict{p.Older, p.Newer, older, newer, real})
			}
			l.Listed++
			if is(true) {
				l.Real++
			}
			if is(true) || is(false) {
				l.Judged++
			}
		}
	}
	return nil
}

// passageLine returns the first line of the passage that holds a line, by which a verdict names it.
func (t *tree) passageLine(ctx context.Context, id string, line int) (int, error) {
	docs, err := t.view.Documents(ctx, []*store.Entry{t.view.Catalog().Find(id)})
	if err != nil {
		return 0, err
	}
	for _, p := range slices.Backward(docs[0].Passages) {
		if p.Line <= line {
			return p.Line, nil
		}
	}
	return line, nil
}
