package corpus_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/recall/recall/corpus"
)

// The names are those that layouts are recognised by, so that most changes could rebind one.
func TestReviseAgreesWithScan(t *testing.T) {
	folders := []string{"", "memory/", "projects/p/", "g/", "g/memory/", "tracker/s/", "-srv-x/memory/", "daily/"}
	names := []string{
		"a.md", "b.txt", "2026-03-04.md", "2026-03-05.md", "USER.md", "project.meta.md", "lessons-learned.md", "snapshot.md",
		"abc123.json", "Project", ".project_root", corpus.IgnoreFile, "bad\xff.md",
	}
	contents := []string{"", "USER.md\n2026-03-04.md", "/srv/x", `{"title": "t"}`, "---\nproject: q\n---\ntext"}
	base, revisions := scratch(t), 0
	rapid.Check(t, func(t *rapid.T) {
		dir, err := os.MkdirTemp(base, "tree")
		must(t, err)
		defer os.RemoveAll(dir)
		tree := rootedAt(filepath.Join(dir, "root"))
		tree.FollowLinks = rapid.Bool().Draw(t, "follow")
		write(t, dir, "outside/o.md", "")
		for _, folder := range folders {
			must(t, os.MkdirAll(filepath.Join(dir, "root", folder), 0o700))
		}
		used := []string{filepath.Join(dir, "outside")}
		path := func() string {
			if len(used) > 1 && rapid.Bool().Draw(t, "again") {
				return rapid.SampledFrom(used[1:]).Draw(t, "path")
			}
			used = append(used, filepath.Join(dir, "root", rapid.SampledFrom(folders).Draw(t, "folder"), rapid.SampledFrom(names).Draw(t, "name")))
			return used[len(used)-1]
		}
		listing := scan(t, tree)
		for range 8 {
			var touched []string
			for range rapid.IntRange(1, 3).Draw(t, "changes") {
				name := path()
				// A change that the system refuses is one that did not happen.
				switch rapid.IntRange(0, 9).Draw(t, "change") {
				case 0, 1, 2:
					_ = os.Remove(name)
				case 3:
					touched = append(touched, path())
					_ = os.Rename(name, touched[len(touched)-1])
				case 4:
					_ = os.Symlink(rapid.SampledFrom(used).Draw(t, "target"), name)
				default:
					_ = os.WriteFile(name, []byte(rapid.SampledFrom(contents).Draw(t, "content")), 0o600)
					if target, err := filepath.EvalSymlinks(name); err == nil && !strings.HasSuffix(target, "outside") {
						name = target // which is what a watcher reports
					}
				}
				touched = append(touched, name)
			}
			before := ids(listing)
			fresh := scan(t, tree)
			revised, ok := tree.Revise(listing, touched)
			equal(t, ids(listing), before)
			if listing = fresh; ok {
				equal(t, survey(t, revised), survey(t, fresh))
				for i, file := range fresh.Files {
					equal(t, revised.Files[i].Stamp, file.Stamp)
				}
				listing, revisions = revised, revisions+1
			}
		}
	})
	if revisions == 0 {
		t.Error("every change needed a scan")
	}
}

func TestEverydayChangesNeedNoScan(t *testing.T) {
	dir := place(t, "", scratch(t)+"/all")
	tree := rootedAt(dir)
	listing := scan(t, tree)
	for _, name := range []string{
		"pyramid/memory/2026-03-04.md", "pyramid/memory/2026-03-09.md", "pyramid/.todos.md", "markdown/New.md", "markdown/.New.md.tmp",
		"claude-code/-srv-ferry/memory/2026-03-09.md", "claude-code/-srv-ferry/9e1b.jsonl", "tracker/.gemini/tmp/tracker/build-42/ffffff.json",
	} {
		write(t, dir, name, "{}")
		revised, ok := tree.Revise(listing, []string{filepath.Join(dir, name)})
		if !ok {
			t.Fatalf("writing %s needs a scan", name)
		}
		listing = revised
	}
	equal(t, survey(t, listing), survey(t, scan(t, tree)))
}
