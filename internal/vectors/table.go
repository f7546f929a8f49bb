package vectors

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"
	"slices"
	"sync"

	"github.com/blevesearch/mmap-go"
)

// A Row is a record's place in its Table.
type Row int32

// Absent is the Row of a key that has no vector.
const Absent Row = -1

// A Table is one generation, mapped. It may gain rows, but a row never changes. It is safe for
// concurrent use, and stays readable after a later generation has replaced it.
type Table struct {
	dir        string
	size       int // of a record
	generation int // 0 if there is no file
	file       fs.FileInfo

	mutex    sync.RWMutex
	data     *mmap.MMap
	tokens   *os.File       // nil if there is none. It is read and not mapped, since a search wants little of it
	rows     map[uint64]Row // of the records that were intact when they were first seen
	count    int            // of all records
	lastSeal uint32
	tokenEnd int64 // the furthest that an intact record points
}

func newTable(dir string, width, generation int, file fs.FileInfo) *Table {
	t := &Table{dir: dir, size: width + overhead, generation: generation, file: file, data: new(mmap.MMap)}
	runtime.AddCleanup(t, unmap, t.data) // so that readers have nothing to release
	return t
}

func unmap(data *mmap.MMap) {
	if *data != nil {
		_ = data.Unmap() // only address space could be lost
		*data = nil
	}
}

func (t *Table) close() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	unmap(t.data)
	t.tokens.Close()
	t.rows, t.count = nil, 0
}

func (t *Table) record(row Row) record { return record((*t.data)[int(row)*t.size:][:t.size]) }

// pointsBeyond reports whether some record's tokens end after so many bytes.
func (t *Table) pointsBeyond(size int64) bool {
	t.mutex.RLock()
	defer t.mutex.RUnlock()
	return t.tokenEnd > size
}

// leadsTo reports whether a file still starts with the table's rows. It may have been cut short and written again.
func (t *Table) leadsTo(file fs.FileInfo) (same bool) {
	_ = t.read(func() { // a fault is a no
		same = os.SameFile(t.file, file) && file.Size() >= int64(t.count)*int64(t.size) &&
			(t.count == 0 || t.record(Row(t.count-1)).seal() == t.lastSeal)
	})
	return same
}

// extend takes in the whole records that the file has gained. Their tokens were written before them.
func (t *Table) extend(file *os.File, size int64, tokenPath string) error {
	count := int(size / int64(t.size))
	if count == t.Len() {
		return nil
	}
	// A record whose tokens are gone is absent, and is computed again.
	tokens, err := os.Open(tokenPath)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	written := sizeOf(tokenPath)
	t.mutex.Lock()
	defer t.mutex.Unlock()
	if length := count * t.size; length > len(*t.data) {
		if runtime.GOOS != "windows" { // which cannot map past the end
			length += 16 << 20 // room to grow, since a new mapping has to fault in every page again
		}
		data, err := mmap.MapRegion(file, length, mmap.RDONLY, 0, 0)
		if err != nil {
			return err
		}
		unmap(t.data)
		*t.data = data
	}
	if t.rows == nil {
		t.rows = make(map[uint64]Row, count)
	}
	if tokens != nil {
		t.tokens.Close()
		t.tokens = tokens
	}
	return guarded(func() {
		for ; t.count < count; t.count++ {
			r := t.record(Row(t.count))
			if t.lastSeal = r.seal(); !r.intact() {
				continue
			}
			if t.tokenEnd = max(t.tokenEnd, r.tokens().end()); r.tokens().end() <= written {
				t.rows[r.key()] = Row(t.count)
			}
		}
	})
}

// Len counts the rows, the damaged and superseded ones too.
func (t *Table) Len() int {
	t.mutex.RLock()
	defer t.mutex.RUnlock()
	return t.count
}

// Row finds a key.
func (t *Table) Row(key uint64) Row { return t.Rows([]uint64{key})[0] }

// Rows finds many keys.
func (t *Table) Rows(keys []uint64) []Row {
	t.mutex.RLock()
	defer t.mutex.RUnlock()
	rows := make([]Row, len(keys))
	for i, key := range keys {
		row, found := t.rows[key]
		if !found {
			row = Absent
		}
		rows[i] = row
	}
	return rows
}

// Vector returns a copy of a row's vector.
func (t *Table) Vector(row Row) (v Vector, found bool) {
	_ = t.read(func() { // what cannot be read is not found
		if row != Absent && t.record(row).intact() {
			v, found = t.record(row).vector().clone(), true
		}
	})
	return v, found
}

// Tokens returns a row's tokens, in room if that is large enough. It returns none if they are absent or cannot be read.
func (t *Table) Tokens(row Row, room []Bits) []Bits {
	tokens, err := t.readTokens(row, room)
	if errors.Is(err, errAltered) {
		_ = os.Remove(filepath.Join(t.dir, unusedFile)) // so a sweep is due, and after it they are computed again
	}
	return tokens
}

var errAltered = errors.New("a record or its tokens are altered")

func (t *Table) readTokens(row Row, room []Bits) (tokens []Bits, err error) {
	if row == Absent {
		return nil, nil
	}
	fault := t.read(func() {
		if err = errAltered; !t.record(row).intact() {
			return
		}
		span := t.record(row).tokens()
		room = slices.Grow(room[:0], span.count)[:span.count]
		if _, failed := t.tokens.ReadAt(bytesOf(room), span.start); failed != nil && !errors.Is(failed, io.EOF) {
			err = failed
		} else if failed == nil && checksum(bytesOf(room)) == span.checksum {
			tokens, err = room, nil
		}
	})
	return tokens, errors.Join(fault, err)
}

func (t *Table) item(row Row) (item Item, err error) {
	if item.Tokens, err = t.readTokens(row, nil); err != nil {
		return item, err
	}
	err = t.read(func() { item.Key, item.Vector = t.record(row).key(), t.record(row).vector().clone() })
	return item, err
}

// sizeOf is 0 for a file that is not there.
func sizeOf(path string) int64 {
	if info, err := os.Stat(path); err == nil {
		return info.Size()
	}
	return 0
}

func (t *Table) read(f func()) error {
	t.mutex.RLock()
	defer t.mutex.RUnlock()
	return guarded(f)
}

// guarded makes an error of a fault on a page that was cut off. Every goroutine that reads a mapping needs its own.
func guarded(f func()) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("the file of vectors is damaged: %v", cause)
		}
	}()
	f()
	return nil
}
