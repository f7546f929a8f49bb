// Package projects is the list of a tree's projects, as a search looks them up.
package projects

import (
	"maps"
	"slices"

	"github.com/recall/recall/corpus"
	"github.com/recall/recall/internal/analysis"
	"github.com/recall/recall/internal/store"
	"github.com/recall/recall/route"
)

// Set is the projects of one catalogue. Nobody changes it.
type Set struct {
	List  []corpus.Project
	Names *route.Catalog

	owners  map[corpus.Owner]*corpus.Project // what it was made from
	byOwner map[corpus.Owner]string
}

// New joins a catalogue's owners and the projects that the user declared.
func New(owners map[corpus.Owner]*corpus.Project, declared []corpus.Project) *Set {
	s := &Set{List: corpus.Projects(owners, declared), owners: owners, byOwner: make(map[corpus.Owner]string)}
	routed := make([]route.Project, len(s.List))
	for i, project := range s.List {
		routed[i] = route.Project{ID: project.ID, Names: append([]string{project.Name}, project.Aliases...), Path: project.Path, Slug: project.Slug}
		for _, owner := range project.Owners {
			s.byOwner[owner] = project.ID
		}
	}
	s.Names = route.NewCatalog(routed)
	return s
}

// MadeFrom reports whether the set still stands for these owners.
func (s *Set) MadeFrom(owners map[corpus.Owner]*corpus.Project) bool {
	return maps.Equal(s.owners, owners)
}

// Of returns the id of the project that a file belongs to, or "" if it is shared.
func (s *Set) Of(file *corpus.Info) string { return s.byOwner[file.Owner] }

// Find returns the project with the given id, or an empty one.
func (s *Set) Find(id string) *corpus.Project {
	if i := slices.IndexFunc(s.List, func(project corpus.Project) bool { return project.ID == id }); i >= 0 {
		return &s.List[i]
	}
	return new(corpus.Project)
}

// NameTerms returns the terms of each name that a project goes by.
func (s *Set) NameTerms(id string) (names [][]string) {
	project := s.Find(id)
	for _, name := range append([]string{project.ID, project.Name}, project.Aliases...) {
		names = append(names, analysis.Terms(name))
	}
	return names
}

// Origins returns the owners of some projects, and of the user notes that were written in one of the directories.
func (s *Set) Origins(catalog *store.Catalog, ids []string, directories []route.Directory) []corpus.Owner {
	origins, others := []corpus.Owner{}, make(map[corpus.Owner]*corpus.Project)
	for _, id := range ids {
		origins = append(origins, s.Find(id).Owners...)
	}
	for _, e := range catalog.Entries {
		if _, isProject := s.byOwner[e.Origin]; e.Origin != "" && !isProject {
			others[e.Origin] = nil
		}
	}
	// A repository whose memory holds nothing but user notes is no project of the tree.
	only := New(others, nil)
	if here := only.Names.Select(new(route.Prompt), nil, route.Caller{Directories: directories}); here.Rule == route.ByDirectory {
		origins = append(origins, only.Find(here.ID).Owners...)
	}
	return origins
}
