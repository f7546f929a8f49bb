package retrieve

import (
	"slices"
	"strings"

	"github.com/recall/recall/internal/analysis"
)

// Match is a range of bytes.
type Match struct{ Start, End int }

// Matches returns where the search's terms occur in text, in order and without overlaps.
func (t *Trace) Matches(text string) (matches []Match) {
	var terms []string
	for _, term := range t.Terms {
		if term.Kind != "character" {
			terms = append(terms, strings.Fields(term.Text)...)
		}
	}
	for _, token := range analysis.Tokens(text) {
		switch last := len(matches) - 1; {
		case !slices.Contains(terms, token.Term):
		case last >= 0 && token.Start <= matches[last].End:
			matches[last].End = max(matches[last].End, token.End)
		default:
			matches = append(matches, Match{token.Start, token.End})
		}
	}
	return matches
}
