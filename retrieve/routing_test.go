package retrieve_test

import (
	"strings"
	"testing"

	"github.com/recall/recall/retrieve"
)

func projectMeta(name, aliases, path string) string {
	return "---\nproject_name: " + name + "\naliases: " + aliases + "\npath: " + path + "\n---\n"
}

// routed writes a decision as "user", "none", a project's id or "ask: reason".
func routed(r *retrieve.SearchResult) string {
	switch {
	case r.DisambiguationRequired:
		return "ask: " + r.DisambiguationReason
	case r.SelectedProjectID != nil:
		return *r.SelectedProjectID
	}
	return string(r.Route)
}

func TestRouting(t *testing.T) {
	engine := notes{
		"projects/orbit/project.meta.md":     projectMeta("Orbit", "Vega", "/src/orbit"),
		"projects/orbit/Project/a.md":        "The deadline is May 3.\n\nThe gyroscope drifts at night.",
		"projects/orbit/Feedback/r.md":       "## Rule\n\nAdd a down step to every migration.",
		"projects/orbit-app/project.meta.md": projectMeta("Orbit App", "Vega|the client", "/src/orbit/app"),
		"projects/orbit-app/Project/a.md":    "The deadline is June 9.\n\nThe splash screen flickers.",
		"projects/p7/project.meta.md":        projectMeta("Notes", "[]", ""),
		"projects/p7/Project/a.md":           "The deadline is July 1.",
		"projects/p8/project.meta.md":        projectMeta("竹影", "bamboo", ""),
		"projects/p8/Project/a.md":           "截止日期是8月2日。",
		"global/User/profile.md":             "## Profile\n\nPlays the oboe. Takes notes in pencil.",
		"global/Feedback/commits.md":         "## Rule\n\nA commit message is one line.",
	}.open(t)
	for _, c := range []struct {
		args args
		want string
	}{
		{args{Query: "ok thanks"}, "none"},
		{args{Query: "what is an elliptical orbit"}, "none"},
		{args{Query: "how does a gyroscope work", Cwd: "/src/orbit"}, "none"},
		{args{Query: "Erlang deployment strategies"}, "none"},
		{args{Query: "什么是量子纠缠"}, "none"},
		{args{Query: "which instrument do I play", Cwd: "/src/orbit"}, "user"},
		{args{Query: "how do I like to take notes"}, "user"},
		{args{Query: "ok thanks", Route: "user"}, "user"},

		{args{Query: "write the commit message"}, "user"},
		{args{Query: "add a migration", Cwd: "/src/orbit"}, "orbit"},
		{args{Query: "add a migration"}, "none"},
		{args{Query: "add a tooltip", Cwd: "/src/orbit"}, "none"},
		{args{Query: "rename this variable", Cwd: "/src/orbit"}, "none"},

		{args{Query: "Orbit deadline", Project: "bamboo"}, "p8"},
		{args{Query: "Orbit App deadline", Cwd: "/src/orbit"}, "orbit-app"},
		{args{Query: "when is the deadline for Notes"}, "p7"},
		{args{Query: "竹影的截止日期", History: []string{"Orbit"}}, "p8"},
		{args{Query: "when is the deadline", History: []string{"open Orbit", "now 竹影", "ok"}, Cwd: "/src/orbit"}, "p8"},
		{args{Query: "when is the deadline", Cwd: "/src/orbit/app/ui"}, "orbit-app"},
		{args{Query: "when is the deadline", Cwd: "/elsewhere/bamboo/cmd"}, "p8"},
		{args{Query: "why does our gyroscope drift"}, "orbit"},
		{args{Query: "Vega deadline", Cwd: "/src/orbit"}, "orbit"},
		{args{Query: "Vega splash screen"}, "orbit-app"},

		{args{Query: "when is the deadline"}, "ask: none_named"},
		{args{Query: "when is the deadline", Cwd: "/src/orbital"}, "ask: none_named"},
		{args{Query: "when is the deadline", Cwd: "/other/orbit"}, "ask: none_named"},
		{args{Query: "Vega deadline", Cwd: "/elsewhere/bamboo"}, "ask: shared_name"},
		{args{Query: "is Orbit due before 竹影", Cwd: "/src/orbit"}, "ask: several_named"},
		{args{Query: "deadline of the Quasar project", Cwd: "/src/orbit"}, "ask: unknown"},
		{args{Query: "Quasar deadline", Cwd: "/src/orbit"}, "ask: unknown"},
		{args{Query: "松涛的截止日期", Cwd: "/src/orbit"}, "ask: unknown"},
		{args{Query: "when is the deadline", History: []string{"open Orbit", "now the Quasar project"}}, "ask: unknown"},
		{args{Query: "when is the deadline", History: []string{"墙上有个竹影"}, Cwd: "/src/orbit"}, "orbit"},
		{args{Query: "松涛项目的截止日期", Cwd: "/src/orbit"}, "ask: unknown"},
	} {
		got := mustSearch(t, engine, c.args)
		if routed(got) != c.want {
			t.Errorf("%+v: got %s, want %s\n%+v", c.args, routed(got), c.want, got.Trace.Decision)
		}
		if got.DisambiguationRequired && (len(got.Refs.Files) > 0 || strings.Contains(got.Context, "Orbit") || got.Context == "") {
			t.Errorf("%+v: asked with %v and %q", c.args, got.Refs.Files, got.Context)
		}
		if c.want == "none" && got.Context != "" {
			t.Errorf("%+v: context %q", c.args, got.Context)
		}
	}
}

func TestOnlyProject(t *testing.T) {
	engine := notes{"projects/orbit/project.meta.md": projectMeta("Orbit", "[]", "/src/orbit"), "projects/orbit/Project/a.md": "The deadline is May 3."}.open(t)
	for cwd, want := range map[string]string{"": "orbit", "/src/orbit/x": "orbit", "/src/other": "ask: none_named"} {
		if got := routed(mustSearch(t, engine, retrieve.SearchArgs{Query: "when is our deadline", Cwd: cwd})); got != want {
			t.Errorf("in %q: got %s, want %s", cwd, got, want)
		}
	}
}

func TestTheOnlyProjectKeepsTheNotesThatDoNotDeclareIt(t *testing.T) {
	engine := notes{
		"cache.md": "---\nproject: orbit\n---\nThe cache is flushed at each release.", "release.md": "A release needs two approvals.",
		"memory/2026-05-01.md": "- Went to the release party of a friend's album.",
	}.open(t)
	got := mustSearch(t, engine, retrieve.SearchArgs{Query: "how many approvals does our release need", Route: "project_memory"})
	if routed(got) != "orbit" || !strings.Contains(got.Context, "two approvals") || strings.Contains(got.Context, "party") {
		t.Errorf("%s: %s", routed(got), got.Context)
	}
}

func TestATreeWithoutProjectsNeverAsks(t *testing.T) {
	engine := notes{"a.md": "The deadline is May 3."}.open(t)
	if got := routed(mustSearch(t, engine, retrieve.SearchArgs{Query: "this project's deadline", Route: "project_memory"})); got != "user" {
		t.Error(got)
	}
}

func TestDiariesGiveOnlyWhatMentionsTheProject(t *testing.T) {
	engine := notes{
		"projects/orbit/project.meta.md": projectMeta("Orbit", "[]", ""), "projects/app/project.meta.md": projectMeta("Orbit App", "[]", ""),
		"memory/2026-05-01.md": "- Orbit demo: fine\n- Orbit App demo: crashed\n- Cooking demo: long\n\n## Orbit\n\n- Second demo: short\n",
	}.open(t)
	context := mustSearch(t, engine, retrieve.SearchArgs{Query: "how did the Orbit demo go"}).Context
	if !strings.Contains(context, "fine") || !strings.Contains(context, "short") || strings.Contains(context, "crashed") || strings.Contains(context, "Cooking") {
		t.Error(context)
	}
}

func TestASlugIsNamedByItsEndingButNotByAnEverydayWord(t *testing.T) {
	engine := notes{
		"-home-me-code-shopfront/memory/a.md": "The API dashboard is on the wall.", "-home-me-work-acme-billing-api/memory/b.md": "The dashboard is in the wiki.",
	}.open(t)
	for query, want := range map[string]string{"where is the API dashboard": "shopfront", "where is the billing-api dashboard": "acme-billing-api"} {
		if got := routed(mustSearch(t, engine, retrieve.SearchArgs{Query: query, Cwd: "/home/me/code/shopfront"})); got != want {
			t.Errorf("%s: got %s, want %s", query, got, want)
		}
	}
}
