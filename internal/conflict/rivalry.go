package conflict

import (
	"math"
	"slices"

	"github.com/recall/recall/internal/model"
)

var rivalNames = [kinds]string{
	quantity: "other quantity", count: "other count", number: "other number", day: "other date", clock: "other time",
	version: "other version", reference: "other reference", product: "other product", name: "other name", code: "other identifier",
}

// A claim is a value that its statement stands by.
type claim struct {
	*value
	shared bool    // the other statement gives it too
	asked  bool    // the question names it, so it is not the answer
	slot   float64 // the share of the words around it that the other holds
}

func (p Pair) claims(s *side, other *Statement) []claim {
	claims := make([]claim, 0, len(s.values))
	for _, v := range s.values {
		if !v.old {
			var held, all float64
			for i := range s.words {
				near := s.words[i].near(v)
				held, all = held+near*s.held[i], all+near
			}
			claims = append(claims, claim{v, other.gives(v), p.isNamed(s.Statement, v), held / max(all, 0.1)})
		}
	}
	return claims
}

// addValues compares values kind by kind, and returns how surely two rivals fill one slot.
func (p Pair) addValues(f *Features, older, newer *side, alike float64) (differ float64) {
	var rivals [kinds]float64
	var slot, namedSlot, apart, agree, sameName, sibling, recalled float64
	news := p.claims(newer, p.Older)
	for _, o := range p.claims(older, p.Newer) {
		for _, n := range news {
			switch fit := math.Sqrt(o.slot * n.slot); {
			case o.shared && o.equals(n.value) && o.isMeasured():
				agree = max(agree, 0.3+fit)
			case o.shared && o.equals(n.value):
				sameName = max(sameName, model.Is(o.kind != code && !o.asked))
			case n.shared || !o.rivals(n.value):
			case o.shared: // as in a story of the change, unless the old value is still in its slot
				recalled = max(recalled, model.Is(o.kind != code && !o.asked && !p.staysFirst(o.value, n.value)))
			case o.kind == reference:
				rivals[reference] = 1
			case o.isMeasured():
				if rivals[o.kind] = 1; fit > slot {
					slot, apart = fit, min(older.qualifier(o.value), newer.qualifier(n.value))
				}
			default:
				rivals[o.kind], sibling = 1, max(sibling, model.Is(o.resembles(n.value)))
				namedSlot = max(namedSlot, fit*model.Is(!o.asked && !n.asked))
			}
		}
	}
	rivals[clock], rivals[weekday] = max(rivals[clock], rivals[weekday]), 0
	for k, name := range rivalNames {
		f.Add(name, rivals[k])
	}
	amounts, announces := slices.Max(rivals[:reference]), model.Is(newer.Changes())
	f.Add("amounts in one slot", slot)
	f.Add("amounts in one slot, in like words", slot*alike)
	f.Add("names in one slot", namedSlot)
	f.Add("names that resemble each other", sibling)
	f.Add("both answer, with other amounts", amounts*p.Answers)
	f.Add("both answer, with other names", max(rivals[product], rivals[name], sibling)*p.Answers)
	f.Add("each amount is of its own thing", apart)
	f.Add("same amount", agree)
	f.Add("same name", sameName)
	f.Add("recalls the old value beside another", recalled)
	f.Add("announces another product", announces*rivals[product])
	f.Add("announces another name", announces*rivals[name]*p.Answers)
	f.Add("announces another amount", announces*amounts)
	f.Add("no sign of a difference", model.Is(amounts+rivals[product]+namedSlot+sibling+recalled+announces == 0 && older.negative == newer.negative))
	f.Add("many amounts", math.Log1p(float64(min(older.amounts(), newer.amounts()))))
	f.Add("only one has an amount", model.Is((older.amounts() == 0) != (newer.amounts() == 0)))
	return max(slot, namedSlot, rivals[product])
}

// staysFirst tells "Fig did the catering, and Dana paid" from "Fig let us down; Olive does the catering":
// the words that both statements share come before the new value.
func (p Pair) staysFirst(old, rival *value) bool {
	return !rival.isMeasured() && !slices.ContainsFunc(p.Newer.words, func(w word) bool { return w.at >= rival.To && p.Older.find(w.hash) != nil }) &&
		slices.ContainsFunc(p.Newer.words, func(w word) bool {
			there := p.Older.find(w.hash)
			return there != nil && !there.isIn(old)
		})
}

func (s *Statement) amounts() (n int) {
	for _, v := range s.values {
		if v.isMeasured() && !v.old {
			n++
		}
	}
	return n
}

func (p Pair) isNamed(s *Statement, v *value) bool {
	for i := range s.words {
		if w := &s.words[i]; w.isIn(v) && !w.made && p.isAsked(w) {
			return true
		}
	}
	return false
}

func (w *word) isIn(v *value) bool { return v.From <= w.at && w.at < v.To }

// near weighs a word by its distance from a value.
func (w *word) near(v *value) float64 {
	const reach = 4
	if w.isIn(v) && !w.made || w.old {
		return 0
	}
	return w.weight / (1 + float64(max(v.From-w.at-1, w.at-v.To, 0))/reach)
}

// qualifier tells "staging port is 8443" from "production port is 443": it weighs what stands before a value, and not in the other.
func (s *side) qualifier(v *value) (own float64) {
	for i := range s.words {
		if w := &s.words[i]; w.at < v.From && (s.subject == 0 || w.at < s.subject) && !w.made {
			own += w.near(v) * (1 - s.held[i])
		}
	}
	return min(own, 1)
}

// Replaced says how plainly the newer names a value of the older as one that it replaces, from 0 to 1.
func (p Pair) Replaced() (plainly float64) {
	for _, v := range p.Newer.values {
		if v.old && p.Older.gives(v) && !p.Newer.gives(v) {
			return 1
		}
	}
	for i := range p.Newer.words {
		if w := &p.Newer.words[i]; w.old && !w.made && !p.isAsked(w) {
			if there := p.Older.find(w.hash); there != nil && !there.old {
				plainly += w.weight / 2
			}
		}
	}
	return min(plainly, 1)
}

// IsUndoneBy reports whether a still later statement tells of a return to what the newer took from the older, and of nothing else.
func (p Pair) IsUndoneBy(later *Statement) bool {
	isNews := func(w word) bool { return !w.made && !w.returning && p.Older.holds(&w)+p.Newer.holds(&w) == 0 }
	if !later.Returns() || later.negative || slices.ContainsFunc(later.words, isNews) {
		return false
	}
	// It restates the older whole, or turns the newer's "from A to B" around.
	held, _ := sideOf(p.Older, later).share(func(w *word) bool { return !w.made })
	isGivenAgain := func(v *value) bool { return !v.old && later.gives(v) && !p.Newer.gives(v) }
	return held == 1 && slices.ContainsFunc(p.Older.values, isGivenAgain) || later.restores(p.Newer) && p.Newer.restores(later)
}

// restores reports whether the statement stands by a word that the other names as replaced.
func (s *Statement) restores(other *Statement) bool {
	return slices.ContainsFunc(other.words, func(w word) bool {
		own := s.find(w.hash)
		return w.old && !w.made && !w.common && own != nil && !own.old
	})
}

// Returns reports whether the statement may be saying that something holds again.
func (s *Statement) Returns() bool { return s.returns }

// Agree reports whether the newer has nothing to set against the older: it gives the same value and no rival one, or has no word of its own.
func (p Pair) Agree() bool {
	newer := sideOf(p.Newer, p.Older)
	if p.Older.negative && p.Newer.negative && p.Newer.amounts() == 0 {
		if held, _ := newer.share(func(*word) bool { return true }); held == 1 {
			return true // "no longer" beside "not"
		}
	}
	qualifier, end, _ := newer.own(nil)
	if qualifier+end >= 1 || p.Older.negative != p.Newer.negative || p.Replaced() == 1 {
		return false
	}
	same := false
	for _, o := range p.Older.values {
		for _, n := range p.Newer.values {
			if !o.old && !n.old && o.rivals(n) && !p.Newer.gives(o) && !p.Older.gives(n) {
				return false
			}
		}
		same = same || !o.old && p.Newer.gives(o) && (o.isMeasured() || o.kind == product) && !p.isNamed(p.Older, o)
	}
	return same || qualifier+end == 0 && !p.Newer.change && p.Newer.amounts() == 0
}
