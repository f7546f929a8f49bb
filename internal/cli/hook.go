package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"github.com/recall/recall/internal/hook"
	"github.com/recall/recall/internal/supervisor"
)

type hookOptions struct {
	maxTokens int
	deadline  time.Duration
	worker    bool
}

func (a *app) hookCommand() *cobra.Command {
	var options hookOptions
	command := &cobra.Command{
		Use: "hook", Args: cobra.NoArgs,
		Short: "Add memory to a prompt, as a hook of Claude Code, Codex, Gemini CLI or Cursor",
		Long: wrap("Read a hook event from standard input and print the context to add: a snapshot when a session starts, " +
			"for a prompt the few passages that matter to it, and before a tool runs the note that warns about it. No prompt gets a passage that an earlier one got. It prints nothing when memory has nothing to add, " +
			"and always exits 0. `recall setup` registers it."),
		Example: `  echo '{"hook_event_name": "UserPromptSubmit", "session_id": "s1", "prompt": "which editor do I use?"}' | recall hook`,
		RunE: func(command *cobra.Command, _ []string) error {
			if options.maxTokens < 0 || options.deadline <= 0 {
				return errors.New("--max-tokens and --deadline must be positive")
			}
			if options.worker {
				return a.answerHook(command.Context(), options, givenSettings(command))
			}
			supervisor.Relay(command.Context(), options.deadline)
			return nil
		},
	}
	flags := command.Flags()
	flags.IntVar(&options.maxTokens, "max-tokens", 0, "budget for the added context (default: the config's budgets.hook, else 600)")
	flags.DurationVar(&options.deadline, "deadline", supervisor.DefaultDeadline, "add nothing if the answer takes longer, and finish the index in the background")
	flags.BoolVar(&options.worker, supervisor.WorkerFlag, false, "do the work in this process")
	flags.Lookup(supervisor.WorkerFlag).Hidden = true
	return command
}

// isHook reports whether a failed run was meant as a hook. An unknown flag before the word can hide it from cobra.
func isHook(command *cobra.Command, args []string) bool {
	return command.Name() == "hook" || !command.HasParent() && slices.Contains(args, "hook")
}

// answerHook leaves the workspace open: closing it would wait for a search that has overrun.
func (a *app) answerHook(ctx context.Context, options hookOptions, settings []setting) error {
	ctx, cancel := context.WithTimeout(ctx, options.deadline)
	defer cancel()
	event, err := hook.ReadEvent(ctx, a.stdin)
	if err != nil {
		return err
	}
	if os.Getenv("CLAUDE_PROJECT_DIR") == "" {
		// Roots are discovered from here, by this process and by an indexer that it starts.
		_ = os.Setenv("CLAUDE_PROJECT_DIR", event.Cwd) // a name that cannot be set is no directory either
	}
	w, err := a.workspace(false, "hook")
	if err != nil {
		return err
	}
	w.ReadOnly = true
	hook.NoteRun(w.StateDir, event)
	answer, err := hook.Handle(ctx, w, event, options.maxTokens)
	mention := func(remark string) {
		if !event.ShowsStandardError() {
			a.stderr.println(neutralise(remark))
		}
	}
	for _, warning := range answer.Warnings {
		mention("warning: " + warning)
	}
	switch overran := errors.Is(err, context.DeadlineExceeded); {
	case overran && w.Backend == nil: // a cluster's index is not this machine's to write
		if err = hook.FinishIndex(w, flagsOf(settings)); err != nil {
			err = fmt.Errorf("memory took over %v, and indexing could not go on in the background (%w); run `recall index`", options.deadline, err)
		} else {
			mention(fmt.Sprintf("recall: memory took over %v, so nothing was added; the index is being finished in the background", options.deadline))
		}
	case overran:
		err = fmt.Errorf("memory took over %v, so nothing was added; check the back end, or raise --deadline", options.deadline)
	}
	if answer.Reply == nil {
		return err
	}
	return a.stdout.printJSON(answer.Reply)
}
