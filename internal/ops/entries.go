package ops

import (
	"context"
	"fmt"
	"strings"

	"github.com/recall/recall/corpus"
	"github.com/recall/recall/internal/edit"
	"github.com/recall/recall/internal/edit/entry"
	"github.com/recall/recall/internal/rivals"
	"github.com/recall/recall/retrieve"
)

func entryOps() []Op {
	return []Op{
		define(Op{
			Name: "memory_write", Command: "write", Group: "write", Effect: Rewrites,
			Summary: "Remember something under a name",
			Detail:  "The same name again replaces the entry, or adds to it in mode append. The result names any note that it conflicts with.",
			Example: `recall write tabs --type feedback --description "How to indent" --content "Indent Go with tabs."
recall write status --type project --project atlas --description "Where Atlas stands" < status.md`,
		}, keeping(keeper.write)),
		define(Op{
			Name: "memory_edit", Command: "edit", Group: "write", Effect: Rewrites,
			Summary: "Correct some text in a memory file",
			Detail:  "It replaces text that occurs once, and leaves the rest of the file alone.",
			Example: `recall edit global/Feedback/tabs.md --old "Indent Go" --new "Indent Go and Makefiles"
recall edit memory/2026-06-16.md --old "- [09:30] A wrong line" --new ""`,
		}, keeping(keeper.edit)),
		define(Op{
			Name: "memory_forget", Command: "forget", Group: "write", Effect: Rewrites,
			Summary: "Stop recalling a memory file",
			Detail:  "The file stays, marked as deprecated, so this can be undone.",
			Example: `recall forget global/Feedback/tabs.md
recall forget global/Feedback/tabs.md --undo
recall forget memory/2026-06-16.md --purge --lines 12`,
		}, keeping(keeper.forget)),
	}
}

type writeArgs struct {
	Name        string      `json:"name" arg:"NAME" help:"a short name, in any language"`
	Type        corpus.Type `json:"type" enum:"user,feedback,project,reference" help:"user (who they are), feedback (a standing rule), project (state, decisions) or reference"`
	Description string      `json:"description,omitempty" help:"what it is about, in one line; needed except to append to an entry"`
	Content     string      `json:"content" stdin:"true" help:"the memory, as Markdown"`
	Mode        string      `json:"mode,omitempty" enum:"replace,append" help:"what to do to an entry of that name (default replace)"`
	Project     string      `json:"project,omitempty" alias:"projectId" help:"whose it is; a new name starts a project (default: the current one for type project, else none)"`
	caller
}

type writeResult struct {
	written
	Replaced  bool                `json:"replaced"`
	Similar   []string            `json:"similar,omitempty"` // other entries of nearly that name
	ProjectID *string             `json:"projectId"`
	Conflicts []retrieve.Conflict `json:"conflicts"`
}

func (k keeper) write(ctx context.Context, args writeArgs) (*writeResult, error) {
	e := entry.Entry{Name: args.Name, Type: args.Type, Description: args.Description, Content: args.Content, Appends: args.Mode == "append"}
	if err := e.Check(); err != nil {
		return nil, err
	}
	dir, started, shared := "", false, k.home.Role != "" || args.Type == corpus.TypeUser
	if !shared && (args.Project != "" || args.Type == corpus.TypeProject) {
		var err error
		if dir, started, err = k.projectFolder(ctx, strings.TrimSpace(args.Project)); err != nil {
			return nil, err
		}
	}
	did, err := entry.Write(ctx, k.home, dir, e, k.now)
	if err != nil {
		return nil, err
	}
	result := &writeResult{written: k.wrote("Wrote", did.Name), Replaced: did.Existed && !e.Appends, Conflicts: []retrieve.Conflict{}}
	switch {
	case did.Existed && e.Appends:
		result.written = k.wrote("Added to", did.Name)
	case did.WasForgotten:
		result.Message += ", replacing the forgotten entry of that name"
	case did.Existed:
		result.Message += ", replacing the earlier entry of that name"
	case started:
		result.Message += fmt.Sprintf(", in the new project %q", args.Project)
	}
	for _, name := range did.Similar {
		result.Similar = append(result.Similar, k.id(name))
		result.Warn(fmt.Sprintf("%s already exists under nearly the same name; if you meant that entry, undo this change and edit it", k.id(name)))
	}
	if shared && args.Project != "" {
		result.Warn("project was ignored: a role's entries belong to its repository, and those of type user to every project")
	}
	if err := k.findConflicts(ctx, result); err != nil {
		result.Warn("it is written, but could not be checked against the other notes: " + err.Error())
	}
	return result, nil
}

// findConflicts names the statements of other notes that the entry disagrees with, unless it says that it replaces them.
func (k keeper) findConflicts(ctx context.Context, result *writeResult) error {
	engine, err := k.Engine()
	if err != nil {
		return err
	}
	found, err := engine.Get(ctx, retrieve.GetArgs{IDs: []string{result.File}, Lines: 1})
	if err != nil {
		return err
	}
	result.ProjectID = found.Records[0].ProjectID
	pairs, err := engine.Conflicts(ctx, result.File)
	const most = 10
	for _, c := range pairs {
		wins := c.Newer == result.File
		if c.Newer == c.Older || !wins && c.Older != result.File || wins && c.Reason == string(rivals.Marked) || len(result.Conflicts) == most {
			continue
		}
		other, line, date, outcome := c.Older, c.OlderLine, c.OlderDate, ""
		if !wins {
			other, line, date, outcome = c.Newer, c.NewerLine, c.NewerDate, ", and is taken for the current one"
		}
		result.Conflicts = append(result.Conflicts, c.Conflict)
		result.Message += fmt.Sprintf("\nIt conflicts with %s, line %d (%s): %s%s. %s", cell(other), line, date, cell(c.Reason), outcome, k.settling(other))
	}
	return err
}

// settling says how to end a conflict with a note.
func (k keeper) settling(id string) string {
	if tree, name, err := k.fileOf(id); err == nil && tree.Keeper(name) != "" {
		return fmt.Sprintf("That note is %s's, which recall only reads; a search shows both until it is changed there.", tree.Keeper(name))
	}
	return "A search shows both until one is changed or forgotten."
}

type editArgs struct {
	ID  string `json:"id" arg:"ID" alias:"path" help:"the file's id, as a search or list returned it"`
	Old string `json:"old" alias:"oldText,old_str,old_string" help:"text that occurs exactly once in the file"`
	New string `json:"new" alias:"newText,new_str,new_string" help:"the text to put in its place; empty to remove it"`
	caller
}

func (k keeper) edit(ctx context.Context, args editArgs) (*written, error) {
	return k.inFile(ctx, args.ID, func(tree edit.Tree, name string) (string, bool, error) {
		line, err := entry.Replace(ctx, tree, name, args.Old, args.New)
		if args.Old == args.New {
			return "%s is as it was, since old and new are the same", false, err
		}
		return fmt.Sprintf("Edited line %d of %%s", line), true, err
	})
}

type forgetArgs struct {
	ID   string `json:"id" arg:"ID" alias:"path" help:"the file's id, as a search or list returned it"`
	Undo bool   `json:"undo,omitempty" help:"recall it again"`
	caller
}

func (k keeper) forget(ctx context.Context, args forgetArgs) (*written, error) {
	change, did, didNot := entry.Forget, "Forgot %s; it stays on disk, and undo (--undo) brings it back", "%s was already forgotten"
	if args.Undo {
		change, did, didNot = entry.Restore, "Restored %s", "%s was not forgotten"
	}
	return k.inFile(ctx, args.ID, func(tree edit.Tree, name string) (string, bool, error) {
		changed, err := change(ctx, tree, name)
		if !changed {
			return didNot, false, err
		}
		return did, true, err
	})
}

// inFile changes a file of any root, and then what recall generated from it. The change returns its message, with %s for the id.
func (k keeper) inFile(ctx context.Context, id string, change func(edit.Tree, string) (message string, changed bool, _ error)) (*written, error) {
	tree, name, err := k.memoryFile(ctx, id)
	if err != nil {
		return nil, err
	}
	if below, inside := k.home.Name(tree.Path(name)); inside && tree.Writable(name) == nil {
		tree, name = k.home.Tree, below // so that it takes the lock that other writes take
	}
	message, changed, err := change(tree, name)
	if err != nil {
		return nil, err
	}
	result := new(k.in(tree).about("", name))
	result.Message = fmt.Sprintf(message, cell(result.File))
	if changed {
		if _, err := k.refreshCopies(ctx, tree, name, result); err != nil {
			result.Warn(err.Error())
		}
	}
	return result, nil
}

// memoryFile finds the file behind an id. The engine decides what is memory and whose, so no id reaches anything else.
func (w *Workspace) memoryFile(ctx context.Context, id string) (edit.Tree, string, error) {
	engine, err := w.Engine()
	if err != nil {
		return edit.Tree{}, "", err
	}
	got, err := engine.Get(ctx, retrieve.GetArgs{IDs: []string{id}, Lines: 1})
	if err != nil {
		return edit.Tree{}, "", err
	}
	return w.fileOf(got.Records[0].ID) // the caller may have left out the root's name
}
