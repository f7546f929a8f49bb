package retrieve

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/recall/recall/index"
)

// Identify returns the id of an indexed file, given its id, its path or an ending that only its id has.
func (e *Engine) Identify(ctx context.Context, name string) (string, error) {
	return withView(ctx, e, func(view index.View) (string, error) {
		id, err := e.identify(view.Catalog(), name)
		if err == nil && view.Catalog().Find(id) == nil {
			err = wrongArgument("%s is not indexed: %s; `recall list` shows the ids", name, view.Catalog().WhyAbsent(id))
		}
		return id, err
	})
}

// identify returns the id that a name stands for, whether or not that file is indexed.
func (e *Engine) identify(catalog *index.Catalog, name string) (string, error) {
	if strings.TrimSpace(name) == "" {
		return "", wrongArgument("the file is missing; give its id or its path")
	}
	id := path.Clean(filepath.ToSlash(name))
	if catalog.Find(id) != nil {
		return id, nil
	}
	if id, ok := e.idOfPath(name); ok {
		return id, nil
	}
	var endings []string
	filter := e.filter()
	for _, entry := range catalog.Entries {
		if strings.HasSuffix(entry.ID, "/"+id) && filter.Owns(entry) {
			endings = append(endings, entry.ID)
		}
	}
	switch len(endings) {
	case 0:
		return id, nil
	case 1:
		return endings[0], nil
	}
	return "", wrongArgument("%d files are called %s, such as %s and %s; give the whole id", len(endings), name, endings[0], endings[1])
}

// idOfPath maps a path below a root to its id. A relative path counts only if something lies there.
func (e *Engine) idOfPath(name string) (string, bool) {
	if _, err := os.Lstat(name); err != nil && !filepath.IsAbs(name) {
		return "", false
	}
	// The last element may itself be a link that was skipped, so only its folder is resolved.
	file := filepath.Join(realPath(filepath.Dir(name)), filepath.Base(name))
	for _, root := range e.options.Roots {
		if below, err := filepath.Rel(realPath(root.Dir), file); err == nil && filepath.IsLocal(below) {
			return path.Join(root.Name, filepath.ToSlash(below)), true
		}
	}
	return "", false
}

func realPath(dir string) string {
	if absolute, err := filepath.Abs(dir); err == nil {
		dir = absolute
	}
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		return resolved
	}
	return dir
}
