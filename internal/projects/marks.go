package projects

import (
	"path"
	"slices"
	"strings"

	"github.com/recall/recall/corpus"
	"github.com/recall/recall/internal/edit/journal"
)

// Marked returns the id of the project that a mark stands for. If there is none, it returns the mark in lower case.
func (s *Set) Marked(mark string) string {
	if mark == "" {
		return ""
	}
	if ids := s.Names.Lookup(mark); len(ids) == 1 {
		return ids[0]
	}
	if i := slices.IndexFunc(s.List, func(p corpus.Project) bool { return slices.Contains(spellings(p.Path), mark) }); i >= 0 {
		return s.List[i].ID
	}
	return strings.ToLower(mark)
}

// MarkOf returns the mark of a repository that has no project yet: the shortest of its spellings that is not another's.
func (s *Set) MarkOf(repository string) string {
	for _, name := range spellings(repository) {
		if !s.isTaken(name) && !slices.ContainsFunc(s.List, func(p corpus.Project) bool { return slices.Contains(spellings(p.Path), name) && isDir(p.Path) }) {
			return name
		}
	}
	return repository
}

// spellings returns a directory's name, that name with its parent's, and its whole path.
func spellings(dir string) []string {
	if dir == "" {
		return nil
	}
	return []string{path.Base(dir), path.Base(path.Dir(dir)) + "/" + path.Base(dir), dir}
}

// isTaken reports the id of a project whose directory is still there. Any other may be a repository that has moved.
func (s *Set) isTaken(name string) bool { return isDir(s.Find(name).Path) }

// Owns reports whether a mark names a project or a repository, either of which may be "".
// An entry that is older than its project's first note bears the name of the repository.
func (s *Set) Owns(id, repository, mark string) bool {
	if mark == "" {
		return false
	}
	project := s.Find(id)
	names := slices.Concat([]string{project.ID, project.Name}, spellings(project.Path), spellings(repository))
	if project.Slug == "" { // a slug's aliases are only guesses
		names = append(names, project.Aliases...)
	}
	isNamed := slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(journal.MarkName(name), mark) })
	return isNamed && (mark == id || !s.isTaken(mark))
}
