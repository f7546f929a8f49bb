package corpus

import (
	"cmp"
	"errors"
	"fmt"
	"hash/crc32"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"
)

// A scan stats every file on every one-shot search, so it does nothing else per
// file: layouts are recognised once a folder, and rules wait until a file is read.

// A folder is a directory and everything that it inherits.
type folder struct {
	path    string // absolute, with slashes
	prefix  string // of the ids in it
	root    string
	depth   int
	chain   []binding // innermost first
	place   uint32
	skips   bool // some rule of the chain may skip a file here
	tasks   bool // some rule takes JSON files
	ignores []ignoreRule
}

type scanner struct {
	tree    Tree
	roots   []string
	exclude string
	enter   func(dir string)
	workers chan struct{}
	running sync.WaitGroup

	mutex    sync.Mutex
	listing  Listing
	followed []string // real paths of the linked folders entered
}

// Scan lists the tree's memory files. It calls enter, if not nil and maybe
// concurrently, before it reads each directory, so a watcher misses nothing.
func (t Tree) Scan(enter func(dir string)) (*Listing, error) {
	if t.Layouts == nil {
		t.Layouts = Layouts()
	}
	s := &scanner{tree: t, enter: enter, workers: make(chan struct{}, runtime.GOMAXPROCS(0))}
	s.listing.folders = make(map[string]*folder)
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
	for i, root := range t.Roots {
		if s.roots[i] == "" || slices.Index(s.roots, s.roots[i]) < i {
			continue
		}
		switch err := s.walk(s.rootFolder(root, s.roots[i])); {
		case err == nil:
		case root.Optional: // one that was only discovered must not cost the others
			s.collect(&folder{path: s.roots[i], prefix: root.prefix()}, &Listing{Skipped: []Skipped{{path.Clean(root.Name), explain(err).Error()}}})
		default:
			s.running.Wait()
			return nil, fmt.Errorf("the memory root %s cannot be read: %w", root.Dir, explain(err))
		}
	}
	s.running.Wait()
	listing := &s.listing
	slices.SortFunc(listing.Files, func(a, b File) int { return strings.Compare(a.ID, b.ID) })
	slices.SortFunc(listing.Skipped, func(a, b Skipped) int { return strings.Compare(a.ID, b.ID) })
	slices.SortFunc(listing.Layouts, func(a, b Found) int { return cmp.Or(cmp.Compare(a.Dir, b.Dir), cmp.Compare(a.Layout, b.Layout)) })
	return listing, nil
}

// rootFolder also binds layouts just above the root, which may be a part of one, such as a role's daily folder.
func (s *scanner) rootFolder(root Root, dir string) *folder {
	f := &folder{path: dir, prefix: root.prefix(), root: dir}
	for i := range s.tree.Layouts {
		layout, parent := &s.tree.Layouts[i], path.Dir(dir)
		if len(layout.At) > 0 && len(layout.Has) == 0 && layout.Owner != (OwnerRule{}) && layout.recognises(parent, -1, nil) {
			f.chain = append(f.chain, layout.bind(parent))
		}
	}
	// Bound above the root, so that "**/memory/dreaming" holds when the root is that memory folder.
	f.chain = append(f.chain, binding{layout: &plain, dir: strings.TrimSuffix(path.Dir(dir), "/")})
	return f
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
	found := s.recognise(f, entries)
	found.Files = make([]File, 0, len(entries))
	var below []string
	for _, entry := range entries {
		if s.visit(f, dir, entry, &found) {
			below = append(below, entry.Name())
		}
	}
	dir.Close()
	s.collect(f, &found)
	for _, name := range below {
		s.descend(f, name)
	}
	return nil
}

// recognise binds the layouts and ignore rules that the folder's entries reveal.
func (s *scanner) recognise(f *folder, entries []fs.DirEntry) (found Listing) {
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	var own []binding
	for i := range s.tree.Layouts {
		layout := &s.tree.Layouts[i]
		named := func(b binding) bool { return b.layout.Name == layout.Name }
		if !layout.recognises(f.path, f.depth, names) {
			continue
		}
		if !slices.ContainsFunc(own, named) && !slices.ContainsFunc(f.chain, named) {
			found.Layouts = append(found.Layouts, Found{layout.Name, path.Clean(f.prefix)})
		}
		own = append(own, layout.bind(f.path))
	}
	if len(own) > 0 || f.depth == 0 {
		f.chain = append(own, f.chain...)
		f.place = 0
		for _, b := range f.chain {
			f.place = crc32.Update(f.place, crc32.IEEETable, fmt.Append(nil, b.layout.Name, len(b.layout.Rules), b.dir, b.owner))
			for _, rule := range b.layout.Rules {
				f.skips = f.skips || rule.Skip != "" && (rule.Path == "**" || !strings.HasSuffix(rule.Path, "/**"))
				f.tasks = f.tasks || rule.Type == TypeTask
			}
		}
	}
	if slices.Contains(names, IgnoreFile) {
		f.ignores = slices.Concat(f.ignores, readIgnoreRules(f.path))
	}
	return found
}

// refuses says why an entry is not memory, or "" if it may be.
func (f *folder) refuses(name string, isDir bool) string {
	extension := strings.ToLower(path.Ext(name))
	task := extension == ".json" && f.tasks
	switch {
	case isDir && (name == ".git" || name == "node_modules"):
		return name + " is never searched"
	case !isDir && extension != ".md" && extension != ".markdown" && !task:
		return "it is not a Markdown file"
	case !isDir && (strings.HasPrefix(name, "._") || strings.HasPrefix(name, ".#")):
		return "it is a helper file of an editor or of macOS"
	case len(f.ignores) > 0 && ignored(f.ignores, f.path+"/"+name, isDir):
		return "a " + IgnoreFile + " names it"
	case isDir:
		return f.prunes(name)
	case f.skips || task:
		at, _ := placeOf(f.chain, f.path+"/"+name)
		if task && at.Type != TypeTask {
			return "it is not a Markdown file"
		}
		return at.Skip
	}
	return ""
}

func (f *folder) prunes(name string) string {
	for _, b := range f.chain {
		relative := (f.path + "/" + name)[len(b.dir)+1:]
		for _, rule := range b.layout.Rules {
			if rule.Skip != "" && strings.HasSuffix(rule.Path, "/**") && doublestar.MatchUnvalidated(rule.Path, relative) {
				return rule.Skip
			}
		}
	}
	return ""
}

// visit adds a file to found, or reports a folder to enter.
func (s *scanner) visit(f *folder, dir *os.File, entry fs.DirEntry, found *Listing) (enter bool) {
	name, mode := entry.Name(), entry.Type()
	linked := mode&fs.ModeSymlink != 0
	var problem error
	if linked {
		mode, problem = s.follow(f, name)
	}
	if f.refuses(name, mode.IsDir()) != "" || errors.Is(problem, errSeenElsewhere) {
		return false
	}
	file := File{ID: f.prefix + name, dir: f}
	switch {
	case problem != nil:
	case !utf8.ValidString(name):
		problem = errors.New("its name is not UTF-8; rename it")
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

var errSeenElsewhere = errors.New("its target is read under its own name")

// follow returns the kind of thing that a link leads to, and why it is not followed.
func (s *scanner) follow(f *folder, name string) (fs.FileMode, error) {
	target, err := filepath.EvalSymlinks(filepath.FromSlash(f.path + "/" + name))
	var info fs.FileInfo
	if err == nil {
		info, err = os.Stat(target)
	}
	if err != nil {
		return 0, errors.New("it is a link that leads nowhere; mend or remove it")
	}
	target = filepath.ToSlash(target)
	inside := func(dir string) bool { return dir != "" && strings.HasPrefix(target+"/", dir+"/") }
	switch {
	case slices.ContainsFunc(s.roots, inside):
		return info.Mode(), errSeenElsewhere
	case !s.tree.FollowLinks:
		return info.Mode(), errors.New("it is a link that leads out of the root; add its target as a root, or set followLinks in the config file")
	case !info.IsDir():
		return info.Mode(), nil
	}
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if slices.ContainsFunc(s.followed, inside) {
		return info.Mode(), errSeenElsewhere
	}
	s.followed = append(s.followed, target)
	return info.Mode(), nil
}

func (s *scanner) collect(f *folder, found *Listing) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	l := &s.listing
	l.Files, l.Skipped, l.Layouts = append(l.Files, found.Files...), append(l.Skipped, found.Skipped...), append(l.Layouts, found.Layouts...)
	for _, file := range found.Files {
		if file.alias {
			l.aliased = append(l.aliased, file)
		}
	}
	l.folders[f.path] = f
}

// descend walks a subfolder, on another core if one is free.
func (s *scanner) descend(parent *folder, name string) {
	child := *parent
	child.path, child.prefix, child.depth = parent.path+"/"+name, parent.prefix+name+"/", parent.depth+1
	if child.path == s.exclude || slices.Contains(s.roots, child.path) {
		return
	}
	walk := func() {
		if err := s.walk(&child); err != nil && !errors.Is(err, fs.ErrNotExist) {
			s.collect(&child, &Listing{Skipped: []Skipped{{parent.prefix + name, explain(err).Error()}}})
		}
	}
	select {
	case s.workers <- struct{}{}:
		s.running.Go(func() {
			defer func() { <-s.workers }()
			walk()
		})
	default:
		walk()
	}
}
