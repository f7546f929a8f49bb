package main

import (
	"context"
	_ "embed"
	"os/exec"
	"strings"
	"time"
)

// tools holds the version of each program; that of a missing one is "".
type tools struct {
	recall, sqlite, rg, qmd, node string
	python                        string // its path
}

func findTools(ctx context.Context, box sandbox, recall string) tools {
	firstLine := func(cmd *exec.Cmd) string {
		output, err := cmd.Output()
		if err != nil {
			return ""
		}
		line, _, _ := strings.Cut(string(output), "\n")
		return strings.TrimSpace(line)
	}
	version := func(name string) string { return firstLine(box.command(ctx, name, "--version")) }
	t := tools{recall: version(recall), rg: version("rg"), qmd: version("qmd"), node: version("node")}
	// python3 may be a version manager's shim, which needs the real home to find the interpreter.
	t.python = firstLine(exec.CommandContext(ctx, "python3", "-I", "-c", "import sys; print(sys.executable)"))
	const probe = `import sqlite3; sqlite3.connect(":memory:").execute("create virtual table t using fts5(a)"); print("SQLite", sqlite3.sqlite_version)`
	t.sqlite = firstLine(box.command(ctx, t.python, "-I", "-c", probe))
	return t
}

//go:embed fts5.py
var fts5Script string

// fts5 is SQLite with a tree inserted. A nil one measures nothing.
type fts5 struct{ *coprocess }

type fts5Request struct {
	Query string `json:"query,omitempty"`
}

func startFTS5(ctx context.Context, box sandbox, python, tree string) (*fts5, error) {
	c, err := startCoprocess(box.command(ctx, python, "-I", "-c", fts5Script, tree))
	if err != nil {
		return nil, err
	}
	f := &fts5{c}
	return f, f.insert(new(sample))
}

func (f *fts5) insert(into *sample) error { return f.measure(fts5Request{}, into) }

func (f *fts5) search(q question, into *sample) error { return f.measure(fts5Request{q.Query}, into) }

func (f *fts5) measure(request fts5Request, into *sample) error {
	if f == nil {
		return nil
	}
	var reply struct {
		Nanoseconds time.Duration
		Rows        int
	}
	_, err := f.exchange(request, &reply)
	into.add(reply.Nanoseconds, reply.Rows > 0)
	return err
}
