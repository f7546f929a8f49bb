package index

import (
	"bytes"
	"cmp"
	"compress/flate"
	"context"
	"fmt"
	"io"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/recall/recall/corpus"
)

// contents is what a tenant's catalogue records hold.
type contents struct {
	entries []*Entry  // sorted by id, the unreadable ones included
	records []holding // of each entry
	skipped []corpus.Skipped
	layouts []corpus.Found
}

// A holding says where a file's Document is stored. It is zero for an unreadable file.
type holding struct {
	key    recordKey
	digest uint64 // spares sending a file again whose stamp alone has changed
	size   int64
}

func (m *contents) code(c *codec) {
	codeEntries(c, &m.entries)
	list(c, &m.records, func(c *codec, h *holding) {
		number(c, &h.key)
		number(c, &h.digest)
		number(c, &h.size)
	})
	list(c, &m.skipped, func(c *codec, s *corpus.Skipped) {
		text(c, &s.ID)
		text(c, &s.Reason)
	})
	list(c, &m.layouts, func(c *codec, f *corpus.Found) {
		text(c, &f.Layout)
		text(c, &f.Dir)
	})
}

func (m *contents) holdingOf(id string) holding {
	if i, ok := slices.BinarySearchFunc(m.entries, id, func(e *Entry, id string) int { return cmp.Compare(e.ID, id) }); ok {
		return m.records[i]
	}
	return holding{}
}

// Lucene compresses base64 poorly, so records are deflated first. A writer is too large to make for each.
var deflaters = sync.Pool{New: func() any {
	w, _ := flate.NewWriter(nil, flate.BestSpeed) // the level is valid
	return w
}}

func deflate(data []byte) []byte {
	var out bytes.Buffer
	w := deflaters.Get().(*flate.Writer)
	defer deflaters.Put(w)
	w.Reset(&out)
	_, _ = w.Write(data) // a buffer takes every write
	_ = w.Close()
	return out.Bytes()
}

func decodeDeflated(deflated []byte, record func(*codec)) error {
	data, err := io.ReadAll(flate.NewReader(bytes.NewReader(deflated)))
	if err != nil {
		return fmt.Errorf("%w: %w", ErrDamaged, err)
	}
	return decode(data, record)
}

// published is one generation of a tenant. Views share it.
type published struct {
	contents
	head    head
	catalog *Catalog
	byKey   map[recordKey]*Entry
	damaged atomic.Bool // a record of it could not be read
}

func (s store) newPublished(h head, m contents) *published {
	p := &published{contents: m, head: h, catalog: newCatalog(m.entries, m.skipped, m.layouts), byKey: make(map[recordKey]*Entry, len(m.entries))}
	p.catalog.State = State{Backend: "opensearch", Location: fmt.Sprintf("%s, tenant %s", s.location, s.tenant), Generation: h.Generation}
	for i, held := range m.records {
		if held.key != 0 {
			p.byKey[held.key] = m.entries[i]
			p.catalog.State.Bytes += held.size
		}
	}
	// An Engine keeps Owners. As slices of the decoded text, they would keep all of that from being freed.
	owners := make(map[corpus.Owner]*corpus.Project, len(p.catalog.Owners))
	for owner, project := range p.catalog.Owners {
		original, detached := corpus.Info{Owner: owner, Project: project}, corpus.Info{}
		_ = decode(encode(func(c *codec) { codeInfo(c, &original) }), func(c *codec) { codeInfo(c, &detached) }) // it was only just encoded
		owners[detached.Owner] = detached.Project
	}
	p.catalog.Owners = owners
	return p
}

// load reads the generation that a head leads to.
func (s store) load(ctx context.Context, h head) (*published, error) {
	parts, err := s.read(ctx, h.Parts)
	if err != nil {
		return nil, err
	}
	var m contents
	if err := decodeDeflated(slices.Concat(parts...), m.code); err != nil {
		return nil, err
	}
	return s.newPublished(h, m), nil
}

// maxCachedFiles bounds the catalogues that one process keeps, over all its tenants.
const maxCachedFiles = 250_000

// A catalogCache keeps the latest generation of the tenants that were used last.
type catalogCache struct {
	mutex   sync.Mutex
	tenants map[string]*cached
	files   int
	limit   int
	clock   int64
}

type cached struct {
	*published
	used int64
}

// weight counts a tenant of no files too.
func (p *published) weight() int { return len(p.entries) + 10 }

// get returns nil unless the cache has the very generation. Keys are random, so they tell
// generations apart even when the index was deleted and made again.
func (c *catalogCache) get(h head) *published {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	found := c.tenants[h.Tenant]
	if found == nil || !slices.Equal(found.head.Parts, h.Parts) {
		return nil
	}
	c.clock++
	found.used = c.clock
	return found.published
}

func (c *catalogCache) put(p *published) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.drop(p.head.Tenant)
	for c.files += p.weight(); c.files > c.limit && len(c.tenants) > 0; {
		var oldest *cached
		for _, other := range c.tenants {
			if oldest == nil || other.used < oldest.used {
				oldest = other
			}
		}
		c.drop(oldest.head.Tenant)
	}
	c.clock++
	c.tenants[p.head.Tenant] = &cached{p, c.clock}
}

func (c *catalogCache) drop(tenant string) {
	if old := c.tenants[tenant]; old != nil {
		c.files -= old.weight()
		delete(c.tenants, tenant)
	}
}
