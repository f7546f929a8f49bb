package route

import (
	"testing"

	"github.com/recall/recall/internal/lexicon"
)

// Which prompt takes which route is tested through whole searches, in package retrieve.

func FuzzOnlyANamedProjectIsSelected(f *testing.F) {
	for _, seed := range []string{"how's the Orbit project?", "把竹影的库存改成50吧", "Quasar deadline", "“go” of"} {
		f.Add(seed, "open Orbit App")
	}
	vocabulary := lexicon.NewVocabulary(nil)
	catalog := NewCatalog([]Project{{ID: "orbit"}, {ID: "p2", Names: []string{"Orbit App"}}, {ID: "p3", Names: []string{"竹影", "Go"}}})
	f.Fuzz(func(t *testing.T, query, earlier string) {
		s, history := lexicon.Parse(query), lexicon.Parse(earlier)
		prompt, mentions := Read(s, vocabulary.Find(s)), catalog.Mentions(s)
		caller := Caller{History: []*lexicon.Sentence{history}, Unseen: func(lexicon.Range) bool { return true }}
		d := Decide(prompt, catalog.Select(prompt, mentions, caller), Evidence{}, "")
		if d.Project() != "" && len(mentions)+len(catalog.Mentions(history)) == 0 || d.Order && d.MustAsk() {
			t.Errorf("%+v", d)
		}
	})
}
