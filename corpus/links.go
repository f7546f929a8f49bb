package corpus

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// A link is a symbolic link and what it led to.
type link struct {
	path   string
	target string // its real path, or "" if it led nowhere
	mode   fs.FileMode
}

func readLink(name string) link {
	if target, err := filepath.EvalSymlinks(filepath.FromSlash(name)); err == nil {
		if info, err := os.Stat(target); err == nil {
			return link{name, filepath.ToSlash(target), info.Mode().Type()}
		}
	}
	return link{path: name}
}

func withinAny(dirs []string, name string) bool {
	return slices.ContainsFunc(dirs, func(dir string) bool { return dir != "" && strings.HasPrefix(name+"/", dir+"/") })
}

var errSeenElsewhere = errors.New("its target is read under its own name")

func (s *scanner) mayFollow(to link) error {
	switch {
	case to.target == "":
		return errors.New("it is a link that leads nowhere; mend or remove it")
	case withinAny(s.roots, to.target) || withinAny(s.followed, to.target):
		return errSeenElsewhere
	case !s.tree.FollowLinks:
		return errors.New("it is a link that leads out of the root; add its target as a root, or set followLinks in the config file")
	}
	return nil
}

func (s *scanner) postpone(f *folder, target string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	f.target, s.linked = target, append(s.linked, f)
}

// walkLinked takes the linked folders one at a time and in order, so that
// a folder that several links lead to gets the same ids from every scan.
func (s *scanner) walkLinked() {
	for len(s.linked) > 0 {
		slices.SortFunc(s.linked, func(a, b *folder) int { return strings.Compare(a.prefix, b.prefix) })
		f := s.linked[0]
		if s.linked = s.linked[1:]; f.target != s.exclude && !withinAny(s.followed, f.target) {
			s.followed = append(s.followed, f.target)
			s.walkOrSkip(f)
			s.running.Wait()
		}
	}
}
