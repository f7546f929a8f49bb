package main

import (
	"hash/crc32"
	"maps"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/recall/recall/internal/eval"
	"github.com/recall/recall/internal/gate"
	"github.com/recall/recall/internal/lexicon"
	"github.com/recall/recall/internal/model"
	"github.com/recall/recall/route"
)

const wordingFolds, wordingPenalty = 5, 0.06

// heldOutWordings lets the need model learn how far wording can be trusted on prompts that it has not seen.
type heldOutWordings struct {
	tables, senses [wordingFolds]model.Table
	folds          map[string]int // by query
}

func (h *heldOutWordings) without(s *sample) (wording, sense model.Table) {
	return h.tables[h.folds[s.Query]], h.senses[h.folds[s.Query]]
}

func cuesOf(prompt string) []string { return gate.Cues(lexicon.Parse(prompt), nil) }

func (s *sample) isOrder() bool { return strings.Contains(s.Kind, "order") }

func (s *sample) needsMemory() bool {
	return len(s.Files) > 0 || s.Route != "" && s.Route != route.None
}

// A label says whether a sample is an example of something, and which.
type label func(s *sample) (yes, labelled bool)

// wordingLabels are the three things that wording tells, in the order of the table's columns.
var wordingLabels = []label{
	// Whether an order or a pasted error needs memory depends on the notes, and not on how it is put.
	func(s *sample) (bool, bool) { return s.needsMemory(), !s.isOrder() && !s.IsUnasked() },
	// A self-contained task is often put as an order, and may be taken for one.
	func(s *sample) (bool, bool) {
		return s.isOrder(), s.isOrder() || !s.IsUnasked() && !strings.Contains(s.Kind, "task")
	},
	func(s *sample) (bool, bool) {
		return s.Route == route.ProjectMemory, !s.isOrder() && (s.Route == route.User || s.Route == route.ProjectMemory)
	},
}

func fitWording(d *data) (wording, sense model.Table, held heldOutWordings) {
	held = heldOutWordings{folds: make(map[string]int)}
	var samples []*sample
	add := func(s *sample, fold int) {
		if _, repeated := held.folds[s.Query]; !repeated {
			held.folds[s.Query], samples = fold%wordingFolds, append(samples, s)
		}
	}
	for i, t := range d.trees {
		for _, s := range filter(t.cases, func(s *sample) bool { return s.Face != eval.Tool }) {
			add(s, i)
		}
	}
	for i := range d.prompts {
		add(&d.prompts[i], int(crc32.ChecksumIEEE([]byte(d.prompts[i].Query))%wordingFolds))
	}
	var fits sync.WaitGroup
	for fold := range held.tables {
		others := filter(samples, func(s *sample) bool { return held.folds[s.Query] != fold })
		fits.Go(func() {
			held.tables[fold], held.senses[fold] = cueTable(others, wordingLabels, wordingPenalty), senseTable(others)
		})
	}
	wording, sense = cueTable(samples, wordingLabels, wordingPenalty), senseTable(samples)
	fits.Wait()
	return wording, sense, held
}

// commonCues returns those that several trees' questions share, or several prompts that belong to no tree.
func commonCues(samples []*sample) map[string]bool {
	const leastPrompts = 2
	trees, prompts, common := make(map[string][]*tree), make(map[string]int), make(map[string]bool)
	for _, s := range samples {
		for _, cue := range s.cues {
			if s.tree == nil {
				prompts[cue]++
			} else if !slices.Contains(trees[cue], s.tree) {
				trees[cue] = append(trees[cue], s.tree)
			}
			if prompts[cue] >= leastPrompts || len(trees[cue])+prompts[cue] >= leastTrees {
				common[cue] = true
			}
		}
	}
	return common
}

// cueTable fits a column of weights for each label.
func cueTable(samples []*sample, labels []label, penalty float64) model.Table {
	const (
		caseWeight = 2.5 // beside a prompt that was written with no tree in view
		least      = 1.0 // a cue whose weights are all smaller is left out
	)
	common, weights := commonCues(samples), make(map[string][]float64)
	for column, label := range labels {
		var examples []example
		for _, s := range samples {
			if yes, labelled := label(s); labelled {
				e := example{features: []model.Feature{{Name: gate.Always, Value: 1}}, yes: model.Is(yes), weight: 1}
				if s.tree != nil {
					e.weight = caseWeight
				}
				for _, cue := range filter(s.cues, func(cue string) bool { return common[cue] }) {
					e.features = append(e.features, model.Feature{Name: cue, Value: gate.Strength(len(s.cues))})
				}
				examples = append(examples, e)
			}
		}
		for _, w := range logistic(examples, penalty) {
			if weights[w.Name] == nil {
				weights[w.Name] = make([]float64, len(labels))
			}
			weights[w.Name][column] = math.Round(10*w.Value) / 10
		}
	}
	var rows []model.Row
	for _, cue := range slices.Sorted(maps.Keys(weights)) {
		if max(slices.Max(weights[cue]), -slices.Min(weights[cue])) >= least || cue == gate.Always {
			rows = append(rows, model.Row{Key: cue, Values: weights[cue]})
		}
	}
	return model.NewTable(rows)
}
