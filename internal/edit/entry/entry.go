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
	"github.com/recall/recall/internal/notation"
)

const maxLabel = 2000 // characters of a name or a description, which the index repeats

// Entry is one named memory.
type Entry struct {
	Name        string
	Type        corpus.Type // user, feedback, project or reference
	Description string
	Content     string
	Appends     bool // to an entry of that name, which is otherwise replaced
}

var errNoDescription = edit.Mistakef("the description is missing or empty; say in one line what the entry is about")

// Check refuses an entry that cannot be written.
func (e Entry) Check() error {
	switch {
	case strings.TrimSpace(e.Name) == "":
		return edit.Mistakef("the name is empty; give a short one, such as deploy-rules")
	case strings.TrimSpace(e.Description) == "" && !e.Appends:
		return errNoDescription
	case strings.TrimSpace(e.Content) == "" && e.Appends:
		return edit.Mistakef("the content is empty; give what is to be added")
	case utf8.RuneCountInString(e.Name) > maxLabel || utf8.RuneCountInString(e.Description) > maxLabel:
		return edit.Mistakef("the name or the description is over %d characters; move the rest into the content", maxLabel)
	}
	return nil
}

// Written says what a write did.
type Written struct {
	Name                  string
	Existed, WasForgotten bool
	Similar               []string // if the entry is new, the others whose names differ only in spelling or type
}

// Write stores an entry in the role's folder, else in the folder of a project, else among the
// global ones, and lists it in the index there. It changes only an entry of the very same name.
func Write(ctx context.Context, home edit.Home, projectDir string, e Entry, now time.Time) (did Written, err error) {
	if err := e.Check(); err != nil {
		return did, err
	}
	e.Name, e.Description = edit.OneLine(e.Name), strings.TrimSpace(e.Description)
	scope := cmp.Or(home.RoleDir, projectDir, "global")
	dir, neighbours := scope, []string{scope}
	if home.Role == "" {
		dir, neighbours = path.Join(scope, strings.ToUpper(string(e.Type[:1]))+string(e.Type[1:])), nil
		for _, folder := range edit.TypeFolders {
			neighbours = append(neighbours, path.Join(scope, folder))
		}
	}
	if err := home.Writable(path.Join(dir, edit.IndexFile)); err != nil {
		return did, err
	}
	err = home.Change(ctx, func(tx *edit.Tx) error {
		index, err := openIndex(tx, scope)
		if err != nil {
			return err
		}
		f, err := e.fileIn(tx, dir)
		if err != nil {
			return err
		}
		did = Written{Name: f.Name, Existed: f.Exists(), WasForgotten: f.CheckRecalled() != nil}
		if !f.Exists() {
			did.Similar = namesakes(tx.Tree, neighbours, e.Name)
		}
		if e.Appends && f.Exists() {
			err = e.extend(f, now)
		} else {
			err = e.fill(f, now)
		}
		if err != nil {
			return err
		}
		if e.Description != "" {
			index.list(f.Name, index.lineFor(f.Name, e.Name, e.Description))
		}
		return tx.Save(f, index.File)
	})
	return did, err
}

// fileIn returns the file of the entry with this name, or a new one whose name no other has in any case.
// An addition loses nothing, so for that the file's own name will do too.
func (e Entry) fileIn(tx *edit.Tx, dir string) (*edit.File, error) {
	slug := cmp.Or(edit.Slug(e.Name), "note")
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
		if taken[edit.FoldName(sibling)] = true; isNamed(tx.Tree, sibling, e.Name) {
			return tx.Open(sibling)
		}
	}
	if e.Appends && slug == e.Name && slices.Contains(siblings, likeliest) {
		return tx.Open(likeliest)
	}
	for n := 2; taken[edit.FoldName(likeliest)] || tx.Has(likeliest); n++ {
		likeliest = path.Join(dir, fmt.Sprintf("%s-%d.md", slug, n))
	}
	return tx.Open(likeliest)
}

func isNamed(tree edit.Tree, file, name string) bool {
	f, err := tree.Read(file)
	if err != nil || !isEntry(file) {
		return false
	}
	if own := f.Key("name"); own != "" && own != name && !strings.ContainsAny(own[:1], `'"[{>|`) {
		return false // which spares parsing every sibling
	}
	doc, err := f.Document()
	return err == nil && doc.Name == name
}

// namesakes returns the entries in dirs whose names are that name but for case, spaces and punctuation.
func namesakes(tree edit.Tree, dirs []string, name string) (files []string) {
	joiners := strings.NewReplacer("-", "", "_", "")
	letters := func(name string) string { return joiners.Replace(edit.Slug(name)) }
	wanted := letters(name)
	if wanted == "" {
		return nil
	}
	for _, dir := range dirs {
		siblings, _ := tree.List(dir, ".md") // a folder that cannot be read has none to point to
		for _, sibling := range siblings {
			f, err := tree.Read(sibling)
			if err != nil || f.CheckRecalled() != nil || !isEntry(sibling) {
				continue
			}
			if letters(f.Key("name")) == wanted || letters(strings.TrimSuffix(path.Base(sibling), path.Ext(sibling))) == wanted {
				files = append(files, sibling)
			}
		}
	}
	return files
}

func isEntry(file string) bool {
	base := path.Base(file)
	return !strings.EqualFold(base, edit.IndexFile) && base != edit.SnapshotFile
}

// read returns the content's lines without blank ones at either end. If it is a whole note, they are those of its body.
func (e Entry) read() (body []string, note *edit.Text) {
	content := strings.TrimLeft(e.Content, "\uFEFF\r\n")
	if text := edit.TextOf(content); text.IsNote() {
		content, note = text.BodyText(), text
	}
	return edit.Split(strings.TrimRight(content, " \t\r\n")), note
}

func (e Entry) fill(f *edit.File, now time.Time) error {
	body, note := e.read()
	switch {
	case e.Description == "":
		return errNoDescription
	case len(body) == 0 && strings.TrimSpace(f.BodyText()) != "":
		return edit.Mistakef("the content is empty and would wipe %s; give the content, or use `recall forget`", f.Name)
	case len(body) > 0:
		body = append([]string{""}, body...)
	}
	if note != nil {
		f.Set(note.String())
	}
	f.SetKey("name", edit.Scalar(e.Name))
	f.SetKey("description", edit.Scalar(e.Description))
	f.SetKey("type", string(e.Type))
	f.SetNestedKey("metadata", "type", string(e.Type))
	f.SetKey(edit.StampKey, now.Format(time.RFC3339))
	revive(f)
	f.Splice(f.Body().From, f.Len(), body...)
	return nil
}

func (e Entry) extend(f *edit.File, now time.Time) error {
	if err := f.CheckRecalled(); err != nil {
		return err
	}
	if e.Description != "" {
		f.SetKey("description", edit.Scalar(e.Description))
	}
	if f.Body().From > 0 { // without frontmatter, the file's time dates it
		keepDate(f, now)
		f.SetKey(edit.StampKey, now.Format(time.RFC3339))
	}
	body, note := e.read()
	if f.Append(body...); note != nil {
		f.TakeKeys(note)
		revive(f)
	}
	return nil
}

// keepDate ends the entry with the day that it has had so far, or the new stamp would make its old text outrank later notes.
func keepDate(f *edit.File, now time.Time) {
	doc, err := f.Document()
	if err != nil || !doc.Date.Source.Stated() || f.BodyText() == "" {
		return
	}
	_, offset := now.Zone()
	if day := time.Unix(doc.Date.Span(offset).From, 0).UTC().Format(time.DateOnly); day < now.Format(time.DateOnly) {
		f.Append(notation.AboveOpening + day + " -->")
	}
}
