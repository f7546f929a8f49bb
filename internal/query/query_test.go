package query

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/recall/recall/internal/lexicon"
	"github.com/recall/recall/route"
)

var reader = Reader{
	Vocabulary: lexicon.NewVocabulary(nil), Names: route.NewCatalog([]route.Project{{ID: "orbit"}}), Now: time.Date(2026, time.June, 17, 12, 0, 0, 0, time.UTC),
}

func TestClauses(t *testing.T) {
	for query, want := range map[string]string{
		"the heron's nest":         "word:heron word:nest",
		"elm_idle":                 "identifier:elmidl word:elm word:idl",
		"白鹭":                       "character:白 pair:白鹭 character:鹭",
		"heron yesterday":          "word:heron days:2026-06-16",
		"is Orbit's heron a heron": "aside:orbit word:heron",
	} {
		var got []string
		for _, c := range reader.Read(query, nil).Clauses {
			kind := string(c.Kind)
			if c.Aside {
				kind = "aside"
			}
			got = append(got, kind+":"+c.Label)
		}
		if strings.Join(got, " ") != want {
			t.Errorf("%s: got %v", query, got)
		}
	}
}

func TestALongPromptIsReadWhole(t *testing.T) {
	paste := strings.Repeat("Some lines were pasted here. ", 300)
	q := reader.Read(paste+"The quokka fails. "+paste+"Is Orbit affected? "+paste, nil)
	hasQuokka := slices.ContainsFunc(q.Clauses, func(c Clause) bool { return c.Label == "quokka" })
	if !hasQuokka || len(q.Mentions) != 1 || len(q.Gist.Text) > 4*pieceBytes {
		t.Errorf("quokka: %v; mentions: %v; a gist of %d bytes", hasQuokka, q.Mentions, len(q.Gist.Text))
	}
}

func FuzzSentencesLoseNoByte(f *testing.F) {
	f.Add("One. Two?\n三。" + strings.Repeat("四", 500) + strings.Repeat("five ", 200) + "\xff")
	f.Fuzz(func(t *testing.T, text string) {
		if joined := strings.Join(sentences(text), ""); joined != text {
			t.Errorf("got %q", joined)
		}
	})
}

func TestOnlyALongPromptHasParts(t *testing.T) {
	const asked, short = "Is the quokka's enclosure affected by this?", "A first sentence that is long enough. And a second one, which is as well."
	var paste strings.Builder
	for n := range 300 {
		fmt.Fprintf(&paste, "Line %d of what was pasted here says little. Ok.\n", n)
	}
	parts := reader.Read(paste.String()+asked+"\n"+paste.String(), nil).Parts()
	if !slices.Contains(parts, asked) || slices.Contains(parts, "Ok.") || len(parts) > 32 || len(reader.Read(short, nil).Parts()) > 0 {
		t.Errorf("got %q", parts)
	}
}
