package hook

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/recall/recall/corpus"
	"github.com/recall/recall/internal/ops"
)

func TestAClaimHasOneHolder(t *testing.T) {
	path := filepath.Join(t.TempDir(), "claim")
	for range 2 {
		held, err := claim(path)
		if err != nil {
			t.Fatal(err)
		}
		if _, err := claim(path); !errors.Is(err, errClaimed) {
			t.Errorf("a second claim returned %v", err)
		}
		held.Close()
	}
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
}

func workspace(t *testing.T, files map[string]string) *ops.Workspace {
	w := &ops.Workspace{ReadOnly: true}
	w.Roots, w.StateDir = []corpus.Root{{Dir: t.TempDir()}}, t.TempDir()
	for name, text := range files {
		write(t, filepath.Join(w.Roots[0].Dir, name), text)
	}
	t.Cleanup(func() { w.Close() })
	return w
}

func ask(t *testing.T, w *ops.Workspace, session, prompt string) string {
	t.Helper()
	answer, err := Handle(t.Context(), w, Event{Name: promptSubmit, SessionID: session, Prompt: prompt}, 0)
	if err != nil {
		t.Fatal(err)
	}
	if answer.Reply == nil {
		return ""
	}
	return answer.Reply.Output.Context
}

func TestOnlyNewPassagesAreGiven(t *testing.T) {
	const question, first = "what do I know about the locker?", "## Gym\n\nMy locker is by the pool.\n[L9]\n\n"
	w := workspace(t, map[string]string{"a.md": first})
	if got := ask(t, w, "s", question); !strings.Contains(got, "by the pool") {
		t.Fatalf("first: %q", got)
	}
	write(t, filepath.Join(w.Roots[0].Dir, "a.md"), "\n\n"+first)
	if got := ask(t, w, "s", question); got != "" {
		t.Errorf("a passage that only moved was given again: %q", got)
	}
	write(t, filepath.Join(w.Roots[0].Dir, "a.md"), first+"## Office\n\nI keep a spare charger in my locker.\n")
	if got := ask(t, w, "s", question); strings.Contains(got, "by the pool") || !strings.Contains(got, "## a.md (") || !strings.Contains(got, "spare charger") {
		t.Errorf("after an addition: %q", got)
	}
}

func TestAConflictIsGivenWithBothSides(t *testing.T) {
	const question = "what is my cache TTL?"
	w := workspace(t, map[string]string{"memory/2026-03-02.md": "The cache TTL is 60s.\n"})
	ask(t, w, "s", question)
	write(t, filepath.Join(w.Roots[0].Dir, "memory/2026-06-02.md"), "The cache TTL is 300s.\n")
	if got := ask(t, w, "s", question); !strings.Contains(got, "Conflict") || !strings.Contains(got, "is 60s") || !strings.Contains(got, "is 300s") {
		t.Errorf("got %q", got)
	}
	if got := ask(t, w, "s", question); got != "" {
		t.Errorf("the conflict was given twice: %q", got)
	}
}

func TestStateIsPrivateAndKeepsLittle(t *testing.T) {
	w := workspace(t, map[string]string{"projects/atlas/Project/db.md": "The database is PostgreSQL.\n", "projects/lantern/Project/db.md": "The database is SQLite.\n"})
	const session = "../../outside"
	ask(t, w, session, "my password is hunter2")
	for range 3 * maxHistory {
		ask(t, w, session, "we work on Atlas today "+strings.Repeat("x ", 500)+"pasted-secret "+strings.Repeat("y ", 500))
	}
	files, _ := filepath.Glob(filepath.Join(stateFolder(w), "*"))
	if len(files) != 1 {
		t.Fatalf("the state is %v", files)
	}
	info, _ := os.Stat(files[0])
	if runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("its mode is %v", info.Mode())
	}
	text, _ := os.ReadFile(files[0])
	if kept := string(text); strings.Contains(kept, "hunter2") || strings.Contains(kept, "pasted-secret") || strings.Count(kept, "Atlas") != maxHistory {
		t.Errorf("it holds %s", kept)
	}
	for range 2 * maxHistory {
		ask(t, w, session, "ok thanks")
	}
	if got := ask(t, w, session, "which database does this project use?"); !strings.Contains(got, "PostgreSQL") {
		t.Errorf("a long conversation lost its project: %q", got)
	}
}

func TestUnreadableStateCountsAsEmpty(t *testing.T) {
	w := workspace(t, map[string]string{"a.md": "I use the Zed editor.\n"})
	ask(t, w, "s", "which editor do I use?")
	path := filepath.Join(stateFolder(w), digest("s")+".json")
	valid, _ := os.ReadFile(path)
	for _, text := range []string{"", "{", `{"version": 1, "given": 7}`, strings.Replace(string(valid), `"version":1`, `"version":99`, 1)} {
		write(t, path, text)
		if ask(t, w, "s", "which editor do I use?") == "" || ask(t, w, "s", "which editor do I use?") != "" {
			t.Errorf("the hook did not start afresh from %q", text)
		}
	}
}

func TestOldConversationsArePruned(t *testing.T) {
	for count, want := range map[int]int{3: 4, maxConversations + 20: maxConversations} {
		folder := t.TempDir()
		for i := range count + 1 {
			write(t, filepath.Join(folder, digest(fmt.Sprint(i))+".json"), "{}")
		}
		foreign := filepath.Join(folder, "pre-commit.json")
		write(t, foreign, "{}")
		old, then := filepath.Join(folder, digest("0")+".json"), time.Now().Add(-2*maxAge)
		c := openConversation(folder, Event{SessionID: "new"})
		c.remember("Atlas")
		if err := errors.Join(os.Chtimes(old, then, then), os.Chtimes(foreign, then, then), c.save(), os.Remove(foreign)); err != nil {
			t.Fatal(err)
		}
		left, _ := os.ReadDir(folder)
		if _, err := os.Stat(old); err == nil || len(left) != want {
			t.Errorf("%d files are left, want %d without the old one", len(left), want)
		}
	}
}
