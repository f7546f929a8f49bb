package briefing

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/recall/recall/corpus"
	"github.com/recall/recall/index"
	"github.com/recall/recall/internal/edit"
	"github.com/recall/recall/internal/projects"
	"github.com/recall/recall/route"
)

// Place is where a caller works.
type Place struct {
	Project    *corpus.Project // nil if none is current
	Guessed    bool            // it is current only for being the only one
	Repository string          // the top of the main checkout, if the caller is in one

	all *projects.Set
}

// Locate finds the project with the given id, name or alias or, if name is empty, the one that cwd belongs to.
func Locate(catalog *index.Catalog, declared []corpus.Project, name, cwd string) (Place, error) {
	// A repository whose memory is all about the user is no project to a search, but it is one here.
	owners := make(map[corpus.Owner]*corpus.Project)
	for _, e := range catalog.Entries {
		if e.Origin != "" {
			owners[e.Origin] = nil
		}
	}
	maps.Copy(owners, catalog.Owners)
	p := Place{all: projects.New(owners, declared)}
	var caller route.Caller
	if name = strings.TrimSpace(name); name != "" {
		if caller.Projects = p.all.Names.Lookup(name); len(caller.Projects) == 0 {
			return p, edit.Mistakef("there is no project %q; `recall overview` (memory_overview) lists the ids, names and aliases", name)
		}
	}
	caller.Directories = projects.OwnDirectories(cwd)
	if top := slices.IndexFunc(caller.Directories, func(dir route.Directory) bool { return dir.Repository }); top >= 0 {
		p.Repository = caller.Directories[top].Path
	}
	selection := p.all.Names.Select(new(route.Prompt), nil, caller)
	if selection.ID != "" {
		p.Project, p.Guessed = p.all.Find(selection.ID), selection.Rule == route.ByOnlyProject
	}
	if selection.Rule == route.ByArgument {
		p.Repository = ""
	}
	return p, nil
}

// Mark returns the project that a log entry or a todo of a repository with no project is to carry.
func (p Place) Mark(repository string) string {
	if p.all == nil {
		return path.Base(repository)
	}
	return p.all.MarkOf(repository)
}

// owns reports whether the mark of a log entry or a todo names this place.
func (p Place) owns(mark string) bool {
	return p.all.Owns(cmp.Or(p.Project, new(corpus.Project)).ID, p.Repository, mark)
}

// name is what headings call the place.
func (p Place) name() string {
	if p.Project != nil {
		return p.Project.Name
	}
	return path.Base(p.Repository)
}

// home returns the id of the project in whose memory a file lies, or "" if it is the user's global memory.
func (p Place) home(e *index.Entry) string {
	if e.Origin != "" {
		return p.all.Of(&corpus.Info{Owner: e.Origin})
	}
	return p.all.Of(&e.Info)
}
