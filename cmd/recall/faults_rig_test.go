//go:build unix

package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/recall/recall/retrieve"
)

var longFaults = flag.Bool("long", false, "run the long form of the fault tests")

// A faultRig runs real processes on a scratch tree, state directory and home.
type faultRig struct {
	t                 *testing.T
	ctx               context.Context // turns a hang into a failure
	home, root, state string
}

func newFaultRig(t *testing.T) *faultRig {
	dir, limit := t.TempDir(), 3*time.Minute
	if *longFaults {
		limit = 30 * time.Minute
	}
	ctx, cancel := context.WithTimeout(t.Context(), limit)
	t.Cleanup(cancel)
	return &faultRig{t, ctx, filepath.Join(dir, "home"), filepath.Join(dir, "tree"), filepath.Join(dir, "state")}
}

func (r *faultRig) command(name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(r.ctx, name, args...)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + r.home, "RECALL_ROOT=" + r.root, "RECALL_STATE=" + r.state, "GORACE=atexit_sleep_ms=0"}
	cmd.Stdout, cmd.Stderr = new(bytes.Buffer), new(bytes.Buffer)
	return cmd
}

// write replaces a file in one step, so that no search can see half of it.
func (r *faultRig) write(id, text string) {
	name := filepath.Join(r.root, id)
	err := errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name+".tmp", []byte(text), 0o600), os.Rename(name+".tmp", name))
	if err != nil {
		r.t.Error(err)
	}
}

func (r *faultRig) searchCommand(query string) *exec.Cmd {
	return r.command("recall", "search", "--json", "--route", "user", query)
}

// result waits for a search command that has been started.
func (r *faultRig) result(cmd *exec.Cmd) (result retrieve.SearchResult, err error) {
	if err := cmd.Wait(); err != nil {
		return result, fmt.Errorf("%w: %s%s", err, cmd.Stdout, cmd.Stderr)
	}
	err = json.Unmarshal(cmd.Stdout.(*bytes.Buffer).Bytes(), &result)
	return result, err
}

func (r *faultRig) start(cmd *exec.Cmd) *exec.Cmd {
	r.t.Helper()
	if err := cmd.Start(); err != nil {
		r.t.Fatal(err)
	}
	return cmd
}

// usage counts the files and bytes under a folder of the state directory.
func (r *faultRig) usage(folder string) (files int, size int64) {
	_ = filepath.WalkDir(filepath.Join(r.state, folder), func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			if info, err := entry.Info(); err == nil {
				files, size = files+1, size+info.Size()
			}
		}
		return nil
	})
	return files, size
}

// A faultServer is `recall mcp`, spoken to one request at a time.
type faultServer struct {
	cmd     *exec.Cmd
	in      io.WriteCloser
	out     *json.Decoder
	greeted bool
}

func (r *faultRig) server() *faultServer {
	cmd := r.command("recall", "mcp")
	cmd.Stdout = nil
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		r.t.Fatal(err)
	}
	s := &faultServer{cmd: r.start(cmd), in: in, out: json.NewDecoder(out)}
	r.t.Cleanup(s.stop)
	return s
}

func (s *faultServer) stop() {
	s.in.Close()
	_ = s.cmd.Wait() // it may have been killed
}

func (s *faultServer) search(query string) (retrieve.SearchResult, error) {
	var reply struct {
		Result struct{ StructuredContent retrieve.SearchResult }
	}
	var raw json.RawMessage
	if !s.greeted {
		s.greeted = true
		fmt.Fprintln(s.in, `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`)
		if err := s.out.Decode(&raw); err != nil {
			return retrieve.SearchResult{}, err
		}
		fmt.Fprintln(s.in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	}
	id := time.Now().UnixMicro()
	fmt.Fprintf(s.in, `{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":"memory_search","arguments":{"query":%q,"route":"user"}}}`+"\n", id, query)
	err := s.out.Decode(&raw)
	if err == nil && (json.Unmarshal(raw, &reply) != nil || !reply.Result.StructuredContent.OK) {
		err = fmt.Errorf("the reply is %s", raw)
	}
	return reply.Result.StructuredContent, err
}

// quotes reports how an answer falls short of quoting text without a warning.
func (r *faultRig) quotes(text string, result retrieve.SearchResult, err error) {
	r.t.Helper()
	if err != nil || !strings.Contains(result.Context, text) || len(result.Warnings) > 0 {
		r.t.Errorf("want %q; got %q, warnings %q, error %v", text, result.Context, result.Warnings, err)
	}
}
