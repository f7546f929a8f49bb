package rank

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/recall/recall/corpus"
	"github.com/recall/recall/index"
	"github.com/recall/recall/internal/calendar"
	"github.com/recall/recall/internal/lexicon"
	"github.com/recall/recall/internal/model"
	"github.com/recall/recall/internal/query"
	"github.com/recall/recall/internal/store"
	"github.com/recall/recall/route"
)

var now = time.Date(2026, time.June, 17, 12, 0, 0, 0, time.UTC)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// score indexes notes, and returns each as it is scored for a question.
func score(t *testing.T, question string, notes map[string]string) (*Ranker, map[string]File) {
	t.Helper()
	root := t.TempDir()
	for id, text := range notes {
		if err := os.WriteFile(filepath.Join(root, id), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	backend := must(index.OpenLocal(corpus.Tree{Roots: []corpus.Root{{Dir: root}}}, t.TempDir(), false))
	defer backend.Close()
	view := must(backend.View(t.Context()))
	defer view.Close()
	asked := query.Reader{Vocabulary: lexicon.NewVocabulary(nil), Names: route.NewCatalog(nil), Now: now}.Read(question, nil)
	r := &Ranker{Query: must(Weigh(t.Context(), view, asked, model.Fitted(), true)), Weights: WeightsOf(model.Fitted().Relevance), Targets: asked.Targets(0)}
	files := make(map[string]File)
	for _, doc := range must(view.Documents(t.Context(), view.Catalog().Entries)) {
		files[doc.ID] = r.Score(doc, Asked{})
	}
	return r, files
}

func TestEveryFeatureHasAFittedWeight(t *testing.T) {
	for weights, want := range map[*model.Weights][]string{model.Fitted(): FeatureNames[:WordFeatures], model.FittedWithMeaning(): FeatureNames[:]} {
		var weighed []string
		for _, w := range weights.Relevance {
			weighed = append(weighed, w.Name)
		}
		if !slices.Equal(weighed, want) {
			t.Errorf("the weights are of %q; run cmd/fit", weighed)
		}
	}
}

func TestEachFeatureMeasuresItsOwnThing(t *testing.T) {
	for _, c := range []struct {
		feature                 int
		question, with, without string // the feature is measured on the last passage of each
	}{
		{text, "heron", "heron", "# heron\n\nwader"},
		{density, "heron", "A heron.", "A heron stood among reeds, rushes, lilies and willows."},
		{before, "heron nest", "The heron.\n\nA nest.", "The heron nest.\n\nA heron nest."},
		{nearby, "heron nest", "The heron.\n\nRain.\n\nA nest.", "The heron.\n\n# Other\n\nRain.\n\nA nest."},
		{headingCoverage, "heron nest", "# Heron\n\n## Spring\n\nA nest.", "A heron nest."},
		{adjacent, "heron nest", "The heron's nest.", "The nest of the heron."},
		{verbatim, "café azul", "At Café Azul.", "At Cafe Azul."},
		{synonyms, "which database", "We run postgres.", "The database is postgres."},
		{label, "Ada heron", "- Ada: a heron", "- Ben: a heron, Ada"},
		{reply, "heron", "Seen one?\n\nA heron.", "Seen one.\n\nA heron."},
		{inPeriod, "heron yesterday", "- 2026-06-16: heron", "- 2026-06-15: heron"},
		{nearness, "heron yesterday", "- 2026-06-15: heron", "- 2026-02-15: heron"},
		{inPeriod, "heron tomorrow", "- 2026-01-05: the heron count is on 18 June 2026", "- 2026-01-05: the heron count is on 19 June 2026"},
		{wholeFile, "heron nest", "# A\n\nheron\n\n# B\n\nnest", "# A\n\negret\n\n# B\n\nnest"},
	} {
		r, files := score(t, c.question, map[string]string{"a.md": c.with, "b.md": c.without})
		last := func(f File) float64 { return r.Features(f.Passage(len(f.Doc.Passages) - 1))[c.feature] }
		if with, without := last(files["a.md"]), last(files["b.md"]); with <= without {
			t.Errorf("%s is %.2f for %q, and %.2f for %q", FeatureNames[c.feature], with, c.with, without, c.without)
		}
	}
}

func TestAScoreIsTheSumOfItsParts(t *testing.T) {
	r, files := score(t, "heron nest", map[string]string{"a.md": "# Birds\n\nA heron nest.\n\nAnother heron.\n\n# Soup\n\nLeeks."})
	f := files["a.md"]
	if sum := r.Explain(f).Sum(); len(f.Passages) != 2 || math.Abs(sum-f.Score) > 1e-9 {
		t.Errorf("%d passages score %v, and the parts give %v", len(f.Passages), f.Score, sum)
	}
	if kept := f.Keep(func(p Passage) bool { return p.Index == 1 }); len(f.Passages) != 2 || kept.Score != f.Passage(1).Score {
		t.Errorf("Keep changed the file, or scored %v", kept.Score)
	}
}

func TestSynonymsCountOnce(t *testing.T) {
	r, files := score(t, "database", map[string]string{"a.md": "postgres", "b.md": "postgres mysql sqlite"})
	if one, three := r.Features(files["a.md"].Passages[0])[synonyms], r.Features(files["b.md"].Passages[0])[synonyms]; one == 0 || one != three {
		t.Errorf("one counts %v, and three %v", one, three)
	}
}

func TestOnlyUnseenWordsAreRespelled(t *testing.T) {
	_, files := score(t, "cormorrant tailor", map[string]string{"a.md": "cormorant", "b.md": "tailor", "c.md": "taylor"})
	for id, want := range map[string]int{"a.md": 1, "b.md": 1, "c.md": 0} {
		if len(files[id].Passages) != want {
			t.Errorf("%s has %d passages", id, len(files[id].Passages))
		}
	}
}

func TestALongQuestionKeepsItsRarestWords(t *testing.T) {
	var common []string
	for i := range 2 * maxClauses {
		common = append(common, fmt.Sprintf("w%c%cz", 'a'+i%26, 'a'+i/26))
	}
	filler := strings.Join(common, " ")
	_, files := score(t, filler+" quokka "+filler, map[string]string{"a.md": filler, "b.md": filler, "c.md": filler, "d.md": "quokka"})
	if len(files["d.md"].Passages) == 0 {
		t.Error("the one rare word was dropped")
	}
}

func TestCoverageCountsWhatTheTreeLacks(t *testing.T) {
	notes := map[string]string{"a.md": "The heron nests by the weir."}
	for question, want := range map[string][2]float64{"heron weir": {1, 1}, "heron ptarmigan": {0.3, 0.5}, "Ptarmigans moult. Where does the heron nest? Capercaillies lek.": {0.1, 0.4}} {
		r, files := score(t, question, notes)
		if c := r.Cover(files["a.md"].Passages[0]); c.Whole < want[0] || c.Whole > want[1] || strings.Contains(question, "?") && c.Sentence < 1.5*c.Whole {
			t.Errorf("%s: %+v", question, c)
		}
	}
}

func TestHiddenPassagesCountForNothing(t *testing.T) {
	r, files := score(t, "pears quinces", map[string]string{"a.md": "- 2026-01-05: pruned pears\n- 2026-07-01: picked quinces"})
	r.Filter = store.Filter{Until: calendar.Wall(now)}
	f := r.Score(files["a.md"].Doc, Asked{})
	if len(f.Passages) != 1 || r.Features(f.Passages[0])[after] != 0 || f.Score >= files["a.md"].Passage(0).Score {
		t.Errorf("got %+v", f.Passages)
	}
}
