package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

// A scan stats every file on every one-shot search, so it does nothing else per
// file: layouts are recognised once a folder, and rules wait until a file is read.

type scanner struct {
	tree     Tree
	roots    []string // their real paths; "" for one that is absent
	followed []string // the real paths of the linked folders entered
	exclude  string
	enter    func(dir string)
	workers  chan struct{}
	running  sync.WaitGroup

	mutex   sync.Mutex
	listing Listing
	files   [][]File  // by folder, to be copied only once
	linked  []*folder // outside the roots, and waiting to be walked
}

// Scan lists the tree's memory files. It calls enter, if not nil and maybe
// concurrently, before it reads each directory, so a watcher misses nothing.
func (t Tree) Scan(enter func(dir string)) (*Listing, error) {
	s := &scanner{tree: t, enter: enter, workers: make(chan struct{}, runtime.GOMAXPROCS(0))}
	listing := &s.listing
	listing.folders, listing.layouts = make(map[string]*folder), t.Layouts
	if t.Layouts == nil {
		listing.layouts = Layouts()
	}
	if t.Exclude != "" {
		s.exclude, _ = Root{Dir: t.Exclude}.resolve() // it may not exist yet
	}
	for _, root := range t.Roots {
		dir, err := root.resolve()
		if err != nil {
			return nil, err
		}
		s.roots = append(s.roots, dir)
	}
	walked, err := s.walkRoots()
	if s.running.Wait(); err != nil {
		return nil, err
	}
	s.walkLinked()
	listing.Files = slices.Concat(s.files...)
	listing.nameUnread()
	for _, root := range walked {
		if !slices.ContainsFunc(listing.Layouts, func(f Found) bool { return strings.HasPrefix(f.Dir+"/", root.prefix()) }) {
			listing.Layouts = append(listing.Layouts, Found{plain.Name, path.Clean(root.Name)})
		}
	}
	slices.SortFunc(listing.Files, func(a, b File) int { return strings.Compare(a.ID, b.ID) })
	slices.SortFunc(listing.Skipped, func(a, b Skipped) int { return strings.Compare(a.ID, b.ID) })
	slices.SortFunc(listing.Layouts, func(a, b Found) int { return cmp.Or(cmp.Compare(a.Dir, b.Dir), cmp.Compare(a.Layout, b.Layout)) })
	return listing, nil
}

func (s *scanner) walkRoots() (walked []Root, err error) {
	for i, root := range s.tree.Roots {
		if s.roots[i] == "" || slices.Index(s.roots, s.roots[i]) < i {
			continue
		}
		f := rootFolder(s.listing.layouts, root, s.roots[i])
		switch err := s.walk(f); {
		case err == nil:
			walked = append(walked, root)
		case root.Optional: // one that was only discovered must not cost the others
			s.skip(f, err)
		default:
			return nil, fmt.Errorf("the memory root %s cannot be read: %w", root.Dir, explain(err))
		}
	}
	return walked, nil
}

func (s *scanner) walk(f *folder) error {
	if s.enter != nil {
		s.enter(filepath.FromSlash(f.path))
	}
	dir, err := openDir(filepath.FromSlash(f.path))
	if err != nil {
		return err
	}
	entries, err := dir.ReadDir(-1)
	if err != nil {
		dir.Close()
		return err
	}
	f.recognise(s.listing.layouts, namesOf(entries))
	found := Listing{Files: make([]File, 0, len(entries)), Layouts: f.found()}
	var below []string
	for _, entry := range entries {
		if s.visit(f, dir, entry, &found) {
			below = append(below, entry.Name())
		}
	}
	dir.Close()
	s.collect(f, &found)
	for _, name := range below {
		s.descend(f.child(name))
	}
	return nil
}

var errNotUTF8 = errors.New("its name is not UTF-8; rename it")

// visit adds a file to found, or reports a folder to enter.
func (s *scanner) visit(f *folder, dir *os.File, entry fs.DirEntry, found *Listing) (enter bool) {
	name, mode := entry.Name(), entry.Type()
	linked := mode&fs.ModeSymlink != 0
	var to link
	var problem error
	if linked {
		to = readLink(f.path + "/" + name)
		mode, problem, found.links = to.mode, s.mayFollow(to), append(found.links, to)
	}
	if reason := f.refuses(name, mode.IsDir()); reason != "" || errors.Is(problem, errSeenElsewhere) {
		if reason == unreadText && utf8.ValidString(name) {
			found.unread = append(found.unread, f.prefix+name)
		}
		return false
	}
	file := File{ID: f.prefix + name, dir: f}
	switch {
	case problem != nil:
	case !utf8.ValidString(name):
		problem = errNotUTF8
	case mode.IsDir() && linked:
		s.postpone(f.child(name), to.target)
		return false
	case mode.IsDir():
		return true
	case !mode.IsRegular():
		problem = errNotRegular
	default:
		file.Stamp, file.alias, problem = stampIn(dir, name)
	}
	switch {
	case problem == nil:
		file.Stamp.Place, file.alias = f.place, file.alias || linked
		found.Files = append(found.Files, file)
	case !errors.Is(problem, fs.ErrNotExist):
		found.Skipped = append(found.Skipped, Skipped{file.ID, explain(problem).Error()})
	}
	return false
}

func (s *scanner) collect(f *folder, found *Listing) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	l := &s.listing
	s.files, l.Skipped = append(s.files, found.Files), append(l.Skipped, found.Skipped...)
	l.Layouts, l.links = append(l.Layouts, found.Layouts...), append(l.links, found.links...)
	l.unread = append(l.unread, found.unread...)
	for _, file := range found.Files {
		if file.alias {
			l.aliased = append(l.aliased, file)
		}
	}
	l.folders[f.path] = f
}

// skip notes a folder that could not be read, unless it has just gone.
func (s *scanner) skip(f *folder, err error) {
	if !errors.Is(err, fs.ErrNotExist) {
		s.collect(f, &Listing{Skipped: []Skipped{{path.Clean(f.prefix), explain(err).Error()}}})
	}
}

// descend walks a subfolder, on another core if one is free.
func (s *scanner) descend(f *folder) {
	if dir := cmp.Or(f.target, f.path); dir == s.exclude || slices.Contains(s.roots, dir) || slices.Contains(s.followed, dir) {
		return
	}
	select {
	case s.workers <- struct{}{}:
		s.running.Go(func() {
			defer func() { <-s.workers }()
			s.walkOrSkip(f)
		})
	default:
		s.walkOrSkip(f)
	}
}

func (s *scanner) walkOrSkip(f *folder) {
	if err := s.walk(f); err != nil {
		s.skip(f, err)
	}
}
