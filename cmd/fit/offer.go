package main

import (
	"context"

	"github.com/recall/recall/internal/eval"
	"github.com/recall/recall/internal/gate"
	"github.com/recall/recall/internal/model"
	"github.com/recall/recall/route"
)

// A passage is labelled by the file of a set's passages folder that it stands in.
var passageKinds = []string{"warning", "rule", "plain"}

func fitManner(passages []*sample) model.Table {
	return cueTable(passages, []label{
		func(s *sample) (bool, bool) { return s.Kind == "warning", true },
		func(s *sample) (bool, bool) { return s.Kind != "plain", true },
	}, wordingPenalty)
}

// The share of prompts that need nothing to which the hook may speak, at each eagerness.
// These are the product's choices. The prompts of a project's own work look more like its notes than others do.
var (
	needlessShares = []float64{0.03, 0.08, 0.2}
	foreignShares  = []float64{0.01, 0.035, 0.1}
)

func (f *fitting) fitOffers(ctx context.Context) error {
	samples := filter(f.cases(), func(s *sample) bool { return s.Face == eval.Hook })
	// A question that an agent would search for is also one that a user may type.
	for _, s := range f.cases() {
		if !s.IsUnasked() && s.Route != "" && s.AsOf == "" && len(s.History) == 0 && !s.Ambiguous && (len(s.Files) == 0) == (len(s.Evidence) == 0) {
			typed := *s
			typed.Face, typed.borrowed = eval.Hook, true
			samples = append(samples, &typed)
		}
	}
	samples = append(samples, f.strangers()...)
	examples, err := f.offers(ctx, samples, (*gate.Input).OfferFeatures)
	if err != nil {
		return err
	}
	f.weights.Offer = logistic(examples, offerPenalty)
	least := func(foreign bool, share float64) float64 {
		silent := those(examples, samples, func(s *sample) bool { return !s.borrowed && len(s.Files) == 0 && (s.Kind == "foreign") == foreign })
		return threshold(f.weights.Offer, silent, share)
	}
	for i, name := range model.Eagerness {
		f.weights.Thresholds = append(f.weights.Thresholds, model.Weight{Name: name, Value: max(least(false, needlessShares[i]), least(true, foreignShares[i]))})
	}
	return nil
}

const offerPenalty = 0.5

// offers returns an example for each sample, of what the hook would add if it always spoke.
func (f *fitting) offers(ctx context.Context, samples []*sample, features func(*gate.Input, gate.Offer) []model.Feature) ([]example, error) {
	eager := func(s *sample) *model.Weights {
		weights := f.weightsFor(s)
		weights.Offer = model.Linear{{Name: "by default", Value: 1}}
		weights.Guard = weights.Offer
		return weights
	}
	return each(ctx, samples, eager, func(s *sample, got outcome) (e example) {
		if got.Result == nil || !got.Offer.Found {
			return e
		}
		marks := s.Judge(got.answer).Marks
		e = example{features(got.Evidence, got.Offer), max(marks[eval.HookUseful], marks[eval.GuardWarned]), 1}
		if e.yes == 0 && len(s.Files) > 0 {
			e.weight = 0.3 // the wrong passage does less harm where some passage was wanted
		}
		if s.borrowed {
			e.weight *= 0.3
		}
		return e
	})
}

// those returns the examples of the wanted samples.
func those(examples []example, samples []*sample, wanted func(*sample) bool) (some []example) {
	for i, s := range samples {
		if wanted(s) {
			some = append(some, examples[i])
		}
	}
	return some
}

// strangers puts prompts that need nothing to the small trees, which have few of their own.
// Most people's memory is small, and there any shared word looks rare.
func (d *data) strangers() (samples []*sample) {
	const small = 1500 // distinct terms
	trees := filter(d.trees, func(t *tree) bool { return len(t.terms) < small })
	prompts := filter(d.cases(), func(s *sample) bool { return s.Face == eval.Hook && len(s.Files) == 0 })
	for i := range d.prompts {
		if s := &d.prompts[i]; s.Route == route.None {
			prompts = append(prompts, s)
		}
	}
	for i := 0; i < len(prompts) && len(trees) > 0; i++ {
		samples = append(samples, &sample{Case: eval.Case{Face: eval.Hook, Query: prompts[i].Query}, tree: trees[i%len(trees)], borrowed: true})
	}
	return samples
}

// never is the score of an example in which nothing was found.
const never = -10

// threshold returns the score that only a share of the examples pass.
func threshold(weights model.Linear, examples []example, share float64) float64 {
	var scores []float64
	for _, e := range examples {
		if scores = append(scores, weights.Apply(e.features).Sum()); len(e.features) == 0 {
			scores[len(scores)-1] = never
		}
	}
	return max(quantile(scores, 1-share), never)
}

// passageSample lets some rules lie in a rule's file, and a few of the others, as real notes do.
func passageSample(kind, text string, n int) *sample {
	inRuleFile := n%3 == 0 && kind != "plain" || n%12 == 0
	return &sample{Case: eval.Case{Kind: kind, Query: text}, cues: gate.MannerCues(text, inRuleFile)}
}
