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
const guardShare, smallGuardShare = 0.016, 0.05

// actPenalty is that of the Acts and Remarks tables, which have few examples for each word.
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

// fitActs learns the words of calls, and of what the passages found for them say, that go with a warning.
func (f *fitting) fitActs(ctx context.Context, trees []*tree, calls []*sample) error {
	acts, err := each(ctx, calls, f.weightsFor, func(_ *sample, got outcome) (act gate.Act) {
		if got.Result != nil {
			act = got.Offer.Act
		}
		return act
	})
	if err != nil {
		return err
	}
	var own, remarks []*sample
	for i, s := range calls {
		own = append(own, &sample{Case: s.Case, tree: s.tree, cues: acts[i].Call.Cues})
		remarks = append(remarks, &sample{Case: s.Case, tree: s.tree, cues: acts[i].Remark.Cues})
	}
	f.weights.Acts, f.acts = warningTable(trees, own)
	f.weights.Remarks, f.remarks = warningTable(trees, remarks)
	return nil
}

// warningTable returns a table of all the samples, and for each tree one that has not seen it.
func warningTable(trees []*tree, samples []*sample) (all model.Table, without map[*tree]model.Table) {
	isWarned := []label{func(s *sample) (bool, bool) { return len(s.Files) > 0, true }}
	without = make(map[*tree]model.Table)
	for fold := range wordingFolds {
		held := func(t *tree) bool { return slices.Index(trees, t)%wordingFolds == fold }
		table := cueTable(filter(samples, func(s *sample) bool { return !held(s.tree) }), isWarned, actPenalty)
		for _, t := range filter(trees, held) {
			without[t] = table
		}
	}
	return cueTable(samples, isWarned, actPenalty), without
}
