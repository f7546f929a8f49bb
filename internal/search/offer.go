package search

import (
	"cmp"
	"path"
	"slices"

	"github.com/recall/recall/corpus"
	"github.com/recall/recall/internal/gate"
	"github.com/recall/recall/internal/lexicon"
	"github.com/recall/recall/internal/model"
	"github.com/recall/recall/internal/policy"
	"github.com/recall/recall/internal/projects"
	"github.com/recall/recall/internal/rank"
	"github.com/recall/recall/internal/store"
	"github.com/recall/recall/route"
)

// Occasion is a prompt or a tool call that did not ask for memory. Most need none, so an offer is made
// only where a passage is likely to matter, and it is brief.
type Occasion struct {
	Tool      bool
	Threshold string   // the name of a fitted one
	Isolated  bool     // keep to the working directory's project, one that the prompt names, and Share
	Share     []string // project ids
	Given     func(rank.Passage) bool
}

const (
	offeredFiles   = 2
	weighedByWords = 6   // of the best passages are read for their manner
	offerGap       = 3.5 // in log odds: a passage further below the best is padding
	warningBonus   = 2   // in log odds: a warning goes before a passage that matches somewhat better
)

// isolate narrows a request to the memory that may reach its working directory, and returns the projects that this leaves.
func isolate(m *Memory, request Request, r *Reading) (*Request, []string) {
	directories := projects.OwnDirectories(request.Cwd)
	ids := slices.Clone(request.Occasion.Share)
	if here := m.Projects.Names.Select(new(route.Prompt), nil, route.Caller{Directories: directories}); here.Rule == route.ByDirectory {
		ids = append(ids, here.ID)
	}
	if r.Selection.Rule == route.ByQuery && !namesOnlyHere(r, request.Cwd) {
		ids = append(ids, r.Selection.ID)
	}
	request.Filter.Only = &store.Subset{Origins: m.Projects.Origins(m.View.Catalog(), ids, directories)}
	return &request, ids
}

// namesOnlyHere reports a prompt whose project is only a part of the name of the repository at hand, as shop is of shop-admin.
func namesOnlyHere(r *Reading, cwd string) bool {
	name := lexicon.Parse(path.Base(placeOf(cwd))).Words
	return len(name) > 1 && !slices.ContainsFunc(r.Question.Mentions, func(m route.Mention) bool {
		word := r.Question.Gist.Words[m.From]
		return word.Whole == "" || word.Whole != name[0].Whole || m.To-m.From >= len(name)
	})
}

// placeOf returns the repository that holds a directory, or else the directory.
func placeOf(cwd string) string {
	dir := corpus.MainWorktree(cwd)
	return cmp.Or(corpus.Repository(dir), dir)
}

// reach returns the projects that an occasion that is not isolated may draw on: the one that the rules select.
func reach(m *Memory, r *Result) []string {
	if r.Selection.ID != "" {
		return []string{r.Selection.ID}
	}
	if verdict := gate.Weigh(m.Weights, r.Evidence); verdict.Single.Sum() > 0 && !verdict.Order {
		return verdict.Contenders[:1]
	}
	return nil
}

func unaskedRules(m *Memory, request *Request, ids []string) *policy.Rules {
	here := ""
	if request.Occasion.Isolated {
		here = placeOf(request.Cwd)
	}
	return policy.Unasked(m.Projects, ids, here)
}

// offer decides whether to speak, and keeps the few passages that are worth it.
func (r *Result) offer(m *Memory, request *Request) {
	occasion := request.Occasion
	r.Decision = route.Decision{Route: route.None, Order: r.Wording.IsOrder(), Selection: r.Selection}
	r.Admitted, r.Dropped = r.Rules.Admit(r.Scored, m.Weights.Thresholds.Of(model.FileGap))
	best := r.bestPassages(m.Weights, occasion.Tool)
	if len(best) > 0 {
		if r.Offer = r.describe(best[0]); occasion.Tool {
			r.Offer.Titled = 2 * r.Query.Share(r.Query.Held(best[0].Passage, nil)) // Share halves what stands above
			r.Offer.Subject, r.Offer.Dwelling = best[0].Subject(), r.Query.Dwelling(best[0].Passage)
			r.Offer.Act = gate.ReadAct(m.Weights, request.Query, best[0].Text())
			r.Reasons = m.Weights.Guard.Apply(r.Evidence.GuardFeatures(r.Offer))
		} else {
			r.Reasons = m.Weights.Offer.Apply(r.Evidence.OfferFeatures(r.Offer))
		}
		r.Confidence = model.Chance(r.Reasons.Sum())
	}
	for _, part := range r.Reasons {
		r.Decision.Need = append(r.Decision.Need, route.Signal(part))
	}
	if len(best) > 0 {
		r.Decision.Need = append(r.Decision.Need, route.Signal{Name: "threshold", Weight: -m.Weights.Thresholds.Of(occasion.Threshold), Detail: occasion.Threshold})
	}
	if r.Decision.Need.Sum() <= 0 {
		r.narrow(nil, policy.OffRoute)
		return
	}
	r.narrow(best, policy.Noise)
	r.Decision.Route = route.User
	if id := m.Projects.Of(&r.Admitted[0].Doc.Info); id != "" {
		r.Decision.Route, r.Decision.Selection.Reason = route.ProjectMemory, ""
		if r.Selection.ID != id {
			r.Decision.Selection.ID, r.Decision.Selection.Rule = id, route.ByEvidence
		}
	}
}

// A contender is a passage that may be offered.
type contender struct {
	rank.Passage
	gate.Manner
	merit float64
}

// bestPassages returns those that are nearly as good as the best, warnings first.
func (r *Result) bestPassages(weights *model.Weights, tool bool) (best []contender) {
	weighed, gap := weighedByWords, float64(offerGap)
	if r.Meaning != nil { // passages that share a vector score alike
		weighed, gap = 2*weighed, gap+1
	}
	for _, f := range r.Admitted[:min(len(r.Admitted), weighed)] {
		for _, p := range f.Passages[:min(len(f.Passages), weighed)] {
			best = append(best, contender{Passage: p, merit: p.Score})
		}
	}
	byMerit := func(a, b contender) int { return cmp.Compare(b.merit, a.merit) }
	slices.SortStableFunc(best, byMerit)
	best = slices.DeleteFunc(best[:min(len(best), weighed)], func(c contender) bool { return !r.Rules.MayOffer(c.Passage) })
	for i := range best {
		c := &best[i]
		c.Manner = gate.ReadManner(weights.Manner, gate.MannerCues(c.Text(), c.Doc.Type == corpus.TypeFeedback))
		c.merit += warningBonus * c.Warns * model.Is(tool || r.Decision.Order)
	}
	slices.SortStableFunc(best, byMerit)
	if tool {
		return best[:min(len(best), 1)]
	}
	return slices.DeleteFunc(slices.Clone(best), func(c contender) bool { return c.merit < best[0].merit-gap })
}

func (r *Result) describe(c contender) gate.Offer {
	f, _, _ := r.Fate(c.Doc.ID)
	o := gate.Offer{Match: gate.Match{Found: true, Cover: r.Ranker.Cover(c.Passage), Near: c.Near(), Score: f.Score, Asked: c.Asked.Firmness()}, Manner: c.Manner}
	next := model.Span(0) / 2 // a file that is alone is not far ahead for that
	if i := slices.IndexFunc(r.Admitted, func(other rank.File) bool { return !other.Doc.IsCopyOf(f.Doc) }); i >= 0 {
		next = max(next, r.Admitted[i].Score)
	}
	o.Lead, o.BestCosine = max(f.Score-next, 0), r.Ranker.BestCosine()
	return o
}

// narrow admits only the given passages, in their order, and records why the other files went.
func (r *Result) narrow(best []contender, reason policy.Reason) {
	var kept []rank.File
	for _, c := range best {
		i := slices.IndexFunc(kept, func(f rank.File) bool { return f.Doc == c.Doc })
		if i < 0 {
			f, _, _ := r.Fate(c.Doc.ID)
			f.Passages = nil
			i, kept = len(kept), append(kept, f)
		}
		kept[i].Passages = append(kept[i].Passages, c.Passage)
	}
	for _, f := range r.Admitted {
		if !slices.ContainsFunc(kept, func(k rank.File) bool { return k.Doc == f.Doc }) {
			r.Dropped = append(r.Dropped, policy.Drop{File: f, Reason: reason})
		}
	}
	r.Admitted = kept
}
