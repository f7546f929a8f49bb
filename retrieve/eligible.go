package retrieve

import (
	"context"
	"slices"

	"github.com/recall/recall/corpus"
	"github.com/recall/recall/internal/rank"
	"github.com/recall/recall/route"
)

const (
	bearingCoverage = 0.45 // of the question, for a preference to go with a project's passages
	leastCoverage   = 0.12 // below this the best passage shares no more than a stray word
	orderShare      = 0.7  // of the best rule's coverage, for another to go with it
)

// rank keeps what the route allows, best first.
func (s *search) rank(ctx context.Context) error {
	if id := s.decision.Project(); id != "" {
		if err := s.widen(ctx, id); err != nil {
			return err
		}
	}
	for _, f := range s.ranker.Files {
		if s.restrict(f) {
			s.eligible = append(s.eligible, f)
		}
	}
	if s.decision.Order {
		s.keepGoverning()
	}
	rank.Sort(s.eligible)
	answers := func(f *rank.File) bool {
		return f.Passages[0].Score[rank.Asked] > 0 || s.ranker.Coverage(f.Passages[0]).Share >= leastCoverage
	}
	if !slices.ContainsFunc(s.eligible, answers) {
		s.eligible = nil
	}
	return nil
}

// widen fetches what could not be asked for before the project was known.
func (s *search) widen(ctx context.Context, id string) error {
	before := len(s.ranker.Files)
	if s.decision.Selection.Rule == route.ByEvidence {
		if err := s.search(ctx, s.projectScopes(id)); err != nil {
			return err
		}
	}
	if s.question.overview {
		if err := s.gatherState(ctx, id); err != nil {
			return err
		}
	}
	if len(s.ranker.Files) > before || s.question.overview {
		s.ranker.Score(s.view.Catalog())
	}
	return nil
}

// restrict drops the passages of a file that the route does not allow, and reports whether any are left.
func (s *search) restrict(f *rank.File) bool {
	if !s.inRoute(&f.Doc.Info) {
		return false
	}
	if s.decision.Route == route.ProjectMemory && f.Doc.Owner == "" {
		standing := slices.Contains(standingTypes, f.Doc.Type)
		mentions := s.mentionsProject(f.Doc)
		f.Keep(func(p *rank.Passage) bool {
			return mentions(p.Index) || standing && s.ranker.Coverage(p).Distinctive >= bearingCoverage ||
				s.decision.Order && s.ruleCoverage(p) > 0
		})
	} else if f.Doc.Owner != "" && s.decision.Route == route.User {
		f.Keep(func(p *rank.Passage) bool { return p.Nearness > 0.5 })
	}
	return len(f.Passages) > 0
}

// inRoute reports whether any part of a file can belong in the answer.
func (s *search) inRoute(file *corpus.Info) bool {
	switch {
	case s.decision.Route == route.None || s.decision.MustAsk():
		return false
	case file.Owner == "":
		return true
	case s.decision.Route == route.User:
		return file.Type == corpus.TypeDiary && len(s.question.periods) > 0
	}
	return s.projects.byOwner[file.Owner] == s.decision.Project()
}

// keepGoverning leaves a work order the rules that govern it, and notes only if they match it closely.
func (s *search) keepGoverning() {
	fit := func(p *rank.Passage) float64 {
		c := s.ranker.Coverage(p)
		return max(s.ruleCoverage(p), c.Share*c.Surprise-0.25)
	}
	best := 0.0
	for _, f := range s.eligible {
		best = max(best, fit(f.Passages[0]))
	}
	s.eligible = slices.DeleteFunc(s.eligible, func(f *rank.File) bool {
		if f.Doc.Type == corpus.TypeFeedback {
			return fit(f.Passages[0]) < orderShare*best
		}
		f.Keep(func(p *rank.Passage) bool { return fit(p) >= orderShare*best })
		return len(f.Passages) == 0
	})
}
