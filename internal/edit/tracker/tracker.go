// Package tracker keeps the task graph of one agent session, a JSON file a task, as Gemini CLI does.
// A change holds the session's lock while it checks the whole graph, so two writers cannot make a cycle between them.
package tracker

import (
	"context"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/recall/recall/internal/edit"
)

const documentedDir = ".gemini/tmp/tracker/"

// Tracker is one session's folder of tasks, which need not exist yet.
type Tracker struct {
	tree edit.Tree
	dir  string
}

// Find returns the folder that the tree has for a session, in either of upstream's forms, or else the documented one.
func Find(tree edit.Tree, session string) (Tracker, error) {
	if err := edit.CheckFolderName("session", session); err != nil {
		return Tracker{}, err
	}
	above, own := filepath.Split(tree.Dir())
	switch parent := filepath.Base(above); {
	case parent == "tracker" && own == session, parent == session && own == "tracker":
		return Tracker{tree, "."}, nil
	case own == "tracker":
		return Tracker{tree, session}, nil
	case tree.Has(".project_root"):
		return Tracker{tree, session + "/tracker"}, nil
	}
	documented := documentedDir + session
	places := []string{documented, "tmp/tracker/" + session, "tracker/" + session}
	for _, pattern := range []string{".gemini/tmp/*/.project_root", "tmp/*/.project_root", "*/.project_root"} {
		markers, _ := fs.Glob(os.DirFS(tree.Dir()), pattern) // the patterns are sound
		for _, marker := range markers {
			places = append(places, path.Join(path.Dir(marker), session, "tracker"))
		}
	}
	if i := slices.IndexFunc(places, tree.Has); i >= 0 {
		return Tracker{tree, places[i]}, nil
	}
	return Tracker{tree, documented}, nil
}

// File returns the name of a task's file.
func (t Tracker) File(id string) string { return path.Join(t.dir, id+".json") }

// Load reads every task. A file that is no task costs only itself.
func (t Tracker) Load() (Board, error) {
	board := Board{make(map[string]*Task), make(map[string]error)}
	names, err := t.tree.List(t.dir, ".json")
	for _, name := range names {
		id := strings.TrimSuffix(path.Base(name), path.Ext(name))
		f, err := t.tree.Read(name)
		if err != nil {
			board.unreadable[id] = err
		} else if task, err := parseTask(f.String(), id); err != nil {
			board.unreadable[id] = fmt.Errorf("%s is not a valid task (%w); mend its JSON or remove it", name, err)
		} else {
			board.tasks[id] = task
		}
	}
	return board, err
}

// Create adds an open task under a new id, and returns it with the board that holds it.
func (t Tracker) Create(ctx context.Context, task Task, now time.Time) (*Task, Board, error) {
	if strings.TrimSpace(task.Title) == "" {
		return nil, Board{}, edit.Mistakef("the title is empty; say in a few words what is to be done")
	}
	if err := t.tree.Writable("tracker/task.json"); err != nil && strings.HasPrefix(t.dir, documentedDir) {
		return nil, Board{}, err
	}
	task.Status, task.Dependencies, task.CreatedAt = Open, tidy(task.Dependencies), now.UTC().Format("2006-01-02T15:04:05.000000Z")
	board, err := t.change(ctx, func(tx *edit.Tx, board Board) error {
		if task.ParentID != "" {
			if _, err := board.Get(task.ParentID); err != nil {
				return fmt.Errorf("the parent cannot be used: %w", err)
			}
		}
		task.ID = board.newID()
		if err := board.check(&Task{Status: Open}, &task); err != nil {
			return err
		}
		f, err := tx.Open(t.File(task.ID))
		if err != nil {
			return err
		}
		f.Set(marshal(task, "", "  "))
		board.tasks[task.ID] = &task
		return tx.Save(f)
	})
	return &task, board, err
}

// newID avoids dangling dependencies too, which would otherwise come to mean the new task.
func (b Board) newID() string {
	for {
		id := fmt.Sprintf("%06x", rand.N(1<<24))
		used := b.tasks[id] != nil || b.unreadable[id] != nil
		for _, task := range b.tasks {
			used = used || task.ParentID == id || slices.Contains(task.Dependencies, id)
		}
		if !used {
			return id
		}
	}
}

// Update applies change to a task, unless the graph would be unsound.
func (t Tracker) Update(ctx context.Context, id string, change func(*Task)) (task *Task, board Board, err error) {
	if !t.tree.Has(t.dir) { // so that a refusal makes no folder
		_, err := board.Get(id)
		return nil, board, err
	}
	board, err = t.change(ctx, func(tx *edit.Tx, board Board) error {
		before, err := board.Get(id)
		if err != nil {
			return err
		}
		task = new(*before)
		task.Dependencies = slices.Clone(before.Dependencies)
		if change(task); !slices.Equal(task.Dependencies, before.Dependencies) {
			task.Dependencies = tidy(task.Dependencies)
		}
		if err := board.check(before, task); err != nil {
			return err
		}
		f, err := tx.Open(t.File(id))
		if err != nil {
			return err
		}
		if _, err := parseTask(f.String(), id); err != nil {
			return fmt.Errorf("%s was changed by another program meanwhile; try again", f.Name)
		}
		f.Set(revise(f.String(), before, task))
		board.tasks[id] = task
		return tx.Save(f)
	})
	return task, board, err
}

func (t Tracker) change(ctx context.Context, change func(*edit.Tx, Board) error) (board Board, err error) {
	err = t.tree.Change(ctx, func(tx *edit.Tx) (err error) {
		if err = tx.Lock(t.File("any")); err == nil {
			board, err = t.Load()
		}
		if err != nil {
			return err
		}
		return change(tx, board)
	})
	return board, err
}

// tidy drops repeats and blanks, and takes "a,b" for two ids.
func tidy(ids []string) []string {
	tidied := []string{}
	for id := range strings.FieldsFuncSeq(strings.Join(ids, ","), func(r rune) bool { return r == ',' || r == ' ' }) {
		if !slices.Contains(tidied, id) {
			tidied = append(tidied, id)
		}
	}
	return tidied
}
