package edit

import (
	"path"
	"path/filepath"
	"slices"

	"github.com/recall/recall/internal/calendar"
)

// Home is a tree and the caller's place in it. With a role, entries and logs go to the role's
// folder. Without one, entries go to the projects layout and logs to the pyramid beside it.
type Home struct {
	Tree
	Role    string
	RoleDir string
}

// The files of a scope that are not entries.
const (
	IndexFile    = "MEMORY.md"
	SnapshotFile = "snapshot.md"
)

// HomeAt finds the caller's place in the tree at dir, which for a role may be
// the repository or any folder from there down to the role's own.
func HomeAt(dir, role string) (Home, error) {
	tree, err := At(dir)
	if err != nil {
		return Home{}, err
	}
	h := Home{Tree: tree, Role: role}
	if holdsRoles(filepath.Dir(tree.dir)) {
		own := filepath.Base(tree.dir)
		if role != "" && role != own {
			return h, Mistakef("the root is the folder of the role %q, not of %q; name the repository with --root", own, role)
		}
		return Home{tree, own, "."}, nil
	}
	if role == "" {
		return h, nil
	}
	parents := []string{".octobots/memory", ".agents/memory"}
	switch {
	case holdsRoles(tree.dir):
		parents = []string{"."}
	case holdsRoles(tree.Path("memory")):
		parents = []string{"memory"}
	}
	i := slices.IndexFunc(parents, func(parent string) bool { return tree.Has(path.Join(parent, role)) })
	if i < 0 {
		i = max(0, slices.IndexFunc(parents, tree.Has))
	}
	h.RoleDir = path.Join(parents[i], role)
	return h, CheckFolderName("role", role)
}

func holdsRoles(dir string) bool {
	parent := filepath.Base(filepath.Dir(dir))
	return filepath.Base(dir) == "memory" && (parent == ".octobots" || parent == ".agents")
}

// DiaryDir returns the folder of the caller's daily logs.
func (h Home) DiaryDir() string {
	if h.Role != "" {
		return path.Join(h.RoleDir, "daily")
	}
	return h.PyramidDir()
}

// PyramidDir returns the folder of the pyramid's diaries and reviews: memory, unless the root is that folder.
func (t Tree) PyramidDir() string {
	if t.Has("memory") || filepath.Base(t.dir) != "memory" {
		return "memory"
	}
	names, _ := t.List(".", ".md") // an unreadable root fails the write itself
	if slices.ContainsFunc(names, func(name string) bool { date, ok := calendar.InPath(name); return ok && date.Days <= 1 }) {
		return "."
	}
	return "memory"
}
