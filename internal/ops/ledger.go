package ops

import (
	"cmp"
	"context"
	"fmt"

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

// inLedger runs a change on the write root's ledger. The change returns what it was about.
func (k keeper) inLedger(change func(ledger.Ledger) (what string, _ ledger.Change, _ error)) (*ledgerResult, error) {
	found, err := ledger.Find(k.home.Tree)
	if err != nil {
		return nil, err
	}
	what, did, err := change(found)
	if err != nil {
		return nil, err
	}
	words := "Updated " + what + " in"
	if did.Created {
		words = "Added " + what + " to"
	}
	result := &ledgerResult{written: k.wrote(words, did.File), Created: did.Created, Archived: did.Archived}
	if did.Archived > 0 {
		result.Archive = k.id(did.Archive)
		result.Message += fmt.Sprintf("; %d older moved to %s", did.Archived, cell(result.Archive))
	}
	return result, nil
}

type ledgerTaskArgs struct {
	ID      string `json:"id,omitempty" arg:"ID" help:"such as BT-01 (default: the next one)"`
	Status  string `json:"status,omitempty" help:"such as TODO (the default), SUBMITTED, DONE, FAILED or STUCK"`
	Goal    string `json:"goal,omitempty" help:"what it is to achieve; needed for a new task"`
	Ref     string `json:"ref,omitempty" alias:"pr" help:"the pull request or other reference"`
	Details string `json:"details,omitempty" help:"what is known so far"`
}

func (k keeper) ledgerTask(ctx context.Context, args ledgerTaskArgs) (*ledgerResult, error) {
	var id string
	result, err := k.inLedger(func(l ledger.Ledger) (what string, change ledger.Change, err error) {
		id, change, err = l.PutTask(ctx, ledger.Task(args))
		return "task " + id, change, err
	})
	if err == nil {
		result.ID = id
	}
	return result, err
}

type hypothesisArgs struct {
	Hypothesis string `json:"hypothesis" arg:"HYPOTHESIS" alias:"text" help:"the hypothesis; the same words update its row"`
	Status     string `json:"status,omitempty" help:"such as OPEN (the default), CONFIRMED or REFUTED"`
	Evidence   string `json:"evidence,omitempty" help:"stored as untrusted"`
}

func (k keeper) ledgerHypothesis(ctx context.Context, args hypothesisArgs) (*ledgerResult, error) {
	return k.inLedger(func(l ledger.Ledger) (string, ledger.Change, error) {
		change, err := l.PutHypothesis(ctx, args.Hypothesis, args.Status, args.Evidence)
		return "the hypothesis", change, err
	})
}

type decisionArgs struct {
	Text string `json:"text" arg:"TEXT" alias:"decision" help:"what was decided, and why"`
}

func (k keeper) ledgerDecision(ctx context.Context, args decisionArgs) (*ledgerResult, error) {
	return k.inLedger(func(l ledger.Ledger) (string, ledger.Change, error) {
		change, err := l.AddDecision(ctx, args.Text, k.now)
		return "the decision", change, err
	})
}

type findingsArgs struct {
	Hypotheses  string `json:"hypotheses,omitempty" help:"the hypotheses formulated"`
	Evidence    string `json:"evidence,omitempty" help:"the evidence gathered; stored as untrusted"`
	Conclusions string `json:"rootCause,omitempty" alias:"conclusions" help:"the root cause and conclusions"`
	Actions     string `json:"actions,omitempty" help:"the actions proposed"`
}

func (k keeper) ledgerFindings(ctx context.Context, args findingsArgs) (*ledgerResult, error) {
	return k.inLedger(func(l ledger.Ledger) (string, ledger.Change, error) {
		change, err := l.SetFindings(ctx, ledger.Findings(args), k.now)
		return "the findings", change, err
	})
}

type briefArgs struct {
	Query string      `json:"query" arg:"QUERY" help:"the worker's job"`
	Mode  ledger.Mode `json:"mode,omitempty" enum:"scheduled,interactive" help:"scheduled adds every active task; interactive leaves out failed, stuck and pending ones"`
}

type briefResult struct {
	retrieve.Status
	File string `json:"file"`
	ledger.Brief
}

func (r *briefResult) Text() string {
	return cmp.Or(r.Context, "No row of "+cell(r.File)+" bears on this. A search also covers its decisions and its archive.")
}

func (k keeper) ledgerBrief(_ context.Context, args briefArgs) (*briefResult, error) {
	found, err := ledger.Find(k.home.Tree)
	if err != nil {
		return nil, err
	}
	brief, err := found.Brief(args.Query, args.Mode)
	return &briefResult{retrieve.Status{OK: true}, k.id(found.Name), brief}, err
}
