package snapshot_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/recall/recall/internal/analysis"
	"github.com/recall/recall/internal/edit/edittest"
	"github.com/recall/recall/internal/edit/snapshot"
)

func TestMain(m *testing.M) { edittest.Main(m, "300") }

func TestAnyBudgetHoldsAndTheCoreSurvives(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		parts := []snapshot.Part{{ID: "core", Section: "Core", Title: "core", Text: "the core"}}
		for n := range rapid.IntRange(0, 12).Draw(r, "parts") {
			text := strings.Repeat(edittest.Awkward().Draw(r, "text"), rapid.IntRange(1, 200).Draw(r, "times"))
			id, rank := fmt.Sprint("file", n), snapshot.Rank(rapid.IntRange(int(snapshot.Rules), int(snapshot.History)).Draw(r, "rank"))
			parts = append(parts, snapshot.Part{ID: id, Section: fmt.Sprint("Section ", n/3), Title: id, Text: text, Rank: rank})
		}
		parts = append(parts, snapshot.Part{ID: "todos", Section: "Todos", Text: "- [ ] the todo"})
		budget := rapid.IntRange(1, 1500).Draw(r, "budget")
		s := snapshot.Fit("Title", parts, budget)
		switch short := len(s.Omitted)+len(s.Cut) > 0; {
		case analysis.Size(s.Context) > budget*analysis.TokenSize:
			r.Fatalf("over the budget: %q", s.Context)
		case len(s.Files)+len(s.Omitted) != len(parts):
			r.Fatalf("%v and %v do not account for every part", s.Files, s.Omitted)
		case budget < 40:
		case !strings.Contains(s.Context, "the core") || !strings.Contains(s.Context, "the todo") || slices.Contains(s.Cut, "core"):
			r.Fatalf("the core or the todos were lost: %q", s.Context)
		case short != strings.Contains(s.Context, "Left out for the budget: "):
			r.Fatalf("%v and %v are not named in %q", s.Omitted, s.Cut, s.Context)
		}
	})
}

func TestAHugeCoreLeavesRoomForTheTodos(t *testing.T) {
	s := snapshot.Fit("Title", []snapshot.Part{
		{ID: "MEMORY.md", Text: "## Todos\n```\n" + strings.Repeat("a line\n", 1000)},
		{ID: ".todos.md", Section: "Todos", Text: "- [ ] one\n- [ ] two"},
	}, 100)
	if !strings.Contains(s.Context, "#### Todos\n") || !strings.HasSuffix(s.Context, "```\n[cut]\n\n## Todos\n\n- [ ] one\n- [ ] two\n\nLeft out for the budget: part of MEMORY.md.") {
		t.Error(s.Context)
	}
}
