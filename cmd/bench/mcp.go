package main

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
)

// A server is `recall mcp` behind the least client that will do, so that the time is the server's.
type server struct {
	*coprocess
	calls int
}

type rpcRequest[P any] struct {
	Version string `json:"jsonrpc"`
	ID      int    `json:"id"`
	Method  string `json:"method"`
	Params  P      `json:"params"`
}

type searchCall struct {
	Name      string `json:"name"`
	Arguments struct {
		Query string `json:"query"`
		Route string `json:"route,omitempty"`
	} `json:"arguments"`
}

type answer struct {
	OK       bool
	Error    string
	Warnings []string
	Context  string
	Refs     struct{ Files []string }
}

func startServer(ctx context.Context, box sandbox, recall string) (*server, error) {
	c, err := startCoprocess(box.command(ctx, recall, "mcp"))
	if err != nil {
		return nil, err
	}
	hello := json.RawMessage(`{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}`)
	if _, err = c.exchange(rpcRequest[json.RawMessage]{"2.0", 0, "initialize", hello}, new(struct{})); err == nil {
		_, err = io.WriteString(c.in, `{"jsonrpc":"2.0","method":"notifications/initialized"}`+"\n")
	}
	return &server{coprocess: c}, err
}

// search adds one call to the sample. A failure or a warning is an error: neither is the work to be timed.
func (s *server) search(q question, into *sample) (answer, error) {
	call := searchCall{Name: "memory_search"}
	call.Arguments.Query, call.Arguments.Route = q.Query, q.Route
	var reply struct {
		Result struct{ StructuredContent answer }
	}
	s.calls++
	elapsed, err := s.exchange(rpcRequest[searchCall]{"2.0", s.calls, "tools/call", call}, &reply)
	a := reply.Result.StructuredContent
	if err == nil && (!a.OK || len(a.Warnings) > 0) {
		err = fmt.Errorf("memory_search for %q: error %q, warnings %q", q.Query, a.Error, a.Warnings)
	}
	into.add(elapsed, len(a.Refs.Files) > 0)
	return a, err
}
