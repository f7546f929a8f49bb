package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/rogpeppe/go-internal/diff"
)

func TestMCPOverStdio(t *testing.T) {
	h := newAgentsHome(t)
	checkMCPSession(h, h.stdio())
}

func TestMCPOverHTTP(t *testing.T) {
	h := newAgentsHome(t)
	url, _ := h.serve()
	checkMCPSession(h, h.connect(&mcp.StreamableClientTransport{Endpoint: url + "/mcp"}))
}

func checkMCPSession(h *agentsHome, session *mcp.ClientSession) {
	t := h.t
	if got := h.call(session, "memory_search", agentsQuestion); !got.OK || !strings.Contains(got.Context, "PostgreSQL") || got.text != got.Context {
		t.Errorf("search: %+v", got)
	}
	if got := h.call(session, "memory_log", `{"text": "Bought a theremin"}`); !got.OK {
		t.Errorf("log: %+v", got)
	}
	if got := h.call(session, "memory_search", `{"query": "when did I buy the theremin?"}`); !strings.Contains(got.text, "Bought a theremin") {
		t.Errorf("a line that was just logged: %+v", got)
	}
	h.write("gym.md", "My locker is number 5521.\n")
	if got := h.call(session, "memory_search", `{"query": "what is my locker number?"}`); !strings.Contains(got.text, "5521") {
		t.Errorf("a note that was just written: %+v", got)
	}
	if got := h.call(session, "memory_get", `{"path": "gym.md", "colour": "red"}`); !strings.Contains(got.text, "5521") ||
		!strings.Contains(got.text, `"colour"`) || !strings.Contains(strings.Join(got.Warnings, ""), `"colour"`) {
		t.Errorf("an unknown argument: %+v", got)
	}
	for _, c := range []struct{ tool, arguments, want string }{
		{"memory_search", `{}`, "query is missing"},
		{"memory_search", `{"query": "a", "limit": 500}`, "from 1 to 50"},
		{"memory_search", `{"query": ["a"]}`, "a string"},
		{"memory_search", `{"query": "a", "project": "nowhere"}`, "no project"},
		{"memory_get", `{"ids": ["missing.md"]}`, "missing.md"},
	} {
		if got := h.call(session, c.tool, c.arguments); !got.isError || got.OK || got.text != got.Error || !strings.Contains(got.Error, c.want) {
			t.Errorf("%s %s: %+v", c.tool, c.arguments, got)
		}
	}
}

func TestMCPToolList(t *testing.T) {
	const golden = "testdata/agents_tools.json"
	h := newAgentsHome(t)
	list, err := h.stdio().ListTools(t.Context(), nil)
	h.must(err)
	got, err := json.MarshalIndent(list.Tools, "", "  ")
	h.must(err)
	if got = append(got, '\n'); *update {
		h.must(os.WriteFile(golden, got, 0o644))
	}
	want, err := os.ReadFile(golden)
	h.must(err)
	if changes := diff.Diff(golden, want, "tools/list", got); changes != nil {
		t.Errorf("if this is meant, run go test ./cmd/recall -run TestMCPToolList -update\n%s", changes)
	}
}

func TestMCPToolsFitEveryClient(t *testing.T) {
	const limit = 2000 // Claude Code cuts longer texts
	h := newAgentsHome(t)
	session := h.stdio("--tools", "all")
	if text := session.InitializeResult().Instructions; len(text) > limit || !strings.Contains(text, "memory_search") {
		t.Errorf("the instructions have %d bytes: %s", len(text), text)
	}
	for tool, err := range session.Tools(t.Context(), nil) {
		h.must(err)
		// Decoding fails on a list of types and on a schema that is just true, for which clients drop a tool.
		var schema struct {
			Type       string
			Properties map[string]struct{ Type, Description string }
		}
		text, err := json.Marshal(tool.InputSchema)
		h.must(errors.Join(err, json.Unmarshal(text, &schema)))
		if schema.Type != "object" || schema.Properties == nil || len(tool.Description) > limit || *tool.Annotations.OpenWorldHint {
			t.Errorf("%s: %+v", tool.Name, tool)
		}
		for name, property := range schema.Properties {
			if property.Type == "" || property.Description == "" {
				t.Errorf("%s has an undescribed argument %s", tool.Name, name)
			}
		}
	}
}

func TestMCPOffersOnlyWhatWasAskedFor(t *testing.T) {
	h := newAgentsHome(t)
	reading := []string{"memory_get", "memory_list", "memory_overview", "memory_search"}
	for _, flag := range []string{"--read-only", "--tools=search"} {
		session := h.stdio(flag)
		var names []string
		for tool, err := range session.Tools(t.Context(), nil) {
			h.must(err)
			names = append(names, tool.Name)
		}
		if !slices.Equal(names, reading) || strings.Contains(session.InitializeResult().Instructions, "memory_write") {
			t.Errorf("%s offers %v, and says: %s", flag, names, session.InitializeResult().Instructions)
		}
		if _, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: "memory_log", Arguments: json.RawMessage(`{"text": "x"}`)}); err == nil {
			t.Errorf("%s lets memory_log be called", flag)
		}
	}
}

const mcpHandshake = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}
{"jsonrpc":"2.0","method":"notifications/initialized"}
`

func mcpCall(id int, tool, arguments string) string {
	return fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/call","params":{"name":%q,"arguments":%s}}`+"\n", id, tool, arguments)
}

func TestMCPStdoutIsOnlyJSONRPC(t *testing.T) {
	h := newAgentsHome(t)
	h.write("bad.md", "---\ndescription: fix: retry\n\x00\x01")
	h.must(os.Symlink("nowhere", filepath.Join(h.root, "dangling.md")))
	process := h.command("mcp", "--json")
	// Input ends at once, and no bad line costs the calls after it their replies.
	process.Stdin = strings.NewReader(mcpHandshake + mcpCall(1, "memory_get", `{"ids":["no.md"]}`) + mcpCall(2, "no_tool", `{}`) +
		"nonsense\n\n[]\n" + `{"id":3,"jsonrpc":"1.0"}` + "\r\n" + mcpCall(4, "memory_search", `{"query":"`+strings.Repeat("x", 9<<20)+`"}`) +
		strings.TrimSpace(mcpCall(5, "memory_search", agentsQuestion)))
	output, err := process.Output()
	h.must(err)
	replies := make(map[string]string)
	for line := range strings.Lines(string(output)) {
		var message struct {
			JSONRPC string
			ID      json.RawMessage
		}
		if json.Unmarshal([]byte(line), &message) != nil || message.JSONRPC != "2.0" {
			t.Errorf("not JSON-RPC: %s", line)
		}
		replies[string(message.ID)] += line
	}
	for id, want := range map[string]string{"0": "serverInfo", "1": `"isError":true`, "2": "no_tool", "null": "-32700", "3": "-32600", "4": "8 MB", "5": "PostgreSQL"} {
		if !strings.Contains(replies[id], want) {
			t.Errorf("the reply to %s lacks %s: %s", id, want, replies[id])
		}
	}
}

func TestMCPClientThatNeverReadsBlocksNobody(t *testing.T) {
	h := newAgentsHome(t)
	stalled := h.command("mcp")
	stdin, err := stalled.StdinPipe()
	h.must(err)
	stdout, err := stalled.StdoutPipe()
	h.must(errors.Join(err, stalled.Start()))
	_, err = io.WriteString(stdin, mcpHandshake)
	for id := 1; id <= 100; id++ { // the replies are far more than a pipe holds
		_, failed := io.WriteString(stdin, mcpCall(id, "memory_search", agentsQuestion))
		err = errors.Join(err, failed)
	}
	h.must(err)
	_, err = io.CopyN(io.Discard, stdout, 4<<10) // it has begun to answer
	h.must(err)
	h.must(h.command("index", "--full").Run())
	for range 2 {
		if got := h.call(h.stdio(), "memory_search", agentsQuestion); !strings.Contains(got.text, "PostgreSQL") {
			t.Errorf("%+v", got)
		}
	}
}
