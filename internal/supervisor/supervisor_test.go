package supervisor

import (
	"fmt"
	"os"
	"testing"
	"time"
)

// TestMain doubles as the worker that run starts.
func TestMain(m *testing.M) {
	switch os.Args[len(os.Args)-1] {
	case "worker-answers":
		fmt.Print("reply")
	case "worker-panics":
		fmt.Print("half a rep")
		os.Stderr.Close()
		go panic("in a goroutine that nobody guards")
		time.Sleep(time.Hour)
	case "worker-hangs":
		time.Sleep(time.Hour)
	default:
		m.Run()
	}
}

func TestOnlyAWorkerThatEndsWellIsHeard(t *testing.T) {
	for worker, c := range map[string]struct {
		deadline time.Duration
		want     string
	}{"worker-answers": {time.Minute, "reply"}, "worker-panics": {time.Minute, ""}, "worker-hangs": {time.Millisecond, ""}} {
		if reply, err := run(t.Context(), c.deadline, []string{worker}); string(reply) != c.want || (err == nil) != (c.want != "") {
			t.Errorf("%s: got %q, %v", worker, reply, err)
		}
	}
}
