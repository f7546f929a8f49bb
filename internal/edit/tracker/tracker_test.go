package tracker_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/recall/recall/internal/edit/edittest"
	"github.com/recall/recall/internal/edit/tracker"
)

func TestMain(m *testing.M) { edittest.Main(m, "25") }

// The model decides on its own, by transitive closure, what must be refused.
func TestTheGraphFollowsAModel(t *testing.T) {
	const size = 5
	rapid.Check(t, func(r *rapid.T) {
		tasks, err := tracker.Find(edittest.Home(t, "").Tree, "s")
		edittest.Must(r, err)
		var ids, titles [size]string
		var status [size]tracker.Status
		var needs, reaches [size][size]bool
		for i := range size {
			titles[i] = edittest.Awkward().Draw(r, "title")
			task, _, err := tasks.Create(t.Context(), tracker.Task{Title: titles[i], Type: "task"}, time.Now())
			edittest.Must(r, err)
			ids[i], status[i], reaches[i][i] = task.ID, tracker.Open, true
		}
		waits := func(i int) bool {
			for j := range size {
				if needs[i][j] && status[j] != tracker.Closed {
					return true
				}
			}
			return false
		}
		for range 20 {
			i, j := rapid.IntRange(0, size-1).Draw(r, "task"), rapid.IntRange(0, size-1).Draw(r, "other")
			to := rapid.SampledFrom([]tracker.Status{"", "", "", tracker.Open, tracker.InProgress, tracker.Blocked, tracker.Closed}).Draw(r, "status")
			refused := to != status[i] && (to == tracker.InProgress || to == tracker.Closed) && waits(i)
			change := func(task *tracker.Task) { task.Status = to }
			if to == "" {
				refused = reaches[j][i] || !needs[i][j] && status[i] == tracker.Closed && status[j] != tracker.Closed
				change = func(task *tracker.Task) { task.Dependencies = append(task.Dependencies, ids[j]) }
			}
			switch _, _, err := tasks.Update(t.Context(), ids[i], change); {
			case refused != (err != nil) || refused && !strings.Contains(err.Error(), ids[i]):
				r.Fatalf("want refused %v, got %v", refused, err)
			case refused:
			case to != "":
				status[i] = to
			default:
				needs[i][j] = true
				for pair := range size * size {
					from, onto := pair/size, pair%size
					reaches[from][onto] = reaches[from][onto] || reaches[from][i] && reaches[j][onto]
				}
			}
		}
		board, err := tasks.Load()
		edittest.Must(r, err)
		var earlier []string
		for _, task := range board.Ordered() {
			i := slices.Index(ids[:], task.ID)
			for j := range size {
				if needs[i][j] != slices.Contains(task.Dependencies, ids[j]) || needs[i][j] && !slices.Contains(earlier, ids[j]) {
					r.Fatalf("%+v is wrong about %s, or stands before it", task, ids[j])
				}
			}
			if task.Title != titles[i] || task.Status != status[i] || board.IsReady(task) != (status[i] == tracker.Open && !waits(i)) {
				r.Fatalf("%+v differs from the model", task)
			}
			earlier = append(earlier, task.ID)
		}
		if len(earlier) != size || strings.Count(board.Draw(), "\n") != size-1 {
			r.Fatalf("a task is missing from %v or from %s", earlier, board.Draw())
		}
	})
}

func TestAnUpdateSplices(t *testing.T) {
	const before = "\ufeff{\r\n\t\"big\": 12345678901234567890,\r\n\t\"meta\": {\"status\": \"theirs\"},\r\n\t\"status\" : \"open\",\r\n\t\"createdAt\": 17,\r\n\t\"id\": \"aaaaaa\"\r\n}"
	tree := edittest.Home(t, "", "app/.project_root", "/srv/app", "app/s/tracker/aaaaaa.json", before).Tree
	tasks, err := tracker.Find(tree, "s")
	edittest.Must(t, err)
	_, _, err = tasks.Update(t.Context(), "aaaaaa", func(task *tracker.Task) { task.Status, task.Title = tracker.Closed, "a <b>" })
	want := strings.NewReplacer(`"open"`, `"closed"`, `"aaaaaa"`, "\"aaaaaa\",\r\n\t\"title\": \"a <b>\"").Replace(before)
	if got := edittest.Read(t, tree, "app/s/tracker/aaaaaa.json"); err != nil || got != want {
		t.Errorf("%v: %q", err, got)
	}
}
