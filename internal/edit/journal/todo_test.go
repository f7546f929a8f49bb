package journal_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/recall/recall/internal/edit/edittest"
	"github.com/recall/recall/internal/edit/journal"
)

func listOf(t *testing.T, text string) journal.Lists {
	return journal.Lists{edittest.Home(t, "", journal.TodoFile, text).Tree}
}

func openTexts(l journal.Lists) (texts []string) {
	open, _ := l.Open()
	for _, todo := range open {
		texts = append(texts, todo.Text)
	}
	return texts
}

func TestEverySpellingOfATodoCanBeFinishedAndReopened(t *testing.T) {
	for _, text := range []string{
		"1. [ ] x", "12) [ ] x", "-  [ ] x", "*\t[ ] x", "+ [] x", "- [/] x", "  - [ ] x", "- Work\n    - [ ] x",
		"## Todo\n- x", "# Todos\n1. x\n## Notes\n- y", "## 进行中\n### 家\n* x", "## Offen\n- x\n## Erledigt\n- y",
		"<!-- as in:\n- [ ] y\n## Done\n-->\n- [ ] x", "<!-- a -->\n- [ ] x\n\n<!-- b -->", "<!-- unclosed\n- [ ] x",
		"## Open\n- (none)\n* * *\n- x\n## OpenClaw\n- y", "- [-] y\n- [x](y)\n- y\n```\n- [ ] y\n```\n\ntext\n\n    - [ ] y\n- [ ] x",
	} {
		l := listOf(t, text)
		before := openTexts(l)
		todo, finishErr := l.Finish(t.Context(), "1")
		between := openTexts(l)
		_, reopenErr := l.Reopen(t.Context(), todo.ID)
		if after := openTexts(l); !slices.Equal(before, []string{"x"}) || between != nil || !slices.Equal(after, before) {
			t.Errorf("%q: open were %q, %q (%v), %q (%v)", text, before, between, finishErr, after, reopenErr)
		}
	}
}

func TestATodoIsNamedByTheStartOfItsWords(t *testing.T) {
	for which, want := range map[string]string{"art": "Frame the art", "START": "", "rest": "Restart the router", "茶叶": "给外婆寄茶叶", "42": "", "api": "改api文档"} {
		got, _ := listOf(t, "- [ ] Restart the router\n- [ ] Frame the art\n- [ ] 给外婆寄茶叶\n- [ ] Pay 142\n- [ ] 改api文档\n").Finish(t.Context(), which)
		if got.Text != want {
			t.Errorf("%q finished %q", which, got.Text)
		}
	}
}

func TestHeadingsAreInTheUsersLanguage(t *testing.T) {
	for text, want := range map[string]string{
		"Call 王伟 about the lease": "In progress Done", "修复 login timeout": "进行中 已完成", "倉庫の鍵を返す": "進行中 完了", "우유 사기": "진행 중 완료",
	} {
		l := listOf(t, "")
		_, _, err := l.Add(t.Context(), text, "shop")
		edittest.Must(t, err)
		var headings []string
		for line := range strings.Lines(edittest.Read(t, l[0], journal.TodoFile)) {
			if title, found := strings.CutPrefix(line, "## "); found {
				headings = append(headings, strings.TrimSpace(title))
			}
		}
		if got := strings.Join(headings, " "); got != want {
			t.Errorf("%s: %s", text, got)
		}
	}
}

func TestIdsHoldStillAcrossLists(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		l := slices.Concat(listOf(t, "## Open\n1. a\n2. b\n   more\n"), listOf(t, "- [ ] c\r\n- [ ] c [project:: shop]\r\n"))
		all, _ := l.Open()
		isOpen := make(map[string]bool)
		for _, todo := range all {
			isOpen[todo.ID] = true
		}
		for n := range 10 {
			todo := rapid.SampledFrom(all).Draw(r, "todo")
			open, exists := isOpen[todo.ID]
			var got journal.Todo
			var err error
			switch action := rapid.IntRange(0, 3).Draw(r, "action"); {
			case !exists || action == 0:
				todo, _, err = l.Add(t.Context(), fmt.Sprint(n, edittest.Awkward().Draw(r, "text")), "")
				got, all, isOpen[todo.ID] = todo, append(all, todo), true
			case action == 1:
				got, err = l.Remove(t.Context(), todo.ID)
				delete(isOpen, todo.ID)
			case open:
				got, err = l.Finish(t.Context(), todo.ID)
				isOpen[todo.ID] = false
			default:
				got, err = l.Reopen(t.Context(), todo.ID)
				isOpen[todo.ID] = true
			}
			if err != nil || got.Marked() != todo.Marked() || got.Tree != todo.Tree {
				r.Fatalf("%+v came back as %+v: %v", todo, got, err)
			}
		}
		open, _ := l.Open()
		for _, todo := range all {
			if listed := slices.ContainsFunc(open, func(other journal.Todo) bool { return other.ID == todo.ID }); listed != isOpen[todo.ID] {
				r.Fatalf("%+v is listed: %v", todo, listed)
			}
		}
	})
}

func TestEqualTodosAreFinishedInAnyOrder(t *testing.T) {
	for _, order := range [][]int{{0, 1}, {1, 0}} {
		l := listOf(t, "- [ ] same\n- [ ] other\n- [ ] same\n")
		open, _ := l.Open()
		for _, i := range order {
			_, err := l.Finish(t.Context(), open[2*i].ID)
			edittest.Must(t, err)
		}
		if left := openTexts(l); open[0].ID == open[2].ID || !slices.Equal(left, []string{"other"}) {
			t.Errorf("%+v left %q", open, left)
		}
	}
}
