// Package supervisor keeps the hook's exit status at 0.
//
// Clients erase the user's prompt when a hook exits with status 2, which is how Go ends a process after
// a panic in any goroutine or a fault in a mapped file. So the process that the client starts only
// supervises, and a second one does the work.
package supervisor

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"
)

// DefaultDeadline is how long a prompt waits for memory.
const DefaultDeadline = 2 * time.Second

// grace is how long past its deadline a worker may take to hand the index over and leave.
const grace = time.Second

// WorkerFlag marks the process that does the work.
const WorkerFlag = "worker"

// A supervisor needs none of the tables that the libraries build as they load, which take most of a start.
// This package imports little and so loads before them, and takes over if there is no flag that it would
// have to parse. Otherwise the command line calls Relay, to the same effect.
func init() {
	needsParsing := func(arg string) bool {
		return strings.HasPrefix(arg, "--deadline") || strings.HasPrefix(arg, "--"+WorkerFlag)
	}
	if args := os.Args[1:]; len(args) > 0 && args[0] == "hook" && !slices.ContainsFunc(args, needsParsing) {
		ctx, _ := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
		Relay(ctx, DefaultDeadline)
		os.Exit(0)
	}
}

// Relay runs this program again as the worker, and passes on what it prints or says why it stopped.
func Relay(ctx context.Context, deadline time.Duration) {
	signal.Ignore(syscall.SIGPIPE) // a client that has stopped reading must not change the status
	args, place := os.Args[1:], len(os.Args)-1
	if args[0] == "hook" { // at the end, a flag that lacks its value would take it for one
		place = 1
	}
	reply, err := run(ctx, deadline, slices.Insert(slices.Clone(args), place, "--"+WorkerFlag))
	if err != nil {
		fmt.Fprintf(os.Stderr, "recall: the hook stopped (%v), so nothing was added; `recall search` may show why\n", err)
	}
	_, _ = os.Stdout.Write(reply) // nobody is left to tell
}

// run shares standard input and error with the worker. It returns what that printed, but only if it ended well and in time.
func run(ctx context.Context, deadline time.Duration, args []string) ([]byte, error) {
	program, err := os.Executable()
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, deadline+grace)
	defer cancel()
	var output bytes.Buffer
	worker := exec.Command(program, args...)
	worker.Stdin, worker.Stdout, worker.Stderr = os.Stdin, &output, os.Stderr
	if err := worker.Start(); err != nil {
		return nil, err
	}
	ended := make(chan error, 1)
	go func() { ended <- worker.Wait() }()
	select {
	case err := <-ended:
		if err != nil {
			return nil, err
		}
		return output.Bytes(), nil
	case <-ctx.Done(): // a worker that is stuck in the kernel is not waited for
		_ = worker.Process.Kill() // it may have ended already
		return nil, ctx.Err()
	}
}
