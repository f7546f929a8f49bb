// Package vectors keeps a text's int8 vector and the bits of its tokens by 64-bit key,
// in a folder that many processes share.
//
//	v2-384-7.vectors  format 2, width 384, generation 7: records of one size, and no header to damage
//	v2-384-7.tokens   the bits that those records point to, which a scan does not read
//	unused            the keys that nobody wanted at the last sweep
//	next              a generation that is being written
//	lock              held by the one writer
//
// A generation only grows, so readers map it and take no lock. A record that fails its checksum
// counts as absent, and of two with one key the later counts. Dropping vectors writes the next
// generation, because Windows cannot replace a file that is mapped.
package vectors

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"sync"
	"time"
)

const (
	format     = 2
	fileName   = "v%d-%d-%d.%s"
	vectorFile = "vectors"
	tokenFile  = "tokens"
	unusedFile = "unused"
	lockFile   = "lock"
	nextFile   = "next"
)

var errClosed = errors.New("the vectors are closed")

// A Store is one folder of vectors. It is safe for concurrent use.
type Store struct {
	dir   string
	width int

	mutex    sync.Mutex
	table    *Table // nil once closed
	markedAt time.Time
}

// Open touches nothing. The folder is made by the first writer, and may be deleted at any time.
func Open(dir string, width int) *Store {
	return &Store{dir: dir, width: width, table: newTable(dir, width, 0, nil)}
}

// Read returns the vectors as they are now. It returns the same Table for as long as the file only grows.
func (s *Store) Read() (table *Table, err error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.table == nil {
		return nil, errClosed
	}
	// The folder's time says when it was last used. By the wall clock, which counts sleep.
	if now := time.Now().Round(0); now.Sub(s.markedAt) > 24*time.Hour {
		s.markedAt = now
		_ = os.Chtimes(s.dir, now, now) // at worst it is pruned
	}
	const attempts = 3 // a generation may be replaced between listing and opening it
	for range attempts {
		if err = s.follow(); !errors.Is(err, fs.ErrNotExist) {
			break
		}
	}
	if err != nil {
		return nil, fmt.Errorf("reading the vectors in %s: %w", s.dir, err)
	}
	return s.table, nil
}

func (s *Store) follow() error {
	generation := 0
	for _, f := range filesIn(s.dir) {
		if f.format == format && f.width == s.width && f.kind == vectorFile {
			generation = max(generation, f.generation)
		}
	}
	if generation == 0 {
		if s.table.generation != 0 {
			s.table = newTable(s.dir, s.width, 0, nil)
		}
		return nil
	}
	file, err := os.Open(s.path(generation, vectorFile))
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if s.table.generation != generation || !s.table.leadsTo(info) {
		s.table = newTable(s.dir, s.width, generation, info)
	}
	return s.table.extend(file, info.Size(), s.path(generation, tokenFile))
}

func (s *Store) path(generation int, kind string) string {
	return filepath.Join(s.dir, fmt.Sprintf(fileName, format, s.width, generation, kind))
}

type file struct {
	name, kind                string
	format, width, generation int
}

// filesIn takes a folder that cannot be listed for an empty one. A writer will say what is wrong with it.
func filesIn(dir string) (files []file) {
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		f := file{name: entry.Name()}
		_, err := fmt.Sscanf(f.name, fileName, &f.format, &f.width, &f.generation, &f.kind)
		if err == nil && f.width > 0 && f.name == fmt.Sprintf(fileName, f.format, f.width, f.generation, f.kind) {
			files = append(files, f)
		}
	}
	return files
}

// Get looks up one item. One that cannot be read is not found.
func (s *Store) Get(key uint64) (item Item, found bool) {
	table, err := s.Read()
	if err != nil {
		return item, false
	}
	row := table.Row(key)
	if row == Absent {
		return item, false
	}
	item, err = table.item(row)
	return item, err == nil
}

// Add waits for the lock, and stores items.
func (s *Store) Add(items []Item) error {
	w, err := s.Lock(context.Background())
	if err != nil {
		return err
	}
	defer w.Unlock()
	return w.Add(items)
}

// Close waits for the reads under way, and unmaps the file.
func (s *Store) Close() {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if s.table != nil {
		s.table.close()
		s.table = nil
	}
}
