package main

import (
	"context"
	"slices"
	"sync"

	"gonum.org/v1/gonum/floats"

	"github.com/recall/recall/internal/conflict"
	"github.com/recall/recall/internal/lexicon"
	"github.com/recall/recall/internal/model"
	"github.com/recall/recall/internal/rank"
	"github.com/recall/recall/internal/rivals"
	"github.com/recall/recall/internal/store"
)

// A reviewer weighs the passages of one tree as the doctor does.
type reviewer struct {
	rivals.Finder
	pairsOf func(rivals.Result) []rivals.Pair // those of the model that is being fitted
	err     error
}

func (f *fitting) reviewerOf(t *tree, pairsOf func(rivals.Result) []rivals.Pair) *reviewer {
	reader := conflict.Reader{Vocabulary: vocabulary(), Weights: f.weightsFor(&sample{tree: t})}
	return &reviewer{Finder: rivals.Finder{Reader: reader, View: t.view}, pairsOf: pairsOf}
}

var vocabulary = sync.OnceValue(func() *lexicon.Vocabulary { return lexicon.NewVocabulary(nil) })

// weigh returns the pairs in which the wanted passages of a file take part.
func (r *reviewer) weigh(ctx context.Context, id string, wanted func(rank.Passage) bool) (pairs []rivals.Pair) {
	entry := r.View.Catalog().Find(id)
	if entry == nil || r.err != nil {
		return nil
	}
	var docs []*store.Document
	if docs, r.err = r.View.Documents(ctx, []*store.Entry{entry}); r.err != nil {
		return nil
	}
	for i := 0; i < len(docs[0].Passages) && r.err == nil; i++ {
		if p := (rank.Passage{Candidate: &rank.Candidate{Doc: docs[0]}, Index: i}); wanted(p) {
			var result rivals.Result
			result, r.err = r.Find(ctx, &rivals.Request{Seeds: []rank.Passage{p}, Scopes: []store.Scope{{Shared: true, Projects: true, Limit: 6}}})
			pairs = append(pairs, r.pairsOf(result)...)
		}
	}
	return pairs
}

func (r *reviewer) disputeOf(ctx context.Context, s *sample) dispute {
	var pairs []rivals.Pair
	for _, id := range slices.Compact(append([]string{s.Older}, s.Files...)) {
		pairs = append(pairs, r.weigh(ctx, id, func(p rank.Passage) bool {
			return s.NoConflict || s.isEvidence(p) || id == s.Older && (len(s.Stale) == 0 || holds(p.Doc, p.Index, s.Stale[0]))
		})...)
	}
	// With no question, a pair of the right files may well be about something else.
	return labelPairs(s, pairs, func(p rivals.Pair) bool {
		return says(p.Newer, s.Evidence) && (len(s.Stale) == 0 || says(p.Older, s.Stale))
	})
}

func (r *reviewer) judged(ctx context.Context, v verdict, weight float64) (d dispute) {
	at := func(id string, line int) func(rank.Passage) bool {
		return func(p rank.Passage) bool { return p.Doc.ID == id && (line == 0 || p.Source().Line == line) }
	}
	older, newer := at(v.Older, v.OlderLine), at(v.Newer, v.NewerLine)
	for _, pair := range append(r.weigh(ctx, v.Older, older), r.weigh(ctx, v.Newer, newer)...) {
		switch {
		case !older(pair.Older.Passage) || !newer(pair.Newer.Passage):
		case v.Real:
			d.some = append(d.some, example{pair.Features(), 1, weight})
		default:
			d.none = append(d.none, example{pair.Features(), 0, weight})
		}
	}
	return d
}

// fitStale learns from the same changes as a search does, and from the verdicts on what the doctor listed.
func (f *fitting) fitStale(ctx context.Context) error {
	const verdictWeight = 6 // these are the very pairs that are hard to tell
	var disputes, judged []dispute
	for _, t := range slices.Concat(f.trees, f.pairs) {
		r := f.reviewerOf(t, func(got rivals.Result) []rivals.Pair { return got.Weighed })
		for n, s := range t.cases {
			const every = 4 // of the cases in which nothing changed
			if s.Newer != "" || s.NoConflict || n%every == 0 {
				disputes = append(disputes, r.disputeOf(ctx, s))
			}
		}
		for _, v := range t.verdicts {
			judged = append(judged, r.judged(ctx, v, verdictWeight))
		}
		if r.err != nil {
			return r.err
		}
	}
	f.weights.Stale = strict(fitPairs(append(disputes, judged...)), "by default", judged)
	return nil
}

// fitRetired learns from verdicts alone: those on real notes, and those that come with invented pairs.
func (f *fitting) fitRetired(ctx context.Context) error {
	const penalty = 1
	var examples []example
	var judged []dispute
	for _, t := range slices.Concat(f.trees, f.retirements) {
		r := f.reviewerOf(t, func(got rivals.Result) []rivals.Pair { return got.Retirements })
		for _, v := range t.verdicts {
			d := r.judged(ctx, v, 1)
			examples, judged = append(append(examples, d.some...), d.none...), append(judged, d)
		}
		if r.err != nil {
			return r.err
		}
	}
	f.weights.Retired = strict(strict(logistic(examples, penalty), "by default", judged), rivals.Plain+"by default", judged)
	return nil
}

// realShare of the judged pairs that the doctor lists must be real. This is the product's choice.
const realShare = 0.85

// strict raises the threshold of the pairs whose first feature is the named one, until enough of those that pass it are real.
func strict(weights model.Linear, name string, judged []dispute) model.Linear {
	const step, most = 0.1, 40
	for n := 0; n < most && precision(weights, name, judged) < realShare; n++ {
		weights = lowered(weights, name, step)
	}
	return weights
}

func precision(weights model.Linear, name string, judged []dispute) float64 {
	listed, right := 0.0, 0.0
	for _, d := range judged {
		if examples := append(d.some, d.none...); len(examples) > 0 && examples[0].features[0].Name == name && floats.Max(scoresOf(weights, examples)) > 0 {
			listed, right = listed+1, right+examples[0].yes
		}
	}
	if listed == 0 {
		return 1
	}
	return right / listed
}
