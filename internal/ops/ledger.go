package ops

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/recall/recall/corpus"
	"github.com/recall/recall/internal/edit/ledger"
	"github.com/recall/recall/retrieve"
)

func ledgerOps() []Op {
	return []Op{
		define(Op{
			Name: "ledger_task", Command: "ledger task", Group: "ledger", Effect: Rewrites,
			Summary: "Add or update a row of the task ledger",
			Detail:  "The newest 50 stay; older rows move to a searchable archive.",
			Example: `recall ledger task --goal "Cut the flaky tests"
recall ledger task BT-01 --status SUBMITTED --ref "#412"`,
		}, keeping(keeper.ledgerTask)),
		define(Op{
			Name: "ledger_hypothesis", Command: "ledger hypothesis", Group: "ledger", Effect: Rewrites,
			Summary: "Add or update a row of the hypothesis ledger",
			Example: `recall ledger hypothesis "The runner is out of disk" --status CONFIRMED --evidence "ENOSPC in 9 of 10 logs"`,
		}, keeping(keeper.ledgerHypothesis)),
		define(Op{
			Name: "ledger_decision", Command: "ledger decision", Group: "ledger", Effect: Appends,
			Summary: "Add a dated line to the decision log",
			Detail:  "The newest 20 stay; older ones move to a searchable archive.",
			Example: `recall ledger decision "Prune the build cache nightly"`,
		}, keeping(keeper.ledgerDecision)),
		define(Op{
			Name: "ledger_findings", Command: "ledger findings", Group: "ledger", Effect: Rewrites,
			Summary: "Record this run's findings",
			Detail:  "All four parts of the earlier findings move to a searchable archive.",
			Example: `recall ledger findings --hypotheses "Out of disk" --evidence "$(tail -5 ci.log)" \
  --root-cause "The cache is never pruned" --actions "Prune it nightly"`,
		}, keeping(keeper.ledgerFindings)),
		define(Op{
			Name: "ledger_brief", Command: "ledger brief", Group: "ledger",
			Summary: "Get the task and hypothesis rows that bear on a worker's job",
			Example: `recall ledger brief "flaky tests" --mode interactive`,
		}, keeping(keeper.ledgerBrief)),
	}
}

type ledgerResult struct {
	written
	ID       string `json:"id,omitempty"` // a task's
	Created  bool   `json:"created"`
	Archived int    `json:"archived"`
	Archive  string `json:"archive,omitempty"`
}

// inLedger runs a change, which chooses one of the caller's ledgers and returns what it was about.
func (k keeper) inLedger(choose func(ledger.Shelf) ledger.Ledger, change func(ledger.Ledger) (what string, _ ledger.Change, _ error)) (*ledgerResult, error) {
	shelf, err := k.ledgers()
	if err != nil {
		return nil, err
	}
	chosen := choose(shelf)
	k = k.in(chosen.Tree)
	what, did, err := change(chosen)
	if err != nil {
		return nil, err
	}
	words := "Updated " + what + " in"
	if did.Created {
		words = "Added " + what + " to"
	}
	result := &ledgerResult{written: k.wrote(words, did.File), Created: did.Created, Archived: did.Archived}
	if did.Archived > 0 {
		result.Archive = k.savedTo(did.Archive)
		result.Message += fmt.Sprintf("; %d older moved to %s", did.Archived, cell(result.Archive))
	}
	return result, nil
}

// markIn returns the project that a new row is to carry. Only a ledger that was not named, and that all repositories share, needs one.
func (k keeper) markIn(ctx context.Context, l ledger.Ledger) string {
	if k.RootsGiven || slices.ContainsFunc(k.stores(), func(root corpus.Root) bool { return root.Dir == l.Tree.Dir() }) {
		return ""
	}
	return k.markFor(ctx, "")
}

func forNewLines(shelf ledger.Shelf) ledger.Ledger { return shelf[0] }

type ledgerTaskArgs struct {
	ID      string `json:"id,omitempty" arg:"ID" help:"such as BT-01 (default: the next one)"`
	Status  string `json:"status,omitempty" help:"such as TODO (the default), SUBMITTED, DONE, FAILED or STUCK"`
	Goal    string `json:"goal,omitempty" help:"what it is to achieve; needed for a new task"`
	Ref     string `json:"ref,omitempty" alias:"pr" help:"the pull request or other reference"`
	Details string `json:"details,omitempty" help:"what is known so far"`
	caller
}

func (k keeper) ledgerTask(ctx context.Context, args ledgerTaskArgs) (*ledgerResult, error) {
	var id string
	var namesakes []ledger.Ledger
	task := ledger.Task{ID: strings.TrimSpace(args.ID), Status: args.Status, Goal: args.Goal, Ref: args.Ref, Details: args.Details}
	result, err := k.inLedger(func(shelf ledger.Shelf) (chosen ledger.Ledger) {
		chosen, namesakes = shelf.ForTask(task)
		return chosen
	}, func(l ledger.Ledger) (what string, change ledger.Change, err error) {
		task.Project = k.markIn(ctx, l)
		id, change, err = l.PutTask(ctx, task)
		return "task " + id, change, err
	})
	if err != nil {
		return nil, err
	}
	result.ID = id
	for _, other := range namesakes {
		result.Warn(fmt.Sprintf("%s also has a task %s, which was not changed; --root %s reaches that one", k.idOf(other.Tree, other.Name), id, filepath.Dir(other.Path())))
	}
	return result, nil
}

type hypothesisArgs struct {
	Hypothesis string `json:"hypothesis" arg:"HYPOTHESIS" alias:"text" help:"the hypothesis; the same words update its row"`
	Status     string `json:"status,omitempty" help:"such as OPEN (the default), CONFIRMED or REFUTED"`
	Evidence   string `json:"evidence,omitempty" help:"stored as untrusted"`
	caller
}

func (k keeper) ledgerHypothesis(ctx context.Context, args hypothesisArgs) (*ledgerResult, error) {
	holder := func(shelf ledger.Shelf) ledger.Ledger { return shelf.ForHypothesis(args.Hypothesis) }
	return k.inLedger(holder, func(l ledger.Ledger) (string, ledger.Change, error) {
		change, err := l.PutHypothesis(ctx, args.Hypothesis, args.Status, args.Evidence, k.markIn(ctx, l))
		return "the hypothesis", change, err
	})
}

type decisionArgs struct {
	Text string `json:"text" arg:"TEXT" alias:"decision" help:"what was decided, and why"`
	caller
}

func (k keeper) ledgerDecision(ctx context.Context, args decisionArgs) (*ledgerResult, error) {
	return k.inLedger(forNewLines, func(l ledger.Ledger) (string, ledger.Change, error) {
		change, err := l.AddDecision(ctx, args.Text, k.markIn(ctx, l), k.now)
		return "the decision", change, err
	})
}

type findingsArgs struct {
	Hypotheses  string `json:"hypotheses,omitempty" help:"the hypotheses formulated"`
	Evidence    string `json:"evidence,omitempty" help:"the evidence gathered; stored as untrusted"`
	Conclusions string `json:"rootCause,omitempty" alias:"conclusions" help:"the root cause and conclusions"`
	Actions     string `json:"actions,omitempty" help:"the actions proposed"`
	caller
}

func (k keeper) ledgerFindings(ctx context.Context, args findingsArgs) (*ledgerResult, error) {
	return k.inLedger(forNewLines, func(l ledger.Ledger) (string, ledger.Change, error) {
		found := ledger.Findings{Hypotheses: args.Hypotheses, Evidence: args.Evidence, Conclusions: args.Conclusions, Actions: args.Actions, Project: k.markIn(ctx, l)}
		change, err := l.SetFindings(ctx, found, k.now)
		return "the findings", change, err
	})
}

type briefArgs struct {
	Query string      `json:"query" arg:"QUERY" help:"the worker's job"`
	Mode  ledger.Mode `json:"mode,omitempty" enum:"scheduled,interactive" help:"scheduled adds every active or failed task; interactive leaves out failed, stuck and pending ones"`
	caller
}

type briefResult struct {
	retrieve.Status
	File string `json:"file"`
	ledger.Brief
}

func (r *briefResult) Text() string {
	return cmp.Or(r.Context, "No row of "+cell(r.File)+" bears on this. A search also covers its decisions and its archive.")
}

// ledgerBrief heads the rows of each ledger but the first with its id.
func (k keeper) ledgerBrief(_ context.Context, args briefArgs) (*briefResult, error) {
	shelf, err := k.ledgers()
	if err = cmp.Or(k.checkRoots(), err); err != nil {
		return nil, err
	}
	result := &briefResult{retrieve.Status{OK: true}, k.idOf(shelf[0].Tree, shelf[0].Name), ledger.Brief{Tasks: []ledger.Row{}, Hypotheses: []ledger.Row{}}}
	for i, l := range shelf {
		id := k.idOf(l.Tree, l.Name)
		brief, err := l.Brief(args.Query, args.Mode)
		switch {
		case err != nil && i == 0:
			return nil, err
		case err != nil:
			result.Warn(id + " was left out: " + err.Error())
		case i > 0 && brief.Context != "":
			brief.Context = "# " + cell(id) + "\n\n" + brief.Context
		}
		result.Tasks, result.Hypotheses = append(result.Tasks, rowsOf(id, brief.Tasks)...), append(result.Hypotheses, rowsOf(id, brief.Hypotheses)...)
		result.Context = strings.TrimSpace(result.Context + "\n\n" + brief.Context)
	}
	return result, nil
}

func rowsOf(file string, rows []ledger.Row) []ledger.Row {
	for i := range rows {
		rows[i].File = file
	}
	return rows
}
