package meaning

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/recall/recall/internal/encoder"
	"github.com/recall/recall/internal/store"
	"github.com/recall/recall/internal/vectors"
)

// chunkTokens is where a chunk's text is cut. Stored vectors depend on it.
const chunkTokens = 256

// errOutdated says that a backlog has to be drawn up again.
var errOutdated = errors.New("the model or its vectors were replaced")

// A backlog is the chunks of one view that had no vector. It goes through them
// newest first: by the time of their file, and from its end.
type backlog struct {
	index  *Index
	space  *space
	view   store.View
	layout *layout

	files  []int // places in the catalogue, of those still to be opened
	doc    *store.Document
	chunks []store.Chunk // of doc, those still to be looked at
	first  int           // the number of doc's first chunk

	passed  int // chunks that have a vector by now, whoever computed it
	encoded int // of those, by this backlog
}

// A batch bounds what is encoded under one hold of the lock.
type batch struct {
	chunks, tokens int
	together       int // chunks in one call of the encoder, which are lost together if it is interrupted
	workers        int // 0 for all cores
}

func newBacklog(x *Index, s *space, view store.View, l *layout, largest int64) *backlog {
	b := &backlog{index: x, space: s, view: view, layout: l}
	modified := make([]int64, len(l.catalog.Entries))
	for i, e := range l.catalog.Entries {
		if stamp := store.StampOf(e); stamp.Size <= largest && slices.Contains(l.rows[l.starts[i]:l.starts[i+1]], vectors.Absent) {
			b.files, modified[i] = append(b.files, i), stamp.Modified
		}
	}
	slices.SortFunc(b.files, func(i, j int) int { return cmp.Or(cmp.Compare(modified[j], modified[i]), j-i) })
	return b
}

func (b *backlog) done() bool { return len(b.files)+len(b.chunks) == 0 }

// encode stores the next batch, or as much of it as was computed before a failure. After one, the backlog is of no more use.
func (b *backlog) encode(ctx context.Context, w *vectors.Writer, limit batch) error {
	if w.Table != b.layout.table && b.layout.length > 0 { // a purge may have taken text that this view still has
		return errOutdated
	}
	keys, texts, err := b.take(ctx, w.Table, limit)
	if err != nil {
		return err
	}
	var computed []vectors.Item
	for group := range slices.Chunk(texts, limit.together) {
		var more []encoder.Encoding
		if more, err = b.space.model.Encode(ctx, group, limit.workers); err != nil {
			break
		}
		for _, e := range more {
			computed = append(computed, chunkItem(keys[len(computed)], e))
		}
	}
	if file, err := os.Stat(b.index.file); err != nil || !b.space.isOf(file) { // overwritten in place, it computes nonsense
		return errOutdated
	}
	if err := w.Add(computed); err != nil {
		return err
	}
	b.encoded += len(computed)
	return err
}

// take passes over the chunks that another process has encoded meanwhile.
func (b *backlog) take(ctx context.Context, table *vectors.Table, limit batch) (keys []uint64, texts [][]int32, err error) {
	for !b.done() && len(keys) < limit.chunks && ctx.Err() == nil {
		if len(b.chunks) == 0 {
			if err := b.openNext(ctx); err != nil {
				return nil, nil, err
			}
		}
		last := len(b.chunks) - 1
		if key := b.layout.keys[b.first+last]; table.Row(key) == vectors.Absent && !slices.Contains(keys, key) {
			tokens := b.space.model.Tokens(b.chunks[last].Text(&b.doc.Document), chunkTokens)
			if limit.tokens -= len(tokens); limit.tokens < 0 {
				break
			}
			keys, texts = append(keys, key), append(texts, tokens)
		}
		if b.chunks = b.chunks[:last]; b.layout.rows[b.first+last] == vectors.Absent {
			b.passed++
		}
	}
	return keys, texts, ctx.Err()
}

func (b *backlog) openNext(ctx context.Context) error {
	i := b.files[0]
	docs, err := b.view.Documents(ctx, b.layout.catalog.Entries[i:i+1])
	if err != nil {
		return err
	}
	b.files, b.doc, b.chunks, b.first = b.files[1:], docs[0], store.Chunks(&docs[0].Document), b.layout.starts[i]
	if b.first+len(b.chunks) != b.layout.starts[i+1] {
		return fmt.Errorf("the index has other chunks for %s; run `recall index --full`", b.doc.ID)
	}
	return nil
}

// sweep lets go of old vectors, if that is due. A catalogue with warnings may lack files that are still there.
func sweep(ctx context.Context, w *vectors.Writer, l *layout) error {
	if len(l.catalog.Warnings) > 0 {
		return nil
	}
	return w.Sweep(ctx, l.keys)
}
