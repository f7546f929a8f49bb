package ops

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"strings"

	"github.com/recall/recall/corpus"
	"github.com/recall/recall/index"
	"github.com/recall/recall/internal/briefing"
	"github.com/recall/recall/internal/edit/entry"
	"github.com/recall/recall/internal/projects"
)

// knownProject returns nil for a name that no project has.
func (k keeper) knownProject(ctx context.Context, name string) (*corpus.Project, error) {
	engine, err := k.Engine()
	if err != nil {
		if !k.home.Has(".") {
			err = nil // the first write makes the root
		}
		return nil, err
	}
	project, err := engine.Project(ctx, name, k.cwd)
	switch {
	case IsUsage(err):
		return nil, nil
	case err == nil && project == nil && name != "":
		return nil, wrongArgument("several projects are called %q; give the id of one, as `recall overview` (memory_overview) lists them", name)
	}
	return project, err
}

// projectFolder finds or makes the project's folder in the write root. started says that no root knew the name.
func (k keeper) projectFolder(ctx context.Context, name string) (dir string, started bool, err error) {
	project, err := k.projectToWrite(ctx, name)
	if err != nil {
		return "", false, err
	}
	if dir := entry.FolderOf(k.home.Tree, project.ID); dir != "" {
		return dir, false, nil
	}
	meta, created, err := entry.AddProject(ctx, k.home.Tree, *project)
	return path.Dir(meta), created && project.ID == "" && name != "", err
}

// projectToWrite returns the named project, or else the caller's. One that is new has no id.
func (k keeper) projectToWrite(ctx context.Context, name string) (*corpus.Project, error) {
	if name != "" {
		known, err := k.knownProject(ctx, name)
		return cmp.Or(known, &corpus.Project{Name: name}), err
	}
	place, err := k.locate(ctx, "")
	if err != nil && k.home.Has(".") { // the first write makes the root
		return nil, err
	}
	top := projects.Repository(k.cwd)
	switch {
	// Being the only project does not make it that of another repository.
	case place.Project != nil && (!place.Guessed || top == "" || k.keepsMemoryIn(top)):
		return place.Project, nil
	case top != "":
		return &corpus.Project{Name: path.Base(top), Path: top}, nil
	}
	return nil, wrongArgument("an entry of type project needs a project, and the working directory is in no project or git repository; give project (--project NAME), or cwd")
}

// markFor returns the project that a log entry or a todo is to carry, or "". Nothing that goes wrong here may stop the write.
func (k keeper) markFor(ctx context.Context, name string) string {
	name = strings.TrimSpace(name)
	if strings.EqualFold(name, "none") || name == "" && (k.home.Role != "" || k.cwd == "") {
		return "" // a role's files lie in its repository
	}
	place, _ := k.locate(ctx, name)
	if place.Project != nil && !place.Guessed {
		return place.Project.ID
	}
	top := projects.Repository(k.cwd)
	if name != "" || top == "" || k.keepsMemoryIn(top) {
		return name
	}
	return place.Mark(top)
}

func (k keeper) locate(ctx context.Context, name string) (place briefing.Place, err error) {
	err = k.withView(ctx, func(view index.View) (err error) {
		place, err = briefing.Locate(view.Catalog(), k.Projects, name, k.cwd)
		return err
	})
	return place, err
}

// keepsMemoryIn recognises a memory tree that is kept in git, whose repository need be no project.
func (k keeper) keepsMemoryIn(repository string) bool {
	below, err := filepath.Rel(repository, k.home.Dir())
	return err == nil && filepath.IsLocal(below)
}
