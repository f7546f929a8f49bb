package vectors

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
)

// LockPoll is how often Lock tries. A writer that comes straight back should stay away for longer, or it starves the others.
const LockPoll = 2 * time.Millisecond

// ErrBusy says that another writer holds the lock.
var ErrBusy = errors.New("another process is writing vectors")

// A Writer holds the store's lock. Whoever looks for a key and computes its vector under
// one Writer knows that nobody else computes it too.
type Writer struct {
	Table *Table // as it was once the lock was held
	store *Store
	lock  *flock.Flock
}

// Lock waits for its turn to write.
func (s *Store) Lock(ctx context.Context) (*Writer, error) {
	return s.acquire(func(lock *flock.Flock) (bool, error) { return lock.TryLockContext(ctx, LockPoll) })
}

// TryLock fails with ErrBusy in place of waiting.
func (s *Store) TryLock() (*Writer, error) { return s.acquire((*flock.Flock).TryLock) }

func (s *Store) acquire(take func(*flock.Flock) (bool, error)) (*Writer, error) {
	if err := os.MkdirAll(s.dir, 0o700); err != nil {
		return nil, err
	}
	w := &Writer{store: s, lock: flock.New(filepath.Join(s.dir, lockFile))}
	held, err := take(w.lock)
	if err != nil {
		return nil, err
	}
	if !held {
		return nil, ErrBusy
	}
	if w.Table, err = s.Read(); err != nil {
		w.Unlock()
		return nil, err
	}
	return w, nil
}

// Unlock ends the Writer.
func (w *Writer) Unlock() { w.lock.Close() }

// current reads the store again, unless the folder was deleted and the lock has ceased to keep others out.
func (w *Writer) current() (*Table, error) {
	held, err := w.lock.Stat()
	if named, _ := os.Stat(w.lock.Path()); err != nil || !os.SameFile(held, named) {
		return nil, fmt.Errorf("%s was deleted while it was written: %w", w.store.dir, os.ErrNotExist)
	}
	return w.store.Read()
}

// Add appends items. It does not sync, since what a power cut tears fails its checksum.
func (w *Writer) Add(items []Item) error {
	t, err := w.current()
	if err != nil || len(items) == 0 {
		return err
	}
	if t.pointsBeyond(sizeOf(w.store.path(t.generation, tokenFile))) {
		if t, err = w.mend(t); err != nil {
			return err
		}
	}
	generation := max(t.generation, 1)
	b := batch{start: sizeOf(w.store.path(generation, tokenFile))}
	for _, item := range items {
		if width := len(item.Vector.values); width != w.store.width {
			return fmt.Errorf("a vector of width %d among those of width %d", width, w.store.width)
		}
		b.add(item)
	}
	if err := writeAt(w.store.path(generation, tokenFile), b.tokens, b.start); err != nil {
		return err
	}
	// This covers the part of a record that a killed writer or a full disk may have left.
	return writeAt(w.store.path(generation, vectorFile), b.records, int64(t.Len())*int64(t.size))
}

func writeAt(path string, data []byte, at int64) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteAt(data, at)
	return errors.Join(err, file.Close())
}
