// Package browsertest drives the inspector of a real recall serve in headless Chromium.
// It is a package of its own so that no other test links a browser driver.
package browsertest

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/chromedp"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/recall/recall/internal/cli"
)

// patience is long because it only ends a test that has failed.
const patience = time.Minute

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"recall": func() { os.Exit(cli.Main(os.Args[1:])) }})
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// A site is a server on a copy of the example tree, with a scratch home.
type site struct {
	t         *testing.T
	root, url string
	env       []string
	stop      func()
}

func serve(t *testing.T, env ...string) *site {
	t.Helper()
	home := t.TempDir()
	s := &site{t: t, root: filepath.Join(home, "tree")}
	must(t, os.CopyFS(s.root, os.DirFS("../../../testdata/example")))
	s.env = append(env, "HOME="+home, "USERPROFILE="+home, "RECALL_ROOT="+s.root, "RECALL_STATE="+filepath.Join(home, "state"))
	server := s.command("serve", "--addr", "127.0.0.1:0")
	out, err := server.StdoutPipe()
	must(t, err)
	must(t, server.Start())
	s.stop = func() {
		_ = server.Process.Kill() // it may have been stopped before
		_ = server.Wait()
	}
	t.Cleanup(s.stop)
	line, err := bufio.NewReader(out).ReadString('\n')
	must(t, err)
	s.url = strings.TrimSpace(strings.TrimPrefix(line, "listening on "))
	return s
}

func (s *site) command(args ...string) *exec.Cmd {
	command := exec.Command("recall", args...)
	command.Env, command.Dir = s.env, filepath.Dir(s.root)
	return command
}

// run is another process on the same memory.
func (s *site) run(stdin string, args ...string) {
	s.t.Helper()
	command := s.command(args...)
	command.Stdin = strings.NewReader(stdin)
	if out, err := command.CombinedOutput(); err != nil {
		s.t.Fatalf("recall %v: %v\n%s", args, err, out)
	}
}

func (s *site) write(name, text string) {
	s.t.Helper()
	must(s.t, os.WriteFile(filepath.Join(s.root, name), []byte(text), 0o600))
}

func startBrowser(t *testing.T) context.Context {
	t.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil {
		t.Skip("there is no chromium on PATH")
	}
	home, err := os.MkdirTemp("", "recall-browser")
	must(t, err)
	t.Cleanup(func() { os.RemoveAll(home) }) // not TempDir, which fails if a last child of the browser still writes
	options := []chromedp.ExecAllocatorOption{
		chromedp.ExecPath(path), chromedp.Env("HOME=" + home), chromedp.WindowSize(1440, 1000), chromedp.WSURLReadTimeout(patience),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // Chromium refuses to start as root without it
	}
	for flag := range strings.FieldsSeq("headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update disable-sync disable-dev-shm-usage") {
		options = append(options, chromedp.Flag(flag, true))
	}
	allocator, closeAllocator := chromedp.NewExecAllocator(context.Background(), options...)
	t.Cleanup(closeAllocator)
	browser, closeBrowser := chromedp.NewContext(allocator)
	t.Cleanup(closeBrowser)
	must(t, chromedp.Do(browser))
	return browser
}

// A tab fails its test on any uncaught exception or breach of the page's policy.
type tab struct {
	*site
	ctx context.Context
}

func (s *site) open(browser context.Context, fragment string) *tab {
	s.t.Helper()
	ctx, closeTab := chromedp.NewContext(browser)
	must(s.t, chromedp.Do(ctx))
	messages, done := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(done)
		for m, err := range messages {
			if err == nil && !strings.Contains(m.Text, "Failed to load resource") && (m.Type == "error" || m.Type == chromedp.ConsoleException) {
				s.t.Errorf("console: %s", m.Text)
			}
		}
	}()
	s.t.Cleanup(func() {
		closeTab()
		<-done
	})
	b := &tab{s, ctx}
	b.do(chromedp.Navigate(s.url + "/" + fragment))
	return b
}

func (b *tab) do(actions ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	must(b.t, chromedp.Do(ctx, actions...))
}

// until waits for a JavaScript expression to be true.
func (b *tab) until(format string, values ...any) {
	b.t.Helper()
	expression := fmt.Sprintf(format, values...)
	for deadline := time.Now().Add(patience); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if holds, _ := chromedp.Run(b.ctx, chromedp.Evaluate[bool]("!!("+expression+")")); holds {
			return
		}
	}
	text, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string]("location.hash + '\\n' + document.body.innerText"))
	b.t.Fatalf("never true: %s\n%s", expression, text)
}

func (b *tab) sees(selector, text string) {
	b.t.Helper()
	b.until("[...document.querySelectorAll(%q)].some((e) => e.checkVisibility() && e.textContent.includes(%q))", selector, text)
}

func (b *tab) click(selector string) {
	b.t.Helper()
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

func (b *tab) press(keys string) {
	b.t.Helper()
	b.do(chromedp.KeyEvent(keys))
}

// shortcut sends a key as a keyboard does. KeyEvent would type it even where the page prevents that.
func (b *tab) shortcut(key string) {
	b.t.Helper()
	_, err := chromedp.Call(b.ctx, input.DispatchKeyEvent, input.DispatchKeyEventParams{Type: input.DispatchKeyEventTypeKeyDown, Key: key, Text: key})
	must(b.t, err)
}

func (b *tab) visit(fragment string) {
	b.t.Helper()
	b.do(chromedp.Evaluate[chromedp.Void](fmt.Sprintf("location.hash = %q", fragment)))
}
