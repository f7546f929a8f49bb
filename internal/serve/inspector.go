package serve

import (
	"net/http"

	"github.com/recall/recall/internal/ops"
)

// mountInspector serves the page at / and /assets/, and its data below /inspect/.
func mountInspector(*http.ServeMux, func(*http.Request) *ops.Workspace) {}
