package retrieve_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"
)

// lesson puts a statement into a note as long as real ones are, whose other text is its own.
func lesson(date, statement string) string {
	text := statement
	for i := range 14 {
		text += fmt.Sprintf("\n\nAn aside on topic%s%d, at length enough to fill a line of the note.", date[5:7], i)
	}
	return datedNote(date, text)
}

func TestTheDoctorListsWhatReliesOnARetiredName(t *testing.T) {
	const (
		use     = "`seed_shops` fills the test database with the demo shops, and takes the number of shops as its argument."
		renamed = "`seed_shops` was renamed to `load_shops`, and still fills the test database."
	)
	for name, c := range map[string]struct {
		older, newer string
		more         notes
		listed       bool
	}{
		"renamed":                      {use, renamed, nil, true},
		"by an arrow":                  {use, "Test database: `seed_shops` → `load_shops`", nil, true},
		"used from one place":          {use, "Removed `seed_shops` from the lint job.", nil, false},
		"only supposed":                {use, "Deleting `seed_shops` would break every browser suite.", nil, false},
		"the older knows":              {use + "\n\nUpdate: `seed_shops` was removed.", renamed, nil, false},
		"still in use":                 {use, renamed, notes{"later.md": lesson("2026-08-01", "Ran `seed_shops` twice.\n\nWith 90 shops `seed_shops` needs a minute.")}, false},
		"another name like it":         {"`seed_shops_eu` fills the test database with the demo shops of Europe.", renamed, nil, false},
		"the change is struck through": {use, "~~" + renamed + "~~", nil, false},
		"the older has the new path":   {strings.ReplaceAll(use, "seed_shops", "tools/seed.sh"), "`seed.sh` was renamed to `tools/seed.sh`, and still fills the test database.", nil, false},
		"too common to follow":         {use + strings.Repeat("\n\nRan `seed_shops` again.", 60), "`seed_shops` was deleted from the test database.", nil, false},
		"struck through already":       {"~~" + use + "~~", renamed, nil, false},
	} {
		tree := notes{"old.md": lesson("2026-03-01", c.older), "new.md": lesson("2026-06-01", c.newer)}
		maps.Copy(tree, c.more)
		pairs, err := tree.open(t).Conflicts(t.Context())
		listed := false
		for _, p := range pairs {
			listed = listed || p.Older == "old.md" && p.Newer == "new.md"
		}
		if err != nil || listed != c.listed {
			t.Errorf("%s: %v, %+v", name, err, pairs)
		}
	}
}

func TestARetiredNameIsFollowedWithinItsProject(t *testing.T) {
	const use, renamed = "`seed_shops` fills the test database with the demo shops.", "`seed_shops` was renamed to `load_shops`, and still fills the test database."
	tree := notes{
		"projects/atlas/Project/z.md": lesson("2026-06-01", use), "projects/atlas/Project/a.md": lesson("2026-06-01", renamed),
		"projects/birch/Project/z.md": lesson("2026-03-01", use),
	}
	for i := range 9 {
		tree[fmt.Sprintf("memory/2026-01-0%d.md", i+1)] = "Read about seed_shops in a blog."
	}
	pairs, err := tree.open(t).Conflicts(t.Context())
	if err != nil || len(pairs) != 1 || pairs[0].Older != "projects/atlas/Project/z.md" || !pairs[0].Uncertain {
		t.Errorf("%v, %+v", err, pairs)
	}
}

func TestALabelStatesNothing(t *testing.T) {
	for pair, want := range map[[2]string]int{{"Causal chain (3 levels deep):", "Causal chain (4 levels deep):"}: 0, {"The staging port is 8080:", "The staging port is now 9090:"}: 1} {
		pairs, err := notes{"old.md": datedNote("2026-03-01", pair[0]), "new.md": datedNote("2026-06-01", pair[1])}.open(t).Conflicts(t.Context())
		if err != nil || len(pairs) != want {
			t.Errorf("%q: %v, %+v", pair, err, pairs)
		}
	}
}
