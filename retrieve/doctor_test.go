package retrieve_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/recall/recall/retrieve"
)

func findings(t *testing.T, check string, files map[string]string) []retrieve.Finding {
	t.Helper()
	root := t.TempDir()
	for name, text := range files {
		whyWrite(t, root, name, text)
	}
	result, err := whyEngine(t, root, "").Doctor(t.Context())
	whyMust(t, err)
	return result.Checks[slices.IndexFunc(result.Checks, func(c retrieve.Check) bool { return c.Name == check })].Findings
}

func TestDoctorNamesTheLineAndTheCauseOfBadFrontmatter(t *testing.T) {
	cases := []struct {
		bad    string
		line   int
		cause  string
		mended string // as the remedy says
	}{
		{"name: a\njust words\ntype: user", 3, "no colon", "name: a\njust: words\ntype: user"},
		{"just words\nname: a\ntype: user", 2, "no colon", "just: words\nname: a\ntype: user"},
		{"name: a\n\njust words\ntype: user", 4, "no colon", "name: a\n\njust: words\ntype: user"},
		{"name: a\ntags: [a, b\ntype: user", 3, "never closed", "name: a\ntags: [a, b]\ntype: user"},
		{"name: a\n  type: user", 3, "indented wrongly", "name: a\ntype: user"},
		{"  name: a\ntype: user", 2, "indented wrongly", "name: a\ntype: user"},
		{"metadata:\n    type: user\n  scope: x", 4, "indented wrongly", "metadata:\n    type: user\n    scope: x"},
		{"tags:\n  - a\n - b", 4, "indented wrongly", "tags:\n  - a\n  - b"},
		{"name: \"a\ntype: user", 2, "never closes", "name: \"a\"\ntype: user"},
		{"name: a\ndescription: Stage: design", 3, "unquoted colon", "name: a\ndescription: \"Stage: design\""},
		{"metadata:\n  note: Stage: design", 3, "unquoted colon", "metadata:\n  note: \"Stage: design\""},
		{"name: \"a\" and b", 2, "not valid YAML", "name: '\"a\" and b'"},
		{"name: a\nupdated_at: 2026-13-45", 3, "is no date", "name: a\nupdated_at: 2026-12-04"},
		{"date: 2026-02-03\nmetadata:\n  modified: 2026-13-45", 3, "is no date", "date: 2026-02-03\nvalidUntil: 2027-W40\nexpires: never"},
		{"date: last week", 2, "is no date", "date: 2026-02-03"},
	}
	bad, mended := make(map[string]string), make(map[string]string)
	for i, c := range cases {
		name := fmt.Sprintf("%02d.md", i)
		bad[name], mended[name] = "---\n"+c.bad+"\n---\nText.\n", "---\n"+c.mended+"\n---\nText.\n"
	}
	found := findings(t, "repaired frontmatter", bad)
	for i, c := range cases {
		own := slices.DeleteFunc(slices.Clone(found), func(f retrieve.Finding) bool { return f.ID != fmt.Sprintf("%02d.md", i) })
		if len(own) != 1 || own[0].Line != c.line || !strings.Contains(own[0].Problem, c.cause) {
			t.Errorf("%q gave %+v", c.bad, own)
		}
	}
	mended["rule.md"] = "---\n\n# Locker\n\nNote: it sticks.\n\n---\n"
	mended["prose.md"] = "---\nSome words\nand more\nNote: it sticks.\n---\n"
	if left := findings(t, "repaired frontmatter", mended); len(left) > 0 {
		t.Errorf("still found: %+v", left)
	}
	if undated := findings(t, "dated only by modification time", map[string]string{"a.md": bad["12.md"]}); len(undated) > 0 {
		t.Errorf("it asks for a key that is there: %+v", undated)
	}
}

func TestDoctorFindsEveryFormOfDeadLink(t *testing.T) {
	index := strings.Join([]string{
		"- See [a](NAME.md)", "1. [a](NAME.md)", "- [a](NAME.md#part)", "- [x] [here](here.md), then [a](./NAME.md \"a title\")", "- [a](<NAME.md>)",
		"- [[NAME]]", "- [[NAME#part|an alias]]", "\n| a |\n|---|\n| [a](NAME.md) |", "| [[NAME\\|b]] |", "\n[ref]: NAME.md",
	}, "\n")
	const harmless = "\n\n`[a](code.md)`, [web](https://example.com/a.md), [top](#top), ![[map.png]], [[Deep Note]]\n<!--\n[a](comment.md)\n-->\n"
	files := map[string]string{"here.md": "Text.", "sub/deep-note.md": "Text.", "MEMORY.md": strings.ReplaceAll(index, "NAME", "here") + harmless}
	if found := findings(t, "dead index lines", files); len(found) > 0 {
		t.Errorf("live links were found dead: %+v", found)
	}
	files["MEMORY.md"] = strings.ReplaceAll(index, "NAME", "gone")
	if found := findings(t, "dead index lines", files); len(found) != strings.Count(index, "NAME") {
		t.Errorf("only these were found: %+v", found)
	}
}
