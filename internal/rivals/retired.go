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
		if anchor.Code || anchor.Passage.HasLapsed(s.Now) {
			continue
		}
		for _, name := range conflict.Names(anchor.Text) {
			if !name.IsRetired() {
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

// A name that is mentioned more often than this stands for no one thing.
const mostFiles, mostMentions = 8, 48

// mentionsOf returns the other statements that hold a name, or none if it is too common.
func (s *finding) mentionsOf(ctx context.Context, name *conflict.Name, anchor Side) (mentions []mention, err error) {
	entries, err := s.View.Candidates(ctx, s.mentionQuery(name))
	if err != nil || len(entries) > mostFiles {
		return nil, err
	}
	files, err := s.load(ctx, entries)
	var sides []Side
	hash := analysis.Hash(name.Terms[0])
	for _, f := range files {
		allowed := s.allowed(f)
		for i := range f.Doc.Passages {
			p := rank.Passage{Candidate: f.Candidate, Index: i}
			if !slices.Contains(f.Doc.PassageTerms(i), hash) || !allowed(i) || s.areApart(anchor.Passage, p) {
				continue
			}
			sides = append(sides, slices.DeleteFunc(s.readBest(p, nil, 0), func(side Side) bool {
				return side.is(anchor) || !slices.Contains(side.terms, hash)
			})...)
			if len(sides) > mostMentions {
				return nil, err
			}
		}
	}
	for _, side := range sides {
		names := conflict.Names(side.Text)
		if n := slices.IndexFunc(names, name.Is); n >= 0 {
			mentions = append(mentions, mention{side, names[n]})
		}
	}
	return mentions, err
}

// mentionQuery narrows each scope to the files that hold all of a name.
func (s *finding) mentionQuery(name *conflict.Name) store.Query {
	query := store.Query{Terms: []store.Term{{Text: name.Terms[0], Weight: 1}}, Filter: s.Filter}
	for _, scope := range s.Scopes {
		own := scope.Mentions
		if scope.Mentions, scope.Limit = nil, mostFiles+1; len(own) == 0 {
			own = [][]string{nil}
		}
		for _, terms := range own {
			scope.Mentions = append(scope.Mentions, slices.Concat(terms, name.Terms))
		}
		query.Scopes = append(query.Scopes, scope)
	}
	return query
}

// weighRetirement also asks what the tree did next, since a name that is really gone falls out of use.
func (s *finding) weighRetirement(newer mention, mentions []mention) {
	var earlier []mention
	var laterUses, usesBeside, echoes float64
	for _, m := range mentions {
		// Of two notes of one day, the one that tells of the change is taken for the later.
		sameDay := s.isSameDay(m.Passage, newer.Passage)
		switch isBeside := sameDay && m.File.Doc.ID == newer.File.Doc.ID; {
		case !isBeside && (sameDay && !m.name.IsRetired() || s.order(m.Passage, newer.Passage) < 0):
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
