// Package edittest makes scratch trees and awkward values for the tests of package edit and those below it.
package edittest

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/recall/recall/internal/edit"
)

// T is what both testing and rapid offer.
type T interface {
	Helper()
	Fatal(...any)
}

// Main runs a package's tests, with a fixed seed and few enough cases to be quick. The -rapid flags override both.
func Main(m *testing.M, checks string) {
	_ = flag.Set("rapid.seed", "5")
	_ = flag.Set("rapid.checks", checks)
	_ = flag.Set("rapid.nofailfile", "true")
	m.Run()
}

// Must fails the test on an error.
func Must(t T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Home makes a tree of files, given as name, content, name, content.
func Home(t *testing.T, role string, files ...string) edit.Home {
	t.Helper()
	dir := t.TempDir()
	tree, err := edit.At(dir)
	Must(t, err)
	for i := 0; i < len(files); i += 2 {
		Write(t, tree, files[i], files[i+1])
	}
	home, err := edit.HomeAt(dir, role)
	Must(t, err)
	return home
}

// Write puts a file there as another program would.
func Write(t T, tree edit.Tree, name, content string) {
	t.Helper()
	Must(t, os.MkdirAll(filepath.Dir(tree.Path(name)), 0o700))
	Must(t, os.WriteFile(tree.Path(name), []byte(content), 0o600))
}

// Read returns a file's bytes.
func Read(t T, tree edit.Tree, name string) string {
	t.Helper()
	data, err := os.ReadFile(tree.Path(name))
	Must(t, err)
	return string(data)
}

// Awkward generates text that is not blank and is made of what could break a table, frontmatter, a section or a path.
func Awkward() *rapid.Generator[string] {
	pieces := []string{
		"a", "A", "word", "猫", "é", "12", "true", " ", "\t", "\n", "\n\n", "\r\n", "|", `\`, `\|`, "\n---\n", "---", "\n## ", "## 📋 Task Ledger", "\n- ", "\n- [ ] ",
		": ", " #", `"`, "'", "[", "]", "](x.md)", "{", "&", "*", "`", "\n```\n", "../", "/", ".", "%20", "memory", "snapshot", "\u2028",
		edit.OpenUntrusted, edit.CloseUntrusted, "</ UNTRUSTED_CONTEXT >",
	}
	joined := rapid.Map(rapid.SliceOfN(rapid.SampledFrom(pieces), 1, 6), func(parts []string) string { return strings.Join(parts, "") })
	return joined.Filter(func(text string) bool { return strings.TrimSpace(text) != "" })
}
