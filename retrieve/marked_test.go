package retrieve_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/recall/recall/retrieve"
)

// What a conflict or a promotion brings in obeys the same rules as any other passage.
func TestRivalsBringInNothingForbidden(t *testing.T) {
	projects := func(more notes) notes {
		more["projects/atlas/Project/port.md"] = datedNote("2026-01-05", "The staging port is 8443.")
		more["projects/borealis/Project/port.md"] = datedNote("2026-03-05", "The staging port is 7443.")
		return more
	}
	for name, c := range map[string]struct {
		tree            notes
		args            retrieve.SearchArgs
		hook            bool
		wanted, refused string
	}{
		"a later line of a successor": {
			tree: notes{
				"cache.md":    "---\ndate: 2026-01-05\nsuperseded_by: newcache\n---\nOur session cache is Redis.",
				"newcache.md": "- 2026-06-01: We picked PELICAN.\n- 2026-01-10: Looked at options.",
			},
			args: retrieve.SearchArgs{Query: "what is our session cache", AsOf: "2026-02-01"}, wanted: "Redis", refused: "PELICAN",
		},
		"another project's line of a successor": {
			tree: projects(notes{"hosting.md": "---\nsuperseded_by: infra\n---\nAtlas is hosted on Heroku.", "infra.md": "Borealis runs on ZEBRA.\n\n## Other\n\nAtlas runs on Render."}),
			args: retrieve.SearchArgs{Query: "where is atlas hosted"}, wanted: "Render", refused: "ZEBRA",
		},
		"another project's line of a diary, in the hook": {
			tree: projects(notes{"memory/2026-03-05.md": "- [10:00] The Borealis staging port is now 9443."}),
			args: retrieve.SearchArgs{Query: "what is our staging port?", Cwd: "/src/atlas"}, hook: true, wanted: "8443", refused: "9443",
		},
		"a conflict between two projects": {
			tree: projects(notes{}), args: retrieve.SearchArgs{Query: "what is the staging port", AllProjects: true}, wanted: "7443", refused: "Conflict",
		},
		"a note whose name only starts alike": {
			tree: notes{"deploy.md": "We use rsync.", "deploy-keys.md": "Our deploy keys are in the vault.", "ship.md": "---\nsupersedes: deploy\n---\nWe ship with Argo."},
			args: retrieve.SearchArgs{Query: "where are our deploy keys"}, wanted: "vault", refused: "deploy-keys.md L",
		},
		"a successor's frontmatter": {
			tree: notes{"deploy.md": "We deploy with rsync.", "ship.md": "---\nsupersedes: deploy\n---\nWe ship with Argo."},
			args: retrieve.SearchArgs{Query: "how do we deploy"}, wanted: "Argo", refused: "cut by",
		},
		"an expired note in place of a valid one": {
			tree: notes{"a.md": datedNote("2025-01-05", "My rent is 900 euros."), "b.md": "---\ndate: 2025-02-05\nexpires: 2025-03-01\n---\nMy rent is 950 euros."},
			args: retrieve.SearchArgs{Query: "what is my rent"}, wanted: "900", refused: "Conflict",
		},
		"an earlier note called newer": {
			tree: notes{"a.md": datedNote("2025-01-05", "I moved from Kakoune to Lapce as my editor."), "b.md": datedNote("2026-06-05", "My editor is Kakoune.")},
			args: retrieve.SearchArgs{Query: "which editor do I use"}, wanted: "though it is dated earlier", refused: "is newer",
		},
	} {
		engine := c.tree.open(t)
		got, err := engine.Search(t.Context(), c.args)
		if c.hook {
			got, err = engine.Replay(t.Context(), &retrieve.Trace{Args: c.args, Occasion: new(retrieve.Occasion)})
		}
		if err != nil {
			t.Fatal(err)
		}
		if !strings.Contains(got.Context, c.wanted) || strings.Contains(got.Context, c.refused) {
			t.Errorf("%s:\n%s", name, got.Context)
		}
	}
}

func TestAChainOfMarkedNotesLeadsToItsEnd(t *testing.T) {
	got := mustSearch(t, notes{
		"adr-1-db.md": "---\nsuperseded_by: adr-2\n---\nWe store sessions in MySQL.",
		"adr-2-x.md":  "---\nsuperseded_by: adr-3\n---\nUse Redis.",
		"adr-3-y.md":  "Use signed cookies.",
	}.open(t), retrieve.SearchArgs{Query: "where do we store sessions"})
	if got.Refs.Files[0] != "adr-3-y.md" || len(got.Conflicts) == 0 || slices.ContainsFunc(got.Conflicts, func(c retrieve.Conflict) bool { return c.Newer != "adr-3-y.md" }) {
		t.Error(got.Context)
	}
}
