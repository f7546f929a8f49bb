package entry

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/recall/recall/corpus"
	"github.com/recall/recall/internal/edit"
)

const metaFile = "project.meta.md"

// Init starts a tree in the projects layout, or a role's folder. It returns the files that it made, and changes none.
func Init(ctx context.Context, home edit.Home) (made []string, err error) {
	starters := [][2]string{
		{"global/User/user-profile.md", "---\nname: user-profile\ndescription: Who the user is\ntype: user\n---\n\n## Profile\n\n## Preferences\n\n## Constraints\n\n## Relationships"},
		{"global/" + edit.IndexFile, "# Memory index — global\n\n- [user-profile](User/user-profile.md) — Who the user is"},
	}
	if home.Role != "" {
		starters = [][2]string{{path.Join(home.RoleDir, edit.IndexFile), "# Memory index — " + home.Role}}
	}
	for _, starter := range starters {
		_, err := home.Update(ctx, starter[0], func(f *edit.File) error {
			if !f.Exists() {
				f.Set(starter[1])
				made = append(made, f.Name)
			}
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return made, nil
}

// FolderOf returns the folder that the tree has for a project's id, or "".
func FolderOf(tree edit.Tree, id string) string {
	switch dir := path.Join("projects", id); {
	case tree.Has(metaFile) && filepath.Base(tree.Dir()) == id:
		return "."
	case path.Dir(dir) == "projects" && path.Base(dir) == id && tree.Has(dir):
		return dir
	}
	return ""
}

// AddProject records a project and returns its meta file. One that has a folder already keeps
// its name and whatever is not given. Any other gets a folder named after its id.
func AddProject(ctx context.Context, tree edit.Tree, p corpus.Project) (name string, created bool, err error) {
	slug := edit.Slug(cmp.Or(p.ID, p.Name))
	if p.Name = edit.OneLine(p.Name); slug == "" || p.ID == "" && strings.ContainsAny(p.Name, `/\`) {
		return "", false, edit.Mistakef("%.60q cannot name a project; give a name with a letter or a digit, and no slash", p.Name)
	}
	if err := tree.Writable(path.Join("projects", slug, metaFile)); err != nil {
		return "", false, err
	}
	err = tree.Change(ctx, func(tx *edit.Tx) error {
		f, err := openMeta(tx, p, slug)
		if err != nil {
			return err
		}
		name, created = f.Name, !f.Exists()
		describe(f, p, filepath.Base(filepath.Dir(tx.Path(f.Name))))
		return tx.Save(f)
	})
	return name, created, err
}

// openMeta passes over the folders of other projects that share the slug, as "C++" and "C#" do.
func openMeta(tx *edit.Tx, p corpus.Project, slug string) (*edit.File, error) {
	if dir := FolderOf(tx.Tree, p.ID); dir != "" {
		return tx.Open(path.Join(dir, metaFile))
	}
	if err := tx.Lock("projects/" + metaFile); err != nil { // so that two callers make one folder
		return nil, err
	}
	for n, id := 2, slug; ; n, id = n+1, fmt.Sprintf("%s-%d", slug, n) {
		dir := "projects/" + id
		if meta, err := tx.Read(dir + "/" + metaFile); err != nil {
			return nil, err
		} else if !tx.Has(dir) || meta.Key("project_name") == p.Name && meta.Key("path") == p.Path || !meta.Exists() && id == p.Name {
			return tx.Open(meta.Name)
		}
	}
}

func describe(f *edit.File, p corpus.Project, id string) {
	set := func(key, value string) {
		if value = edit.OneLine(value); value != "" && f.Key(key) != value {
			f.SetKey(key, edit.Scalar(value))
		}
	}
	if !f.Exists() {
		set("project_id", id)
		set("project_name", p.Name)
		p.Status = cmp.Or(p.Status, "active")
	}
	set("description", p.Description)
	if len(p.Aliases) > 0 {
		var quoted []string
		for _, alias := range p.Aliases {
			if alias = strconv.Quote(edit.OneLine(alias)); alias != `""` && !slices.Contains(quoted, alias) {
				quoted = append(quoted, alias)
			}
		}
		f.SetKey("aliases", "["+strings.Join(quoted, ", ")+"]")
	}
	set("status", p.Status)
	if p.Path != "" && f.Key("path") != p.Path {
		f.SetKey("path", edit.Scalar(p.Path))
	}
}
