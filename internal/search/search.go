// Package search runs the stages of one search. Each takes the values of those before it and
// returns its own, and none goes back to fetch for an earlier one.
package search

import (
	"context"
	"slices"
	"time"

	"github.com/recall/recall/internal/analysis"
	"github.com/recall/recall/internal/conflict"
	"github.com/recall/recall/internal/gate"
	"github.com/recall/recall/internal/gather"
	"github.com/recall/recall/internal/lexicon"
	"github.com/recall/recall/internal/meaning"
	"github.com/recall/recall/internal/model"
	"github.com/recall/recall/internal/policy"
	"github.com/recall/recall/internal/projects"
	"github.com/recall/recall/internal/query"
	"github.com/recall/recall/internal/rank"
	"github.com/recall/recall/internal/render"
	"github.com/recall/recall/internal/rivals"
	"github.com/recall/recall/internal/store"
	"github.com/recall/recall/route"
)

// MaxHistory is how many of the user's last messages are read.
const MaxHistory = 12

// Weak is the confidence below which a context says that the match is weak.
const Weak = 0.35

// Memory is what is searched, and with what.
type Memory struct {
	View       store.View
	Projects   *projects.Set
	Vocabulary *lexicon.Vocabulary
	Weights    *model.Weights
	Meaning    *meaning.Index // nil for a search by words alone
}

// Request is a checked call.
type Request struct {
	Query       string
	Also        []string
	History     []string // oldest first
	Cwd         string
	Projects    []string // the ids that the project argument may mean
	AllProjects bool
	Forced      route.Route
	Filter      store.Filter
	Now         time.Time
	Limit       int
	MaxTokens   int
	Occasion    *Occasion // set if memory was not asked for

	noRespelling bool // for most sentences of a long prompt, where it would take longer than all the rest
}

// Reading is a question as it was understood.
type Reading struct {
	Question  *query.Question
	Wording   gate.Wording
	Selection route.Selection // by the rules that need no evidence
	Query     *rank.Query
}

// Result is the value of every stage.
type Result struct {
	Reading
	Meaning  *meaning.Comparison // nil for a search by words
	Warning  string              // why meaning was not weighed, or not of all passages
	Ranker   *rank.Ranker
	Scored   []rank.File // every candidate, best first
	Evidence *gate.Input
	Decision route.Decision
	Rules    *policy.Rules
	Gap      float64     // for policy.Floor
	Admitted []rank.File // best first
	Dropped  []policy.Drop
	rivals.Result
	Packing    *render.Packing
	Quoted     gate.Quoted
	Offer      gate.Offer
	Reasons    model.Score // for Confidence
	Confidence float64
	Context    string
	Shown      []bool // by conflict: the context names it
	Stages     []Stage

	passedOver []rank.Passage // given before, so that another sentence of the prompt was heard
}

// Stage is the time that one stage took.
type Stage struct {
	Name string
	Took time.Duration
}

// Run answers a request.
func Run(ctx context.Context, m *Memory, request *Request) (_ *Result, err error) {
	r, last := new(Result), time.Now()
	finish := func(stage string) {
		now := time.Now()
		r.Stages, last = append(r.Stages, Stage{stage, now.Sub(last)}), now
	}
	if r.Reading, err = Read(ctx, m, request); err != nil {
		return nil, err
	}
	var within []string
	if request.Occasion != nil && request.Occasion.Isolated {
		request, within = isolate(m, *request, &r.Reading)
	}
	finish("analyse")

	if m = r.compare(ctx, m, request); r.Meaning != nil {
		finish("meaning")
	}

	found, err := r.gather(ctx, m, request)
	if err != nil {
		return nil, err
	}
	r.score(m, request, found)
	finish("gather")

	limit := request.Limit
	if occasion := request.Occasion; occasion != nil {
		if limit = offeredFiles; !occasion.Isolated {
			within = reach(m, r)
		}
		r.Rules = unaskedRules(m, request, within)
		if err := r.focus(ctx, m, request, found); err != nil {
			return nil, err
		}
		finish("route")
	} else {
		r.Decision = route.Settle(r.Selection, gate.Weigh(m.Weights, r.Evidence), request.Forced)
		finish("route")
		r.admit(m)
	}
	finish("rank")

	if r.Result, err = r.findRivals(ctx, m, request, limit); err != nil {
		return nil, err
	}
	finish("conflicts")

	r.Packing = render.Pack(&render.Request{
		Decision: &r.Decision, Projects: m.Projects, Files: r.Admitted, Conflicts: r.Conflicts, Promotions: r.Promotions, Limit: limit, MaxTokens: request.MaxTokens,
		PassageGap: m.Weights.Thresholds.Of(model.PassageGap), Chinese: r.Question.Gist.Chinese(), Now: request.Now,
	})
	if request.Occasion != nil {
		r.Context, r.Shown = r.Packing.Brief(request.Occasion.Given)
		r.Packing.Given = append(r.Packing.Given, slices.DeleteFunc(r.passedOver, func(p rank.Passage) bool { return slices.ContainsFunc(r.Packing.Given, p.Is) })...)
	} else {
		r.weigh(m.Weights)
		r.Context, r.Shown = r.Packing.Text(r.Confidence < Weak)
	}
	finish("render")
	observe(ctx, r)
	return r, ctx.Err()
}

func (r *Result) admit(m *Memory) {
	if r.Gap = m.Weights.Thresholds.Of(model.FileGap); r.Decision.Order {
		r.Gap = m.Weights.Thresholds.Of(model.OrderGap)
	}
	r.Rules = policy.New(&r.Decision, m.Projects, len(r.Question.Periods) > 0)
	r.Admitted, r.Dropped = r.Rules.Admit(r.Scored, r.Gap)
}

func (r *Result) findRivals(ctx context.Context, m *Memory, request *Request, limit int) (rivals.Result, error) {
	if len(r.Admitted) == 0 {
		return rivals.Result{}, nil
	}
	answer := &rivals.Answer{Question: r.Question, Ranker: r.Ranker, Files: r.allowed(), Limit: min(limit, len(r.Admitted))}
	finder := rivals.Finder{Reader: conflict.Reader{Vocabulary: m.Vocabulary, Weights: m.Weights}, View: m.View, Filter: request.Filter, Now: request.Now}
	return finder.Find(ctx, &rivals.Request{Seeds: answer.Seeds(), Scopes: rivals.Scopes(m.Projects, r.Decision.Project()), Rules: r.Rules, Answer: answer})
}

// allowed returns the admitted files and then those that only scored too low, which may yet contradict them.
func (r *Result) allowed() []rank.File {
	files := slices.Clone(r.Admitted)
	for _, drop := range r.Dropped {
		if drop.Reason == policy.Noise {
			files = append(files, drop.File)
		}
	}
	return files
}

// weigh estimates the chance that what was packed holds the answer.
func (r *Result) weigh(weights *model.Weights) {
	if len(r.Packing.Excerpts) > 0 {
		r.Quoted = quoted(r.Ranker, r.Admitted, r.Packing)
		r.Reasons = weights.Confidence.Apply(r.Evidence.ConfidenceFeatures(r.Quoted))
		r.Confidence = model.Chance(r.Reasons.Sum())
	}
}

// keepsNames reports that no project's memory will be singled out, so that its name has to be matched like any word.
func (r *Request) keepsNames() bool { return r.AllProjects || r.Forced == route.User }

// Read reads a request's wording, period and project, and weighs its terms.
func Read(ctx context.Context, m *Memory, request *Request) (r Reading, err error) {
	reader := query.Reader{Vocabulary: m.Vocabulary, Names: m.Projects.Names, Now: request.Now, KeepNames: request.keepsNames()}
	r.Question = reader.Read(request.Query, request.Also)
	r.Wording = gate.ReadWording(m.Weights.Wording, r.Question.Cues)

	caller := route.Caller{Projects: request.Projects, Directories: projects.Directories(request.Cwd)}
	for _, message := range request.History[max(0, len(request.History)-MaxHistory):] {
		caller.History = append(caller.History, reader.Gist(message))
	}
	// The unknown words of a work order are the particulars of its task, and no project's name.
	caller.Unseen = func(words lexicon.Range) bool {
		if r.Wording.IsOrder() || err != nil {
			return false
		}
		var frequencies []int
		frequencies, err = m.View.Frequencies(ctx, analysis.Terms(r.Question.Gist.Quote(words)))
		return slices.Contains(frequencies, 0)
	}
	if r.Selection = m.Projects.Names.Select(r.Question.Prompt, r.Question.Mentions, caller); err != nil {
		return r, err
	}
	if request.AllProjects {
		r.Selection.ID, r.Selection.Rule, r.Selection.Reason, r.Selection.Candidates = "", route.ByAllProjects, "", nil
	}
	r.Query, err = rank.Weigh(ctx, m.View, r.Question, m.Weights, !request.noRespelling)
	return r, err
}

// candidates are the files that are worth scoring.
type candidates struct {
	docs   []*store.Document
	asked  []rank.Asked // by document
	latest int64        // for Question.Targets
}

func (r *Result) gather(ctx context.Context, m *Memory, request *Request) (*candidates, error) {
	wanted := &gather.Request{
		View: m.View, Projects: m.Projects, Question: r.Question, Query: r.Query, Meaning: r.Meaning,
		Filter: request.Filter, Known: r.Selection.Known(), Forced: request.Forced, Limit: request.Limit,
	}
	if request.Occasion != nil && request.Occasion.Isolated {
		wanted.Known.ID, wanted.Known.Candidates = "", nil // the filter leaves every project that may be drawn on
	}
	hits, err := gather.Find(ctx, wanted)
	if err != nil {
		return nil, err
	}
	found, entries := &candidates{asked: make([]rank.Asked, len(hits)), latest: gather.Latest(wanted)}, make([]*store.Entry, len(hits))
	for i, hit := range hits {
		entries[i], found.asked[i] = hit.Entry, hit.Asked
	}
	if found.docs, err = m.View.Documents(ctx, entries); err != nil {
		return nil, err
	}
	return found, ctx.Err()
}

func (r *Result) score(m *Memory, request *Request, found *candidates) {
	r.Ranker = &rank.Ranker{
		Query: r.Query, Weights: rank.WeightsOf(m.Weights.Relevance), Targets: r.Question.Targets(found.latest),
		Meaning: r.Meaning, Filter: request.Filter, Order: r.Wording.IsOrder(),
	}
	r.Scored = r.Ranker.Rank(found.docs, found.asked)
	r.Evidence = evidence(&r.Reading, r.Ranker, r.Scored, m)
}

// Fate returns a candidate as the last stage that had it left it, and why it was not admitted.
func (r *Result) Fate(id string) (_ rank.File, _ policy.Reason, gathered bool) {
	if i := slices.IndexFunc(r.Admitted, func(f rank.File) bool { return f.Doc.ID == id }); i >= 0 {
		return r.Admitted[i], policy.Admitted, true
	}
	if i := slices.IndexFunc(r.Dropped, func(d policy.Drop) bool { return d.File.Doc.ID == id }); i >= 0 {
		return r.Dropped[i].File, r.Dropped[i].Reason, true
	}
	return rank.File{}, policy.Admitted, false
}
