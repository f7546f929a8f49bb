package projects

import (
	"path"
	"slices"
	"strings"

	"github.com/recall/recall/internal/edit/journal"
)

// Marked returns the id of the project that a mark stands for. Where that is none or several, it returns the mark in lower case.
func (s *Set) Marked(mark string) string {
	if mark == "" {
		return ""
	}
	if ids := s.Names.Lookup(mark); len(ids) == 1 {
		return ids[0]
	}
	return strings.ToLower(mark)
}

// MarkOf returns the mark of a repository that has no project yet: its name, with its parent's if that is taken.
func (s *Set) MarkOf(repository string) string {
	if name := path.Base(repository); !s.isTaken(name) {
		return name
	}
	return longName(repository)
}

// isTaken reports the id of a project whose directory is still there. Any other may be a repository that has moved.
func (s *Set) isTaken(name string) bool { return isDir(s.Find(name).Path) }

func longName(dir string) string { return path.Base(path.Dir(dir)) + "/" + path.Base(dir) }

// Owns reports whether a mark names a project or a repository, either of which may be "".
// An entry that is older than its project's first note bears the name of the repository.
func (s *Set) Owns(id, repository, mark string) bool {
	if mark == "" || mark != id && s.isTaken(mark) {
		return false
	}
	project := s.Find(id)
	names := []string{project.ID, project.Name}
	if project.Slug == "" { // a slug's aliases are only guesses
		names = append(names, project.Aliases...)
	}
	for _, dir := range []string{project.Path, repository} {
		if dir != "" {
			names = append(names, path.Base(dir), longName(dir))
		}
	}
	return slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(journal.MarkName(name), mark) })
}
