// Package gate weighs the questions that come before and after ranking: whether a prompt needs
// memory, whether that memory is a project's, whether the evidence singles one out, and how likely
// the result is to hold the answer. Each is a linear model of the named features below.
package gate

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/recall/recall/internal/model"
)

// Cover says how much of a question a passage holds. Each word counts by its rarity in the tree.
type Cover struct {
	Whole      float64 // the share of the question
	Sentence   float64 // the share of its best-covered sentence
	Particular float64 // the share of its words that few other trees use
	Surprise   float64 // the log of how many rare words match
	Oddity     float64 // the same for the words that few other trees use
}

// Match is the best that one part of the memory has to offer. It is zero if nothing there matches.
type Match struct {
	Found bool
	Cover
	Near  Near
	Score float64 // of the best file
	Rule  float64 // the best Whole among standing rules
	Asked float64 // how firmly the question points at the best file by its name or its kind
}

// Known is what the rules that need no evidence said of the project.
type Known struct {
	Projects   int      // in the tree
	ID         string   // the one selected, if any
	Candidates []string // what the choice has narrowed to
	Open       bool     // none is selected, and evidence may still choose
	Name       string   // the words of the prompt that name a project
	Casual     bool     // they may be meant as ordinary words
	Argument   bool     // the caller passed the project
	History    bool     // the conversation names it
	Directory  bool     // the caller is working in it
	Subject    bool     // the prompt has a subject, and does not only ask for what every project has
	Facet      string   // its words for what every project has, such as a deadline
}

// Asked measures the words of a question against the whole tree.
type Asked struct {
	Words   float64 // how many there are, each by its worth
	Unseen  float64 // the share that the tree lacks
	Strange float64 // how many of those few other trees use either: they tell of a foreign subject
}

// Input is all that routing knows.
type Input struct {
	Wording  Wording
	Sense    *Sense // nil in a search by words
	Known    Known
	Shared   Match
	Projects map[string]Match // by id
	Passages float64          // in the tree
	Keywords bool             // it is a few words and no sentence
	Asked    Asked
	Part     string // the sentence of a long prompt that all this was measured on, if it was not the whole
	Period   string // the words that name one
	InPeriod bool   // the memory has entries from it
}

// Verdict is the models' answers. Each says yes above zero.
type Verdict struct {
	Order               bool
	Need, Scope, Single model.Score
	Contenders          []string // the projects with evidence, the leader first
}

// Weigh applies the models.
func Weigh(w *model.Weights, in *Input) Verdict {
	v, need := Verdict{Order: in.Wording.IsOrder(), Contenders: in.Contenders()}, w.Need
	if v.Order {
		need = w.Order
	}
	v.Need = need.Apply(in.NeedFeatures())
	if in.Known.Projects > 0 {
		v.Scope = w.Scope.Apply(in.ScopeFeatures())
	}
	if in.Known.Open && len(v.Contenders) > 0 {
		v.Single = w.Single.Apply(in.SingleFeatures())
	}
	return v
}

// Contenders returns the projects that are still possible and have any evidence, the best first.
func (in *Input) Contenders() []string {
	k := &in.Known
	ids := slices.DeleteFunc(slices.Sorted(maps.Keys(in.Projects)), func(id string) bool {
		if k.ID != "" {
			return id != k.ID
		}
		return len(k.Candidates) > 0 && !slices.Contains(k.Candidates, id)
	})
	slices.SortStableFunc(ids, func(a, b string) int { return cmp.Compare(in.Projects[b].Score, in.Projects[a].Score) })
	return ids
}

// project returns the evidence of the contender in the given place. A work order has only that of a known project.
func (in *Input) project(place int) Match {
	ids := in.Contenders()
	if place >= len(ids) || in.Wording.IsOrder() && in.Known.ID == "" {
		return Match{}
	}
	return in.Projects[ids[place]]
}

// lead is how far one match is ahead of another, from -1 to 1.
func lead(a, b Match) float64 {
	const far = 4 // in log odds
	if !a.Found || !b.Found {
		return model.Is(a.Found) - model.Is(b.Found)
	}
	return math.Tanh((a.Score - b.Score) / far)
}

type features []model.Feature

func (f *features) add(name string, value float64) { f.cite(name, value, "") }

func (f *features) cite(name string, value float64, detail string) {
	*f = append(*f, model.Feature{Name: name, Value: value, Detail: detail})
}

func (f *features) share(name string, value float64) { f.cite(name, value, fmt.Sprintf("%.2f", value)) }

func (f *features) words(name, words string) { f.cite(name, model.Is(words != ""), words) }

func (f *features) cover(c Cover) {
	f.share("coverage", c.Whole)
	f.share("coverage of a sentence", c.Sentence)
	f.share("coverage of particular words", c.Particular)
	f.add("rare words match", c.Surprise)
	f.add("particular words match", c.Oddity)
}

func (f *features) project(k *Known) {
	f.cite("names a project", model.Is(k.Name != "" && !k.Casual), k.Name)
	f.cite("may name a project", model.Is(k.Name != "" && k.Casual), k.Name)
	f.add("project at hand", model.Is(k.History || k.Argument))
	f.add("working in a project", model.Is(k.Directory))
	f.words("project facet", k.Facet)
	f.cite("nothing but facets", model.Is(k.Facet != "" && !k.Subject), k.Facet)
}

// size is from 0 to 1. A large tree holds nearly any two words by chance.
func (in *Input) size() float64 {
	const largest = 10000 // passages: none larger was fitted on
	return math.Log(min(max(in.Passages, 1), largest)) / math.Log(largest)
}

// NeedFeatures describes whether a prompt needs memory.
func (in *Input) NeedFeatures() []model.Feature {
	best, project := in.Shared, in.project(0)
	if lead(project, best) > 0 {
		best = project
	}
	memory, size := in.Wording.Memory, in.size()
	f := features{{Name: "by default", Value: 1}}
	f.cite("wording", math.Tanh(memory.LogOdds/4), memory.Cues) // bounded, so that evidence can always say otherwise
	f.add("keywords match", model.Is(in.Keywords)*best.Whole*best.Whole)
	f.add("particular keywords match", model.Is(in.Keywords)*best.Oddity)
	f.add("length", math.Log1p(in.Asked.Words))
	f.share("unseen words", in.Asked.Unseen)
	f.add("foreign subject", math.Log1p(in.Asked.Strange))
	f.add("a match may be chance", model.Is(best.Found))
	f.add("relevance", best.Score)
	f.meaning(in, best.Near)
	f.share("coverage", best.Whole)
	f.add("many words, nearly all matched", best.Whole*best.Whole*best.Surprise*best.Surprise)
	f.add("particular words match", best.Oddity)
	f.share("a rule matches", max(in.Shared.Rule, project.Rule))
	f.add("large tree", size)
	f.add("coverage by chance", size*best.Whole)
	f.add("points at a file", best.Asked)
	f.words("names a period", in.Period)
	f.add("entries in the period", model.Is(in.InPeriod))
	if in.Known.Projects > 0 {
		f.project(&in.Known)
	}
	return f
}

// ScopeFeatures describes whether the memory that a prompt needs is a project's.
func (in *Input) ScopeFeatures() []model.Feature {
	project, leaning := in.project(0), in.Wording.Project
	f := features{{Name: "by default", Value: 1}}
	f.cite("wording", leaning.LogOdds, leaning.Cues)
	f.project(&in.Known)
	f.words("names a period", in.Period)
	if in.Known.Name != "" {
		return f // the project's route has the shared passages that name it
	}
	f.add("project evidence leads", lead(project, in.Shared))
	f.share("project coverage", project.Whole)
	if in.Sense != nil {
		f.add("the project is nearer in meaning", 10*(project.Near.Cosine-in.Shared.Near.Cosine))
	}
	f.share("shared coverage", in.Shared.Whole)
	f.add("a rule matches the order", model.Chance(in.Wording.Order.LogOdds)*(project.Rule-in.Shared.Rule))
	return f
}

// SingleFeatures describes whether the project with the best evidence is the one meant.
func (in *Input) SingleFeatures() []model.Feature {
	first, second := in.project(0), in.project(1)
	f := features{{Name: "by default", Value: 1}}
	f.add("lead over the next project", lead(first, second))
	f.share("coverage", first.Whole)
	f.share("coverage in the next project", second.Whole)
	f.add("particular words match", first.Oddity)
	f.add("particular words match in the next project", second.Oddity)
	if in.Sense != nil {
		f.add("nearer in meaning than the next project", 10*(first.Near.Cosine-second.Near.Cosine))
	}
	f.add("narrowed by a name", model.Is(len(in.Known.Candidates) > 0))
	return f
}

// Quoted describes a packed context.
type Quoted struct {
	Best  Match
	Share float64 // of the odds of all admitted passages, held by those that are quoted
	Top   float64 // the same for the best file
}

// ConfidenceFeatures describes whether a context holds what was asked for.
func (in *Input) ConfidenceFeatures(q Quoted) []model.Feature {
	f := features{{Name: "by default", Value: 1}}
	f.cover(q.Best.Cover)
	f.add("relevance", q.Best.Score)
	f.meaning(in, q.Best.Near)
	f.share("share of the odds quoted", q.Share)
	f.share("share of the odds in the best file", q.Top)
	f.share("unseen words", in.Asked.Unseen)
	f.add("length", math.Log1p(in.Asked.Words))
	f.add("points at a file", q.Best.Asked)
	f.add("entries in the period", model.Is(in.InPeriod))
	f.cite("wording", model.Chance(in.Wording.Memory.LogOdds), in.Wording.Memory.Cues)
	return f
}
