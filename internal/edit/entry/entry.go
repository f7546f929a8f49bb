// Package entry keeps named memories and the index that lists them: it writes,
// deprecates and erases them, and makes the folders of the projects layout.
package entry

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/recall/recall/corpus"
	"github.com/recall/recall/internal/edit"
)

const maxLabel = 2000 // characters of a name or a description, which the index repeats

// Entry is one named memory.
type Entry struct {
	Name        string
	Type        corpus.Type // user, feedback, project or reference
	Description string
	Content     string
}

// Check refuses an entry that cannot be written.
func (e Entry) Check() error {
	switch {
	case strings.TrimSpace(e.Name) == "":
		return edit.Mistakef("the name is empty; give a short one, such as deploy-rules")
	case strings.TrimSpace(e.Description) == "":
		return edit.Mistakef("the description is empty; say in one line what the entry is about")
	case utf8.RuneCountInString(e.Name) > maxLabel || utf8.RuneCountInString(e.Description) > maxLabel:
		return edit.Mistakef("the name or the description is over %d characters; move the rest into the content", maxLabel)
	}
	return nil
}

// Write stores an entry in the role's folder, else in the folder of a project, else among the
// global ones, and lists it in the index there. It replaces only an entry of the very same name.
func Write(ctx context.Context, home edit.Home, projectDir string, e Entry, now time.Time) (name string, replaced bool, err error) {
	if err := e.Check(); err != nil {
		return "", false, err
	}
	e.Name, e.Description = edit.OneLine(e.Name), strings.TrimSpace(e.Description)
	dir := home.RoleDir
	if home.Role == "" {
		dir = path.Join(cmp.Or(projectDir, "global"), strings.ToUpper(string(e.Type[:1]))+string(e.Type[1:]))
	}
	scope := cmp.Or(home.RoleDir, projectDir, "global")
	if err := home.Writable(path.Join(dir, edit.IndexFile)); err != nil {
		return "", false, err
	}
	err = home.Change(ctx, func(tx *edit.Tx) error {
		index, err := openIndex(tx, scope)
		if err != nil {
			return err
		}
		f, err := fileFor(tx, dir, e.Name)
		if err != nil {
			return err
		}
		if strings.TrimSpace(e.Content) == "" && strings.TrimSpace(f.BodyText()) != "" {
			return edit.Mistakef("the content is empty and would wipe %s; give the content, or use `recall forget`", f.Name)
		}
		name, replaced = f.Name, f.Exists()
		e.fill(f, now)
		index.list(f.Name, index.lineFor(f.Name, e.Name, e.Description))
		return tx.Save(f, index.File)
	})
	return name, replaced, err
}

// fileFor returns the file of the entry with this name, or a new one whose name no other has in any case.
func fileFor(tx *edit.Tx, dir, name string) (*edit.File, error) {
	slug := cmp.Or(edit.Slug(name), "note")
	if slug == "memory" || slug == "snapshot" || slug == "lessons-learned" {
		slug += "-note"
	}
	siblings, err := tx.List(dir, ".md")
	if err != nil {
		return nil, err
	}
	likeliest := path.Join(dir, slug+".md")
	if i := slices.Index(siblings, likeliest); i > 0 {
		siblings[0], siblings[i] = siblings[i], siblings[0]
	}
	taken := make(map[string]bool)
	for _, sibling := range siblings {
		if taken[edit.FoldName(sibling)] = true; isNamed(tx.Tree, sibling, name) {
			return tx.Open(sibling)
		}
	}
	for n := 2; taken[edit.FoldName(likeliest)] || tx.Has(likeliest); n++ {
		likeliest = path.Join(dir, fmt.Sprintf("%s-%d.md", slug, n))
	}
	return tx.Open(likeliest)
}

func isNamed(tree edit.Tree, file, name string) bool {
	f, err := tree.Read(file)
	if base := path.Base(file); err != nil || strings.EqualFold(base, edit.IndexFile) || base == edit.SnapshotFile {
		return false
	}
	if own := f.Key("name"); own != "" && own != name && !strings.ContainsAny(own[:1], `'"[{>|`) {
		return false // which spares parsing every sibling
	}
	doc, err := f.Document()
	return err == nil && doc.Name == name
}

func (e Entry) fill(f *edit.File, now time.Time) {
	f.SetKey("name", edit.Scalar(e.Name))
	f.SetKey("description", edit.Scalar(e.Description))
	f.SetKey("type", string(e.Type))
	f.SetNestedKey("metadata", "type", string(e.Type))
	f.SetKey("updated_at", now.Format(time.RFC3339))
	revive(f)
	var body []string
	if content := strings.TrimRight(strings.TrimLeft(e.Content, "\r\n"), " \t\r\n"); content != "" {
		body = append([]string{""}, edit.Split(content)...)
	}
	f.Splice(f.Body().From, f.Len(), body...)
}
