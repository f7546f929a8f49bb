package index

import (
	"context"
	"slices"

	"github.com/recall/recall/internal/calendar"
)

// Candidates scores whole files with BM25, a term at a time into one array. Filters
// apply before the best are taken, so a small project is never crowded out by a large one.
func (v *localView) Candidates(_ context.Context, q Query) ([]*Entry, error) {
	scores, err := v.score(q.Terms)
	if err != nil {
		return nil, err
	}
	var best []*Entry
	for i := range q.Scopes {
		board, err := v.bestIn(&q.Scopes[i], &q, scores)
		if err != nil {
			return nil, err
		}
		for _, r := range board.best {
			if !slices.Contains(best, r.entry) {
				best = append(best, r.entry)
			}
		}
	}
	return best, nil
}

// bestIn refuses nearly every document from packed arrays, without a look at its entry.
func (v *localView) bestIn(scope *Scope, q *Query, scores []float64) (board leaderboard, err error) {
	board.limit = scope.Limit
	if board.allowed, err = v.mentioning(scope.Mentions); err != nil {
		return board, err
	}
	var groups []uint32
	var held []bool
	if g := v.generation; g != nil {
		groups, held = g.groups, make([]bool, len(g.samples))
		for i, sample := range g.samples {
			held[i] = scope.Holds(sample)
		}
	}
	mostBoost := 1.0
	if len(q.Targets) > 0 {
		mostBoost += q.TimeBoost
	}
	for number, score := range scores {
		if score == 0 || number < len(groups) && !held[groups[number]] || !board.mayTake(number, score*mostBoost) {
			continue
		}
		if e := v.entry(uint32(number)); scope.Holds(e) && q.Filter.Admits(e) {
			board.offer(ranked{e, score * (1 + q.TimeBoost*calendar.Nearness(q.Targets, e.Span(q.Filter.Offset)))})
		}
	}
	return board, nil
}

func (v *localView) score(terms []Term) ([]float64, error) {
	texts := make([]string, len(terms))
	for i, term := range terms {
		texts[i] = term.Text
	}
	lists, err := v.storedPostings(texts)
	if err != nil {
		return nil, err
	}
	scores := make([]float64, v.storedCount()+len(v.overlay))
	perTerm := 1 / v.catalog.AverageLength
	for i, term := range terms {
		for _, p := range lists[i] {
			scores[p.number] += term.Weight * Saturate(float64(p.count), float64(v.generation.lengths[p.number])*perTerm)
		}
		for _, p := range v.overlayPostings(term.Text) {
			scores[p.number] += term.Weight * Saturate(float64(p.count), float64(v.entry(p.number).Length)*perTerm)
		}
	}
	for _, number := range v.stale {
		scores[number] = 0
	}
	return scores, nil
}

// mentioning marks the documents that hold every term of one of the names; nil if there are no names.
func (v *localView) mentioning(names [][]string) ([]bool, error) {
	if len(names) == 0 {
		return nil, nil
	}
	marked := make([]bool, v.storedCount()+len(v.overlay))
	for _, terms := range names {
		lists, err := v.storedPostings(terms)
		if err != nil {
			return nil, err
		}
		for i, term := range terms {
			if more := v.overlayPostings(term); len(more) > 0 {
				lists[i] = slices.Concat(lists[i], more)
			}
		}
		if len(lists) == 0 {
			continue
		}
		for _, p := range slices.MinFunc(lists, func(a, b []posting) int { return len(a) - len(b) }) {
			if !slices.ContainsFunc(lists, func(list []posting) bool { return !holds(list, p.number) }) {
				marked[p.number] = true
			}
		}
	}
	return marked, nil
}

type ranked struct {
	entry *Entry
	score float64
}

// beats breaks ties by date and id, so that the order of the segments never shows.
func (r ranked) beats(other ranked) bool {
	switch {
	case r.score != other.score:
		return r.score > other.score
	case r.entry.Last.Unix != other.entry.Last.Unix:
		return r.entry.Last.Unix > other.entry.Last.Unix
	}
	return r.entry.ID < other.entry.ID
}

// A leaderboard keeps the best few in order. Most offers are refused at once, so insertion beats a heap.
type leaderboard struct {
	best    []ranked
	limit   int
	allowed []bool
}

func (b *leaderboard) mayTake(number int, score float64) bool {
	return (len(b.best) < b.limit || b.limit > 0 && score >= b.best[b.limit-1].score) && (b.allowed == nil || b.allowed[number])
}

func (b *leaderboard) offer(r ranked) {
	i := len(b.best)
	for i > 0 && r.beats(b.best[i-1]) {
		i--
	}
	if i < b.limit {
		b.best = slices.Insert(b.best[:min(len(b.best), b.limit-1)], i, r)
	}
}
