package retrieve_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/recall/recall/retrieve"
	"github.com/recall/recall/route"
)

func TestNothingIsOfferedToWhatNeedsNothing(t *testing.T) {
	engine := notes{
		"a.md": "The build was still broken after the fix, so we went ahead with the other one.", "b.md": "Option 2 is to retry the upload.",
		"c.md": "Hay que hacer una copia para que no se pierda nada.", "d.md": "Para que el servidor no se caiga hay que reiniciarlo.",
	}.open(t)
	for _, prompt := range []string{"still broken", "fix it", "no, the other one", "ok go ahead with option 2", "¿qué hay que hacer para que la tortilla no se pegue?"} {
		got, err := engine.Offer(t.Context(), retrieve.OfferArgs{Search: args{Query: prompt}})
		if err != nil || got.Context != "" {
			t.Errorf("%s: %v, %v", prompt, got.Trace.Decision.Need, err)
		}
	}
}

const (
	exportRule = "Never regenerate the ledger export during business hours: it locks the invoices table."
	cacheRule  = "Never flush the redis cache on the staging box: it logs every tester out."

	exportOrder = "Also regenerate the ledger export for the invoices table."
	cacheOrder  = "Then flush the redis cache on the staging box."
)

func workshopNotes() notes {
	return notes{
		"export.md": exportRule, "cache.md": cacheRule, "ferry.md": "The ferry leaves from the north pier.",
		"talk.md":    "The meetup talk in spring had slides with diagrams, and a short demo at the end.",
		"website.md": "The website has a landing page, a pricing page and a page for the team.",
	}
}

// amidOthers returns a prompt with enough sentences for them to be scored in parallel.
func amidOthers(place int, telling ...string) string {
	return strings.Join(slices.Insert([]string{
		"I am preparing a workshop for some students next month, and need an outline.", "They know a little Python but have never seen a compiler.",
		"Plan three exercises that get harder, with a short break after the second.", "A handout of one page would be nice, with diagrams where they help.",
		"Keep the tone friendly, since several of them are nervous beginners.", "Finish with a list of books that they could borrow from a library.",
		"The room seats twenty and has a projector.", "Lunch is at noon, in the canteen across the yard.",
	}, place, telling...), " ")
}

func mustOffer(t *testing.T, engine *retrieve.Engine, prompt string, given ...string) *retrieve.SearchResult {
	t.Helper()
	got, err := engine.Offer(t.Context(), retrieve.OfferArgs{Search: args{Query: prompt}, Given: func(id, _ string) bool { return slices.Contains(given, id) }})
	if err != nil {
		t.Fatal(err)
	}
	return got
}

func TestOneTellingSentenceIsHeardWhereverItStands(t *testing.T) {
	engine := workshopNotes().open(t)
	for place := range 9 {
		for _, telling := range []string{exportOrder, "Also regenerate the ledger exprot for the invoices table."} {
			if got := mustOffer(t, engine, amidOthers(place, telling)); !slices.Equal(got.Refs.Files, []string{"export.md"}) {
				t.Errorf("%q at place %d: %v", telling, place, got.Trace.Decision.Need)
			}
		}
	}
	if got := mustOffer(t, engine, amidOthers(0)); got.Context != "" {
		t.Errorf("without it: %s", got.Context)
	}
}

func TestASentenceThatBringsNothingNewMakesWayForTheNext(t *testing.T) {
	engine, prompt := workshopNotes().open(t), amidOthers(3, exportOrder, cacheOrder)
	first := mustOffer(t, engine, prompt).Refs.Files
	second := mustOffer(t, engine, prompt, first...)
	if both := slices.Sorted(slices.Values(slices.Concat(first, second.Refs.Files))); !slices.Equal(both, []string{"cache.md", "export.md"}) {
		t.Fatalf("first %v, then %v", first, second.Refs.Files)
	}
	for _, got := range []*retrieve.SearchResult{second, mustOffer(t, engine, prompt, "cache.md", "export.md")} {
		if again, err := engine.Replay(t.Context(), got.Trace); err != nil || again.Context != got.Context {
			t.Errorf("the replay differs from %q: %v", got.Context, err)
		}
		if why, err := engine.Why(t.Context(), retrieve.WhyArgs{Search: got.Trace.Args, File: first[0], Offer: got.Trace}); err != nil || why.Stage != retrieve.Given {
			t.Errorf("%+v, %v", why, err)
		}
	}
}

func TestWhatIsOutOfReachDoesNotChooseTheSentence(t *testing.T) {
	tree := workshopNotes()
	delete(tree, "export.md")
	tree["projects/atlas/project.meta.md"], tree["projects/orbit/project.meta.md"] = projectMeta("Atlas", "[]", ""), projectMeta("Orbit", "[]", "")
	tree["memory/2026-05-01.md"] = "- Atlas: to regenerate the ledger export for the invoices table took an hour."
	const weaker = "Then flush the redis cache, please."
	signals := mustOffer(t, tree.open(t), amidOthers(8, exportOrder, weaker)).Trace.Decision.Need
	if !slices.ContainsFunc(signals, func(s route.Signal) bool { return s.Detail == weaker }) {
		t.Errorf("it went by another sentence: %v", signals)
	}
}
