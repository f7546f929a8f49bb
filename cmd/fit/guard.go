package main

import (
	"context"
	"slices"

	"github.com/recall/recall/internal/eval"
	"github.com/recall/recall/internal/gate"
	"github.com/recall/recall/internal/model"
)

// The shares of ordinary tool calls at which the guard may speak. These are the product's choices.
// A passage is given once in a conversation, so a tree with few of them cannot raise many false alarms.
const guardShare, smallGuardShare = 0.013, 0.05

// actPenalty is that of the Acts table, which has few examples for each word.
const actPenalty = 0.5

func (f *fitting) fitGuard(ctx context.Context) error {
	trees := slices.Concat(f.trees, f.guarded)
	calls := filter((&data{trees: trees}).cases(), func(s *sample) bool { return s.Face == eval.Tool })
	if err := f.fitActs(ctx, trees, calls); err != nil {
		return err
	}
	examples, err := f.offers(ctx, calls, (*gate.Input).GuardFeatures)
	if err != nil {
		return err
	}
	fitted := logistic(examples, offerPenalty)
	least := func(small bool, share float64) float64 {
		ordinary := func(s *sample) bool { return len(s.Files) == 0 && slices.Contains(f.guarded, s.tree) == small }
		return threshold(fitted, those(examples, calls, ordinary), share)
	}
	usual := least(false, guardShare)
	if len(f.guarded) > 0 {
		fitted = lowered(fitted, gate.FewNotes, least(true, smallGuardShare)-usual)
	}
	f.weights.Guard, f.weights.Thresholds = fitted, append(f.weights.Thresholds, model.Weight{Name: model.GuardThreshold, Value: usual})
	return nil
}

// fitActs learns the words of calls, and of the passages found for them, that go with a warning.
func (f *fitting) fitActs(ctx context.Context, trees []*tree, calls []*sample) error {
	read, err := each(ctx, calls, f.weightsFor, func(s *sample, got outcome) *sample {
		if got.Result == nil {
			return s
		}
		return &sample{Case: s.Case, tree: s.tree, cues: got.Offer.Act.Cues}
	})
	if err != nil {
		return err
	}
	isWarned := []label{func(s *sample) (bool, bool) { return len(s.Files) > 0, true }}
	f.weights.Acts, f.acts = cueTable(read, isWarned, actPenalty), make(map[*tree]model.Table)
	for fold := range wordingFolds {
		held := func(t *tree) bool { return slices.Index(trees, t)%wordingFolds == fold }
		table := cueTable(filter(read, func(s *sample) bool { return !held(s.tree) }), isWarned, actPenalty)
		for _, t := range filter(trees, held) {
			f.acts[t] = table
		}
	}
	return nil
}
