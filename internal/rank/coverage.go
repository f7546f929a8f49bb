package rank

import (
	"math"
	"slices"

	"github.com/recall/recall/internal/gate"
	"github.com/recall/recall/internal/model"
	"github.com/recall/recall/internal/query"
)

// A unit is a word or wide character of the question. Unlike a clause it counts even if the tree lacks it.
type unit struct {
	query.Unit
	clauses    set
	size       float64 // in words of the usual worth
	weight     float64 // size times rarity
	particular float64 // the share of trees that do not use it
	sentence   float64 // the weight of its whole sentence
}

// A wording is the prompt or another way of putting it.
type wording struct {
	units              []unit  // only those that can be covered, which in a pasted log are few
	weight, particular float64 // of all its units
}

// runs cuts units where a key changes.
func runs(units []unit, key func(*unit) int) (all [][]unit) {
	for start, i := 0, 1; i <= len(units); i++ {
		if i == len(units) || key(&units[i]) != key(&units[start]) {
			all, start = append(all, units[start:i]), i
		}
	}
	return all
}

func wordingOf(units []unit) (w wording) {
	for _, sentence := range runs(units, func(u *unit) int { return u.Sentence }) {
		weight := 0.0
		for _, u := range sentence {
			weight, w.weight, w.particular = weight+u.weight, w.weight+u.weight, w.particular+u.particular*u.weight
		}
		for _, u := range sentence {
			if u.sentence = weight; !u.clauses.isEmpty() {
				w.units = append(w.units, u)
			}
		}
	}
	return w
}

func (q *Query) rateUnits(all []clause, numbers []int, weights *model.Weights) {
	type key struct {
		term     string
		sentence int
	}
	seen := make(map[key]bool)
	for _, asked := range q.question.Units {
		isLeftOut := func(n int) bool { return all[n].passedOver || len(all[n].found) > 0 }
		if seen[key{asked.Term, asked.Sentence}] || setOf(asked.Clauses, numbers).isEmpty() && slices.ContainsFunc(asked.Clauses, isLeftOut) {
			continue
		}
		seen[key{asked.Term, asked.Sentence}] = true
		known := weights.Term(asked.Term)
		if i := slices.IndexFunc(asked.Clauses, func(n int) bool { return all[n].Label == asked.Term }); i >= 0 {
			known = all[asked.Clauses[i]].known
		}
		u := unit{Unit: asked, clauses: setOf(asked.Clauses, numbers), size: min(known.Worth, 1), particular: 1 - known.Spread}
		if u.Wide {
			u.size /= 2
		}
		// A word that memory never saw is as rare as can be.
		u.weight = u.size * rarity(0, q.passages)
		if i := slices.IndexFunc(asked.Clauses, func(n int) bool { return len(all[n].found) > 0 }); i >= 0 {
			u.weight = u.size * all[asked.Clauses[i]].rarity
		}
		q.units = append(q.units, u)
	}
	for _, units := range runs(q.units, func(u *unit) int { return u.Wording }) {
		q.wordings = append(q.wordings, wordingOf(units))
	}
}

// Asked measures the user's own wording.
func (q *Query) Asked() (a gate.Asked) {
	for _, u := range q.units {
		if unseen := u.size * model.Is(u.clauses.isEmpty()); u.Wording == 0 {
			a.Words, a.Unseen, a.Strange = a.Words+u.size, a.Unseen+unseen, a.Strange+unseen*u.particular
		}
	}
	a.Unseen = share(a.Unseen, a.Words)
	return a
}

// Passages returns the size of the tree.
func (q *Query) Passages() float64 { return q.passages }

func share(part, whole float64) float64 {
	if whole == 0 {
		return 0
	}
	return part / whole
}

// Cover says how much of the question a passage answers, in terms that mean the same in every tree.
// It reads the passage with its headings, its file's title and, at half worth, its neighbours.
func (r *Ranker) Cover(p Passage) (best gate.Cover) {
	q, held := r.Query, p.matches.passages[p.Index].clauses.or(p.above(p.Index))
	near := r.neighbour(p.Candidate, p.Index, -1).or(r.neighbour(p.Candidate, p.Index, 1))
	covered := func(u *unit) float64 {
		return max(model.Is(!u.clauses.and(held).isEmpty()), model.Is(!u.clauses.and(near).isEmpty())/2)
	}
	for i := range q.wordings {
		if c := q.cover(&q.wordings[i], covered); c.Whole > best.Whole {
			best = c
		}
	}
	return best
}

func (q *Query) cover(w *wording, covered func(*unit) float64) (c gate.Cover) {
	// A sentence of a word or two is covered by chance, so each counts as at least this many rare words.
	const leastSentence = 2
	rare := rarity(0, q.passages)
	var found, particularFound, sentenceFound float64
	for i := range w.units {
		u := &w.units[i]
		weight := u.weight * covered(u)
		found, particularFound, sentenceFound = found+weight, particularFound+u.particular*weight, sentenceFound+weight
		if i+1 == len(w.units) || w.units[i+1].Sentence != u.Sentence {
			c.Sentence, sentenceFound = max(c.Sentence, sentenceFound/max(u.sentence, leastSentence*rare)), 0
		}
	}
	c.Whole, c.Particular = share(found, w.weight), particularFound/(w.particular+rare/2) // little, if the question has next to none
	c.Surprise, c.Oddity = math.Log1p(found/rare), math.Log1p(particularFound/rare)
	return c
}

// Subject says how far a passage's whole file is about the question.
func (p Passage) Subject() float64 { return p.shared[wholeFile] }

// Dwelling says how often a passage's file returns to one rare and particular word of the question.
func (q *Query) Dwelling(p Passage) (most float64) {
	var counts [maxClauses]float64
	for _, h := range p.matches.hits {
		counts[h.clause]++
		c := &q.clauses[h.clause]
		most = max(most, math.Log1p(counts[h.clause])*(1-c.known.Spread)*c.rarity/rarity(0, q.passages))
	}
	return most
}
