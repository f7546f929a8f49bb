package rivals

import (
	"cmp"
	"math"
	"slices"

	"github.com/recall/recall/corpus"
	"github.com/recall/recall/internal/conflict"
	"github.com/recall/recall/internal/lexicon"
	"github.com/recall/recall/internal/model"
	"github.com/recall/recall/internal/query"
	"github.com/recall/recall/internal/rank"
)

// Answer is what a search has admitted. Only what bears on its question is compared.
type Answer struct {
	Question *query.Question
	Ranker   *rank.Ranker
	Files    []rank.File // those that the route allows, best first
	Limit    int         // how many of them will be quoted

	bearings map[*conflict.Statement]bearing
	asksNow  float64
	asked    conflict.Features // of the question alone
}

const farBelow = 12 // in log odds: what scores this much below the best is as good as unmatched

// passages returns the best passages, and the best one of each leading file that is no older.
func (a *Answer) passages() (passages []rank.Passage) {
	const files, perFile, best, gap = 8, 2, 5, 7
	for _, f := range a.Files[:min(len(a.Files), files)] {
		for _, p := range f.Passages[:min(len(f.Passages), perFile)] {
			if p.Source().Kind != corpus.Field {
				passages = append(passages, p)
			}
		}
	}
	slices.SortStableFunc(passages, func(a, b rank.Passage) int { return cmp.Compare(b.Score, a.Score) })
	kept := slices.Clone(passages[:min(len(passages), best)])
	for _, p := range passages[len(kept):] {
		if p.Source().Date.Unix >= kept[0].Source().Date.Unix && p.Score > kept[0].Score-gap && !slices.ContainsFunc(kept, func(k rank.Passage) bool { return k.Doc == p.Doc }) {
			kept = append(kept, p)
		}
	}
	return kept
}

// Seeds returns the passages that are likely to be taken for the answer.
func (a *Answer) Seeds() []rank.Passage {
	const most, gap = 3, 4
	passages := slices.DeleteFunc(a.passages(), func(p rank.Passage) bool { return a.place(p.Doc.ID) >= a.Limit })
	passages = passages[:min(len(passages), most)]
	return slices.DeleteFunc(slices.Clone(passages), func(p rank.Passage) bool { return p.Score < passages[0].Score-gap })
}

// place returns a file's rank, or the number of files if it has none.
func (a *Answer) place(id string) int {
	if i := slices.IndexFunc(a.Files, func(f rank.File) bool { return f.Doc.ID == id }); i >= 0 {
		return i
	}
	return len(a.Files)
}

// A bearing is how a statement bears on the question.
type bearing struct {
	held  rank.Held
	share float64
}

func (a *Answer) bearing(side Side) bearing {
	if a.bearings == nil {
		a.bearings = make(map[*conflict.Statement]bearing)
	}
	b, known := a.bearings[side.Statement]
	if !known {
		b.held = a.Ranker.Query.Held(side.Passage, side.terms)
		b.share = a.Ranker.Query.Share(b.held)
		a.bearings[side.Statement] = b
	}
	return b
}

// gap says how far a score lies below the best file's.
func (a *Answer) gap(score float64) float64 {
	if score == 0 {
		return math.Log1p(farBelow)
	}
	return math.Log1p(min(max(a.Files[0].Score-score, 0), farBelow))
}

// addAnswer describes how far each side of a pair answers the question.
func (s *finding) addAnswer(f *conflict.Features, pair Pair) {
	a, q, later := s.Answer, s.Answer.Ranker.Query, 0.0
	for _, other := range s.met {
		if other.File.Doc != pair.Newer.File.Doc && s.order(other.Passage, pair.Newer.Passage) > 0 {
			later = max(later, a.bearing(other).share)
		}
	}
	older, newer := a.bearing(pair.Older), a.bearing(pair.Newer)
	f.Add("the older answers", older.share)
	f.Add("the newer answers", newer.share)
	f.Add("both answer", q.Share(older.held, newer.held))
	f.Add("a still later note answers", later)
	olderGap, newerGap := a.gap(pair.Older.Passage.Score), a.gap(pair.Newer.Passage.Score)
	f.Add("the older scores low", olderGap)
	f.Add("the newer scores low", newerGap)
	f.Add("both score low", min(olderGap, newerGap))
	f.Add("the older's file scores low", a.gap(pair.Older.File.Score))
	f.Add("the newer's file scores low", a.gap(pair.Newer.File.Score))
	if a.asked == nil {
		a.asksNow = model.Is(a.Question.Gist.Has(lexicon.Current))
		a.asked.Add("asks how it is now", a.asksNow)
		a.asked.Add("asks about a period", model.Is(len(a.Question.Periods) > 0))
		a.asked.Add("length of the question", math.Log1p(q.Asked().Words))
		a.asked.Add("keywords", model.Is(a.Question.IsKeywords()))
	}
	*f = append(*f, a.asked...)
	f.Add("asks how it is now, and a change is announced", a.asksNow*model.Is(pair.Newer.Changes()))
	f.Add("asks how it is now, and both answer", a.asksNow*min(older.share, newer.share))
}

// promote finds the newer passages that should go before one that scored higher.
func (s *finding) promote() {
	const leading = 2 // only these files can mislead
	a := s.Answer
	for _, pair := range s.Weighed {
		older, newer := pair.Older.Passage, pair.Newer.Passage
		if place := a.place(older.Doc.ID); place >= leading || place >= a.place(newer.Doc.ID) || !s.mayPromote(older, newer) {
			continue
		}
		i := slices.IndexFunc(s.Contests, pair.joinsSameFiles)
		if i < 0 {
			s.Contests = append(s.Contests, pair)
		} else if pair.Odds > s.Contests[i].Odds {
			s.Contests[i] = pair
		}
	}
	for i := range s.Contests {
		c := &s.Contests[i]
		features := s.contestFeatures(*c)
		c.describe = func() ([]model.Feature, model.Linear) { return features, s.Weights.Promotion }
		if c.Odds = c.Grounds().Sum(); c.Odds > 0 && !slices.ContainsFunc(s.Conflicts, c.joinsSameFiles) {
			s.Promotions = append(s.Promotions, *c)
		}
	}
	slices.SortStableFunc(s.Promotions, func(a, b Pair) int { return cmp.Compare(b.Odds, a.Odds) })
}

// mayPromote is false where the question is about the older's time, or no date tells the two apart.
func (s *finding) mayPromote(older, newer rank.Passage) bool {
	return older.Nearness <= newer.Nearness && !s.areCopied(older, newer)
}

// areCopied reports files that one copy or checkout has dated, in an order that is chance.
func (s *finding) areCopied(older, newer rank.Passage) bool {
	const moment = 60 // seconds
	return !older.Source().Date.Source.Stated() && !newer.Source().Date.Source.Stated() && s.span(newer).From-s.span(older).From <= moment
}

func (p Pair) joinsSameFiles(other Pair) bool {
	a, b := p.Newer.File.Doc.ID, p.Older.File.Doc.ID
	return a == other.Newer.File.Doc.ID && b == other.Older.File.Doc.ID || b == other.Newer.File.Doc.ID && a == other.Older.File.Doc.ID
}

// contestFeatures describes whether the newer side of a pair is likelier the answer than the older, which leads it.
func (s *finding) contestFeatures(pair Pair) []model.Feature {
	const unlikely = -10
	lead := float64(farBelow)
	if len(pair.Newer.File.Passages) > 0 {
		lead = min(pair.Older.File.Score-pair.Newer.File.Score, farBelow)
	}
	f := conflict.Features{{Name: "by default", Value: 1}}
	f.Add("they may conflict", max(pair.Odds, unlikely))
	f.Add("lead of the older", math.Log1p(lead))
	f.Add("the older is second", float64(s.Answer.place(pair.Older.File.Doc.ID)))
	f.Add("announces a change", model.Is(pair.Newer.Changes()))
	f.Add("days between", s.daysBetween(pair))
	f.Add("on one day", model.Is(s.isSameDay(pair.Older.Passage, pair.Newer.Passage)))
	f.Add("large tree", s.size())
	s.addAnswer(&f, pair)
	return pair.named(f)
}
