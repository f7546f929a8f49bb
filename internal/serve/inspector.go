package serve

import (
	"embed"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"path"
	"slices"

	"github.com/recall/recall/internal/inspect"
	"github.com/recall/recall/internal/ops"
	"github.com/recall/recall/internal/traces"
	"github.com/recall/recall/retrieve"
)

//go:embed inspector
var inspectorFiles embed.FS

// Trusted Types with no policy make every assignment of HTML throw, so a slip in a script cannot turn a note into markup.
const inspectorPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types 'none'"

// mountInspector serves the page at / and /assets/, and its data below /inspect/.
func mountInspector(mux *http.ServeMux, workspaceOf func(*http.Request) *ops.Workspace) {
	mux.HandleFunc("GET /{$}", func(w http.ResponseWriter, _ *http.Request) { sendAsset(w, "index.html") })
	mux.HandleFunc("GET /assets/{name}", func(w http.ResponseWriter, r *http.Request) { sendAsset(w, "assets/"+r.PathValue("name")) })
	of := func(r *http.Request) *inspection { return &inspection{r, workspaceOf(r)} }
	mux.Handle("POST /inspect/search", answer(of, (*inspection).search))
	mux.Handle("POST /inspect/why", answer(of, (*inspection).why))
	mux.Handle("POST /inspect/tools/{tool}", answer(of, func(i *inspection) (ops.Result, error) { return i.call(i.PathValue("tool")) }))
	mux.Handle("GET /inspect/traces", answer(of, (*inspection).traces))
	mux.Handle("GET /inspect/traces/{id}", answer(of, (*inspection).trace))
	mux.Handle("GET /inspect/traces/{id}/replay", answer(of, (*inspection).replay))
	mux.Handle("GET /inspect/doctor", answer(of, (*inspection).doctor))
}

func sendAsset(w http.ResponseWriter, name string) {
	// Not package mime: a Windows registry may call a script text/plain.
	types := map[string]string{".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
	data, err := inspectorFiles.ReadFile("inspector/" + name)
	if err != nil {
		refuse(w, http.StatusNotFound, "the inspector has no file %.60q; open /", name)
		return
	}
	w.Header().Set("Content-Type", types[path.Ext(name)]+"; charset=utf-8")
	w.Header().Set("Content-Security-Policy", inspectorPolicy)
	w.Header().Set("Referrer-Policy", "no-referrer")
	w.Header().Set("Cache-Control", "no-cache")
	_, _ = w.Write(data) // a client that has left needs no answer
}

// An inspection is one request of the page.
type inspection struct {
	*http.Request
	workspace *ops.Workspace
}

func answer[R any](of func(*http.Request) *inspection, run func(*inspection) (R, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		switch result, err := run(of(r)); {
		case errors.Is(err, traces.ErrNotFound):
			refuse(w, http.StatusNotFound, "this trace is not stored; it may have been cleared, or pushed out by newer ones")
		case err != nil:
			sendJSON(w, failureStatus(err), ops.FailureOf(err))
		default:
			sendJSON(w, http.StatusOK, result)
		}
	}
}

func badRequest(message string) error { return &retrieve.ArgumentError{Message: message} }

// call runs one of the four tools that read, whichever are offered to agents.
func (i *inspection) call(tool string) (ops.Result, error) {
	table := ops.Table()
	n := slices.IndexFunc(table, func(op ops.Op) bool { return op.Name == tool && op.Group == "search" && op.Effect == ops.Reads })
	if n < 0 {
		return nil, badRequest("the inspector only reads; call other tools below /v1/")
	}
	arguments, err := io.ReadAll(i.Body)
	if err != nil {
		return nil, badRequest("the request cannot be read: " + err.Error())
	}
	return table[n].Call(i.Context(), i.workspace, arguments)
}

func (i *inspection) origin() traces.Origin { return traces.OriginOf(&i.workspace.Options, "serve") }

func (i *inspection) store() *traces.Store {
	return traces.Open(i.workspace.StateDir, i.workspace.Tenant)
}

// visible keeps the page to the memory that this server serves. Other trees may share its state directory.
func (i *inspection) visible() traces.Filter {
	if i.workspace.Tenant != "" {
		return traces.Filter{Role: i.workspace.Role}
	}
	return traces.Filter{Role: i.workspace.Role, Tree: new(i.origin())}
}

func (i *inspection) search() (*inspect.View, error) {
	result, err := i.call("memory_search")
	if err != nil {
		return nil, err
	}
	return inspect.NewView(traces.Redact(result.(ops.Search).Trace, i.origin())), nil
}

type traceFeed struct {
	retrieve.Status
	Stamp  string           `json:"stamp"`
	Off    bool             `json:"off"`    // this server stores none of its own
	Traces []traces.Summary `json:"traces"` // null if the request's stamp is still the store's
}

func (i *inspection) traces() (feed *traceFeed, err error) {
	const most = 100
	query, filter := i.URL.Query(), i.visible()
	filter.Face, filter.Query, filter.Empty = query.Get("face"), query.Get("query"), query.Has("empty")
	feed = &traceFeed{Status: retrieve.Status{OK: true}, Stamp: i.store().Stamp(), Off: i.workspace.Record == nil}
	if feed.Stamp != query.Get("stamp") {
		feed.Traces, err = i.store().List(filter, most)
	}
	return feed, err
}

func (i *inspection) trace() (*inspect.View, error) {
	record, err := i.store().Find(i.PathValue("id"), i.visible())
	if err != nil {
		return nil, err
	}
	return inspect.NewView(record), nil
}

func (i *inspection) replay() (*inspect.Replay, error) {
	record, err := i.store().Find(i.PathValue("id"), i.visible())
	if err != nil {
		return nil, err
	}
	engine, err := i.workspace.Engine()
	if err != nil {
		return nil, err
	}
	return inspect.RunReplay(i.Context(), engine, i.origin(), record)
}

func (i *inspection) why() (*inspect.Why, error) {
	var args retrieve.WhyArgs
	if err := json.NewDecoder(i.Body).Decode(&args); err != nil {
		return nil, badRequest(`the request cannot be read; send {"file": "ID", "search": {"query": "..."}}`)
	}
	engine, err := i.workspace.Engine()
	if err != nil {
		return nil, err
	}
	result, err := engine.Why(i.Context(), args)
	if err != nil {
		return nil, err
	}
	return inspect.NewWhy(result, ""), nil
}

func (i *inspection) doctor() (*retrieve.DoctorResult, error) {
	engine, err := i.workspace.Engine()
	if err != nil {
		return nil, err
	}
	result, err := engine.Doctor(i.Context())
	if err == nil && i.workspace.Record != nil {
		result.Checks = append(result.Checks, inspect.CheckStore(i.store()))
	}
	return result, err
}
