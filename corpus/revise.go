package corpus

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Revise brings a listing up to date given the only paths that can have
// changed, without walking. It returns l itself if nothing did, and false if a
// change may reach further than its own file, so that only a scan will do.
func (t Tree) Revise(l *Listing, touched []string) (*Listing, bool) {
	revised := l
	for _, file := range l.aliased {
		if stamp, _, err := restamp(file.dir, path.Base(file.ID)); err != nil || stamp != file.Stamp {
			return nil, false
		}
	}
	for _, name := range touched {
		dir, base := path.Split(filepath.ToSlash(name))
		f := l.folders[strings.TrimSuffix(dir, "/")]
		if f == nil || base == IgnoreFile || strings.HasPrefix(base, ".project_root") {
			return nil, false
		}
		id := f.prefix + base
		info, err := os.Lstat(name)
		gone := errors.Is(err, fs.ErrNotExist)
		wasSkipped := slices.ContainsFunc(l.Skipped, func(s Skipped) bool { return s.ID == id })
		if wasSkipped || !gone && (err != nil || !info.Mode().IsRegular()) {
			return nil, false
		}
		i, known := revised.position(id)
		if known == gone && t.mayRebind(l, f, base, gone) {
			return nil, false
		}
		if gone && !known || f.refuses(base, false) != "" {
			continue
		}
		if revised == l {
			clone := *l
			clone.Files, revised = slices.Clone(l.Files), &clone
		}
		if gone {
			revised.Files = slices.Delete(revised.Files, i, i+1)
			continue
		}
		stamp, alias, err := restamp(f, base)
		if err != nil || alias {
			return nil, false
		}
		if !known {
			revised.Files = slices.Insert(revised.Files, i, File{ID: id, dir: f})
		}
		revised.Files[i].Stamp = stamp
	}
	return revised, true
}

func restamp(f *folder, name string) (Stamp, bool, error) {
	dir, err := openDir(filepath.FromSlash(f.path))
	if err != nil {
		return Stamp{}, false, err
	}
	defer dir.Close()
	stamp, alias, err := stampIn(dir, name)
	stamp.Place = f.place
	return stamp, alias, err
}

// mayRebind reports whether a file's coming or going can change which layouts are recognised.
func (t Tree) mayRebind(l *Listing, f *folder, name string, gone bool) bool {
	layouts := t.Layouts
	if layouts == nil {
		layouts = Layouts()
	}
	for _, layout := range layouts {
		for _, marker := range append([]string{layout.Needs}, layout.Has...) {
			if marker == "" || !hasEnding(f.path+"/"+name, marker) {
				continue
			}
			dir := path.Join(f.path, strings.Repeat("../", strings.Count(marker, "/")))
			bound := slices.ContainsFunc(f.chain, func(b binding) bool { return b.layout.Name == layout.Name && b.dir == dir })
			if l.folders[dir] != nil && (gone || !bound) {
				return true
			}
		}
	}
	return false
}
