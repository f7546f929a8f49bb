package main

import (
	"bufio"
	"context"
	"crypto/rand"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

// A clusterHost is a scratch machine: a home, and an environment with no settings of the real one.
type clusterHost struct {
	t   *testing.T
	dir string
	env []string
}

func newClusterHost(t *testing.T, env ...string) *clusterHost {
	dir := t.TempDir()
	return &clusterHost{t, dir, append(env, "HOME="+dir, "USERPROFILE="+dir, "AppData="+dir, "LocalAppData="+dir, "RECALL_STATE="+filepath.Join(dir, ".state"))}
}

func (h *clusterHost) write(name, text string) {
	path := filepath.Join(h.dir, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		h.t.Fatal(err)
	}
}

func (h *clusterHost) command(line string) *exec.Cmd {
	ctx, cancel := context.WithTimeout(h.t.Context(), 5*time.Minute)
	h.t.Cleanup(cancel)
	command := exec.CommandContext(ctx, "recall", strings.Fields(line)...)
	command.Dir, command.Env = h.dir, h.env
	return command
}

func (h *clusterHost) want(status int, text, line string) string {
	h.t.Helper()
	command := h.command(line)
	out, _ := command.CombinedOutput()
	if got := command.ProcessState.ExitCode(); got != status || !strings.Contains(string(out), text) {
		h.t.Errorf("recall %s: exit %d, %q; want %d and %q", line, got, out, status, text)
	}
	return string(out)
}

// start runs a command until the test ends. await returns its next line that holds some text.
func (h *clusterHost) start(line string) (await func(text string) string) {
	command := h.command(line)
	out, err := command.StdoutPipe()
	if command.Stderr = command.Stdout; err != nil || command.Start() != nil {
		h.t.Fatalf("recall %s did not start", line)
	}
	h.t.Cleanup(func() { _ = command.Wait() }) // its context kills it
	lines := bufio.NewScanner(out)
	return func(text string) string {
		h.t.Helper()
		for lines.Scan() {
			if h.t.Log(lines.Text()); strings.Contains(lines.Text(), text) {
				return lines.Text()
			}
		}
		h.t.Fatalf("recall %s ended without printing %q", line, text)
		return ""
	}
}

func (h *clusterHost) serve(flags string) (url string) {
	const announcement = "listening on "
	return strings.TrimPrefix(h.start("serve --addr 127.0.0.1:0 "+flags)(announcement), announcement)
}

func clusterCall(t *testing.T, method, url, token, body string) string {
	t.Helper()
	request, err := http.NewRequest(method, url, strings.NewReader(body))
	if err != nil {
		t.Fatal(err)
	}
	request.Header.Set("Authorization", "Bearer "+token)
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func clusterIndex(t *testing.T) string {
	server := os.Getenv("RECALL_TEST_OPENSEARCH")
	if server == "" {
		t.Skip("RECALL_TEST_OPENSEARCH names no server; run .ci/opensearch test")
	}
	url := server + "/test-" + strings.ToLower(rand.Text())
	t.Cleanup(func() { clusterCall(t, http.MethodDelete, url, "", "") })
	return url
}

func TestBackendIndexWatch(t *testing.T) {
	for name, backend := range map[string]func(*testing.T) string{"bleve": func(*testing.T) string { return "bleve" }, "opensearch": clusterIndex} {
		t.Run(name, func(t *testing.T) {
			h := newClusterHost(t, "RECALL_BACKEND="+backend(t))
			h.want(1, "does not exist", "index --watch --root notes")
			h.write("notes/one.md", "heron")
			await := h.start("index --watch --root notes")
			await("1 added, 0 changed")
			h.write("notes/deep/two.md", "otter")
			await("1 added, 0 changed")
			if err := os.Remove(filepath.Join(h.dir, "notes/one.md")); err != nil {
				t.Fatal(err)
			}
			await("1 removed")
			h.want(0, "0 added, 0 changed, 0 removed, 0 skipped, 1 unchanged", "index --root notes")
		})
	}
}

func TestOpenSearchSettings(t *testing.T) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if user, password, _ := r.BasicAuth(); user+":"+password != "ada:secret-1" && r.Header.Get("Authorization") != "Bearer secret-2" {
			w.WriteHeader(http.StatusUnauthorized)
		}
		fmt.Fprint(w, `{"docs":[{"found":false}]}`)
	}))
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	defer server.Close()
	backend, trust := "RECALL_BACKEND="+server.URL+"/memory", "RECALL_BACKEND_CA=ca.pem"
	for _, c := range []struct {
		env, tokens, line string
		status            int
		want              string
	}{
		{"", "", "overview", 1, "certificate"},
		{trust, "", "overview", 1, "access was refused"},
		{trust + " RECALL_BACKEND_USER=ada RECALL_BACKEND_PASSWORD=secret-1", "", "search heron --tenant ada", 1, `"ada" has never been pushed`},
		{trust + " RECALL_BACKEND_TOKEN=secret-2 RECALL_TENANT=bob", "", "list", 1, `"bob" has never been pushed`},
		{"RECALL_BACKEND_PASSWORD=secret-1", "", "list", 2, "set both"},
		{"RECALL_BACKEND_CA=tokens", "", "list", 2, "PEM certificates"},
		{"RECALL_BACKEND_KEY=secret-3", "", "list", 2, "RECALL_BACKEND_CERT"},
		{"RECALL_BACKEND_TIMEOUT=5", "", "list", 2, "a duration"},
		{"", "", "list --backend " + strings.Replace(server.URL, "//", "//ada:secret-1@", 1) + "/memory", 2, "no credentials"},
		{"", "", "list --tenant ../ada", 2, "a tenant's name"},
		{"", "", "list --backend bleve --tenant ada", 2, "needs --backend"},
		{"", "", "index", 2, "give --root"},
		{"", "# none", "serve --addr 0 --tenant-tokens tokens", 2, "has no tokens"},
		{"", "ada secret", "serve --addr 0 --tenant-tokens tokens", 2, "line 1"},
		{"", "ada secret-0123456789\nbob secret-0123456789", "serve --addr 0 --tenant-tokens tokens", 2, "the same token"},
		{"", "ada secret-0123456789", "serve --addr 0 --tenant-tokens tokens --root .", 2, "give no root"},
	} {
		h := newClusterHost(t, append(strings.Fields(c.env), backend)...)
		h.write("ca.pem", string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))
		h.write("tokens", c.tokens)
		if out := h.want(c.status, c.want, c.line); strings.Contains(out, "secret") {
			t.Errorf("recall %s shows a secret: %s", c.line, out)
		}
	}
}

func TestOpenSearchServesTenants(t *testing.T) {
	backend := "RECALL_BACKEND=" + clusterIndex(t)
	pusher, node := newClusterHost(t, backend), newClusterHost(t, backend)
	editors := map[string]string{"ada": "Helix", "bob": "Kakoune"}
	for tenant, editor := range editors {
		pusher.write(tenant+"/editor.md", "My editor is "+editor+".\n")
		pusher.write(tenant+"/"+editor+".md", "A note.\n")
		pusher.want(0, "2 added", "index --root "+tenant+" --tenant "+tenant)
	}
	node.write(".claude/projects/-home-x/memory/MEMORY.md", "My editor is Nano.\n") // found here, but not named
	node.want(0, "Helix", "search my editor --tenant ada")
	node.write("tokens", "# tenant, token\nada ada-0123456789abcdef\nbob bob-0123456789abcdef\n")
	url := node.serve("--tenant-tokens tokens")

	for tool, arguments := range map[string]string{"search": `{"query":"which editor do I use?"}`, "get": `{"ids":["editor.md"]}`, "list": "{}"} {
		for tenant, other := range map[string]string{"ada": "bob", "bob": "ada"} {
			got := clusterCall(t, http.MethodPost, url+"/v1/memory_"+tool, tenant+"-0123456789abcdef", arguments)
			if !strings.Contains(got, editors[tenant]) || strings.Contains(got, editors[other]) || strings.Contains(got, "Nano") {
				t.Errorf("%s for %s gives %s", tool, tenant, got)
			}
		}
	}
	for tenant, other := range map[string]string{"ada": "bob", "bob": "ada"} {
		if trace := node.want(0, editors[tenant], "trace show last --json --tenant "+tenant); strings.Contains(trace, editors[other]) {
			t.Errorf("the trace of %s is %s", tenant, trace)
		}
	}
	var result struct{ Overview struct{ Files int } }
	overview := clusterCall(t, http.MethodPost, url+"/v1/memory_overview", "bob-0123456789abcdef", "{}")
	if err := json.Unmarshal([]byte(overview), &result); err != nil || result.Overview.Files != 2 {
		t.Errorf("the overview is %s", overview)
	}
	if got := clusterCall(t, http.MethodPost, url+"/v1/memory_list", "eve-0123456789abcdef", "{}"); !strings.Contains(got, "token is missing or wrong") {
		t.Errorf("an unknown token gets %s", got)
	}
}
