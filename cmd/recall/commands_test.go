package main

import (
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/recall/recall/corpus"
)

// scriptCommands are those that need a real directory's absolute path, which a script's files cannot hold.
var scriptCommands = map[string]func(*testscript.TestScript, bool, []string){
	// hook DIR PROMPT sends the first prompt of a conversation.
	"hook": func(ts *testscript.TestScript, _ bool, args []string) {
		event, err := json.Marshal(map[string]string{"cwd": ts.MkAbs(args[0]), "prompt": args[1]})
		ts.Check(err)
		name := filepath.Join(ts.Getenv("WORK"), "event.json")
		ts.Check(os.WriteFile(name, event, 0o600))
		ts.Check(ts.Exec("sh", "-c", `recall hook --deadline 1m < "$0"`, name))
	},
	// claudenote DIR FILE copies a note to Claude Code's memory of a directory.
	"claudenote": func(ts *testscript.TestScript, _ bool, args []string) {
		memory := filepath.Join(ts.Getenv("HOME"), ".claude", "projects", corpus.Slug(corpus.MainWorktree(ts.MkAbs(args[0]))), "memory")
		ts.Check(os.MkdirAll(memory, 0o700))
		ts.Check(os.WriteFile(filepath.Join(memory, args[1]), []byte(ts.ReadFile(args[1])), 0o600))
	},
}
