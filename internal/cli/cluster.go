package cli

import (
	"github.com/spf13/cobra"

	"github.com/recall/recall/internal/ops"
)

type cluster struct{}

func (c *cluster) register(*cobra.Command) {}

func (c *cluster) connect(*ops.Workspace, bool) error { return nil }

// tenants returns the workspace of each bearer token that is bound to a tenant.
func (c *cluster) tenants(*ops.Workspace) (map[string]*ops.Workspace, error) { return nil, nil }
