package rank

import (
	"slices"

	"github.com/recall/recall/index"
)

// A termTable finds the alternatives that start with a term. Nearly every term
// of a document starts none, and costs one look at a small array.
type termTable struct {
	slots [1024]int16 // 1 + the first alternative whose hash ends so
	next  []int16     // 1 + the next such alternative
}

func newTermTable(alternatives []*alternative) termTable {
	t := termTable{next: make([]int16, len(alternatives))}
	for i, a := range alternatives {
		slot := &t.slots[a.hashes[0]%uint32(len(t.slots))]
		t.next[i], *slot = *slot, int16(i+1)
	}
	return t
}

// A hit is an alternative found at a position within a title, heading or passage.
type hit struct {
	alternative int16
	clause      int16
	position    int32
}

func (q *Query) appendHits(hits []hit, terms []uint32) []hit {
	for position, term := range terms {
		for i := q.table.slots[term%uint32(len(q.table.slots))]; i != 0; i = q.table.next[i-1] {
			if a := q.alternatives[i-1]; a.hashes[0] == term && continues(terms[position+1:], a.hashes[1:]) {
				hits = append(hits, hit{i - 1, int16(a.clause), int32(position)})
			}
		}
	}
	return hits
}

// Matches reports whether terms hold a word of the question that is no light one.
func (q *Query) Matches(terms []uint32) bool {
	return slices.ContainsFunc(q.appendHits(nil, terms), func(h hit) bool { return q.clauses[h.clause].weight > lightWord })
}

// continues reports whether the rest of a phrase follows. A single character may stand between two pairs.
func continues(terms, rest []uint32) bool {
	for _, wanted := range rest {
		i := slices.Index(terms[:min(len(terms), 2)], wanted)
		if i < 0 {
			return false
		}
		terms = terms[i+1:]
	}
	return true
}

// matches holds a document's hits in one array: the title's, each heading's, then each passage's.
type matches struct {
	hits     []hit
	ends     []int
	sections int
}

func (q *Query) match(doc *index.Document) matches {
	m := matches{ends: make([]int, 0, 1+len(doc.Sections)+len(doc.Passages)), sections: len(doc.Sections)}
	add := func(terms []uint32) {
		m.hits = q.appendHits(m.hits, terms)
		m.ends = append(m.ends, len(m.hits))
	}
	add(doc.TitleTerms())
	for i := range doc.Sections {
		add(doc.HeadingTerms(i))
	}
	for i := range doc.Passages {
		add(doc.PassageTerms(i))
	}
	return m
}

func (m *matches) title() []hit { return m.hits[:m.ends[0]] }

func (m *matches) heading(section int) []hit { return m.hits[m.ends[section]:m.ends[section+1]] }

// passages returns the hits of passages first to last.
func (m *matches) passages(first, last int) []hit {
	return m.hits[m.ends[m.sections+first]:m.ends[m.sections+last+1]]
}

// A tally gathers hits by clause. It is reused, so that scoring allocates nothing.
type tally struct {
	count, value []float64
	touched      []int16
}

func (t *tally) add(h hit, count, value float64) {
	if t.count[h.clause] == 0 {
		t.touched = append(t.touched, h.clause)
	}
	t.count[h.clause] += count
	t.value[h.clause] = max(t.value[h.clause], value)
}

func (t *tally) has(clause int16) bool { return t.count[clause] > 0 }

func (t *tally) bm25(relativeLength float64) (sum float64) {
	for _, c := range t.touched {
		sum += t.value[c] * index.Saturate(t.count[c], relativeLength)
	}
	return sum
}

func (t *tally) reset() {
	for _, c := range t.touched {
		t.count[c], t.value[c] = 0, 0
	}
	t.touched = t.touched[:0]
}
