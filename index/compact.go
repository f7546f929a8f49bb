package index

import (
	"cmp"
	"maps"
	"slices"

	"github.com/recall/recall/corpus"
)

// Small commits leave small segments, and deleted documents stay in large ones. Both
// are cleared by reading a segment's files again, after which Scorch drops it.
// Scorch's own merge picks by document count, so a few large files make it rewrite
// the whole index, and it retries for ever on a full disk.

const (
	smallSegmentBytes = batchBytes / 8
	maxSmallSegments  = 8
)

// cost is the work of indexing a file, in bytes of Markdown.
func cost(stamp corpus.Stamp) int64 {
	const empty = 100
	return stamp.Size + empty
}

// compact adds the files of wasteful segments to the changes, but no more than about a batch of them.
func (c *changes) compact(base *generation, listing *corpus.Listing) {
	chosen := wasteful(base, c.kept)
	c.kept = slices.DeleteFunc(c.kept, func(e *Entry) bool {
		if chosen[e.segment] {
			file, _ := listing.Find(e.ID)
			c.stale, c.fresh, c.bytes = append(c.stale, e), append(c.fresh, file), c.bytes+file.Stamp.Size
		}
		return chosen[e.segment]
	})
}

// wasteful picks the segments that are mostly deleted, and the small ones once there are several.
func wasteful(base *generation, kept []*Entry) map[uint64]bool {
	documents, bytes := make(map[uint64]int64), make(map[uint64]int64)
	for _, e := range kept {
		if e.segment != 0 {
			documents[e.segment]++
			bytes[e.segment] += cost(e.stamp)
		}
	}
	segments := slices.SortedFunc(maps.Keys(bytes), func(a, b uint64) int { return cmp.Or(cmp.Compare(bytes[a], bytes[b]), cmp.Compare(a, b)) })
	crowded := len(segments) >= maxSmallSegments && bytes[segments[maxSmallSegments-1]] < smallSegmentBytes
	chosen, budget := make(map[uint64]bool), int64(batchBytes)
	for _, id := range segments {
		sparse := 2*documents[id] < base.segments[id].FullSize()
		if budget > 0 && (sparse || crowded && bytes[id] < smallSegmentBytes) {
			chosen[id], budget = true, budget-bytes[id]
		}
	}
	return chosen
}
