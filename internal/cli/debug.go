package cli

import (
	"context"
	"os"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/recall/recall/internal/inspect"
	"github.com/recall/recall/internal/ops"
	"github.com/recall/recall/internal/traces"
	"github.com/recall/recall/retrieve"
)

func (a *app) addDebugCommands(root *cobra.Command) {
	a.addExplain(child(root, "search"))
	root.AddCommand(a.whyCommand(), a.traceCommand(), a.doctorCommand())
}

// recordTraces has the workspace store the trace of each search. Call it before the engine is opened.
func recordTraces(w *ops.Workspace, face string) {
	if w.Record = nil; !tracesAreOn(w) {
		return
	}
	w.Record = func(trace *retrieve.Trace) {
		// A search never fails for its trace. `recall doctor` reports a store that cannot be written.
		_ = traceStore(w).Add(trace, traces.OriginOf(&w.Options, face))
	}
}

func tracesAreOn(w *ops.Workspace) bool {
	if setting := strings.ToLower(os.Getenv("RECALL_TRACES")); setting != "" {
		return !slices.Contains([]string{"off", "false", "no", "0"}, setting)
	}
	return w.Config.Traces == nil || *w.Config.Traces
}

func traceStore(w *ops.Workspace) *traces.Store { return traces.Open(w.StateDir, w.Tenant) }

// reporting adapts a command whose result is text in sections.
func (a *app) reporting(run func(ctx context.Context, w *ops.Workspace, args []string) (ops.Result, error)) func(*cobra.Command, []string) error {
	return a.withWorkspace(false, func(ctx context.Context, w *ops.Workspace, args []string) error {
		result, err := run(ctx, w, args)
		if err != nil {
			return err
		}
		return a.printReport(result)
	})
}

// printReport is print, with the titles in colour.
func (a *app) printReport(result ops.Result) error {
	if a.json {
		return a.print(result)
	}
	for _, note := range result.Notes() {
		a.stderr.println(a.stderr.paint(yellow, "warning: ") + neutralise(note))
	}
	lines := strings.Split(neutralise(result.Text()), "\n")
	for i, line := range lines {
		if !strings.HasPrefix(line, " ") {
			lines[i] = a.stdout.paint(heading, line)
		}
	}
	return a.stdout.write(strings.Join(lines, "\n") + "\n")
}

func (a *app) doctorCommand() *cobra.Command {
	report := doctorReport{Report: new(inspect.Report)}
	var conflicts bool
	command := &cobra.Command{
		Use: "doctor", Args: cobra.NoArgs,
		Short: "Find what in the tree or the index could make recall go wrong",
		Long: wrap("Find skipped files, guessed encodings, repaired frontmatter, files dated only by modification time, clashing aliases, dead index lines " +
			"and trouble with the index, the traces or an agent's registration, each with its remedy. It changes no memory file."),
		Example: "  recall doctor\n  recall doctor --all --root ~/memory\n  recall doctor --conflicts",
		RunE: a.reporting(func(ctx context.Context, w *ops.Workspace, _ []string) (ops.Result, error) {
			engine, err := w.Engine()
			if err != nil {
				return nil, err
			}
			if report.DoctorResult, err = engine.Doctor(ctx); err == nil && tracesAreOn(w) {
				report.Checks = append(report.Checks, inspect.CheckStore(traceStore(w)))
			}
			if err == nil {
				report.examineAgents(ctx)
			}
			if err == nil && conflicts {
				report.Stale, err = engine.Conflicts(ctx)
			}
			return &report, err
		}),
	}
	command.Flags().BoolVar(&conflicts, "conflicts", false, "also list the statements that a later one replaced, which reads the whole tree")
	command.Flags().BoolVar(&report.All, "all", false, "list every finding, not just the first ten of each kind (stale statements are always all listed)")
	return command
}
