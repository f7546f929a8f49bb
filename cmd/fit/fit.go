package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/recall/recall/internal/model"
)

// seed ranks well enough to tell which passages are worth a close look. It routes nothing, which saves time.
func seed(withMeaning bool) *model.Weights {
	return &model.Weights{Relevance: model.Linear{
		{Name: "text", Value: 1}, {Name: "whole file", Value: 1}, {Name: "dense text", Value: 2}, {Name: "passage before", Value: 1}, {Name: "near the period", Value: 3},
		{Name: "meaning", Value: 2 * model.Is(withMeaning)},
	}}
}

// A fitting is the weights so far. Each model is fitted on what those before it give for a case that they have not seen.
type fitting struct {
	*data
	weights  model.Weights
	terms    map[*tree]model.Table // counted without that tree
	acts     map[*tree]model.Table // fitted without that tree
	remarks  map[*tree]model.Table // likewise
	wordings heldOutWordings
}

// weightsFor returns the weights so far, with tables that know nothing of the sample.
func (f *fitting) weightsFor(s *sample) *model.Weights {
	weights := f.weights
	weights.Terms, weights.Acts, weights.Remarks = cmp.Or(f.terms[s.tree], weights.Terms), f.acts[s.tree], f.remarks[s.tree]
	weights.Wording, weights.Sense = f.wordings.without(s)
	return &weights
}

// fit learns every model that recall uses.
func fit(ctx context.Context, d *data) (*model.Weights, error) {
	f := &fitting{data: d, weights: *seed(d.model != "")}
	f.weights.Terms, f.terms = fitTerms(d.trees)
	f.weights.Wording, f.weights.Sense, f.wordings = fitWording(d)
	f.weights.Manner = fitManner(d.passages)
	steps := []func(context.Context) error{f.fitRelevance, f.fitRouting, f.fitConflicts, f.fitConfidence, f.fitOffers}
	if d.model == "" { // the guard and the doctor go by words
		steps = append(steps, f.fitGuard, f.fitStale, f.fitRetired)
	}
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	weights, err := model.Parse(f.weights.Format("")) // rounded as the file is
	if err != nil {
		return nil, fmt.Errorf("reading the fitted weights back: %w", err)
	}
	return weights, nil
}
