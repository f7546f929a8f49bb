package main

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/recall/recall/internal/eval"
	"github.com/recall/recall/internal/model"
	"github.com/recall/recall/internal/rank"
)

// A contest is the passages among which one case's answer is to be found.
type contest struct {
	features []rank.Vector
	logCount []float64 // each passage stands for this many that were not kept
	targets  []target
}

// A target is passages of which any one is right: those that hold one piece of evidence, or those of one file.
type target struct {
	passages []int
	weight   float64
}

// rivalsOf returns the passages that the right route would let compete, best first.
func rivalsOf(s *sample, got outcome) (passages []rank.Passage) {
	gold := filter(got.Scored, func(f rank.File) bool { return slices.Contains(s.Files, f.Doc.ID) })
	for _, f := range got.Scored {
		if f.Doc.Owner == "" || slices.ContainsFunc(gold, func(g rank.File) bool { return g.Doc.Owner == f.Doc.Owner }) {
			passages = append(passages, f.Passages...)
		}
	}
	slices.SortStableFunc(passages, func(a, b rank.Passage) int { return cmp.Compare(b.Score, a.Score) })
	return passages
}

func (s *sample) isEvidence(p rank.Passage) bool {
	return slices.ContainsFunc(s.Evidence, func(text string) bool { return holds(p.Doc, p.Index, text) })
}

// contestOf keeps the best passages, the evidence, and an even sample of the rest.
func contestOf(s *sample, got outcome) (c contest) {
	const best, sampled = 80, 40
	const fileWeight = 2 // beside the evidence: with the right file in hand, an agent can read on
	all, worth := rivalsOf(s, got), 1.0
	if s.Route != "" {
		worth = 0.4 // such a case was written to test the route, in a tree too small to test much else
	} else if s.extra {
		worth = 2 // few other cases are put in other words than their answer, as people's questions often are
	}
	if s.missing > 0 {
		worth /= 5 // it is to teach what stands in for a vector, and not to blunt the other weights
	}
	stride := 1 + max(0, len(all)-best)/sampled
	var kept []rank.Passage
	for i, p := range all {
		count := stride
		if i < best || s.isEvidence(p) {
			count = 1
		} else if i%stride != 0 {
			continue
		}
		kept, c.features, c.logCount = append(kept, p), append(c.features, got.Ranker.Features(p)), append(c.logCount, math.Log(float64(count)))
	}
	aim := func(weight float64, wanted []string, meets func(rank.Passage, string) bool) {
		groups := slices.Collect(slices.Chunk(wanted, 1))
		if s.AnyOf {
			groups = [][]string{wanted}
		}
		for _, group := range groups {
			t := target{weight: worth * weight / float64(len(groups))}
			for i, p := range kept {
				if slices.ContainsFunc(group, func(text string) bool { return meets(p, text) }) {
					t.passages = append(t.passages, i)
				}
			}
			if len(t.passages) > 0 {
				c.targets = append(c.targets, t)
			}
		}
	}
	aim(1, s.Evidence, func(p rank.Passage, text string) bool { return holds(p.Doc, p.Index, text) })
	aim(fileWeight, s.Files, func(p rank.Passage, id string) bool { return p.Doc.ID == id })
	return c
}

// loss is minus the log of the chance that a softmax over the passages gives each target. A case that
// words cannot solve would flatten every weight, so each target is granted a little chance anyway.
func (c *contest) loss(weights, gradient []float64) (loss float64) {
	const granted = 0.01
	chances, slopes := make([]float64, len(c.features)), make([]float64, len(c.features))
	for i := range c.features {
		chances[i] = floats.Dot(c.features[i][:], weights) + c.logCount[i]
	}
	top := floats.Max(chances)
	for i, score := range chances {
		chances[i] = math.Exp(score - top)
	}
	floats.Scale(1/floats.Sum(chances), chances)
	for _, t := range c.targets {
		chance := 0.0
		for _, i := range t.passages {
			chance += chances[i]
		}
		loss -= t.weight * math.Log(chance+granted)
		floats.AddScaled(slopes, t.weight*chance/(chance+granted), chances)
		for _, i := range t.passages {
			slopes[i] -= t.weight * chances[i] / (chance + granted)
		}
	}
	for i, slope := range slopes {
		floats.AddScaled(gradient, slope, c.features[i][:])
	}
	return loss
}

func (f *fitting) fitRelevance(ctx context.Context) error {
	const penalty = 0.3
	// The extra questions teach how far meaning goes. Many of them words cannot solve.
	calls := asCalls(filter(f.cases(), func(s *sample) bool { return len(s.Files) > 0 && s.Face != eval.Tool && (!s.extra || f.model != "") }))
	// Some cases are also searched while half of the vectors are still to be computed.
	const every = 6
	for n, all := 0, len(calls); f.model != "" && n < all; n += every {
		again := *calls[n]
		again.missing, calls = 0.5, append(calls, &again)
	}
	contests, err := each(ctx, calls, f.weightsFor, contestOf)
	if err != nil {
		return err
	}
	contests = filter(contests, func(c contest) bool { return len(c.targets) > 0 })
	start := rank.WeightsOf(f.weights.Relevance)
	weights := minimise(start[:], penalty, func(weights, gradient []float64) (loss float64) {
		for i := range contests {
			loss += contests[i].loss(weights, gradient)
		}
		return loss
	})
	f.weights.Relevance = nil
	names := rank.FeatureNames[:]
	if f.model == "" {
		names = names[:rank.WordFeatures]
	}
	for i, name := range names {
		f.weights.Relevance = append(f.weights.Relevance, model.Weight{Name: name, Value: weights[i]})
	}
	return nil
}
