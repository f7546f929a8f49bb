package cli

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"github.com/recall/recall/corpus"
	"github.com/recall/recall/internal/ops"
	"github.com/recall/recall/retrieve"
)

// settings are the flags that every command takes.
type settings struct {
	roots         []string
	state         string
	role, session string
	readOnly      bool

	rootsGiven bool // set by workspace: the roots were named, not discovered
}

func (s *settings) register(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringArrayVar(&s.roots, "root", nil, "the memory tree, as `DIR` or NAME=DIR; may repeat (env RECALL_ROOT)")
	flags.StringVar(&s.state, "state", "", "`DIR` for indexes and traces (env RECALL_STATE; default: the user's cache)")
	flags.StringVar(&s.role, "role", "", "act as this agent role (env OCTOBOTS_ID)")
	flags.StringVar(&s.session, "session", "", "the tracker session (default \"default\")")
	flags.BoolVar(&s.readOnly, "read-only", false, "refuse every write")
}

// workspace resolves the settings. A long-lived process watches the tree.
func (s *settings) workspace(longLived bool) (*ops.Workspace, error) {
	w := &ops.Workspace{ReadOnly: s.readOnly}
	w.Role, w.Session, w.Watch = cmp.Or(s.role, os.Getenv("OCTOBOTS_ID")), cmp.Or(s.session, retrieve.DefaultSession), longLived
	if w.Cwd = os.Getenv("CLAUDE_PROJECT_DIR"); !longLived {
		w.Cwd, _ = os.Getwd()
	}
	roots := s.roots
	if len(roots) == 0 {
		roots = filepath.SplitList(os.Getenv("RECALL_ROOT"))
	}
	s.rootsGiven = len(roots) > 0
	for _, text := range roots {
		root := corpus.Root{Dir: text}
		if name, dir, named := strings.Cut(text, "="); named {
			root = corpus.Root{Name: name, Dir: dir}
		}
		w.Roots = append(w.Roots, root)
	}
	if len(w.Roots) == 1 {
		w.WriteRoot = w.Roots[0].Dir
	}
	var err error
	if w.StateDir = cmp.Or(s.state, os.Getenv("RECALL_STATE")); w.StateDir == "" {
		w.StateDir, err = retrieve.DefaultStateDir()
	}
	return w, err
}
