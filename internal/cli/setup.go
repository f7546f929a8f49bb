package cli

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/recall/recall/internal/config"
	"github.com/recall/recall/internal/setup"
	"github.com/recall/recall/internal/supervisor"
	"github.com/recall/recall/retrieve"
)

func (a *app) setupCommand() *cobra.Command {
	var request setup.Request
	var yes bool
	var groups, names []string
	for _, client := range setup.Clients() {
		names = append(names, client.Name)
	}
	command := &cobra.Command{
		Use: "setup [CLIENT]", ValidArgs: names,
		Short: "Register recall with your agents, or with one of " + strings.Join(names, ", "),
		Long: wrap("Register the MCP server, the hooks (where the client has them) and a skill in the user's settings of " + strings.Join(names, ", ") + ". " +
			"With no client it finds those that are installed, shows what it would change, and asks. " +
			"Everything else in those files stays as it is. Flags such as --root are passed on to the server and the hook; run setup again to change them."),
		Example: `  recall setup
  recall setup --yes
  recall setup claude-code --guard
  recall setup codex --root ~/memory --dry-run
  recall setup gemini --remove`,
		Args: func(_ *cobra.Command, args []string) error {
			if _, known := setup.Find(strings.Join(args, " ")); known || len(args) == 0 {
				return nil
			}
			return fmt.Errorf("there is no client %q; give one of %s", strings.Join(args, " "), strings.Join(names, ", "))
		},
		RunE: func(command *cobra.Command, args []string) (err error) {
			if command.Flags().Changed("tools") {
				request.ServerFlags = []string{"--tools", strings.Join(groups, ",")}
			}
			if command.Flags().Changed("deadline") && request.Deadline <= 0 {
				return badSetting("--deadline must be positive, such as 5s")
			}
			if err := checkToolGroups(groups); err != nil {
				return err
			}
			if request.Program, err = ownPath(); err != nil {
				return err
			}
			if !request.Remove {
				if request.Flags, err = a.lastingFlags(givenSettings(command)); err != nil {
					return err
				}
			}
			client, named := setup.Find(strings.Join(args, " "))
			if !named {
				return a.setUpInstalled(command.Context(), request, yes)
			}
			result, err := setUp(client, request)
			if err != nil {
				return err
			}
			return a.print(result)
		},
	}
	flags := command.Flags()
	flags.BoolVar(&request.DryRun, "dry-run", false, "say what would change, and change nothing")
	flags.BoolVar(&request.Guard, "guard", false, "also run the hook before shell commands and file edits (Claude Code and Codex)")
	flags.BoolVar(&request.Remove, "remove", false, "take out what setup put in")
	flags.DurationVar(&request.Deadline, "deadline", 0, fmt.Sprintf("how long a prompt may wait for the hook (default %v)", supervisor.DefaultDeadline))
	flags.BoolVarP(&yes, "yes", "y", false, "with no client, do not ask; the embedding model is then not downloaded")
	addToolsFlag(command, &groups)
	return command
}

func setUp(client setup.Client, request setup.Request) (result *setupResult, err error) {
	result = &setupResult{Status: retrieve.Status{OK: true}, Client: client.Name, DryRun: request.DryRun, title: client.Title}
	if result.Changes, err = client.Run(request); err != nil || request.Remove {
		return result, err
	}
	result.Next = strings.TrimSpace(client.Next + "\n" + client.Headless)
	if request.Guard && client.NoGuard != "" {
		result.Warn(fmt.Sprintf("%s cannot have the guard: %s; setup goes on without it", client.Title, client.NoGuard))
	}
	for _, name := range []string{"root", "state", "config", "backend", "tenant"} {
		if variable := "RECALL_" + strings.ToUpper(name); os.Getenv(variable) != "" && !slices.Contains(slices.Concat(request.Flags, request.ServerFlags), "--"+name) {
			result.Warn(fmt.Sprintf("%s may not see %s; give setup --%s to record it", client.Title, variable, name))
		}
	}
	return result, nil
}

// lastingFlags checks the settings now, since a hook fails silently, and makes them hold in any directory.
func (a *app) lastingFlags(settings []setting) ([]string, error) {
	w, err := a.workspace(false, "setup")
	if err != nil {
		return nil, err
	}
	defer w.Close()
	if a.settings.rootsGiven {
		if _, err := w.Engine(); err != nil {
			return nil, err
		}
	}
	for i, s := range settings {
		switch {
		case s.name == "root":
			settings[i].value, err = absoluteRoot(s.value)
		case s.value != "" && (s.name == "state" || s.name == "config"):
			settings[i].value, err = filepath.Abs(s.value)
		}
		if err != nil {
			return nil, err
		}
	}
	return flagsOf(settings), nil
}

func absoluteRoot(text string) (string, error) {
	memory, err := new(config.File).Locate(config.Request{Roots: []string{text}})
	if err != nil {
		return "", err
	}
	root := memory.Roots[0]
	if root.Name != "" {
		return root.Name + "=" + root.Dir, nil
	}
	return root.Dir, nil
}

// ownPath prefers the entry on PATH, which a package manager keeps pointing at the newest version.
func ownPath() (string, error) {
	program, err := os.Executable()
	if err != nil {
		return "", fmt.Errorf("recall cannot tell where it is installed: %w", err)
	}
	if onPath, err := exec.LookPath("recall"); err == nil {
		own, _ := os.Stat(program)
		if other, _ := os.Stat(onPath); os.SameFile(own, other) {
			return filepath.Abs(onPath)
		}
	}
	return program, nil
}

type setupResult struct {
	retrieve.Status
	Client  string         `json:"client"`
	DryRun  bool           `json:"dryRun"`
	Changes []setup.Change `json:"changes"`
	Next    string         `json:"next,omitempty"` // what the user still has to do

	title string
}

func (r *setupResult) changesAnything() bool {
	return slices.ContainsFunc(r.Changes, func(c setup.Change) bool { return c.Action == setup.Written || c.Action == setup.Removed })
}

func (r *setupResult) lines() (lines []string) {
	for _, c := range r.Changes {
		action := string(c.Action)
		if c.Action == setup.Kept {
			action = "kept as you edited it"
		} else if r.DryRun && (c.Action == setup.Written || c.Action == setup.Removed) {
			action = "would be " + action
		}
		lines = append(lines, fmt.Sprintf("%-7s%s: %s", c.Part, action, c.File))
		if c.Command != "" {
			lines = append(lines, "       runs "+c.Command)
		}
		if c.Dropped != "" {
			lines = append(lines, "       no longer with "+c.Dropped+"; to keep a flag, give it to setup")
		}
	}
	return lines
}

const (
	wasDryRun       = "This was a dry run: nothing was changed."
	nothingToChange = "Nothing had to change."
)

func (r *setupResult) Text() string {
	lines := r.lines()
	switch {
	case r.DryRun:
		lines = append(lines, wasDryRun)
	case !r.changesAnything():
		lines = append(lines, nothingToChange)
	case r.Next != "":
		lines = append(lines, r.Next)
	}
	return strings.Join(lines, "\n")
}
