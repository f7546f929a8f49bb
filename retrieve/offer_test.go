package retrieve_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/recall/recall/retrieve"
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

func TestOneTellingSentenceIsHeardWhereverItStands(t *testing.T) {
	engine := notes{
		"export.md":  "Never regenerate the ledger export during business hours: it locks the invoices table.",
		"talk.md":    "The meetup talk in spring had slides with diagrams, and a short demo at the end.",
		"website.md": "The website has a landing page, a pricing page and a page for the team.", "ferry.md": "The ferry leaves from the north pier.",
	}.open(t)
	const telling = "Also regenerate the ledger export for the invoices."
	others := []string{
		"I am preparing a workshop for some students next month, and need an outline.", "They know a little Python but have never seen a compiler.",
		"Plan three exercises that get harder, with a short break after the second.", "A handout of one page would be nice, with diagrams where they help.",
		"Keep the tone friendly, since several of them are nervous beginners.", "Finish with a list of books that they could borrow from a library.",
	}
	for place := range len(others) + 1 {
		prompt := strings.Join(slices.Insert(slices.Clone(others), place, telling), " ")
		got, err := engine.Offer(t.Context(), retrieve.OfferArgs{Search: args{Query: prompt}})
		if err != nil || !slices.Equal(got.Refs.Files, []string{"export.md"}) || got.Trace.Args.Query != prompt {
			t.Errorf("at place %d: %v, %v", place, got.Trace.Decision.Need, err)
		}
	}
	if got, err := engine.Offer(t.Context(), retrieve.OfferArgs{Search: args{Query: strings.Join(others, " ")}}); err != nil || got.Context != "" {
		t.Errorf("without it: %q, %v", got.Context, err)
	}
}
