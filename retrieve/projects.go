package retrieve

import (
	"context"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/recall/recall/corpus"
	"github.com/recall/recall/index"
	"github.com/recall/recall/route"
)

// projects is the project list of a catalogue.
type projects struct {
	owners  map[corpus.Owner]*corpus.Project // what it was made from
	list    []corpus.Project
	byOwner map[corpus.Owner]string
	names   *route.Catalog
}

func (e *Engine) projectsOf(catalog *index.Catalog) *projects {
	if p := e.projects.Load(); p != nil && maps.Equal(p.owners, catalog.Owners) {
		return p
	}
	p := &projects{owners: catalog.Owners, list: corpus.Projects(catalog.Owners, e.options.Projects), byOwner: make(map[corpus.Owner]string)}
	routed := make([]route.Project, len(p.list))
	for i, project := range p.list {
		routed[i] = route.Project{ID: project.ID, Names: append([]string{project.Name}, project.Aliases...), Path: project.Path, Slug: project.Slug}
		for _, owner := range project.Owners {
			p.byOwner[owner] = project.ID
		}
	}
	p.names = route.NewCatalog(routed)
	e.projects.Store(p)
	return p
}

// find returns the project with the given id, or an empty one.
func (p *projects) find(id string) *corpus.Project {
	if i := slices.IndexFunc(p.list, func(project corpus.Project) bool { return project.ID == id }); i >= 0 {
		return &p.list[i]
	}
	return new(corpus.Project)
}

// lookup resolves a project argument to the ids that it may mean.
func (p *projects) lookup(name string) ([]string, error) {
	if name = strings.TrimSpace(name); name == "" {
		return nil, nil
	}
	ids := p.names.Lookup(name)
	if len(ids) == 0 {
		return nil, wrongArgument("there is no project %q; `recall overview` (memory_overview) lists the ids, names and aliases", name)
	}
	return ids, nil
}

// directories lists cwd and each directory above it. cwd need not exist on this machine.
func directories(cwd string) (chain []route.Directory) {
	const deepest = 64
	if cwd == "" {
		return nil
	}
	dir := corpus.MainWorktree(cwd)
	repository := corpus.Repository(dir)
	for ; len(chain) < deepest && dir != "."; dir = path.Dir(dir) {
		if chain = append(chain, route.Directory{Path: dir, Slug: corpus.Slug(dir), Repository: dir == repository}); dir == "/" {
			break
		}
	}
	return chain
}

// Project returns the project with the given id, name or alias or, if name is empty, the one
// that a caller in cwd is working on. It returns nil if that singles out none.
func (e *Engine) Project(ctx context.Context, name, cwd string) (*corpus.Project, error) {
	return withView(ctx, e, func(view index.View) (*corpus.Project, error) {
		p := e.projectsOf(view.Catalog())
		ids, err := p.lookup(name)
		if err != nil {
			return nil, err
		}
		selection := p.names.Select(new(route.Prompt), nil, route.Caller{Projects: ids, Directories: directories(cwd)})
		if selection.ID == "" {
			return nil, nil
		}
		project := *p.find(selection.ID)
		return &project, nil
	})
}
