package meaning

import (
	"context"
	"math"
	"slices"
	"sort"

	"github.com/recall/recall/internal/store"
	"github.com/recall/recall/internal/vectors"
)

// A Comparison is a question's cosine with every chunk of a view. Its figures are over all chunks
// of the files that the filter admits, and are 0 if none has a vector. It needs no closing.
type Comparison struct {
	Question     []float32 // the first text's vector
	Mean, Spread float64   // of the cosines; Spread is their standard deviation
	Best         float64   // the highest
	Count        int       // of chunks compared
	Missing      float64   // the share of chunks with no vector yet

	layout   *layout
	texts    []string
	vectors  []vectors.Vector // by text
	probes   []*probe         // by text
	filter   *store.Filter
	withheld uint64    // keys below it count as having no vector
	cosines  []float32 // by row
	files    []match   // those admitted that have a vector, by id
}

// A match is a file, by its place in the catalogue, and the cosine of its nearest chunk.
type match struct {
	entry  int32
	cosine float32
}

type missingKey struct{}

// WithMissing is for benchmarks. Comparisons made under it pretend that a share of the vectors, always the same ones, is missing.
func WithMissing(ctx context.Context, share float64) context.Context {
	withheld := uint64(math.MaxUint64)
	if share < 1 {
		withheld = uint64(max(share, 0) * (1 << 64))
	}
	return context.WithValue(ctx, missingKey{}, withheld)
}

func newComparison(ctx context.Context, l *layout) *Comparison {
	withheld, _ := ctx.Value(missingKey{}).(uint64)
	return &Comparison{layout: l, withheld: withheld}
}

func (c *Comparison) row(chunk int) vectors.Row {
	if c.withheld > 0 && c.layout.keys[chunk] < c.withheld {
		return vectors.Absent
	}
	return c.layout.rows[chunk]
}

// Part returns the comparison of one of the question's texts alone, or nil if that text was not encoded.
func (c *Comparison) Part(ctx context.Context, text string) *Comparison {
	i := slices.Index(c.texts, text)
	if i < 0 {
		return nil
	}
	part := &Comparison{layout: c.layout, withheld: c.withheld, texts: c.texts[i : i+1], vectors: c.vectors[i : i+1], probes: c.probes[i : i+1], filter: c.filter}
	if part.scan(ctx) != nil {
		return nil // the whole question's comparison still stands
	}
	return part
}

func (c *Comparison) scan(ctx context.Context) (err error) {
	c.Question = c.vectors[0].Floats()
	if c.cosines, err = c.layout.table.Scan(ctx, c.vectors); err != nil {
		return err
	}
	if len(c.cosines) < c.layout.length { // the model was replaced meanwhile
		return errClosed
	}
	c.measure()
	return nil
}

// measure sets the figures. It adds in the catalogue's order, so the order in which vectors were stored never shows.
func (c *Comparison) measure() {
	var sum, squares float64
	chunks, count, best := 0, 0, float32(-1)
	l := c.layout
	c.files = make([]match, 0, len(l.catalog.Entries))
	for i, e := range l.catalog.Entries {
		if c.filter != nil && !c.filter.Admits(e) {
			continue
		}
		before, nearest := count, float32(-1)
		for chunk := l.starts[i]; chunk < l.starts[i+1]; chunk++ {
			if row := c.row(chunk); row != vectors.Absent {
				cosine := c.cosines[row]
				sum, squares = sum+float64(cosine), squares+float64(cosine)*float64(cosine)
				count, nearest = count+1, max(nearest, cosine)
			}
		}
		if chunks += l.starts[i+1] - l.starts[i]; count > before {
			c.files, best = append(c.files, match{int32(i), nearest}), max(best, nearest)
		}
	}
	c.Count, c.Missing = count, float64(chunks-count)/float64(max(chunks, 1))
	if count > 0 {
		c.Mean, c.Best = sum/float64(count), float64(best)
		c.Spread = math.Sqrt(max(squares/float64(count)-c.Mean*c.Mean, 0))
	}
}

// Nearest returns the scope.Limit admitted files of the scope that have the nearest chunks,
// nearest first, and by id among equals. It ignores scope.Mentions.
func (c *Comparison) Nearest(scope *store.Scope) []*store.Entry {
	entries := c.layout.catalog.Entries
	var best []match
	for _, m := range c.files {
		place := sort.Search(len(best), func(i int) bool { return m.cosine > best[i].cosine })
		if place < scope.Limit && scope.Holds(entries[m.entry]) {
			best = slices.Insert(best[:min(len(best), scope.Limit-1)], place, m)
		}
	}
	nearest := make([]*store.Entry, len(best))
	for i, m := range best {
		nearest[i] = entries[m.entry]
	}
	return nearest
}

// Cosines returns one for each of a file's store.Chunks, whether or not the filter admits the file:
// NaN where there is no vector. It returns nil for a file that is unknown or hidden.
func (c *Comparison) Cosines(id string) []float32 {
	first, end := c.layout.chunksOf(id)
	if first == end {
		return nil
	}
	cosines := make([]float32, end-first)
	for i := range cosines {
		cosines[i] = float32(math.NaN())
		if row := c.row(first + i); row != vectors.Absent {
			cosines[i] = c.cosines[row]
		}
	}
	return cosines
}

// Centrality returns, for each of a file's store.Chunks, how much nearer than usual each lies to the tree's mean.
// Such a chunk is near any question on the tree's subject.
func (c *Comparison) Centrality(id string) []float32 {
	first, end := c.layout.chunksOf(id)
	centre, usual := c.layout.centre()
	cosines := c.layout.table.Cosines(centre, c.layout.rows[first:end])
	for i := range cosines {
		cosines[i] -= usual
	}
	return cosines
}
