package vectors

import (
	"context"
	"encoding/binary"
	"errors"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"time"
)

// sweepInterval is how long a vector outlives its use at least: a branch is checked out again, or an edit undone.
const sweepInterval = 7 * 24 * time.Hour

// SweepDue reports whether it is time to call Sweep.
func (s *Store) SweepDue() bool {
	last, err := os.Stat(filepath.Join(s.dir, unusedFile))
	return err != nil || time.Since(last.ModTime()).Abs() > sweepInterval
}

// Sweep drops the vectors that are not wanted now and were not at the last sweep either, and damaged records.
func (w *Writer) Sweep(ctx context.Context, wanted []uint64) error {
	t, err := w.current()
	if err != nil || !w.store.SweepDue() {
		return err
	}
	keep := t.mark(wanted)
	list := filepath.Join(w.store.dir, unusedFile)
	listed, _ := os.ReadFile(list) // whatever it holds or lacks, no wanted vector is lost
	before := make(map[uint64]bool)
	for ; len(listed) >= 8; listed = listed[8:] {
		before[binary.LittleEndian.Uint64(listed)] = true
	}
	var unused []byte
	t.mutex.RLock()
	for key, row := range t.rows {
		if !keep[row] && !before[key] {
			keep[row], unused = true, binary.LittleEndian.AppendUint64(unused, key)
		}
	}
	t.mutex.RUnlock()
	if err := t.dropAltered(ctx, keep); err != nil {
		return err
	}
	if slices.Contains(keep, false) {
		if err := w.rewrite(ctx, t, keep); err != nil {
			return err
		}
	}
	_ = w.removeOthers() // Windows refuses while a reader has one mapped, and a later sweep gets it
	return os.WriteFile(list, unused, 0o600)
}

// Erase leaves nothing in a folder but the vectors of the wanted keys, whatever their width.
func Erase(ctx context.Context, dir string, wanted []uint64) error {
	width := 1
	for _, f := range filesIn(dir) {
		width = f.width
	}
	s := Open(dir, width)
	defer s.Close()
	w, err := s.Lock(ctx)
	if err != nil {
		return err
	}
	defer w.Unlock()
	// Even if nothing goes: a new generation tells other writers that their plans are out of date.
	if err := w.rewrite(ctx, w.Table, w.Table.mark(wanted)); err != nil {
		return err
	}
	w.Table.close()
	return w.removeOthers()
}

// mark says for each row whether it holds one of the keys.
func (t *Table) mark(keys []uint64) []bool {
	marked := make([]bool, t.Len())
	for _, row := range t.Rows(keys) {
		if row != Absent {
			marked[row] = true
		}
	}
	return marked
}

// dropAltered unmarks the rows whose tokens fail their checksum.
func (t *Table) dropAltered(ctx context.Context, keep []bool) (err error) {
	var tokens []Bits
	for row := 0; row < len(keep) && ctx.Err() == nil; row++ {
		if !keep[row] {
			continue
		}
		if tokens, err = t.readTokens(Row(row), tokens); errors.Is(err, errAltered) {
			keep[row] = false
		} else if err != nil {
			return err
		}
	}
	return ctx.Err()
}

// mend drops the records whose tokens were cut off, before other tokens take their place in the file.
func (w *Writer) mend(t *Table) (*Table, error) {
	t.mutex.RLock()
	keys := slices.Collect(maps.Keys(t.rows))
	t.mutex.RUnlock()
	if err := w.rewrite(context.Background(), t, t.mark(keys)); err != nil {
		return nil, err
	}
	_ = w.removeOthers() // a later sweep gets what is left
	return w.current()
}

// rewrite publishes the next generation by renaming its records.
func (w *Writer) rewrite(ctx context.Context, t *Table, keep []bool) error {
	next, nextTokens := filepath.Join(w.store.dir, nextFile), w.store.path(t.generation+1, tokenFile)
	err := t.copyTo(ctx, keep, next, nextTokens)
	if err == nil {
		err = os.Rename(next, w.store.path(t.generation+1, vectorFile))
	}
	if err != nil {
		os.Remove(next)
		os.Remove(nextTokens)
	}
	return err
}

func (t *Table) copyTo(ctx context.Context, keep []bool, recordPath, tokenPath string) error {
	const anew, batchSize = os.O_WRONLY | os.O_CREATE | os.O_TRUNC, 1 << 20
	records, err := os.OpenFile(recordPath, anew, 0o600)
	if err != nil {
		return err
	}
	defer records.Close()
	tokens, err := os.OpenFile(tokenPath, anew, 0o600)
	if err != nil {
		return err
	}
	defer tokens.Close()
	var b batch
	for row := 0; row < len(keep); {
		for ; row < len(keep) && len(b.tokens) < batchSize; row++ {
			if !keep[row] {
				continue
			}
			if item, err := t.item(Row(row)); err == nil {
				b.add(item)
			} else if !errors.Is(err, errAltered) {
				return err
			}
		}
		_, recordErr := records.Write(b.records)
		_, tokenErr := tokens.Write(b.tokens)
		if err := errors.Join(recordErr, tokenErr, ctx.Err()); err != nil {
			return err
		}
		b = batch{records: b.records[:0], tokens: b.tokens[:0], start: b.start + int64(len(b.tokens))}
	}
	return errors.Join(records.Sync(), tokens.Sync()) // or a power cut could lose hours of work at once
}

// removeOthers removes old generations, other formats, and what a sweep left.
func (w *Writer) removeOthers() error {
	t, err := w.current()
	if err != nil {
		return err
	}
	for _, f := range append(filesIn(w.store.dir), file{name: unusedFile}, file{name: nextFile}) {
		if path := filepath.Join(w.store.dir, f.name); path != w.store.path(t.generation, f.kind) {
			err = errors.Join(err, os.RemoveAll(path))
		}
	}
	return err
}
