//go:build unix

package main

import (
	"crypto/sha256"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// limited caps the size of the files that recall writes. That binds root too, and fails a write as a full disk would.
func (r *faultRig) limited(blocks int, args ...string) *exec.Cmd {
	return r.command("sh", append([]string{"-c", fmt.Sprintf(`ulimit -f %d && exec recall "$@"`, blocks), "sh"}, args...)...)
}

func (r *faultRig) runsOutOfSpace(indexer *exec.Cmd) {
	r.t.Helper()
	if _ = indexer.Run(); indexer.ProcessState.ExitCode() != 1 || !strings.Contains(fmt.Sprint(indexer.Stderr), "free some space") {
		r.t.Errorf("%v: %v: %s", indexer.Args, indexer.ProcessState, indexer.Stderr)
	}
}

func TestFaultFullDisk(t *testing.T) {
	s := &storm{faultRig: newFaultRig(t)}
	for _, indexed := range []bool{false, true} {
		for _, blocks := range []int{0, 8, 70} {
			for note := range stormNotes {
				s.rewrite(note)
			}
			result, err := s.result(s.start(s.limited(blocks, "search", "--json", "--route", "user", "locker9")))
			want := fmt.Sprintf("locker9 is version %d.", s.finished[9].Load())
			if err != nil || !strings.Contains(result.Context, want) || !strings.Contains(fmt.Sprint(result.Warnings), "free some space") {
				t.Errorf("indexed %v, %d blocks: got %q, warnings %q, error %v", indexed, blocks, result.Context, result.Warnings, err)
			}
			s.runsOutOfSpace(s.limited(blocks, "index"))
			if left, _ := filepath.Glob(filepath.Join(s.state, "index", "*", "0*")); len(left) > 1 || len(left) == 1 && !indexed {
				t.Errorf("failed commits left %q", left)
			}
		}
		result, err := s.result(s.start(s.searchCommand("locker9")))
		s.quotes("locker9 is version", result, err)
	}
}

// One batch fails while others are still on their way in.
func TestFaultFullDiskDuringParallelBatches(t *testing.T) {
	r := newFaultRig(t)
	for file := range 6 {
		var text strings.Builder
		for line := 0; text.Len() < 280<<10; line++ {
			fmt.Fprintf(&text, "Crate %d stands on shelf %d.\n\n", line*file, line*file*file)
		}
		r.write(fmt.Sprint(file, ".md"), text.String())
	}
	for range 2 {
		indexer := r.limited(200, "index")
		indexer.Env = append(indexer.Env, "GOMAXPROCS=6")
		r.runsOutOfSpace(indexer)
	}
}

// fingerprint describes every name, mode, time and byte under dir.
func (r *faultRig) fingerprint(dir string) string {
	var all strings.Builder
	err := filepath.Walk(dir, func(name string, info fs.FileInfo, err error) error {
		if err != nil {
			return err
		}
		var data []byte
		if info.Mode().IsRegular() {
			data, err = os.ReadFile(name)
		}
		fmt.Fprintf(&all, "%s %v %d %x\n", name, info.Mode(), info.ModTime().UnixNano(), sha256.Sum256(data))
		return err
	})
	if err != nil {
		r.t.Fatal(err)
	}
	return all.String()
}

func (r *faultRig) writeBadFiles() {
	r.write("colon.md", "---\ndescription: fix: retry\n---\nThe gate code is wombat.\n")
	r.write("unclosed.md", "---\nname: shed\r\nThe shed code is numbat.")
	r.write("huge.md", "")
	for _, err := range []error{
		os.Truncate(filepath.Join(r.root, "huge.md"), 33<<20),
		os.Symlink("nowhere", filepath.Join(r.root, "dangling.md")),
		syscall.Mkfifo(filepath.Join(r.root, "pipe.md"), 0o600),
	} {
		if err != nil {
			r.t.Fatal(err)
		}
	}
}

func TestFaultBadFilesCostOnlyThemselves(t *testing.T) {
	r := newFaultRig(t)
	r.writeBadFiles()
	server := r.server()
	for _, word := range []string{"wombat", "numbat"} {
		result, err := server.search(word)
		if err != nil || !strings.Contains(result.Context, "code is "+word) {
			t.Errorf("%s: got %q, %v", word, result.Context, err)
		}
		for _, skipped := range []string{"huge.md: it is over the file size limit", "dangling.md: it is a link", "pipe.md: it is not a regular file"} {
			if !strings.Contains(fmt.Sprint(result.Warnings), skipped) {
				t.Errorf("no warning says %q: %q", skipped, result.Warnings)
			}
		}
	}
	for _, name := range []string{"huge.md", "dangling.md", "pipe.md"} {
		r.write(name, "Mended, says the quokka.")
	}
	result, err := server.search("quokka")
	r.quotes("Mended", result, err)
}

func TestFaultReadingChangesNothing(t *testing.T) {
	r := newFaultRig(t)
	if err := os.CopyFS(r.root, os.DirFS("../../testdata/example")); err != nil {
		t.Fatal(err)
	}
	r.writeBadFiles()
	tree := r.fingerprint(r.root)
	run := func(args ...string) {
		t.Helper()
		cmd := r.command("recall", args...)
		cmd.Stdin = strings.NewReader(`{"hook_event_name":"UserPromptSubmit","session_id":"s","prompt":"which database does atlas use?"}`)
		if err := cmd.Run(); err != nil {
			t.Errorf("%v: %v: %s", args, err, cmd.Stderr)
		}
		if now := r.fingerprint(r.root); now != tree {
			t.Fatalf("%v changed the tree from\n%s\nto\n%s", args, tree, now)
		}
	}
	run("search", "which database does atlas use?")
	run("get", "colon.md", "unclosed.md")
	run("list", "--query", "atlas")
	run("overview")
	run("hook")
	run("trace")
	run("why", "atlas database", "colon.md")
	run("index", "--full")
	run("index")
	index := r.fingerprint(filepath.Join(r.state, "index"))
	if _, err := r.server().search("wombat"); err != nil {
		t.Error(err)
	}
	if run("search", "--route", "user", "qzxv"); r.fingerprint(filepath.Join(r.state, "index")) != index {
		t.Error("searching an unchanged tree wrote the index")
	}
}

// holdings reads a process's resident kilobytes and open descriptors.
func (s *faultServer) holdings() (kilobytes, descriptors int) {
	proc := fmt.Sprint("/proc/", s.cmd.Process.Pid)
	status, _ := os.ReadFile(proc + "/status")
	_, rest, _ := strings.Cut(string(status), "VmRSS:")
	_, _ = fmt.Sscan(rest, &kilobytes) // both stay 0 where there is no /proc
	open, _ := os.ReadDir(proc + "/fd")
	return kilobytes, len(open)
}

func TestFaultServerStaysFlat(t *testing.T) {
	const laps = 10
	s, searches := &storm{faultRig: newFaultRig(t)}, 1000
	if *longFaults {
		searches = 100_000
	}
	for note := range stormNotes {
		s.rewrite(note)
	}
	server := s.server()
	var memory, descriptors [laps]int
	var disk [laps]int64
	for lap := range laps {
		for i := lap * searches / laps; i < (lap+1)*searches/laps && !t.Failed(); i++ {
			if i%20 == 0 {
				s.rewrite(i / 20 % stormNotes)
			}
			query, judge := s.ask(i % stormNotes)
			result, err := server.search(fmt.Sprintf("%s unheard%d", query, i)) // a new word each time, to fill any cache
			if judge(result); err != nil {
				t.Fatal(err)
			}
		}
		memory[lap], descriptors[lap] = server.holdings()
		_, disk[lap] = s.usage(".")
	}
	t.Logf("%d searches; kB resident %v; descriptors %v; bytes of state %v", searches, memory, descriptors, disk)
	// The slack is for a commit under way, and for traces and the heap until they reach their ceilings.
	const early, last = 2, laps - 1
	if memory[last] > memory[early]*3/2+32<<10 || descriptors[last] > descriptors[early]+24 || disk[last] > disk[early]+32<<20 {
		t.Error("the server keeps growing")
	}
}
