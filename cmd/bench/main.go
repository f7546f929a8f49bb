// Command bench times the recall binary against its peers, side by side, and prints a Markdown table.
//
//	go run ./cmd/bench                        # on its own trees of 1,000 and 10,000 files
//	go run ./cmd/bench -files 100000 -rows index,warm
//	go run ./cmd/bench -tree DIR              # on a copy of DIR/tree, asking DIR/cases.jsonl
//
// The peers are SQLite's FTS5 (through python3), ripgrep and qmd's keyword commands. One that
// is not on PATH is skipped and named. Everything runs with a scratch home and state directory.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

type options struct {
	trees   []string
	sizes   []int
	rows    []string
	recall  string
	runs    int
	builds  int
	changes int
	qmdMax  int
}

var rowNames = []string{"index", "search", "hook", "warm", "change"}

func main() {
	o := options{rows: rowNames}
	flag.Func("tree", "take `DIR`/tree and DIR/cases.jsonl; may repeat", func(dir string) error {
		o.trees = append(o.trees, dir)
		return nil
	})
	flag.Func("files", "make a seeded tree of `N` files; may repeat (default 1000 and 10000)", func(text string) error {
		n, err := strconv.Atoi(text)
		if o.sizes = append(o.sizes, n); err != nil || n <= projects {
			return fmt.Errorf("give a number above %d", projects)
		}
		return nil
	})
	flag.Func("rows", "the `rows` to run, of "+strings.Join(rowNames, ",")+" (default all)", func(text string) error {
		o.rows = strings.Split(text, ",")
		if slices.ContainsFunc(o.rows, func(row string) bool { return !slices.Contains(rowNames, row) }) {
			return fmt.Errorf("give some of %s", strings.Join(rowNames, ","))
		}
		return nil
	})
	flag.StringVar(&o.recall, "recall", "", "the `binary` to time (default: build this module's)")
	flag.IntVar(&o.runs, "runs", 30, "runs of each one-shot command")
	flag.IntVar(&o.builds, "builds", 3, "runs of each full index")
	flag.IntVar(&o.changes, "changes", 1000, "changes between the two samples of the change row")
	flag.IntVar(&o.qmdMax, "qmd-max", 20000, "skip qmd on trees of more `files` than this")
	if flag.Parse(); flag.NArg() > 0 || min(o.runs, o.builds, o.changes) < 1 {
		flag.Usage()
		os.Exit(2)
	}
	if len(o.trees)+len(o.sizes) == 0 {
		o.sizes = []int{1000, 10000}
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, o, os.Stdout, os.Stderr)
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

// run prints what it has measured even if a later row fails.
func run(ctx context.Context, o options, out, progress io.Writer) error {
	scratch, err := os.MkdirTemp("", "recall-bench")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	if o.recall, err = binary(ctx, o.recall, scratch); err != nil {
		return err
	}
	tools := findTools(ctx, sandbox{scratch}, o.recall)
	r := &report{tools: tools}
	measure := func(plant func(dir string) (tree, error)) error {
		dir := filepath.Join(scratch, "run")
		defer os.RemoveAll(dir)
		tree, err := plant(filepath.Join(dir, "tree"))
		if err != nil {
			return err
		}
		t := &trial{options: o, tree: tree, sandbox: sandbox{dir}, tools: tools, report: r}
		return t.run(ctx, progress)
	}
	for i := 0; err == nil && i < len(o.sizes); i++ {
		err = measure(func(dir string) (tree, error) { return growTree(dir, o.sizes[i]) })
	}
	for i := 0; err == nil && i < len(o.trees); i++ {
		err = measure(func(dir string) (tree, error) { return copyTree(dir, o.trees[i]) })
	}
	if len(r.rows) > 0 {
		_, unwritten := io.WriteString(out, r.markdown())
		err = errors.Join(err, unwritten)
	}
	return err
}

// binary returns the absolute path of recall, which it builds as released unless one is given.
func binary(ctx context.Context, given, scratch string) (string, error) {
	if given != "" {
		found, err := exec.LookPath(given)
		if err != nil {
			return "", err
		}
		return filepath.Abs(found)
	}
	build := exec.CommandContext(ctx, "go", "build", "-trimpath", "-o", scratch, "github.com/recall/recall/cmd/recall")
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("recall could not be built (%w); run this inside its module, or give -recall\n%s", err, output)
	}
	return exec.LookPath(filepath.Join(scratch, "recall"))
}
