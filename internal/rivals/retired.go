package rivals

import (
	"context"
	"math"
	"slices"

	"github.com/recall/recall/internal/analysis"
	"github.com/recall/recall/internal/conflict"
	"github.com/recall/recall/internal/model"
	"github.com/recall/recall/internal/rank"
	"github.com/recall/recall/internal/store"
)

// A mention is a statement that holds a name.
type mention struct {
	Side
	name *conflict.Name
}

// retire weighs each earlier mention of a name that an anchor seems to do away with. "Deleted deploy.sh" outdates
// "run deploy.sh on Fridays", though the two give no rival values and share nothing else.
func (s *finding) retire(ctx context.Context, anchors []Side) error {
	for _, anchor := range anchors {
		for _, name := range conflict.Names(anchor.Text) {
			if !name.IsRetired() || anchor.Code {
				continue
			}
			mentions, err := s.mentionsOf(ctx, name, anchor)
			if err != nil {
				return err
			}
			s.weighRetirement(mention{anchor, name}, mentions)
		}
	}
	return nil
}

// mentionsOf returns the other statements that hold a name, or none if it is too common to stand for one thing.
func (s *finding) mentionsOf(ctx context.Context, name *conflict.Name, anchor Side) (mentions []mention, err error) {
	const mostFiles = 8
	if len(name.Terms) == 0 {
		return nil, nil
	}
	query := store.Query{Terms: []store.Term{{Text: name.Terms[0], Weight: 1}}, Filter: s.Filter}
	for _, scope := range s.Scopes {
		scope.Mentions, scope.Limit = [][]string{name.Terms}, mostFiles+1
		query.Scopes = append(query.Scopes, scope)
	}
	entries, err := s.View.Candidates(ctx, query)
	if err != nil || len(entries) > mostFiles {
		return nil, err
	}
	files, err := s.load(ctx, entries)
	for _, f := range files {
		allowed := s.allowed(f)
		for i := range f.Doc.Passages {
			if !slices.Contains(f.Doc.PassageTerms(i), analysis.Hash(name.Terms[0])) || !allowed(i) || s.Rules != nil && s.Rules.Apart(&anchor.File.Doc.Info, &f.Doc.Info) {
				continue
			}
			for _, side := range s.readBest(rank.Passage{Candidate: f.Candidate, Index: i}, nil, 0) {
				names := conflict.Names(side.Text)
				if n := slices.IndexFunc(names, name.Is); n >= 0 && !side.is(anchor) {
					mentions = append(mentions, mention{side, names[n]})
				}
			}
		}
	}
	return mentions, err
}

// weighRetirement also asks what the tree did next, since a name that is really gone falls out of use.
func (s *finding) weighRetirement(newer mention, mentions []mention) {
	var earlier []mention
	var laterUses, usesBeside, echoes float64
	for _, m := range mentions {
		switch isBeside := m.File.Doc.ID == newer.File.Doc.ID && s.isSameDay(m.Passage, newer.Passage); {
		case !isBeside && s.order(m.Passage, newer.Passage) < 0:
			earlier = append(earlier, m)
		case m.name.IsRetired():
			echoes++
		case isBeside:
			usesBeside++
		default:
			laterUses++
		}
	}
	for _, older := range earlier {
		if slices.ContainsFunc(earlier, func(m mention) bool {
			return m.name.IsRetired() && m.File.Doc.ID == older.File.Doc.ID && s.isSameDay(m.Passage, older.Passage)
		}) {
			continue // its note knows of the change
		}
		f := conflict.Features{{Name: "by default", Value: 1}}
		if isPlain(Pair{Older: older.Side, Newer: newer.Side}) {
			f[0].Name = Plain + f[0].Name
		}
		s.compare(older.Side, newer.Side).DescribeRetirement(&f, older.name, newer.name)
		f.Add("used later", model.Is(laterUses > 0))
		f.Add("later uses", math.Log1p(laterUses))
		f.Add("uses in the same note", math.Log1p(usesBeside))
		f.Add("done away with again", model.Is(echoes > 0))
		f.Add("on one day", model.Is(s.isSameDay(older.Passage, newer.Passage)))
		s.Retirements = append(s.Retirements, Pair{
			Newer: newer.Side, Older: older.Side, Reason: Retires, Uncertain: !s.isCertain(older.Passage, newer.Passage), Odds: s.Weights.Retired.Apply(f).Sum(),
			describe: func() ([]model.Feature, model.Linear) { return f, s.Weights.Retired },
		})
	}
}
