package main

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"
)

// request sends headers as name and value in turn.
func (h *agentsHome) request(method, url string, body io.Reader, headers ...string) (status int, text string) {
	h.t.Helper()
	request, err := http.NewRequestWithContext(h.t.Context(), method, url, body)
	h.must(err)
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Accept", "application/json, text/event-stream")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host, request.Close = request.Header.Get("Host"), true
	response, err := http.DefaultClient.Do(request)
	h.must(err)
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	h.must(err)
	return response.StatusCode, string(reply)
}

func TestServeJSONRoutes(t *testing.T) {
	h := newAgentsHome(t)
	url, _ := h.serve("--read-only")
	for _, c := range []struct {
		method, path, body string
		status             int
		want               string
	}{
		{"GET", "/healthz", "", 200, `"ok":true`},
		{"POST", "/v1/memory_search", agentsQuestion, 200, `"selectedProjectId":"atlas"`},
		{"POST", "/v1/memory_overview", "", 200, `"overview"`},
		{"POST", "/v1/memory_search", `{"query":`, 400, "not a JSON object"},
		{"POST", "/v1/memory_search", `{}`, 400, "query is missing"},
		{"POST", "/v1/memory_get", `{"ids": ["no.md"]}`, 404, `"missingIds":["no.md"]`},
		{"POST", "/v1/memory_log", `{"text": "x"}`, 404, "--read-only"},
		{"GET", "/v1/memory_search", "", 405, "takes POST"},
	} {
		status, text := h.request(c.method, url+c.path, strings.NewReader(c.body))
		var result agentsResult
		if err := json.Unmarshal([]byte(text), &result); err != nil || status != c.status || result.OK != (status == 200) || !strings.Contains(text, c.want) {
			t.Errorf("%s %s %s: %d %s", c.method, c.path, c.body, status, text)
		}
	}
}

func TestServeChecksHostAndOriginOnEveryRoute(t *testing.T) {
	h := newAgentsHome(t)
	url, _ := h.serve("--allow-host", "memory.test")
	for _, path := range []string{"/", "/healthz", "/mcp", "/v1/memory_overview", "/inspect/x", "/assets/x", "/nothing"} {
		for header, refused := range map[[2]string]bool{
			{"Host", "other.test"}: true, {"Host", "localhost.other.test"}: true, {"Origin", "https://other.test"}: true,
			{"Origin", "null"}: true, {"Origin", "http://127.0.0.1:1"}: true,
			{"Host", "LOCALHOST:1"}: false, {"Host", "[::1]:1"}: false, {"Host", "memory.test"}: false, {"Origin", url}: false,
		} {
			for _, method := range []string{"GET", "POST"} {
				if status, text := h.request(method, url+path, nil, header[:]...); (status == http.StatusForbidden) != refused {
					t.Errorf("%s %s with %v: %d %.100s", method, path, header, status, text)
				}
			}
		}
	}
}

func TestServeAsksForTheToken(t *testing.T) {
	h := newAgentsHome(t)
	h.env = append(h.env, "RECALL_TOKEN=sesame")
	url, _ := h.serve()
	for path, body := range map[string]string{"/v1/memory_search": agentsQuestion, "/mcp": mcpCall(1, "memory_search", agentsQuestion)} {
		for authorization, want := range map[string]int{"": 401, "Bearer": 401, "Bearer sesam": 401, "Basic sesame": 401, "Bearer sesame": 200, "bearer sesame": 200} {
			status, text := h.request("POST", url+path, strings.NewReader(body), "Authorization", authorization)
			if status != want || strings.Contains(text, "PostgreSQL") != (want == 200) {
				t.Errorf("%s with %q: %d %s", path, authorization, status, text)
			}
		}
	}
	for path, refused := range map[string]bool{"/": false, "/healthz": false, "/assets/x": false, "/inspect/x": true, "/assets/../inspect/x": true, "/assets/%2e%2e/inspect/x": true} {
		if status, _ := h.request("GET", url+path, nil); (status == http.StatusUnauthorized) != refused {
			t.Errorf("%s without a token: %d", path, status)
		}
	}
}

// post opens a connection and sends the head of a request.
func (h *agentsHome) post(url, path string, length int) net.Conn {
	connection, err := net.Dial("tcp", strings.TrimPrefix(url, "http://"))
	h.must(err)
	h.t.Cleanup(func() { connection.Close() })
	_, err = fmt.Fprintf(connection, "POST %s HTTP/1.1\r\nHost: localhost\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n", path, length)
	h.must(err)
	return connection
}

func (h *agentsHome) response(connection net.Conn) (status int, text string) {
	response, err := http.ReadResponse(bufio.NewReader(connection), nil)
	h.must(err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	h.must(err)
	return response.StatusCode, string(body)
}

func TestServeNamesTheSizeLimit(t *testing.T) {
	h := newAgentsHome(t)
	url, _ := h.serve()
	for _, path := range []string{"/v1/memory_search", "/mcp"} {
		if status, text := h.response(h.post(url, path, 9<<20)); status != 413 || !strings.Contains(text, "8 MB") {
			t.Errorf("%s: %d %s", path, status, text)
		}
		unannounced := io.MultiReader(strings.NewReader(strings.Repeat(" ", 8<<20+1)))
		if status, text := h.request("POST", url+path, unannounced); status != 413 || !strings.Contains(text, "8 MB") {
			t.Errorf("%s in chunks: %d %s", path, status, text)
		}
	}
}

func TestServeClientsThatStallBlockNobody(t *testing.T) {
	h := newAgentsHome(t)
	url, _ := h.serve()
	h.post(url, "/v1/memory_search", 100) // and never the body
	// A warning repeats the name of an unknown argument, so this reply is more than the sockets hold.
	large := fmt.Sprintf(`{%q: 1}`, strings.Repeat("x", 7<<20))
	deaf := h.post(url, "/v1/memory_overview", len(large))
	_, err := io.WriteString(deaf, large)
	h.must(err)
	_, err = io.CopyN(io.Discard, deaf, 1<<10)
	h.must(err)
	if status, text := h.request("POST", url+"/v1/memory_search", strings.NewReader(agentsQuestion)); status != 200 {
		t.Errorf("%d %s", status, text)
	}
}

func TestServeFinishesACallBeforeItStops(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs signals")
	}
	h := newAgentsHome(t)
	url, process := h.serve()
	h.request("POST", url+"/v1/memory_overview", nil) // the index is built
	call := h.post(url, "/v1/memory_search", len(agentsQuestion))
	if status, _ := h.response(call); status != http.StatusContinue {
		t.Fatalf("the call was not begun: %d", status)
	}
	h.must(process.Process.Signal(syscall.SIGTERM))
	time.Sleep(100 * time.Millisecond) // lets the shutdown begin; the test holds either way
	_, err := io.WriteString(call, agentsQuestion)
	if status, text := h.response(call); status != 200 || !strings.Contains(text, "PostgreSQL") {
		t.Errorf("%d %s", status, text)
	}
	h.must(errors.Join(err, process.Wait()))
}
