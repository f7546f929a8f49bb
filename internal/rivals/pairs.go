package rivals

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"github.com/recall/recall/corpus"
	"github.com/recall/recall/internal/calendar"
	"github.com/recall/recall/internal/conflict"
	"github.com/recall/recall/internal/model"
	"github.com/recall/recall/internal/rank"
)

// check weighs anchors against every statement met so far, and those that their words lead to.
func (s *finding) check(ctx context.Context, anchors []Side) error {
	s.meet(anchors)
	if err := s.gather(ctx, anchors); err != nil {
		return err
	}
	var pairs []Pair
	var shared []string
	for _, anchor := range anchors {
		for _, other := range s.met {
			if other.Passage.Is(anchor.Passage) || slices.ContainsFunc(s.checked, other.is) || s.areApart(anchor.Passage, other.Passage) {
				continue
			}
			pair := s.arrange(anchor, other)
			// Within one note, two values side by side are a list of cases, or a wrong way and a right one.
			inOneNote := anchor.File.Doc.ID == other.File.Doc.ID && s.isSameDay(anchor.Passage, other.Passage) && !pair.Newer.Changes()
			if statements := s.compare(pair.Older, pair.Newer); !inOneNote && !statements.Agree() {
				pairs, shared = append(pairs, pair), append(shared, statements.Shared()...)
			}
		}
		s.checked = append(s.checked, anchor)
	}
	if err := s.count(ctx, shared); err != nil {
		return err
	}
	for _, pair := range pairs {
		s.Weighed = append(s.Weighed, s.weigh(pair))
	}
	return nil
}

func (s *finding) compare(older, newer Side) conflict.Pair {
	pair := conflict.Pair{Older: older.Statement, Newer: newer.Statement, Rarity: s.rarity}
	if s.Answer != nil {
		pair.Asked = s.Answer.Ranker.Query.Asks
	}
	return pair
}

// Plain starts the name of each feature of a pair of plain facts. "The rent is 900" and a sentence of
// a long lesson conflict in different ways, and by chance at very different rates, so each has its own weights.
const Plain = "plain: "

const shortFile = 700 // bytes

func isPlain(pair Pair) bool {
	return len(pair.Older.File.Doc.Text)*len(pair.Newer.File.Doc.Text) < shortFile*shortFile || pair.Older.IsBare() && pair.Newer.IsBare()
}

// weightsOf lays a model out for the hundreds of pairs that one search weighs.
func weightsOf(linear model.Linear) (plain, other map[string]float64) {
	plain, other = make(map[string]float64, len(linear)/2), make(map[string]float64, len(linear)/2)
	for _, w := range linear {
		if name, found := strings.CutPrefix(w.Name, Plain); found {
			plain[name] = w.Value
		} else {
			other[name] = w.Value
		}
	}
	return plain, other
}

func (s *finding) model() model.Linear {
	if s.Answer != nil {
		return s.Weights.Conflict
	}
	return s.Weights.Stale
}

func (s *finding) weigh(pair Pair) Pair {
	weights := s.otherWeights
	if pair.plain = isPlain(pair); pair.plain {
		weights = s.plainWeights
	}
	s.buffer = s.buffer[:0]
	s.describe(&s.buffer, pair)
	for _, f := range s.buffer {
		pair.Odds += f.Value * weights[f.Name]
	}
	weighed := pair
	pair.describe = func() ([]model.Feature, model.Linear) {
		var features conflict.Features
		s.describe(&features, weighed)
		return weighed.named(features), s.model()
	}
	return pair
}

func (p Pair) named(features []model.Feature) []model.Feature {
	for i := 0; p.plain && i < len(features); i++ {
		features[i].Name = Plain + features[i].Name
	}
	return features
}

func (s *finding) describe(f *conflict.Features, pair Pair) {
	older, newer := pair.Older.Passage, pair.Newer.Passage
	statements, sameDay := s.compare(pair.Older, pair.Newer), s.isSameDay(older, newer)
	f.Add("by default", 1)
	if a := s.Answer; a != nil {
		statements.Answers = min(a.bearing(pair.Older).share, a.bearing(pair.Newer).share)
		s.addAnswer(f, pair)
	}
	statements.Describe(f)
	f.Add("large tree", s.size())
	f.Add("days between", s.daysBetween(pair))
	f.Add("on one day", model.Is(sameDay && (older.Source().Date.Source.Stated() || newer.Source().Date.Source.Stated())))
	f.Add("modified on one day", model.Is(sameDay && !older.Source().Date.Source.Stated() && !newer.Source().Date.Source.Stated()))
	f.Add("in one file", model.Is(sameDay && older.Doc.ID == newer.Doc.ID))
	f.Add("the older is in a diary", model.Is(older.Doc.Type == corpus.TypeDiary))
}

// arrange puts two statements in the order of time.
func (s *finding) arrange(older, newer Side) Pair {
	if s.order(s.origin(older), s.origin(newer)) > 0 {
		older, newer = newer, older
	}
	certain, a, b := s.isCertain(older.Passage, newer.Passage), older.Passage, newer.Passage
	// Editing one line renews a whole file's date, so wording outweighs it. A line's own date, or a diary's, is not so easily renewed.
	named := s.compare(newer, older).Replaced() == 1 && !newer.Changes() && !newer.Returns() && (!certain || isRenewable(b))
	announced := s.isSameDay(a, b) && older.Changes() && !newer.Changes()
	if !s.yields(a, b) && (named || announced || s.yields(b, a)) {
		older, newer = newer, older
	}
	reason := reasonOf(s.compare(older, newer))
	return Pair{Newer: newer, Older: older, Reason: reason, Uncertain: !certain && reason != Replaces}
}

// yields reports that the notes themselves put one passage before another, whatever their dates.
func (s *finding) yields(older, newer rank.Passage) bool {
	return !newer.IsSuperseded() && (older.IsSuperseded() || updates(newer, older)) || s.isMarked(newer.Candidate, older.Candidate)
}

func reasonOf(pair conflict.Pair) Reason {
	switch {
	case pair.Replaced() == 1:
		return Replaces
	case pair.Newer.Changes():
		return Announces
	}
	return Differs
}

// origin returns the passage that dates a statement. A summary that repeats a fact does not make it newer.
func (s *finding) origin(side Side) rank.Passage {
	if side.Passage.Doc.Type == corpus.TypeSummary {
		for _, other := range s.met {
			if other.Passage.Doc.Type != corpus.TypeSummary && s.order(other.Passage, side.Passage) < 0 && s.compare(other, side).Agree() {
				return other.Passage
			}
		}
	}
	return side.Passage
}

func (f *Finder) span(p rank.Passage) calendar.Span { return p.Source().Date.Span(f.Filter.Offset) }

// size is from 0 to 1. The larger a tree, the more of its statements look alike by chance.
func (f *Finder) size() float64 {
	const largest = 3000 // passages: no larger tree had changes to learn from
	return math.Log1p(float64(min(f.View.Catalog().Passages, largest))) / math.Log1p(largest)
}

// daysBetween grows slowly, and not beyond a season.
func (f *Finder) daysBetween(pair Pair) float64 {
	const season = 90
	return math.Log1p(min(max(float64(f.span(pair.Newer.Passage).From-f.span(pair.Older.Passage).From)/calendar.Day, 0), season))
}

// order compares two passages by their dates, and then by their places, since files are often numbered and lines appended.
func (f *Finder) order(a, b rank.Passage) int {
	// Adding a dated line to an undated file renews the date of all its other text.
	if x, y := a.Source().Date.Source.Stated(), b.Source().Date.Source.Stated(); a.Doc.ID == b.Doc.ID && x != y {
		return cmp.Compare(model.Is(x), model.Is(y))
	}
	return cmp.Or(cmp.Compare(f.span(a).From, f.span(b).From), strings.Compare(a.Doc.ID, b.Doc.ID), cmp.Compare(a.Index, b.Index))
}

// isCertain reports whether two passages' dates can be trusted to tell them apart.
func (f *Finder) isCertain(a, b rank.Passage) bool {
	return !f.isSameDay(a, b) && a.Source().Date.Source != corpus.FromModTime && b.Source().Date.Source != corpus.FromModTime
}

// isSameDay also holds of two moments less than a day apart, as commits often are. Two lines with their own times are in order.
func (f *Finder) isSameDay(a, b rank.Passage) bool {
	x, y := f.span(a), f.span(b)
	unstated := !a.Source().Date.Source.Stated() && !b.Source().Date.Source.Stated()
	return x.Overlaps(y) || unstated && max(x.From-y.From, y.From-x.From) < calendar.Day
}

func hasOwnDate(p rank.Passage) bool { return p.Source().Date.Source <= corpus.FromHeading }

func isRenewable(p rank.Passage) bool {
	return !hasOwnDate(p) && p.Source().Date.Source != corpus.FromPath
}
