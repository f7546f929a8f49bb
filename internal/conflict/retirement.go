package conflict

import (
	"math"
	"slices"

	"github.com/recall/recall/internal/model"
)

// DescribeRetirement measures how surely the newer does away with a name, and the older relies on it.
// used is the older's mention of the name, and retired the newer's.
func (p Pair) DescribeRetirement(f *Features, used, retired *Name) {
	is := model.Is
	f.Add(string(retired.fate), 1)
	f.Add("has a successor", is(retired.successor != nil))
	f.Add("only one use of it", is(retired.narrowed))
	f.Add("by a verb that is not past", is(retired.habitual))
	f.Add("qualifies another word", is(retired.qualifies))
	f.Add("first name of the newer", is(retired.first))
	f.Add("the newer is negated", is(p.Newer.negative))
	f.Add("first name of the older", is(used.first))
	f.Add("opens the older", is(used.From == 0))
	f.Add("in an aside of the older", is(used.aside))
	f.Add("the older is code", is(p.Older.Code))
	f.Add("the older is a record", is(p.Older.event))
	f.Add("length of the older", math.Log1p(p.Older.size))
	f.Add("length of the newer", math.Log1p(p.Newer.size))
	others := func(s, other *Statement) float64 {
		share, _ := sideOf(s, other).share(func(w *word) bool { return !slices.Contains(retired.Terms, w.term) })
		return share
	}
	f.Add("like words", math.Sqrt(others(p.Older, p.Newer)*others(p.Newer, p.Older)))
}
