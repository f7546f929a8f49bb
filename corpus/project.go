package corpus

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// Owner identifies a file's project in the terms its layout has: a name, a
// working directory or a slug. The empty Owner marks memory shared by all projects.
type Owner string

const (
	byName = "name:"
	byPath = "path:"
	bySlug = "slug:"
)

func ownerNamed(name string) Owner { return Owner(byName + name) }

func ownerAt(dir string) Owner {
	return Owner(byPath + MainWorktree(dir))
}

// Project is one project, however many layouts and roots hold its memory.
type Project struct {
	ID          string
	Name        string
	Aliases     []string
	Description string
	Status      string
	Path        string  // its working directory, if recorded
	Slug        string  // that directory as Claude Code encodes it, if known
	Owners      []Owner // the ways in which its files name it
}

// Slug encodes a directory as Claude Code does. It loses information, so slugs are compared and never decoded.
func Slug(dir string) string {
	return strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' {
			return r
		}
		return '-'
	}, dir)
}

// CleanDir spells a directory of any system with slashes and with ~ expanded.
func CleanDir(dir string) string {
	if dir == "" {
		return ""
	}
	if home, err := os.UserHomeDir(); err == nil && (dir == "~" || strings.HasPrefix(dir, "~/")) {
		dir = home + dir[1:]
	}
	return path.Clean(strings.ReplaceAll(dir, `\`, "/"))
}

// Repository returns the top of the git checkout that holds dir on this machine, or "".
func Repository(dir string) string {
	for dir = CleanDir(dir); filepath.IsAbs(dir) && dir != path.Dir(dir); dir = path.Dir(dir) {
		if _, err := os.Lstat(dir + "/.git"); err == nil {
			return dir
		}
	}
	return ""
}

// MainWorktree maps a directory in a linked git worktree to the same place in
// the main one. Any other directory is only cleaned.
func MainWorktree(dir string) string {
	dir = CleanDir(dir)
	top := Repository(dir)
	if top == "" {
		return dir
	}
	gitDir, linked := strings.CutPrefix(readLine(top+"/.git"), "gitdir: ")
	if gitDir = CleanDir(gitDir); !filepath.IsAbs(gitDir) {
		gitDir = path.Join(top, gitDir)
	}
	if main, _, ok := strings.Cut(gitDir, "/.git/worktrees/"); linked && ok {
		return main + dir[len(top):]
	}
	return dir
}

// Projects joins the owners of a tree's files, what its meta files say and the
// projects declared elsewhere into one list, sorted by id.
func Projects(owners map[Owner]*Project, declared []Project) []Project {
	var projects []Project
	for _, p := range declared {
		p.ID, p.Path = cmp.Or(p.ID, p.Name), CleanDir(p.Path)
		p.Owners = nil
		projects = append(projects, p)
	}
	// Names with a meta file go first, then bare names, paths and slugs: each may join a better-known one.
	sorted := make([]Owner, 0, len(owners))
	for owner := range owners {
		sorted = append(sorted, owner)
	}
	rank := func(o Owner) string {
		if owners[o] != nil {
			return " " + string(o)
		}
		return string(o)
	}
	slices.SortFunc(sorted, func(a, b Owner) int { return cmp.Compare(rank(a), rank(b)) })
	for _, owner := range sorted {
		found := owner.project(owners[owner])
		if i := slices.IndexFunc(projects, func(p Project) bool { return p.isSame(found, owners[owner] != nil) }); i >= 0 {
			projects[i].absorb(found)
		} else {
			projects = append(projects, found)
		}
	}
	nameApart(projects)
	slices.SortFunc(projects, func(a, b Project) int { return cmp.Compare(a.ID, b.ID) })
	return projects
}

func (o Owner) project(meta *Project) Project {
	var p Project
	if meta != nil {
		p = *meta
		p.Path = CleanDir(p.Path)
	}
	p.Owners = []Owner{o}
	switch kind, value := string(o[:len(byName)]), string(o[len(byName):]); kind {
	case byName:
		p.ID = value
	case byPath:
		p.ID, p.Path = path.Base(value), value
	case bySlug:
		p.Slug, _, _ = strings.Cut(value, "--claude-worktrees-")
		p.ID = slugName(p.Slug)
		if last := p.ID[strings.LastIndexByte(p.ID, '-')+1:]; last != p.ID {
			p.Aliases = []string{last}
		}
	}
	p.Name = cmp.Or(p.Name, p.ID)
	return p
}

// slugName guesses a name to show, by dropping the folders that usually lead to a checkout.
func slugName(slug string) string {
	words := strings.FieldsFunc(slug, func(r rune) bool { return r == '-' })
	leads := strings.Fields("home users root mnt var opt srv tmp w src code dev work workspace workspaces projects repos git github com documents desktop developer")
	for len(words) > 1 {
		word := strings.ToLower(words[0])
		if len(word) > 1 && !slices.Contains(leads, word) {
			break
		}
		if words = words[1:]; (word == "home" || word == "users") && len(words) > 1 {
			words = words[1:]
		}
	}
	return cmp.Or(strings.Join(words, "-"), slug)
}

func (p *Project) directory() string { return cmp.Or(p.Slug, Slug(p.Path)) }

func (p *Project) isSame(other Project, otherHasMeta bool) bool {
	if p.Path != "" && other.Path != "" {
		// Two folders that record one path are still two projects.
		return p.Path == other.Path && (!otherHasMeta || len(p.Owners) == 0) || otherHasMeta && p.ID == other.ID
	}
	if p.directory() != "" && other.directory() != "" {
		return p.directory() == other.directory()
	}
	if otherHasMeta && len(p.Owners) > 0 {
		return false
	}
	named := func(name string) bool {
		return strings.EqualFold(name, other.ID) || strings.EqualFold(name, other.Name)
	}
	return named(p.ID) || named(p.Name) || slices.ContainsFunc(p.Aliases, named)
}

func (p *Project) absorb(other Project) {
	if len(p.Owners) == 0 && strings.HasPrefix(string(other.Owners[0]), byName) {
		p.Aliases, p.ID = append(slices.Clone(p.Aliases), p.ID), other.ID // a folder's id outlives the config
	}
	p.Description, p.Status = cmp.Or(p.Description, other.Description), cmp.Or(p.Status, other.Status)
	p.Path, p.Slug = cmp.Or(p.Path, other.Path), cmp.Or(p.Slug, other.Slug)
	p.Owners = append(p.Owners, other.Owners...)
	if other.Slug == "" {
		p.Aliases = slices.Concat(p.Aliases, other.Aliases, []string{other.Name})
	}
}

// nameApart lengthens clashing ids, so that acme/api and beta/api stay two projects, and tidies aliases.
func nameApart(projects []Project) {
	uses := make(map[string]int)
	for _, p := range projects {
		uses[p.ID]++
	}
	taken := make(map[string]bool)
	for i := range projects {
		p := &projects[i]
		if short := p.ID; uses[short] > 1 && p.directory() != "" && !slices.Contains(p.Owners, ownerNamed(short)) {
			p.ID = path.Base(path.Dir(p.Path)) + "/" + short
			if p.Path == "" || taken[p.ID] {
				p.ID = cmp.Or(p.Path, p.Slug)
			}
		}
		taken[p.ID] = true
		var aliases []string
		for _, alias := range p.Aliases {
			if alias != "" && alias != p.ID && alias != p.Name && !slices.Contains(aliases, alias) {
				aliases = append(aliases, alias)
			}
		}
		p.Aliases = aliases
	}
}
