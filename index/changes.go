package index

import (
	"slices"
	"strings"
	"time"

	"github.com/recall/recall/corpus"
)

// changes is how a tree differs from what is stored.
type changes struct {
	kept  []*Entry      // still true
	stale []*Entry      // changed or gone
	fresh []corpus.File // new or changed, so to be read
	bytes int64         // of fresh
}

// compare takes both lists sorted by id.
func compare(stored []*Entry, files []corpus.File) changes {
	c := changes{kept: make([]*Entry, 0, len(stored))}
	for i := range files {
		file := &files[i]
		for len(stored) > 0 && stored[0].ID < file.ID {
			c.stale, stored = append(c.stale, stored[0]), stored[1:]
		}
		if len(stored) > 0 && stored[0].vouchesFor(file) {
			c.kept, stored = append(c.kept, stored[0]), stored[1:]
			continue
		}
		c.fresh, c.bytes = append(c.fresh, *file), c.bytes+min(file.Stamp.Size, corpus.MaxFileSize)
	}
	c.stale = append(c.stale, stored...)
	return c
}

func (e *Entry) vouchesFor(file *corpus.File) bool {
	return e.stamp == file.Stamp && e.ID == file.ID && !e.unsettled
}

func (c *changes) count() int { return max(len(c.stale), len(c.fresh)) }

// letSettle waits out a tick of the file clock if many files were written within the last
// one. They would otherwise all be read and stored a second time.
func (c *changes) letSettle() {
	const few, tick = 4, 30 * time.Millisecond
	unsettled, now := 0, time.Now()
	for _, file := range c.fresh {
		if !file.Stamp.Settled(now) {
			unsettled++
		}
	}
	if unsettled > few {
		time.Sleep(tick)
	}
}

// mergeEntries joins sorted entries with a few more in any order.
func mergeEntries(sorted, more []*Entry) []*Entry {
	if len(more) == 0 {
		return sorted
	}
	slices.SortFunc(more, func(a, b *Entry) int { return strings.Compare(a.ID, b.ID) })
	merged := make([]*Entry, 0, len(sorted)+len(more))
	for _, e := range more {
		i, _ := slices.BinarySearchFunc(sorted, e.ID, func(e *Entry, id string) int { return strings.Compare(e.ID, id) })
		merged, sorted = append(append(merged, sorted[:i]...), e), sorted[i:]
	}
	return append(merged, sorted...)
}

// report compares texts, not stamps: some tools rewrite files whenever they read them.
func report(before []*Entry, after *Catalog) Report {
	r := Report{Skipped: after.Skipped}
	for _, e := range after.Entries {
		switch old := findEntry(before, e.ID); {
		case old == nil || old.problem != "":
			r.Added++
		case old.Sum != e.Sum:
			r.Changed++
		default:
			r.Unchanged++
		}
	}
	for _, e := range before {
		if e.problem == "" && after.Find(e.ID) == nil {
			r.Removed++
		}
	}
	return r
}
