package corpus

import (
	"cmp"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
)

// Layout describes how one tool arranges its memory. It is bound to each
// directory that it recognises, so one tree can mix any number of them.
// Patterns are doublestar globs, and paths in them are slash-separated.
type Layout struct {
	Name   string
	At     []string // the directory's own path ends in one of these
	Inside bool     // and that ending lies wholly below the root
	Has    []string // the directory holds one of these
	Needs  string   // and this as well
	Weak   bool     // it is a guess, so it yields to a namesake, and to a layout around it that has an owner

	// Only, if set, lists the folders that hold the memory of a directory that is mostly something else.
	// Nothing else in it is walked, and no later layout binds to it.
	Only []string

	Owner   OwnerRule
	Role    string // a path from the directory, such as ".", whose name is the role
	Session string // the same for the session
	Rules   []Rule // the first that matches a file decides
}

// OwnerRule says which project owns a layout's files. Each field is a path from the bound directory.
type OwnerRule struct {
	Folder     string // a folder whose name is the project's id; it owns everything below it
	Repository string // the project's working directory
	Slug       string // a folder named after the working directory, as Claude Code does it
	Pointer    string // a file that holds the working directory
	Name       string // a folder whose name is the project's, where there is no Pointer file
}

// Rule says what the files at a path are.
type Rule struct {
	Path     string
	Type     Type   // if empty, the rule only claims the file for the owner, and the layouts around it say the rest
	Hidden   string // why such a file is never recalled
	Skip     string // why it is not even read; a Path ending in /** spares the walk too
	Index    bool   // it lists other files, and those lines are left out
	Keywords string // what it is about, though it may not say so
}

// A binding is a layout found at a directory.
type binding struct {
	layout        *Layout
	dir           string // absolute, with slashes
	owner         Owner
	role, session string
}

// A place is everything that a file's path says about it.
type place struct {
	Rule
	owner         Owner
	enclosed      bool // it lies in its project's own folder
	role, session string
}

// recognises reports whether the layout lives at dir, which lies depth folders below its root and holds names.
func (l *Layout) recognises(dir string, depth int, names []string) bool {
	endsIn := func(pattern string) bool {
		return (!l.Inside || depth > strings.Count(pattern, "/")) && hasEnding(dir, pattern)
	}
	holds := func(pattern string) bool { return holds(dir, names, pattern) }
	return (len(l.At) == 0 || slices.ContainsFunc(l.At, endsIn)) &&
		(len(l.Has) == 0 || slices.ContainsFunc(l.Has, holds)) && (l.Needs == "" || holds(l.Needs))
}

func hasEnding(dir, pattern string) bool {
	for pattern != "" {
		p, d := strings.LastIndexByte(pattern, '/'), strings.LastIndexByte(dir, '/')
		if !matchName(pattern[p+1:], dir[d+1:]) {
			return false
		}
		pattern, dir = pattern[:max(p, 0)], dir[:max(d, 0)]
	}
	return true
}

func matchName(pattern, name string) bool {
	return pattern == name || strings.ContainsAny(pattern, "*?[{") && doublestar.MatchUnvalidated(pattern, name)
}

// holds asks the disk only when the listing at hand allows a match.
func holds(dir string, names []string, pattern string) bool {
	first, rest, deeper := strings.Cut(pattern, "/")
	if first == ".." {
		_, err := os.Stat(filepath.FromSlash(path.Join(dir, pattern)))
		return err == nil
	}
	if !strings.ContainsAny(first, "*?[{") {
		if !slices.Contains(names, first) {
			return false
		}
		names = []string{first}
	}
	return slices.ContainsFunc(names, func(name string) bool {
		if !matchName(first, name) {
			return false
		}
		return !deeper || holds(dir+"/"+name, listNames(dir+"/"+name), rest)
	})
}

func listNames(dir string) []string {
	entries, _ := readDir(filepath.FromSlash(dir)) // an unreadable folder is reported when the walk reaches it
	return namesOf(entries)
}

func namesOf(entries []fs.DirEntry) []string {
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.Name()
	}
	return names
}

func (l *Layout) bind(dir string) binding {
	nameOf := func(relative string) string {
		if relative == "" {
			return ""
		}
		return path.Base(path.Join(dir, relative))
	}
	b := binding{layout: l, dir: dir, role: nameOf(l.Role), session: nameOf(l.Session)}
	switch rule := l.Owner; {
	case rule.Folder != "":
		b.owner = Owner(byFolder + nameOf(rule.Folder))
	case rule.Slug != "":
		b.owner = Owner(bySlug + nameOf(rule.Slug))
	case rule.Repository != "":
		b.owner = ownerAt(path.Join(dir, rule.Repository))
	case rule.Pointer != "":
		if target := readLine(path.Join(dir, rule.Pointer)); target != "" {
			b.owner = ownerAt(target)
		} else if rule.Name != "" {
			b.owner = ownerNamed(nameOf(rule.Name))
		}
	}
	return b
}

// bindAll returns the layouts that live at dir, given those around it.
func bindAll(layouts []Layout, dir string, depth int, names []string, around []binding) (own []binding) {
	for i := range layouts {
		layout, nearest := &layouts[i], around
		if len(own) > 0 {
			nearest = own
		}
		yields := layout.Weak && (nearest[0].owner != "" || nearest[0].dir == dir && nearest[0].layout.Name == layout.Name)
		if yields || !layout.recognises(dir, depth, names) {
			continue
		}
		if own = append(own, layout.bind(dir)); layout.Only != nil {
			break
		}
	}
	return own
}

func (b *binding) relative(absolute string) string {
	return strings.TrimPrefix(absolute[len(b.dir):], "/")
}

// admits reports whether a path lies within the layout's Only folders or, for a folder, leads to one.
func (b *binding) admits(absolute string, isDir bool) bool {
	return b.layout.Only == nil || slices.ContainsFunc(b.layout.Only, func(pattern string) bool {
		for name := range strings.SplitSeq(b.relative(absolute), "/") {
			first, rest, _ := strings.Cut(pattern, "/")
			if first == "" || !matchName(first, name) {
				return first == ""
			}
			pattern = rest
		}
		return isDir
	})
}

// placeOf applies the bindings around a file, innermost first.
func placeOf(chain []binding, absolute string) (at place) {
	var claim Owner
	var hidden string
	for _, b := range chain {
		relative := b.relative(absolute)
		i := slices.IndexFunc(b.layout.Rules, func(r Rule) bool { return doublestar.MatchUnvalidated(r.Path, relative) })
		if i < 0 {
			continue
		}
		rule := b.layout.Rules[i]
		hidden = cmp.Or(hidden, rule.Hidden) // whatever lies in a hidden folder is hidden
		switch {
		case at.Path != "":
		case rule.Type == "" && rule.Skip == "":
			claim = cmp.Or(claim, b.owner)
		default:
			at = place{Rule: rule, owner: cmp.Or(claim, b.owner), role: b.role, session: b.session}
		}
	}
	at.Hidden = hidden
	for _, b := range chain {
		if b.layout.Owner.Folder != "" && (at.owner == "" || at.owner == b.owner) {
			at.owner, at.enclosed = b.owner, true
			break
		}
	}
	return at
}
