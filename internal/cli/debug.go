package cli

import (
	"github.com/spf13/cobra"

	"github.com/recall/recall/internal/ops"
)

func (a *app) addDebugCommands(*cobra.Command) {}

func recordTraces(*ops.Workspace, string) {}
