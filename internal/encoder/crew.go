package encoder

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

// Texts are gathered into groups, and each group goes through the layers in one pass. A worker
// leads passes until no group is left, and then helps with the steps of those still under way.
// So a large batch runs with no waiting, and a single query, or a batch's tail, still has all cores.
const (
	// groupTokens is enough for reading the weights to cost little beside using them.
	groupTokens = 256
	// groupWorkers is as many as the tasks of one step can keep busy.
	groupWorkers = 12
)

type group struct {
	texts []int // positions in the batch
	step  atomic.Pointer[step]
	done  atomic.Bool
}

// A step is tasks that may run in any order, on any worker.
type step struct {
	tasks           int64
	do              func(task int, room *scratch)
	taken, finished atomic.Int64
}

// work does tasks until all are taken, and reports whether it got any.
func (s *step) work(ctx context.Context, room *scratch) (worked bool) {
	for s.taken.Load() < s.tasks && ctx.Err() == nil {
		if task := s.taken.Add(1) - 1; task < s.tasks {
			s.do(int(task), room)
			s.finished.Add(1)
			worked = true
		}
	}
	return worked
}

// gather puts the longest texts first, so that the workers finish together.
func gather(texts [][]int32) []*group {
	order := make([]int, len(texts))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(len(texts[b]), len(texts[a])) })
	var groups []*group
	tokens := groupTokens
	for _, i := range order {
		if tokens += len(texts[i]); tokens > groupTokens {
			groups, tokens = append(groups, &group{}), len(texts[i])
		}
		last := groups[len(groups)-1]
		last.texts = append(last.texts, i)
	}
	return groups
}

func (m *Model) encode(ctx context.Context, texts [][]int32, encodings []Encoding, workers int) error {
	ctx, fail := context.WithCancelCause(ctx)
	defer fail(nil)
	groups := gather(texts)
	var led atomic.Int64
	work := func() error {
		room := pooled[scratch](&m.rooms)
		defer m.rooms.Put(room)
		for i := int(led.Add(1) - 1); i < len(groups) && ctx.Err() == nil; i = int(led.Add(1) - 1) {
			if err := m.lead(ctx, groups[i], room, texts, encodings); err != nil {
				return err
			}
		}
		help(ctx, groups, room)
		return nil
	}
	worker := func() {
		if err := guarded(work); err != nil {
			fail(err)
		}
	}
	var crew sync.WaitGroup
	for range min(workers, groupWorkers*len(groups)) - 1 {
		crew.Go(worker)
	}
	worker()
	crew.Wait()
	return context.Cause(ctx)
}

func (m *Model) lead(ctx context.Context, g *group, room *scratch, texts [][]int32, encodings []Encoding) error {
	defer g.done.Store(true)
	p := pooled[pass](&m.passes)
	p.contents = &m.contents
	p.stopped = func() bool { return ctx.Err() != nil }
	p.each = func(tasks int, do func(int, *scratch)) {
		s := &step{tasks: int64(tasks), do: do}
		g.step.Store(s)
		s.work(ctx, room)
		for idle := 0; s.finished.Load() < s.tasks && ctx.Err() == nil; idle++ {
			pause(idle)
		}
	}
	own := make([][]int32, len(g.texts))
	for i, at := range g.texts {
		own[i] = texts[at]
	}
	results, err := p.run(own)
	if err != nil || p.stopped() {
		return err // and p is dropped, since a helper may still be writing to it
	}
	for i, at := range g.texts {
		encodings[at] = results[i]
	}
	m.passes.Put(p)
	return nil
}

func help(ctx context.Context, groups []*group, room *scratch) {
	groups = slices.Clone(groups)
	for idle := 0; len(groups) > 0 && ctx.Err() == nil; idle++ {
		for _, g := range groups {
			if s := g.step.Load(); s != nil && s.work(ctx, room) {
				idle = 0
			}
		}
		groups = slices.DeleteFunc(groups, func(g *group) bool { return g.done.Load() })
		pause(idle)
	}
}

// pause is a turn of waiting. A query's steps last about as long as waking a thread does, so it
// spins at first. A long wait means that the other thread lacks a core, so then it gives up its own.
func pause(turn int) {
	const spins = 2000
	if turn < spins {
		runtime.Gosched()
	} else {
		time.Sleep(50 * time.Microsecond)
	}
}

func pooled[T pass | scratch](pool *sync.Pool) *T {
	if kept, ok := pool.Get().(*T); ok {
		return kept
	}
	return new(T)
}
