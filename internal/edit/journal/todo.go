package journal

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/recall/recall/internal/edit"
	"github.com/recall/recall/internal/notation"
)

// TodoFile is the pyramid's list of todos.
const TodoFile = ".todos.md"

// Todo is one item of a list, with the lines below it.
type Todo struct {
	ID      string `json:"id"`
	Number  int    `json:"number,omitempty"` // among the open ones, from 1
	Text    string `json:"text"`
	Done    bool   `json:"done"`
	Project string `json:"project,omitempty"`

	Tree  edit.Tree `json:"-"`
	Name  string    `json:"-"` // its file, with links resolved
	lines edit.Span
}

// Marked returns the text with its project, as the file has it.
func (t Todo) Marked() string { return Mark(t.Text, t.Project) }

// stem is a digest of the todo's words and project. That makes an id which holds still, and which the file need not store.
func (t Todo) stem() string {
	return fmt.Sprintf("t%.3x", sha256.Sum256([]byte(edit.OneLine(t.Text)+"\n"+t.Project)))
}

// Lists is the trees whose todos a caller sees. The first takes new ones.
type Lists []edit.Tree

// Open returns the open todos. A list that cannot be read costs only itself.
func (l Lists) Open() (open []Todo, skipped []error) {
	todos, skipped := l.read(edit.Tree{}, nil)
	return openOf(todos), skipped
}

// read returns every todo, with its id and number. One tree's list may be given as it was read under its lock.
func (l Lists) read(lockedTree edit.Tree, locked *edit.File) (todos []Todo, skipped []error) {
	for i, tree := range l {
		f, err := locked, error(nil)
		if tree != lockedTree {
			f, err = tree.Read(TodoFile)
		}
		if err != nil {
			skipped = append(skipped, fmt.Errorf("in %s, %w", tree.Dir(), err))
			continue
		}
		if i > 0 && f.CheckRecalled() != nil {
			continue
		}
		for _, todo := range parseTodos(&f.Text) {
			todo.Tree, todo.Name = tree, f.Name
			todos = append(todos, todo)
		}
	}
	identify(todos)
	return todos, skipped
}

// identify tells equal todos apart by a suffix. Finished ones count first, so that finishing one renames no later one.
func identify(todos []Todo) {
	seen, open := make(map[string]int), 0
	for _, done := range []bool{true, false} {
		for i := range todos {
			todo := &todos[i]
			if todo.Done != done {
				continue
			}
			stem := todo.stem()
			if seen[stem]++; seen[stem] == 1 {
				todo.ID = stem
			} else {
				todo.ID = fmt.Sprint(stem, "-", seen[stem])
			}
			if !done {
				open++
				todo.Number = open
			}
		}
	}
}

func openOf(todos []Todo) []Todo {
	return slices.DeleteFunc(append([]Todo{}, todos...), func(todo Todo) bool { return todo.Done })
}

func finishedOf(todos []Todo) []Todo {
	return slices.DeleteFunc(slices.Clone(todos), func(todo Todo) bool { return !todo.Done })
}

// Add puts an item at the end of the open ones, unless it is open already, for that project or for all.
func (l Lists) Add(ctx context.Context, text, project string) (todo Todo, added bool, err error) {
	if text = edit.Contain(strings.TrimSpace(text)); text == "" {
		return todo, false, edit.Mistakef("the text is empty; say what is to be done")
	}
	marked := Mark(text, project)
	text, project = notation.CutMark(marked)
	_, err = l[0].Update(ctx, TodoFile, func(f *edit.File) error {
		isOpen := func() bool {
			todos, _ := l.read(l[0], f)
			i := slices.IndexFunc(todos, func(other Todo) bool {
				return !other.Done && edit.OneLine(other.Text) == edit.OneLine(text) && (other.Project == "" || other.Project == project)
			})
			if todo = (Todo{Text: text, Project: project, Tree: l[0], Name: f.Name}); i >= 0 {
				todo = todos[i]
			}
			return i >= 0
		}
		if added = !isOpen(); added {
			insertOpen(f, text, edit.Item("[ ] ", marked))
			isOpen() // to learn its id and number
		}
		return f.CheckRecalled()
	})
	return todo, added, err
}

// Finish ticks the open todo that which singles out, and moves it down to the finished ones.
func (l Lists) Finish(ctx context.Context, which string) (Todo, error) {
	todo, err := l.takeOut(ctx, which, []pool{{"open", openOf}}, func(f *edit.File, todo Todo, lines []string) {
		insertDone(f, todo.Text, boxedAs("[x]", lines))
	})
	todo.Done, todo.Number = true, 0
	return todo, err
}

// Reopen is the inverse of Finish.
func (l Lists) Reopen(ctx context.Context, which string) (Todo, error) {
	todo, err := l.takeOut(ctx, which, []pool{{"finished", finishedOf}}, func(f *edit.File, todo Todo, lines []string) {
		insertOpen(f, todo.Text, boxedAs("[ ]", lines))
	})
	todo.Done = false
	return todo, err
}

// Remove deletes the open todo that which singles out or, if it fits none, the finished one.
func (l Lists) Remove(ctx context.Context, which string) (Todo, error) {
	todo, err := l.takeOut(ctx, which, []pool{{"open", openOf}, {"finished", finishedOf}}, func(*edit.File, Todo, []string) {})
	todo.Number = 0
	return todo, err
}

// takeOut cuts a todo from its list, and hands its lines to putBack.
func (l Lists) takeOut(ctx context.Context, which string, pools []pool, putBack func(*edit.File, Todo, []string)) (Todo, error) {
	if which = edit.OneLine(edit.Contain(which)); which == "" {
		return Todo{}, edit.Mistakef("the text is empty; give the todo's id, or some of its words")
	}
	todos, skipped := l.read(edit.Tree{}, nil)
	todo, err := choose(todos, pools, which)
	if err != nil {
		return todo, errors.Join(append(skipped, err)...)
	}
	tree := todo.Tree
	_, err = tree.Update(ctx, TodoFile, func(f *edit.File) (err error) {
		todos, _ := l.read(tree, f) // again, now that no other writer can move it
		if todo, err = choose(todos, pools, which); err != nil {
			return err
		}
		if todo.Tree != tree {
			return errors.New("the todos changed meanwhile; list them, and give the id of the one you mean")
		}
		from, to := todo.lines.From, todo.lines.To
		lines := slices.Clone(f.Lines()[from:to])
		if from > 0 && to < f.Len() && f.Lines()[from-1] == "" && f.Lines()[to] == "" {
			to++ // or each emptying of the list would leave one more blank line
		}
		f.Splice(from, to)
		putBack(f, todo, lines)
		return nil
	})
	return todo, err
}

// A pool is the todos that an action can apply to.
type pool struct {
	name string
	of   func([]Todo) []Todo
}

// choose takes the todo with that id, else from the first pool that has any the one that the text fits.
func choose(todos []Todo, pools []pool, which string) (Todo, error) {
	var names []string
	var eligible []Todo
	for _, p := range pools {
		names, eligible = append(names, p.name), append(eligible, p.of(todos)...)
	}
	// The suffixes of equal todos shift when a later one goes first, so any of their ids will do.
	stem, _, _ := strings.Cut(which, "-")
	for _, hasID := range []func(Todo) bool{func(t Todo) bool { return t.ID == which }, func(t Todo) bool { return t.stem() == stem }} {
		if i := slices.IndexFunc(eligible, hasID); i >= 0 {
			return eligible[i], nil
		}
	}
	if i := slices.IndexFunc(todos, func(t Todo) bool { return t.stem() == stem }); i >= 0 {
		return Todo{}, fmt.Errorf("the todo %s, %.60q, is not %s, so nothing was changed", which, todos[i].Text, names[0])
	}
	for _, p := range pools {
		matches := matching(p.of(todos), which)
		if len(matches) == 1 {
			return matches[0], nil
		}
		if len(matches) > 1 {
			var named []string
			for _, todo := range matches[:min(len(matches), 10)] {
				named = append(named, fmt.Sprintf("%s %.60q", todo.ID, todo.Marked()))
			}
			return Todo{}, fmt.Errorf("%d %s todos match %.60q (%s); give the id of one", len(matches), p.name, which, strings.Join(named, ", "))
		}
	}
	return Todo{}, fmt.Errorf("no %s todo matches %.60q; `recall todo list` shows the open ones, and `recall edit` changes a subtask", strings.Join(names, " or "), which)
}

// matching returns the todo with exactly that text, else that number, else all that hold the words.
func matching(todos []Todo, which string) []Todo {
	exact := slices.DeleteFunc(slices.Clone(todos), func(todo Todo) bool {
		return edit.OneLine(todo.Text) != which && edit.OneLine(todo.Marked()) != which
	})
	// Two projects can have the same todo.
	if len(exact) > 0 && !slices.ContainsFunc(exact, func(todo Todo) bool { return todo.Project != exact[0].Project }) {
		return exact[:1]
	}
	if number, err := strconv.Atoi(which); err == nil && number >= 1 {
		if i := slices.IndexFunc(todos, func(todo Todo) bool { return todo.Number == number }); i >= 0 {
			return todos[i : i+1]
		}
	}
	return slices.DeleteFunc(slices.Clone(todos), func(todo Todo) bool {
		return !holdsWords(strings.ToLower(todo.ownWords()), strings.ToLower(which))
	})
}

// holdsWords lets "book" fit "books", but not "art" fit "restart". In a script without spaces a word may start anywhere.
func holdsWords(text, words string) bool {
	isSpaced := func(r rune) bool { return unicode.In(r, unicode.Latin, unicode.Cyrillic, unicode.Greek, unicode.Digit) }
	first, _ := utf8.DecodeRuneInString(words)
	before := ' '
	for i, r := range text {
		if strings.HasPrefix(text[i:], words) && (!isSpaced(before) || !isSpaced(first)) {
			return true
		}
		before = r
	}
	return false
}
