package index

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"sync"

	"github.com/blevesearch/bleve/v2/index/scorch"
	bleve "github.com/blevesearch/bleve_index_api"
	segment "github.com/blevesearch/scorch_segment_api/v2"
	"golang.org/x/sync/errgroup"

	"github.com/recall/recall/corpus"
)

// A commit builds a generation in a directory that nobody reads, and publishes it
// with one rename. A process killed before that leaves a directory for the next
// commit to sweep away. The caller holds the write lock.

const (
	batchBytes = 2 << 20 // of Markdown a segment; this bounds memory
	boltFile   = "root.bolt"
)

type commit struct {
	home     string      // the directory of generations
	base     *generation // nil to start from nothing
	number   int
	changes  changes
	progress func(done, total int)
}

func (c *commit) run(ctx context.Context) (err error) {
	name := fmt.Sprintf("%06d-%s", c.number, rand.Text()[:8]) // unique even if the state directory was wiped
	dir := filepath.Join(c.home, name)
	defer func() {
		if err != nil {
			_ = os.RemoveAll(dir) // or the next commit will
		}
	}()
	if err := os.Mkdir(dir, 0o700); err != nil {
		return err
	}
	m := manifest{format: format, number: c.number}
	var inherited []seal
	if c.base != nil {
		inherited = c.base.seals
		if err := inherit(c.base, dir); err != nil {
			return err
		}
	}
	c.changes.letSettle()
	files, err := c.write(ctx, dir, &m)
	if err != nil {
		return err
	}
	sweep(dir, files...)
	if m.seals, err = sealFiles(dir, files, inherited); err != nil {
		return err
	}
	// Neither file is synced: if a power cut tears one, its checksum fails and the index is rebuilt.
	pointer := filepath.Join(dir, currentFile)
	err = errors.Join(os.WriteFile(filepath.Join(dir, manifestFile), encode(m.code), 0o600), os.WriteFile(pointer, []byte(name), 0o600))
	if err != nil {
		return err
	}
	if err := os.Rename(pointer, filepath.Join(c.home, currentFile)); err != nil {
		return err
	}
	sweep(c.home, name)
	return nil
}

// write applies the changes, fills in m's entries and returns the names of the files in use.
func (c *commit) write(ctx context.Context, dir string, m *manifest) (files []string, err error) {
	index, err := openBatcher(dir)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, index.close()) }()

	first := bleve.NewBatch()
	first.SetInternal([]byte(nameKey), []byte(filepath.Base(dir)))
	for _, e := range c.changes.stale {
		first.Delete(e.ID)
	}
	added, err := c.addFiles(ctx, index, first)
	if err != nil {
		return nil, err
	}
	m.entries = mergeEntries(c.changes.kept, added)
	return c.locate(index.Scorch, m)
}

// addFiles builds a segment on every core. The first batch carries the deletions, so it goes in before the rest.
func (c *commit) addFiles(ctx context.Context, index *batcher, first *bleve.Batch) ([]*Entry, error) {
	var mutex sync.Mutex
	var added []*Entry
	done := 0
	fill := func(ctx context.Context, batch *bleve.Batch, files []corpus.File) error {
		var r reader
		terms := newCounter()
		for _, file := range files {
			if err := ctx.Err(); err != nil {
				return err
			}
			entry, doc := r.read(file, terms.add)
			if counted := terms.take(); doc != nil {
				batch.Update(bleveDocument(doc, counted))
			}
			mutex.Lock()
			if entry != nil {
				added = append(added, entry)
			}
			if done++; c.progress != nil {
				c.progress(done, len(c.changes.fresh))
			}
			mutex.Unlock()
		}
		return index.apply(batch)
	}
	batches := splitEvenly(c.changes.fresh)
	var withFirst []corpus.File
	if len(batches) == 1 {
		withFirst, batches = batches[0], nil
	}
	if err := fill(ctx, first, withFirst); err != nil {
		return nil, err
	}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, files := range batches {
		group.Go(func() error { return fill(ctx, bleve.NewBatch(), files) })
	}
	err := group.Wait()
	return added, err
}

// splitEvenly gives each core a share, unless that would be a small segment or too much to hold in memory.
func splitEvenly(files []corpus.File) (batches [][]corpus.File) {
	total := int64(0)
	for _, file := range files {
		total += cost(file.Stamp)
	}
	shares := max(1, min(int64(runtime.GOMAXPROCS(0)), total/smallSegmentBytes))
	limit := min(batchBytes, total/shares+1)
	for len(files) > 0 {
		n := 0
		for size := int64(0); n < len(files) && size < limit; n++ {
			size += cost(files[n].Stamp)
		}
		batches, files = append(batches, files[:n]), files[n:]
	}
	return batches
}

// locate records where each entry of a new segment lies, so that a search never looks up an id.
func (c *commit) locate(index *scorch.Scorch, m *manifest) ([]string, error) {
	snapshot, err := snapshotOf(index)
	if err != nil {
		return nil, err
	}
	defer snapshot.Close()
	for i, e := range m.entries {
		own := *e // the base's entries are in use by its readers
		m.entries[i] = &own
	}
	files := []string{boltFile}
	for _, s := range snapshot.Segments() {
		stored, ok := s.Segment().(segment.PersistedSegment)
		if !ok {
			return nil, errors.New("a segment was not written")
		}
		files = append(files, filepath.Base(stored.Path()))
		if c.base != nil && c.base.segments[s.Id()].SegmentSnapshot != nil {
			continue
		}
		if err := locateIn(s, m.entries); err != nil {
			return nil, err
		}
	}
	return files, nil
}

// locateIn reads ids from the dictionary: the stored ones would page in the whole segment.
func locateIn(s *scorch.SegmentSnapshot, entries []*Entry) error {
	ids, err := s.Segment().Dictionary("_id")
	if err != nil {
		return err
	}
	all := ids.AutomatonIterator(nil, nil, nil)
	id, err := all.Next()
	for ; id != nil && err == nil; id, err = all.Next() {
		list, err := ids.PostingsList([]byte(id.Term), s.Deleted(), nil)
		if err != nil {
			return err
		}
		doc, err := list.Iterator(false, false, false, nil).Next()
		if err != nil {
			return err
		}
		if e := findEntry(entries, id.Term); e != nil && doc != nil {
			e.segment, e.number = s.Id(), uint32(doc.Number())
		}
	}
	return err
}

func inherit(base *generation, dir string) error {
	for _, s := range base.seals {
		from, to := filepath.Join(base.dir, s.name), filepath.Join(dir, s.name)
		if isSegment(s.name) && os.Link(from, to) == nil {
			continue
		}
		if err := copyFile(from, to); err != nil {
			return err
		}
	}
	return nil
}

func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}

// sweep removes all else from dir. Windows refuses while a reader has a file open, and a later sweep gets it.
func sweep(dir string, keep ...string) {
	kept := map[string]bool{currentFile: true, lockFile: true}
	for _, name := range keep {
		kept[name] = true
	}
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		if !kept[entry.Name()] {
			_ = os.RemoveAll(filepath.Join(dir, entry.Name()))
		}
	}
}
