package serve

import (
	"strings"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/recall/recall/internal/ops"
)

// Schemas are written out, not inferred: inference gives nullable lists, which Gemini
// rejects, and forbids the extra arguments that recall accepts with a warning.

type objectSchema struct {
	Type       string                 `json:"type"`
	Properties map[string]valueSchema `json:"properties"`
	Required   []string               `json:"required,omitempty"`
}

type valueSchema struct {
	Type        ops.Kind     `json:"type"`
	Description string       `json:"description,omitempty"`
	Enum        []string     `json:"enum,omitempty"`
	Minimum     *int         `json:"minimum,omitempty"`
	Maximum     *int         `json:"maximum,omitempty"`
	Items       *valueSchema `json:"items,omitempty"`
}

func toolOf(op ops.Op) *mcp.Tool {
	schema := objectSchema{Type: "object", Properties: make(map[string]valueSchema)}
	for _, p := range op.Params {
		value := valueSchema{Type: p.Kind, Description: p.Help, Enum: p.Enum, Minimum: p.Min, Maximum: p.Max}
		if p.Kind == ops.Strings {
			value.Items = &valueSchema{Type: ops.String}
		}
		if schema.Properties[p.Name] = value; p.Required {
			schema.Required = append(schema.Required, p.Name)
		}
	}
	return &mcp.Tool{
		Name: op.Name, Description: strings.TrimSpace(op.Summary + ". " + op.Detail), InputSchema: schema,
		// Both pointers mean true when unset.
		Annotations: &mcp.ToolAnnotations{ReadOnlyHint: op.Effect == ops.Reads, DestructiveHint: new(op.Effect == ops.Rewrites), OpenWorldHint: new(false)},
	}
}
