package main

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

// A sandbox is a scratch directory whose commands see none of the user's settings or memory.
type sandbox struct{ dir string }

func (s sandbox) home() string  { return filepath.Join(s.dir, "home") }
func (s sandbox) state() string { return filepath.Join(s.dir, "state") }

func (s sandbox) command(ctx context.Context, name string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir = s.dir
	cmd.Env = []string{"HOME=" + s.home(), "USERPROFILE=" + s.home(), "RECALL_STATE=" + s.state(), "RECALL_ROOT=" + filepath.Join(s.dir, "tree")}
	for _, kept := range []string{"PATH", "GOGC", "GOMAXPROCS", "GOMEMLIMIT"} {
		if value, set := os.LookupEnv(kept); set {
			cmd.Env = append(cmd.Env, kept+"="+value)
		}
	}
	return cmd
}

// run times a whole process and adds it to the sample.
func (s *sample) run(cmd *exec.Cmd) error {
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	started := time.Now()
	err := cmd.Run()
	elapsed := time.Since(started)
	if noMatch := cmd.Args[0] == "rg" && cmd.ProcessState.ExitCode() == 1; err != nil && !noMatch {
		return fmt.Errorf("%s: %w\n%s", strings.Join(cmd.Args, " "), err, &stderr)
	}
	s.add(elapsed, stdout.Len() > 0)
	s.peak = max(s.peak, peakMemory(cmd.ProcessState))
	return nil
}

// A coprocess reads and writes lines of JSON.
type coprocess struct {
	cmd    *exec.Cmd
	in     io.WriteCloser
	out    *bufio.Reader
	stderr bytes.Buffer
}

func startCoprocess(cmd *exec.Cmd) (*coprocess, error) {
	in, inErr := cmd.StdinPipe()
	out, outErr := cmd.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return nil, err
	}
	c := &coprocess{cmd: cmd, in: in, out: bufio.NewReaderSize(out, 1<<16)}
	cmd.Stderr = &c.stderr
	return c, cmd.Start()
}

// exchange times the span from a request's first byte to its reply's last.
func (c *coprocess) exchange(request, reply any) (time.Duration, error) {
	line, err := json.Marshal(request)
	if err != nil {
		return 0, err
	}
	started := time.Now()
	if _, err = c.in.Write(append(line, '\n')); err == nil {
		line, err = c.out.ReadBytes('\n')
	}
	elapsed := time.Since(started)
	if err != nil {
		c.stop()
		return 0, fmt.Errorf("%s stopped answering: %w\n%s", filepath.Base(c.cmd.Path), err, &c.stderr)
	}
	return elapsed, json.Unmarshal(line, reply)
}

// stop returns the process's peak memory. It may be called again.
func (c *coprocess) stop() int64 {
	c.in.Close()
	_ = c.cmd.Wait() // its answers have been checked
	return peakMemory(c.cmd.ProcessState)
}
