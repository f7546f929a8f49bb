//go:build unix

package main

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	"github.com/recall/recall/retrieve"
)

const stormNotes = 200

// A storm knows which versions of each note a search may quote.
type storm struct {
	*faultRig
	begun, finished [stormNotes]atomic.Int64
	answers, kills  atomic.Int64
}

func (s *storm) rewrite(note int) {
	version := s.begun[note].Add(1)
	padding := strings.Repeat(fmt.Sprintf("\nFiller about shelf%d and crate%d.\n", note, version), 20)
	s.write(fmt.Sprintf("notes/%d/%d.md", note%7, note), fmt.Sprintf("The code of locker%d is version %d.\n%s", note, version, padding))
	s.finished[note].Store(version)
}

// ask returns a question about a note, and a judge of its answer.
func (s *storm) ask(note int) (query string, judge func(retrieve.SearchResult)) {
	query, oldest := fmt.Sprint("locker", note), s.finished[note].Load()
	return query, func(result retrieve.SearchResult) {
		var version int64
		_, rest, _ := strings.Cut(result.Context, "The code of "+query+" is version ")
		_, _ = fmt.Sscanf(rest, "%d", &version) // 0 is no note's version
		if newest := s.begun[note].Load(); version < oldest || version > newest || len(result.Warnings) > 0 {
			s.t.Errorf("%s should be at version %d to %d; got %q, warnings %q", query, oldest, newest, result.Context, result.Warnings)
		}
		s.answers.Add(1)
	}
}

// survived judges a process that has ended: only a kill excuses an error.
func (s *storm) survived(cmd *exec.Cmd, err error) bool {
	if err == nil {
		return true
	}
	if status := cmd.ProcessState.Sys().(syscall.WaitStatus); status.Signal() == syscall.SIGKILL && s.ctx.Err() == nil {
		s.kills.Add(1)
	} else {
		s.t.Errorf("%v: %v\n%s", cmd.Args, err, cmd.Stderr)
	}
	return false
}

// round has four servers and four commands search while two writers and an indexer work, and kills some of them.
// It spreads the kills over span, which should be about as long as a round.
func (s *storm) round(random *rand.Rand, servers []*faultServer, span time.Duration) {
	var running sync.WaitGroup
	indexer := s.start(s.command("recall", "index", fmt.Sprint("--full=", random.IntN(2) == 0)))
	running.Go(func() { s.survived(indexer, indexer.Wait()) })
	for writer := range 2 {
		notes := random.Perm(stormNotes / 2)[:[]int{1, 6, 50}[random.IntN(3)]]
		running.Go(func() {
			for _, note := range notes {
				s.rewrite(2*note + writer)
			}
		})
	}
	var searchers []*exec.Cmd
	for i, server := range servers {
		query, judge := s.ask(random.IntN(stormNotes))
		command := s.start(s.searchCommand(query))
		running.Go(func() {
			if result, err := s.result(command); s.survived(command, err) {
				judge(result)
			}
		})
		notes := random.Perm(stormNotes)[:10]
		running.Go(func() {
			for _, note := range notes {
				query, judge := s.ask(note)
				result, err := server.search(query)
				if err != nil {
					server.stop()
					s.survived(server.cmd, err)
					servers[i] = nil
					return
				}
				judge(result)
			}
		})
		searchers = append(searchers, command, server.cmd)
	}
	for _, victim := range []*exec.Cmd{indexer, searchers[random.IntN(len(searchers))]} {
		delay := time.Duration(random.Float64() * float64(span))
		running.Go(func() {
			time.Sleep(delay)
			_ = victim.Process.Kill() // it may have finished
		})
	}
	running.Wait()
}

func TestFaultStorm(t *testing.T) {
	s, random, rounds := &storm{faultRig: newFaultRig(t)}, rand.New(rand.NewPCG(7, 3)), 10
	if *longFaults {
		rounds = 200
	}
	for note := range stormNotes {
		s.rewrite(note)
	}
	started := time.Now()
	if indexer := s.command("recall", "index"); !s.survived(indexer, indexer.Run()) {
		return
	}
	span := 3 * time.Since(started)
	_, freshSize := s.usage("index")
	servers := make([]*faultServer, 4)
	for round := 0; round < rounds && !t.Failed(); round++ {
		for i := range servers {
			if servers[i] == nil {
				servers[i] = s.server()
			}
		}
		s.round(random, servers, span)
		// The lock and the pointer, a generation, its successor, and maybe the next if a server is still committing.
		if homes, _ := filepath.Glob(filepath.Join(s.state, "index", "*", "*")); len(homes) > 5 {
			t.Errorf("after round %d the index holds %q", round, homes)
		}
	}
	for _, server := range servers {
		if server != nil {
			server.stop()
		}
	}
	indexer := s.command("recall", "index")
	s.survived(indexer, indexer.Run())
	server := s.server()
	for note := range stormNotes {
		query, judge := s.ask(note)
		result, err := server.search(query)
		if judge(result); err != nil {
			t.Fatal(err)
		}
	}
	if entries, _ := filepath.Glob(filepath.Join(s.state, "index", "*", "*")); len(entries) != 3 {
		t.Errorf("the index holds %q", entries)
	}
	files, size := s.usage("index")
	if size > 4*freshSize {
		t.Errorf("the index grew from %d to %d bytes", freshSize, size)
	}
	t.Logf("%d rounds, %d answers, %d kills; the index has %d files and went from %d to %d bytes", rounds, s.answers.Load(), s.kills.Load(), files, freshSize, size)
}

func TestFaultSixServersOnAnEmptyState(t *testing.T) {
	s := &storm{faultRig: newFaultRig(t)}
	for note := range stormNotes {
		s.rewrite(note)
	}
	var running sync.WaitGroup
	for note := range 6 {
		server := s.server()
		running.Go(func() {
			result, err := server.search(fmt.Sprint("locker", note))
			s.quotes(fmt.Sprintf("locker%d is version 1.", note), result, err)
		})
	}
	running.Wait()
	current, _ := filepath.Glob(filepath.Join(s.state, "index", "*", "CURRENT"))
	if len(current) != 1 {
		t.Fatalf("the indexes are %q", current)
	}
}
