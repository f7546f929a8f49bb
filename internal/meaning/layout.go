package meaning

import (
	"slices"
	"strings"
	"sync"

	"github.com/recall/recall/internal/store"
	"github.com/recall/recall/internal/vectors"
)

// A layout joins a catalogue to a table of vectors. It numbers the chunks of all files in a row, and never changes.
type layout struct {
	catalog *store.Catalog
	starts  []int    // by entry, and one more: the number of its first chunk
	keys    []uint64 // by chunk

	table   *vectors.Table
	length  int           // of the table, when rows was made
	rows    []vectors.Row // by chunk
	missing int
	centre  func() (vectors.Vector, float32) // found on first use
}

// lay reuses as much of the latest layout as still holds.
func (s *space) lay(catalog *store.Catalog) (*layout, error) {
	table, err := s.vectors.Read()
	if err != nil {
		return nil, err
	}
	l := &layout{catalog: catalog, table: table, length: table.Len()}
	switch old := s.layout.Load(); {
	case old == nil || old.catalog != catalog:
		l.starts, l.keys = keysOf(catalog)
	case old.table != table || old.length != l.length:
		l.starts, l.keys = old.starts, old.keys
	default:
		return old, nil
	}
	l.rows = table.Rows(l.keys)
	for _, row := range l.rows {
		if row == vectors.Absent {
			l.missing++
		}
	}
	l.centre = sync.OnceValues(l.findCentre)
	s.layout.Store(l)
	return l, nil
}

// findCentre returns the mean direction of the tree, and a chunk's mean cosine with it. An even sample finds them as well as all chunks do.
func (l *layout) findCentre() (centre vectors.Vector, usual float32) {
	const most = 256
	var sample []vectors.Row
	var sum []float32
	for chunk := 0; chunk < len(l.rows); chunk += 1 + len(l.rows)/most {
		if v, found := l.table.Vector(l.rows[chunk]); found {
			floats := v.Floats()
			for i := range sum {
				floats[i] += sum[i]
			}
			sample, sum = append(sample, l.rows[chunk]), floats
		}
	}
	centre = vectors.Round(sum)
	for _, cosine := range l.table.Cosines(centre, sample) {
		usual += cosine / float32(len(sample))
	}
	return centre, usual
}

func keysOf(catalog *store.Catalog) (starts []int, keys []uint64) {
	starts = make([]int, 1, len(catalog.Entries)+1)
	for _, e := range catalog.Entries {
		keys = store.AppendKeys(keys, e)
		starts = append(starts, len(keys))
	}
	return starts, keys
}

// chunksOf returns the numbers of a file's chunks, from first up to end. An unknown file has none.
func (l *layout) chunksOf(id string) (first, end int) {
	i, found := slices.BinarySearchFunc(l.catalog.Entries, id, func(e *store.Entry, id string) int { return strings.Compare(e.ID, id) })
	if !found {
		return 0, 0
	}
	return l.starts[i], l.starts[i+1]
}
