//go:build linux || darwin

package corpus_test

import (
	"os"
	"syscall"
	"testing"

	"github.com/recall/recall/corpus"
)

func TestAFIFOHangsNothing(t *testing.T) {
	dir := scratch(t)
	write(t, dir, "memory/swapped.md", "")
	for _, name := range []string{"x.md", corpus.IgnoreFile, ".project_root", "projects", "memory/weekly"} {
		must(t, syscall.Mkfifo(dir+"/"+name, 0o600))
	}
	listing := scan(t, rootedAt(dir))
	equal(t, ids(listing), "memory/swapped.md !x.md")

	must(t, os.Rename(dir+"/x.md", dir+"/memory/swapped.md"))
	if _, err := listing.Files[0].Read(); err == nil {
		t.Error("a file that became a FIFO after the scan was read")
	}
}
