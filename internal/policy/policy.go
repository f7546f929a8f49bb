// Package policy holds the rules that no score can outweigh: what each route may quote. It records why each file was dropped.
package policy

import (
	"slices"

	"github.com/recall/recall/corpus"
	"github.com/recall/recall/internal/gather"
	"github.com/recall/recall/internal/lexicon"
	"github.com/recall/recall/internal/model"
	"github.com/recall/recall/internal/projects"
	"github.com/recall/recall/internal/rank"
	"github.com/recall/recall/internal/store"
	"github.com/recall/recall/route"
)

// Reason says why a file was dropped.
type Reason uint8

// The reasons, in the order in which they are tried.
const (
	Admitted     Reason = iota
	OffRoute            // the route, or the need to ask, admits no such file
	OtherProject        // it belongs to a project that was not selected
	Unmatched           // nothing speaks for any of its passages
	OffPeriod           // it is a project's diary, which the route user admits only for the period asked about
	Unrelated           // it is shared, and what matches in it is not about the project
	Noise               // it scores far below the best
)

// Drop is a file that was not admitted, as it was scored.
type Drop struct {
	File   rank.File
	Reason Reason
}

// Rules are those of one search.
type Rules struct {
	decision  *route.Decision
	projects  *projects.Set
	hasPeriod bool
	mentions  mentions
	unasked   []string // for an offer, which has no decision: the projects within reach
	here      string
}

// New prepares the rules of a decision.
func New(decision *route.Decision, all *projects.Set, hasPeriod bool) *Rules {
	return &Rules{decision: decision, projects: all, hasPeriod: hasPeriod, mentions: newMentions(all, decision.Project())}
}

// Unasked prepares the rules of an offer, which may draw on shared memory and on the given projects at once.
// If here is not empty, it is the caller's repository.
func Unasked(all *projects.Set, ids []string, here string) *Rules {
	return &Rules{decision: &route.Decision{Route: route.User}, projects: all, here: here, unasked: append([]string{""}, ids...)}
}

// MayOffer is false of an entry of a shared diary, todo list or ledger that is marked with a project out of reach, and of an unmarked
// one of the first two that names only such projects. Only an offer is so strict. It reads the passage, which is too slow to do for every candidate.
func (r *Rules) MayOffer(p rank.Passage) bool {
	if r.unasked == nil || p.Doc.Owner != "" || !slices.Contains([]corpus.Type{corpus.TypeDiary, corpus.TypeTodo, corpus.TypeSummary, corpus.TypeLedger}, p.Doc.Type) {
		return true
	}
	if mark := p.Mark(); mark != "" && (r.here != "" || len(r.projects.Names.Lookup(mark)) > 0) {
		return slices.ContainsFunc(r.unasked, func(id string) bool { return r.projects.Owns(id, r.here, mark) })
	}
	if p.Doc.Type == corpus.TypeLedger {
		return true
	}
	named := r.projects.Names.Mentions(lexicon.Parse(p.Text()))
	return len(named) == 0 || slices.ContainsFunc(named, func(m route.Mention) bool {
		return slices.ContainsFunc(m.IDs, func(id string) bool { return slices.Contains(r.unasked, id) })
	})
}

// Restrict returns a file with only the passages that the route allows, or the reason why there are none.
func (r *Rules) Restrict(f rank.File) (rank.File, Reason) {
	switch reason := r.place(&f.Doc.Info); {
	case reason != Admitted:
		return f, reason
	case len(f.Passages) == 0:
		return f, Unmatched
	}
	kept, reason := f, Admitted
	if r.unasked == nil && f.Doc.Owner != "" && r.decision.Route == route.User {
		kept, reason = f.Keep(func(p rank.Passage) bool { return p.Nearness > 0.5 }), OffPeriod
	} else if r.mustName(f.Doc) && !slices.Contains(gather.StandingTypes, f.Doc.Type) && f.Asked.Name < 1 {
		about := r.mentions.in(f.Doc)
		kept, reason = f.Keep(func(p rank.Passage) bool { return about(p.Index) }), Unrelated
	}
	if len(kept.Passages) == 0 {
		return f, reason
	}
	return kept, Admitted
}

// mustName reports a shared file whose passages count only if they name the selected project. Where a tree has one
// project and nobody named it, a plain note is as likely about that project as one that declares it.
func (r *Rules) mustName(doc *store.Document) bool {
	onlyOne := r.decision.Selection.Rule == route.ByOnlyProject && doc.Type == corpus.TypeNote
	return doc.Owner == "" && r.decision.Project() != "" && !onlyOne
}

// About returns a test of whether a passage of a file is about what the route is about.
func (r *Rules) About(f rank.File) func(passage int) bool {
	if r.mustName(f.Doc) {
		return r.mentions.in(f.Doc)
	}
	return func(int) bool { return true }
}

// Apart reports two passages of two projects, whose facts have nothing to do with each other.
func (r *Rules) Apart(a, b rank.Passage) bool {
	one := r.projectOf(a)
	if one == "" {
		return false
	}
	other := r.projectOf(b)
	return other != "" && other != one
}

// projectOf returns the id of a passage's project, the mark of one that the tree does not know, or "".
func (r *Rules) projectOf(p rank.Passage) string {
	if p.Doc.Owner != "" {
		return r.projects.Of(&p.Doc.Info)
	}
	return r.projects.Marked(p.Mark())
}

// place says whether any part of a file can belong in the answer.
func (r *Rules) place(file *corpus.Info) Reason {
	switch d := r.decision; {
	case r.unasked != nil && !slices.Contains(r.unasked, r.projects.Of(file)):
		return OtherProject
	case r.unasked != nil:
	case d.Route == route.None || d.MustAsk():
		return OffRoute
	case file.Owner == "":
		return Admitted
	case d.Route == route.User && (file.Type != corpus.TypeDiary || !r.hasPeriod):
		return OffRoute
	case d.Project() != "" && r.projects.Of(file) != d.Project():
		return OtherProject
	}
	return Admitted
}

// Floor is the score below which a file or a passage is noise beside the best.
func Floor(best, gap float64) float64 { return best - gap*model.Span(best) }

// Admit returns the files that the route allows and that score within a gap of the best, best first.
func (r *Rules) Admit(files []rank.File, gap float64) (kept []rank.File, dropped []Drop) {
	for _, f := range files {
		if allowed, reason := r.Restrict(f); reason == Admitted {
			kept = append(kept, allowed)
		} else {
			dropped = append(dropped, Drop{f, reason})
		}
	}
	rank.Sort(kept)
	if end := slices.IndexFunc(kept, func(f rank.File) bool { return f.Score < Floor(kept[0].Score, gap) }); end >= 0 {
		for _, f := range kept[end:] {
			dropped = append(dropped, Drop{f, Noise})
		}
		kept = kept[:end]
	}
	return kept, dropped
}
