package main

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

var update = flag.Bool("update", false, "rewrite golden files")

// TestMain puts the test binary on PATH as recall, so tests run it as a real process.
func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"recall": main}) }

// Each script runs with a scratch HOME. $TESTDATA is the project's testdata folder, which scripts only read.
func TestScripts(t *testing.T) {
	testdata, err := filepath.Abs("../../testdata")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir: "testdata", UpdateScripts: *update, Cmds: scriptCommands, RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Setenv("TESTDATA", testdata)
			return useScratchHome(env)
		},
	})
}

// useScratchHome keeps a script from the user's memory, settings and model. It inherits no variable that could name them.
func useScratchHome(env *testscript.Env) error {
	home := filepath.Join(env.WorkDir, ".home")
	env.Setenv("HOME", home)
	env.Setenv("USERPROFILE", home)
	env.Setenv("RECALL_STATE", filepath.Join(home, "state"))
	env.Setenv("TZ", "UTC")
	return os.MkdirAll(home, 0o700)
}
