package serve

import (
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/recall/recall/corpus"
	"github.com/recall/recall/internal/ops"
)

func lockerWorkspace(t *testing.T, number string) *ops.Workspace {
	w := new(ops.Workspace)
	w.Roots, w.StateDir = []corpus.Root{{Dir: t.TempDir()}}, t.TempDir()
	if err := os.WriteFile(filepath.Join(w.Roots[0].Dir, "gym.md"), []byte("My locker is "+number+".\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { w.Close() })
	return w
}

func TestATokenReachesOnlyItsTenant(t *testing.T) {
	config := Config{Workspace: lockerWorkspace(t, "#1000"), Ops: ops.Table()}
	access := Access{Token: "general", Tenants: map[string]*ops.Workspace{"first": lockerWorkspace(t, "#1001"), "second": lockerWorkspace(t, "#1002")}}
	door := newDoor(config.Workspace, access, &net.TCPAddr{IP: net.IPv6loopback})
	handler := door.guard(routes(config, door.workspaces()))
	const arguments = `{"ids": ["gym.md"]}`
	for path, body := range map[string]string{
		"/v1/memory_get": arguments,
		"/mcp":           `{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "memory_get", "arguments": ` + arguments + `}}`,
	} {
		for token, want := range map[string]string{"first": "#1001", "second": "#1002", "general": "", "": ""} {
			request := httptest.NewRequest(http.MethodPost, "http://localhost"+path, strings.NewReader(body))
			request.Header = http.Header{"Authorization": {"Bearer " + token}, "Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
			reply := httptest.NewRecorder()
			handler.ServeHTTP(reply, request)
			for _, number := range []string{"#1000", "#1001", "#1002"} {
				if strings.Contains(reply.Body.String(), number) != (number == want) || (reply.Code == http.StatusUnauthorized) != (want == "") {
					t.Errorf("%s with %q: %d %s", path, token, reply.Code, reply.Body)
				}
			}
		}
	}
}

// The addresses here are only compared: nothing listens.
func TestOnlyAServerBeyondLoopbackAnswersToOtherAddresses(t *testing.T) {
	for _, ip := range []net.IP{net.IPv6loopback, net.IPv4zero} {
		door := newDoor(nil, Access{Addr: ":80", Token: "t", Hosts: []string{"Memory.Test:443"}}, &net.TCPAddr{IP: ip})
		for host, want := range map[string]bool{"192.0.2.1:80": !ip.IsLoopback(), "127.0.0.1": true, "memory.test.": true, "other.test": false, "": false} {
			if door.answersTo(host) != want {
				t.Errorf("on %v, answering to %q is not %v", ip, host, want)
			}
		}
	}
}
