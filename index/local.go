package index

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/recall/recall/corpus"
)

// A view of a local index is the current generation plus an overlay: the files
// that differ from it, parsed into memory. The overlay is what keeps answers
// fresh without waiting. A few changes are not worth a commit; and when another
// process holds the write lock, or the disk is full, any number can be held so.

const (
	maxPendingOnce    = 8  // a one-shot process parses the overlay anew each time
	maxPendingWatched = 64 // a server keeps it
	maxPendingBytes   = 256 << 10
	maxOverlayBytes   = 64 << 20 // beyond this a search waits for the writer

	patience = 150 * time.Millisecond // for a short commit by another process
	lockPoll = 5 * time.Millisecond
	cooldown = 5 * time.Second // before a server tries a failed commit again
)

type local struct {
	home      string
	longLived bool

	mutex      sync.Mutex
	source     source
	generation *generation
	condemned  string // a generation that failed a read, so is not to be opened again
	view       *localView
	failure    error
	failedAt   time.Time
}

// OpenLocal returns the Bleve index of tree, kept under stateDir and shared with any other
// process. A long-lived caller should set watch, which spares it a walk before each search.
func OpenLocal(tree corpus.Tree, stateDir string, watch bool) (Backend, error) {
	if err := tree.Check(); err != nil {
		return nil, err
	}
	key := sha256.New()
	for _, root := range tree.Roots {
		dir, err := filepath.Abs(root.Dir)
		if err != nil {
			return nil, err
		}
		fmt.Fprintf(key, "%q %q\n", root.Name, dir)
	}
	fmt.Fprint(key, tree.FollowLinks)
	tree.Exclude = stateDir
	home := filepath.Join(stateDir, "index", fmt.Sprintf("%x", key.Sum(nil)[:8]))
	return &local{home: home, longLived: watch, source: source{tree: tree, watch: watch}}, nil
}

func (l *local) View(ctx context.Context) (View, error) {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	listing, err := l.refresh()
	if err != nil {
		return nil, err
	}
	if v := l.view; v == nil || v.catalog.listing != listing || v.generation != l.generation || v.provisional {
		if l.view, err = l.buildView(ctx, listing); err != nil {
			return nil, err
		}
	}
	if l.generation != nil {
		l.generation.retain()
	}
	return l.view, nil
}

// refresh opens the current generation while the tree is listed: the two take about as long.
func (l *local) refresh() (listing *corpus.Listing, err error) {
	if l.view != nil {
		l.reopen(l.longLived)
		return l.source.list()
	}
	var both sync.WaitGroup
	both.Go(func() { l.reopen(l.longLived) })
	listing, err = l.source.list()
	both.Wait()
	return listing, err
}

// reopen follows CURRENT. It leaves no generation if that one is missing, damaged or of another format.
func (l *local) reopen(thorough bool) {
	old := l.generation
	name := currentName(l.home)
	if old != nil && old.damaged.Load() {
		l.condemned = filepath.Base(old.dir)
	} else if old != nil && name == filepath.Base(old.dir) && old.intact() {
		return
	}
	defer old.release()
	unchecked := func(s seal) bool {
		return !isSegment(s.name) || thorough && (old == nil || !slices.Contains(old.seals, s))
	}
	// A commit may sweep a generation away while it is being opened.
	l.generation = nil
	for tried := ""; l.generation == nil && name != "" && name != tried && name != l.condemned; tried, name = name, currentName(l.home) {
		l.generation, _ = openGeneration(filepath.Join(l.home, name), unchecked)
	}
}

func (l *local) stored() []*Entry {
	if l.generation == nil {
		return nil
	}
	return l.generation.entries
}

func (l *local) buildView(ctx context.Context, listing *corpus.Listing) (*localView, error) {
	pending := compare(l.stored(), listing.Files)
	if !l.worthStoring(pending) {
		return newLocalView(ctx, l, listing, pending)
	}
	if time.Since(l.failedAt) > cooldown {
		wait := patience
		if pending.bytes > maxOverlayBytes && l.generation == nil {
			wait = 0
		}
		l.failure = l.locked(ctx, wait, func() error {
			if l.reopen(l.longLived); l.worthStoring(compare(l.stored(), listing.Files)) {
				return l.commit(ctx, listing, SyncOptions{})
			}
			return nil
		})
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if l.failure != nil {
			l.failedAt = time.Now()
		}
		pending = compare(l.stored(), listing.Files)
	}
	var warnings []string
	switch {
	case l.failure == nil:
	case errors.Is(l.failure, errBusy) && pending.bytes > maxOverlayBytes:
		warnings = []string{fmt.Sprintf("%d changed files are missing from this answer because another process is still indexing them; ask again shortly", len(pending.fresh))}
		pending.fresh = nil
	case !errors.Is(l.failure, errBusy):
		warnings = []string{fmt.Sprintf("the index could not be saved (%v); results are current but slower; free some space or choose a writable --state", l.failure)}
	}
	view, err := newLocalView(ctx, l, listing, pending)
	if err == nil {
		view.catalog.Warnings, view.provisional = warnings, view.provisional || l.failure != nil
	}
	return view, err
}

func (l *local) worthStoring(pending changes) bool {
	most := maxPendingOnce
	if l.longLived {
		most = maxPendingWatched
	}
	return l.generation == nil || pending.count() > most || pending.bytes > maxPendingBytes
}

var errBusy = errors.New("another process is writing the index")

// locked runs work under the write lock, waiting for it no longer than wait unless that is 0.
func (l *local) locked(ctx context.Context, wait time.Duration, work func() error) error {
	if err := os.MkdirAll(l.home, 0o700); err != nil {
		return err
	}
	if wait > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeoutCause(ctx, wait, errBusy)
		defer cancel()
	}
	lock := flock.New(filepath.Join(l.home, lockFile))
	if _, err := lock.TryLockContext(ctx, lockPoll); err != nil {
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		return err
	}
	defer lock.Close()
	return work()
}

func (l *local) commit(ctx context.Context, listing *corpus.Listing, options SyncOptions) error {
	c := commit{home: l.home, number: 1, progress: options.Progress}
	if g := l.generation; g != nil {
		c.number, c.changes = g.number+1, compare(g.entries, listing.Files)
		// Deleted documents stay in their segments. Once they outnumber the live ones, starting again is the cheapest clean-up.
		if dead := len(g.byNumber) - len(c.changes.kept); !options.Full && dead <= len(c.changes.kept)+smallSegment {
			c.base = g
		}
	}
	if c.base == nil {
		c.changes = compare(nil, listing.Files)
	}
	if err := c.run(ctx); err != nil {
		return err
	}
	if l.reopen(false); l.generation == nil {
		return errors.New("it could not be read back")
	}
	return nil
}

func (l *local) Sync(ctx context.Context, options SyncOptions) (Report, error) {
	// A second handle on the same directory, so that searches go on meanwhile.
	writer := &local{home: l.home, source: source{tree: l.source.tree}}
	defer writer.Close()
	var r Report
	var unlisted error
	err := writer.locked(ctx, 0, func() error {
		writer.reopen(true)
		var listing *corpus.Listing
		if listing, unlisted = writer.source.list(); unlisted != nil {
			return nil
		}
		before := writer.stored()
		if pending := compare(before, listing.Files); options.Full || writer.generation == nil || pending.count() > 0 {
			if err := writer.commit(ctx, listing, options); err != nil {
				return err
			}
		}
		sweep(l.home, currentName(l.home))
		r = report(before, newCatalog(writer.stored(), listing.Skipped, nil))
		return nil
	})
	if err != nil && ctx.Err() == nil {
		err = fmt.Errorf("the index could not be saved (%w); free some space or choose a writable --state", err)
	}
	return r, errors.Join(unlisted, err)
}

func (l *local) Close() error {
	l.mutex.Lock()
	defer l.mutex.Unlock()
	l.generation.release()
	l.generation, l.view = nil, nil
	l.source.close()
	return nil
}
