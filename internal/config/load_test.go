package config_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/recall/recall/internal/config"
)

// machine makes a scratch home and working directory, with files from pairs of a path and its content.
func machine(t *testing.T, pairs ...string) string {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for name, value := range map[string]string{"HOME": "home", "USERPROFILE": "home", "XDG_DATA_HOME": "data", "XDG_CONFIG_HOME": "config", "AppData": "config"} {
		t.Setenv(name, filepath.Join(dir, value))
	}
	for _, name := range []string{"CLAUDE_CONFIG_DIR", "GEMINI_CLI_HOME", "OPENCLAW_STATE_DIR"} {
		t.Setenv(name, "")
	}
	t.Chdir(dir)
	for i := 0; i < len(pairs); i += 2 {
		if err := os.MkdirAll(filepath.Dir(pairs[i]), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(pairs[i], []byte(pairs[i+1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func TestLoadResolvesPaths(t *testing.T) {
	dir := machine(t, "home/etc/c.yaml", "\uFEFF"+strings.ReplaceAll(`version: 1
roots: [notes, "work=~/w", ./a=b]
writeRoot: ../own
followLinks: yes
traces: false
projects:
  - {name: 2048, aliases: [game], path: ~/code/game}
  - {name: Far, path: 'C:\far'}
budgets: {search: 900}
vocabulary:
`, "\n", "\r\n"))
	home := func(path string) string { return filepath.Join(dir, "home", path) }
	got, err := config.Load("~/etc/c.yaml")
	want := config.File{
		Version: 1, Roots: []string{home("etc/notes"), "work=" + home("w"), home("etc/a=b")}, WriteRoot: home("own"), FollowLinks: true,
		Projects: []config.Project{{Name: "2048", Aliases: []string{"game"}, Path: home("code/game")}, {Name: "Far", Path: `C:\far`}},
		Budgets:  config.Budgets{Search: 900}, Traces: new(false), Path: home("etc/c.yaml"),
	}
	if diff := cmp.Diff(want, got); err != nil || diff != "" {
		t.Error(err, diff)
	}
}

func TestLoadNeedsNothing(t *testing.T) {
	machine(t, "empty.yaml", "", "comments.yaml", "---\n# roots: [a]\n")
	for _, path := range []string{"", "empty.yaml", "comments.yaml"} {
		if file, err := config.Load(path); err != nil || file.Roots != nil {
			t.Errorf("%q: %+v, %v", path, file, err)
		}
	}
}

func TestLoadNamesEachMistake(t *testing.T) {
	for text, want := range map[string]string{
		"\nroot: a":                        `line 2: unknown key "root"; the keys here are version, roots, writeRoot,`,
		"projects:\n- name: a\n  alias: b": `line 3: unknown key "alias"; the keys here are name, aliases, path`,
		"path: a":                          `unknown key "path"`,
		"newKey: 1\nversion: 2":            "it has version 2, and this recall reads version 1; upgrade recall",
		"tenant: a\ntenant: b":             `line 2: the key "tenant" is given twice`,
		"roots: a":                         "line 1: roots must be a list",
		"roots:\n- work: ~/w":              "line 2: each entry of roots must be one line of text",
		"roots:\n- ~":                      "line 2: an entry of roots is empty",
		"roots: [a=x, a=y]":                `both named "a"`,
		"budgets: {hook: -1}":              "hook must be a whole number",
		"budgets: {hook: 1.5}":             "hook must be a whole number",
		"traces: never":                    "traces must be true or false",
		"- a":                              "the file must be lines of key: value",
		"budgets:\n\thook: 1":              "indent with spaces",
		"roots:\u00A0[a]\ntenant: b":       "no-break spaces",
		"```yaml\ntenant: b\n```":          "remove the ``` lines",
		"roots: [a":                        "mend its YAML",
		"tenant: a\n---\ntenant: b":        "line 2: a second document starts",
		"projects: [{path: /a}]":           "project 1 has no name",
		"projects: [{name: a}, {name: A}]": `"A" is declared twice`,
		"roots: &a [*a]":                   "each entry of roots must be",
		"#" + strings.Repeat("x", 1<<20):   "over the limit of 1 MB",
	} {
		machine(t, "c.yaml", text)
		if _, err := config.Load("c.yaml"); err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "c.yaml") {
			t.Errorf("%.60q: got %v, want %s", text, err, want)
		}
	}
}
