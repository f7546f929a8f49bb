package main

import (
	"bytes"
	"os"
	"os/exec"
	"strings"
	"testing"
)

func TestBadInputGetsOneErrorWithItsRemedy(t *testing.T) {
	const failure, usage = 1, 2
	for _, c := range []struct {
		args   []string
		status int
		remedy string
	}{
		{[]string{"search", "tea", "--root", "no-such-folder"}, failure, "--root"},
		{[]string{"get", "no-such.md"}, failure, "use an id"},
		{[]string{"search"}, usage, "give a whole question"},
		{[]string{"search", "  "}, usage, "give a question"},
		{[]string{"search", "tea", "--project", "nowhere"}, usage, "recall overview"},
		{[]string{"search", "tea", "--limit", "0"}, usage, "from 1 to 50"},
		{[]string{"search", "tea", "--limit", "51"}, usage, "from 1 to 50"},
		{[]string{"search", "tea", "--limit", "many"}, usage, "--help"},
		{[]string{"search", "tea", "--as-of", "June"}, usage, "write 2026-03-04"},
		{[]string{"search", "tea", "--route", "none"}, usage, "project_memory"},
		{[]string{"search", "--force"}, usage, "put -- before"},
		{[]string{"list", "--kind", "poem"}, usage, "feedback"},
		{[]string{"eval", "cases.jsonl", "--need", "speed>=1"}, usage, "recall@5>=0.9"},
		{[]string{"frobnicate"}, usage, "--help"},
	} {
		home := t.TempDir()
		command := exec.CommandContext(t.Context(), "recall", c.args...)
		command.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home, "RECALL_STATE=" + home, "RECALL_ROOT=../../testdata/example"}
		var stdout, stderr bytes.Buffer
		command.Stdout, command.Stderr = &stdout, &stderr
		err := command.Run()
		if command.ProcessState.ExitCode() != c.status || stdout.Len() > 0 || strings.Count(stderr.String(), "\n") != 1 || !strings.Contains(stderr.String(), c.remedy) {
			t.Errorf("%q: %v, stdout %q, stderr %q", c.args, err, &stdout, &stderr)
		}
	}
}
