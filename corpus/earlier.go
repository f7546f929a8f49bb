package corpus

import (
	"strings"

	"github.com/recall/recall/internal/calendar"
	"github.com/recall/recall/internal/notation"
)

// dateEarlierText gives the text above each comment that an append has left the date that the note had before.
func dateEarlierText(doc *Document) {
	passages := doc.Passages
	for _, o := range doc.Omissions {
		comment, found := strings.CutPrefix(doc.Text[o.Start:o.End], notation.AboveOpening)
		if !found {
			continue
		}
		date, _, ok := calendar.Find(comment)
		for ; ok && len(passages) > 0 && passages[0].Start < o.Start; passages = passages[1:] {
			if p := &passages[0]; p.Date == doc.Date && p.Kind != Field {
				p.Date = Date{date, FromFrontmatter}
			}
		}
	}
}
