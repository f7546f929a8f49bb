package cli

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/recall/recall/internal/inspect"
	"github.com/recall/recall/internal/ops"
	"github.com/recall/recall/retrieve"
	"github.com/recall/recall/route"
)

func (a *app) whyCommand() *cobra.Command {
	var traceID string
	command := &cobra.Command{
		Use: "why QUERY FILE", GroupID: groupInspect,
		Short: "Say at which stage a search lost a file, and what brings it back",
		Long: wrap("Run a search and say at which stage it lost a file, and what brings it back. FILE is an id, a path, or a name that only one file has. " +
			"With --trace, the query and the other arguments are those of a stored search."),
		Example: `  recall why "which port does staging use" projects/atlas/Project/kickoff.md
  recall why --trace last kickoff.md`,
		Args: func(_ *cobra.Command, args []string) error {
			if traceID == "" && len(args) < 2 || traceID != "" && len(args) != 1 {
				return errors.New("give a QUERY and a FILE, or --trace ID and a FILE")
			}
			return nil
		},
	}
	for _, p := range searchOp().Params {
		if p.Arg == "" {
			addFlag(command, p)
		}
	}
	command.Flags().StringVar(&traceID, "trace", "", "follow the stored search with this `ID`, or last")
	command.RunE = a.reporting(func(ctx context.Context, w *ops.Workspace, words []string) (ops.Result, error) {
		last := len(words) - 1
		args := retrieve.WhyArgs{File: words[last], Search: retrieve.SearchArgs{Query: strings.Join(words[:last], " "), Cwd: w.Cwd}}
		var caveats []string
		if traceID != "" {
			record, origin, err := a.resume(w, traceID)
			if err != nil {
				return nil, err
			}
			args.Search, caveats = record.Args, inspect.Caveats(record, origin)
			if !command.Flags().Changed("as-of") {
				args.Now = record.Now
			}
		}
		applySearchFlags(&args.Search, command.Flags())
		engine, err := w.Engine()
		if err != nil {
			return nil, err
		}
		result, err := engine.Why(ctx, args)
		if err != nil {
			return nil, err
		}
		result.Warnings = append(result.Warnings, caveats...)
		return inspect.NewWhy(result, w.Cwd), nil
	})
	return command
}

// applySearchFlags lets the flags that were given override args.
func applySearchFlags(args *retrieve.SearchArgs, flags *pflag.FlagSet) {
	text := func(name string) string { return flags.Lookup(name).Value.String() }
	number := func(name string) int {
		n, _ := flags.GetInt(name) // addFlag made it an int
		return n
	}
	for name, list := range map[string]*[]string{"history": &args.History, "also": &args.Also} {
		if flags.Changed(name) {
			*list = flags.Lookup(name).Value.(pflag.SliceValue).GetSlice()
		}
	}
	cwd := text("cwd")
	if strings.HasPrefix(cwd, ".") {
		cwd, _ = filepath.Abs(cwd)
	}
	args.Cwd, args.Project, args.AsOf = cmp.Or(cwd, args.Cwd), cmp.Or(text("project"), args.Project), cmp.Or(text("as-of"), args.AsOf)
	args.Limit, args.MaxTokens = cmp.Or(number("limit"), args.Limit), cmp.Or(number("max-tokens"), args.MaxTokens)
	args.Route = cmp.Or(route.Route(text("route")), args.Route)
}
