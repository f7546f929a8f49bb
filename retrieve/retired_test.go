package retrieve_test

import (
	"fmt"
	"maps"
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
		"renamed":                {use, renamed, nil, true},
		"by an arrow":            {use, "Test database: `seed_shops` → `load_shops`", nil, true},
		"used from one place":    {use, "Removed `seed_shops` from the lint job.", nil, false},
		"only supposed":          {use, "Deleting `seed_shops` would break every browser suite.", nil, false},
		"the older knows":        {use + "\n\nUpdate: `seed_shops` was removed.", renamed, nil, false},
		"still in use":           {use, renamed, notes{"later.md": lesson("2026-08-01", "Ran `seed_shops` twice.\n\nWith 90 shops `seed_shops` needs a minute.")}, false},
		"another name like it":   {"`seed_shops_eu` fills the test database with the demo shops of Europe.", renamed, nil, false},
		"struck through already": {"~~" + use + "~~", renamed, nil, false},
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
