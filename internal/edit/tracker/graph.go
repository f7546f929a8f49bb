package tracker

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Board is every task of a session.
type Board struct {
	tasks      map[string]*Task
	unreadable map[string]error
}

// Problems names each task file that could not be read.
func (b Board) Problems() (problems []error) {
	for _, id := range slices.Sorted(maps.Keys(b.unreadable)) {
		problems = append(problems, b.unreadable[id])
	}
	return problems
}

// Get returns the task with an id.
func (b Board) Get(id string) (*Task, error) {
	if task := b.tasks[id]; task != nil {
		return task, nil
	}
	return nil, cmp.Or(b.unreadable[id], fmt.Errorf("there is no task %.40q in this session; `recall tracker list` (tracker_list_tasks) shows the ids", id))
}

// Ordered returns the tasks so that each follows its dependencies, and otherwise oldest first.
func (b Board) Ordered() []*Task {
	ordered, seen := make([]*Task, 0, len(b.tasks)), make(map[string]bool)
	var visit func(*Task)
	visit = func(task *Task) {
		if task == nil || seen[task.ID] { // another tool may have left a cycle
			return
		}
		seen[task.ID] = true
		for _, id := range task.Dependencies {
			visit(b.tasks[id])
		}
		ordered = append(ordered, task)
	}
	for _, task := range slices.SortedFunc(maps.Values(b.tasks), func(a, b *Task) int {
		return cmp.Or(cmp.Compare(a.CreatedAt, b.CreatedAt), cmp.Compare(a.ID, b.ID))
	}) {
		visit(task)
	}
	return ordered
}

// WaitsFor returns the dependencies that are not closed. One that is missing is not.
func (b Board) WaitsFor(task *Task) []string {
	return slices.DeleteFunc(slices.Clone(task.Dependencies), func(id string) bool { return b.tasks[id] != nil && b.tasks[id].Status == Closed })
}

// IsReady reports whether a task is open and can be started.
func (b Board) IsReady(task *Task) bool { return task.Status == Open && len(b.WaitsFor(task)) == 0 }

// Describe names tasks in a message.
func (b Board) Describe(ids []string) string {
	names := make([]string, len(ids))
	for i, id := range ids {
		switch task := b.tasks[id]; {
		case task != nil:
			names[i] = fmt.Sprintf("%s (%.60q, %s)", id, task.Title, task.Status)
		case b.unreadable[id] != nil:
			names[i] = id + " (unreadable)"
		default:
			names[i] = fmt.Sprintf("%.40s (missing)", id)
		}
	}
	return strings.Join(names, ", ")
}

// check refuses a change. It holds only what is new against the task, so one that another tool left unsound can still be mended.
func (b Board) check(before, after *Task) error {
	added := slices.DeleteFunc(slices.Clone(after.Dependencies), func(id string) bool { return slices.Contains(before.Dependencies, id) })
	if absent := slices.DeleteFunc(slices.Clone(added), func(id string) bool { return b.tasks[id] != nil }); len(absent) > 0 {
		return fmt.Errorf("a task cannot depend on %s; `recall tracker list` (tracker_list_tasks) shows the ids", b.Describe(absent))
	}
	for _, id := range added {
		if way := b.way(id, after.ID, make(map[string]bool)); way != nil {
			return fmt.Errorf("%s cannot depend on %s: that makes the cycle %s -> %s; remove one of those dependencies first", after.ID, id, after.ID, strings.Join(way, " -> "))
		}
	}
	waits := b.WaitsFor(after)
	switch moved := after.Status != before.Status; {
	case moved && len(waits) > 0 && (after.Status == InProgress || after.Status == Closed):
		verb := map[Status]string{InProgress: "start", Closed: "close"}[after.Status]
		return fmt.Errorf("%s cannot %s before its dependencies are closed: %s; close them, or replace its dependencies", after.ID, verb, b.Describe(waits))
	case after.Status == Closed:
		if late := b.WaitsFor(&Task{Dependencies: added}); len(late) > 0 {
			return fmt.Errorf("%s is closed, so it cannot depend on %s; reopen it first", after.ID, b.Describe(late))
		}
	}
	return nil
}

// way returns a chain of dependencies from one task to another, or nil.
func (b Board) way(from, to string, seen map[string]bool) []string {
	if from == to {
		return []string{to}
	}
	if seen[from] || b.tasks[from] == nil {
		return nil
	}
	seen[from] = true
	for _, next := range b.tasks[from].Dependencies {
		if rest := b.way(next, to, seen); rest != nil {
			return append([]string{from}, rest...)
		}
	}
	return nil
}

// Draw returns the tasks as a tree by parent. One whose parent is missing stands at the top.
func (b Board) Draw() string {
	ordered, children := b.Ordered(), make(map[string][]*Task)
	for _, task := range ordered {
		children[task.ParentID] = append(children[task.ParentID], task)
	}
	var lines []string
	drawn := make(map[string]bool)
	var draw func(task *Task, branch, stem string)
	draw = func(task *Task, branch, stem string) {
		drawn[task.ID], lines = true, append(lines, branch+b.Line(task))
		below := slices.DeleteFunc(children[task.ID], func(child *Task) bool { return drawn[child.ID] })
		for i, child := range below {
			if i < len(below)-1 {
				draw(child, stem+"├─ ", stem+"│  ")
			} else {
				draw(child, stem+"└─ ", stem+"   ")
			}
		}
	}
	for _, task := range ordered {
		if b.tasks[task.ParentID] == nil {
			draw(task, "", "")
		}
	}
	for _, task := range ordered { // those whose parents form a ring
		if !drawn[task.ID] {
			draw(task, "", "")
		}
	}
	return strings.Join(lines, "\n")
}

// Line describes a task in one line.
func (b Board) Line(task *Task) string {
	line := fmt.Sprintf("[%s] %s %s: %s", task.Status, task.ID, task.Type, task.Title)
	var needs []string
	for _, id := range task.Dependencies {
		if b.tasks[id] == nil {
			id = b.Describe([]string{id})
		}
		needs = append(needs, id)
	}
	if len(needs) > 0 {
		line += " (depends on " + strings.Join(needs, ", ") + ")"
	}
	if b.IsReady(task) {
		line += " (ready)"
	}
	return strings.Join(strings.Fields(line), " ")
}
