package main

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// An agentsHome is a scratch home directory with a copy of the example tree.
type agentsHome struct {
	t                *testing.T
	dir, root, state string
	env              []string
}

func newAgentsHome(t *testing.T) *agentsHome {
	t.Parallel()
	dir := t.TempDir()
	h := &agentsHome{t: t, dir: dir, root: filepath.Join(dir, "notes"), state: filepath.Join(dir, "state")}
	h.env = []string{"HOME=" + dir, "USERPROFILE=" + dir, "PATH=" + os.Getenv("PATH"), "GOCOVERDIR=" + os.Getenv("GOCOVERDIR")}
	h.must(os.CopyFS(h.root, os.DirFS("../../testdata/example")))
	return h
}

func (h *agentsHome) must(err error) {
	h.t.Helper()
	if err != nil {
		h.t.Fatal(err)
	}
}

func (h *agentsHome) write(name, text string) {
	h.must(os.WriteFile(filepath.Join(h.root, name), []byte(text), 0o600))
}

// command is killed when the test ends, or after a time that only a hang can reach.
func (h *agentsHome) command(args ...string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(context.Background(), 2*time.Minute)
	command := exec.CommandContext(ctx, "recall", slices.Concat(args, []string{"--root", h.root, "--state", h.state})...)
	command.Dir, command.Env = h.dir, h.env
	h.t.Cleanup(func() {
		cancel()
		_ = command.Wait() // the test may have waited already
	})
	return command
}

// serve starts `recall serve` on a free loopback port.
func (h *agentsHome) serve(args ...string) (url string, process *exec.Cmd) {
	process = h.command(append([]string{"serve", "--addr", "127.0.0.1:0"}, args...)...)
	stdout, err := process.StdoutPipe()
	h.must(errors.Join(err, process.Start()))
	line, err := bufio.NewReader(stdout).ReadString('\n')
	h.must(err)
	return strings.TrimPrefix(strings.TrimSpace(line), "listening on "), process
}

func (h *agentsHome) connect(transport mcp.Transport) *mcp.ClientSession {
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(h.t.Context(), transport, nil)
	h.must(err)
	h.t.Cleanup(func() { session.Close() })
	return session
}

func (h *agentsHome) stdio(args ...string) *mcp.ClientSession {
	return h.connect(&mcp.CommandTransport{Command: h.command(append([]string{"mcp"}, args...)...)})
}

// agentsResult is the part of any tool's result that the tests read.
type agentsResult struct {
	OK       bool
	Error    string
	Context  string
	Warnings []string

	text    string
	isError bool
}

func (h *agentsHome) call(session *mcp.ClientSession, tool, arguments string) agentsResult {
	h.t.Helper()
	reply, err := session.CallTool(h.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	h.must(err)
	result := agentsResult{text: reply.Content[0].(*mcp.TextContent).Text, isError: reply.IsError}
	structured, err := json.Marshal(reply.StructuredContent)
	h.must(errors.Join(err, json.Unmarshal(structured, &result)))
	return result
}

const agentsQuestion = `{"query": "which database does Atlas use?"}`
