package vectors

import (
	"context"
	"errors"
	"math"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
)

// Scan returns each row's best cosine with the given vectors. It reads every row in the
// order of the file, which is several times faster than picking out the wanted ones.
func (t *Table) Scan(ctx context.Context, vectors []Vector) ([]float32, error) {
	const share = 8192 // rows: enough to be worth waking a core for
	t.mutex.RLock()
	defer t.mutex.RUnlock()
	cosines := make([]float32, t.count)
	var taken atomic.Int64
	work := func() {
		for ctx.Err() == nil {
			first := int(taken.Add(share) - share)
			if first >= len(cosines) {
				return
			}
			for row := first; row < min(first+share, len(cosines)); row++ {
				cosines[row] = bestCosine(vectors, t.record(Row(row)).vector())
			}
		}
	}
	failures := make([]error, min(runtime.GOMAXPROCS(0), 1+t.count/share))
	var helpers sync.WaitGroup
	for i := 1; i < len(failures); i++ {
		helpers.Go(func() { failures[i] = guarded(work) })
	}
	failures[0] = guarded(work)
	helpers.Wait()
	return cosines, errors.Join(append(failures, ctx.Err())...)
}

// bestCosine lies between -1 and 1 even for a record that was damaged after it was checked.
func bestCosine(vectors []Vector, stored Vector) float32 {
	best := float32(-1)
	for _, v := range vectors {
		if cosine := v.cosine(stored); cosine > best {
			best = cosine
		}
	}
	if best > 1 {
		return 1
	}
	return best
}

// Cosines returns that of a vector with each of some rows, or NaN where a row is absent or cannot be read.
func (t *Table) Cosines(v Vector, rows []Row) []float32 {
	cosines := slices.Repeat([]float32{float32(math.NaN())}, len(rows))
	_ = t.read(func() { // the rest stay NaN
		for i, row := range rows {
			if row != Absent {
				cosines[i] = bestCosine([]Vector{v}, t.record(row).vector())
			}
		}
	})
	return cosines
}
