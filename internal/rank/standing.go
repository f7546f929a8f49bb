package rank

import (
	"time"

	"github.com/recall/recall/internal/calendar"
	"github.com/recall/recall/internal/notation"
)

// HasExpired reports a file whose last day of validity has passed.
func (c *Candidate) HasExpired(now time.Time) bool {
	_, offset := now.Zone()
	return !c.Doc.Expires.IsZero() && c.Doc.Expires.Span(offset).To <= calendar.Wall(now)
}

// IsSuperseded reports a passage that says, or whose file says, that something has replaced it.
func (p Passage) IsSuperseded() bool { return p.Source().Superseded || p.Doc.ReplacedBy != "" }

// HasLapsed reports a passage that no longer holds, by its own word.
func (p Passage) HasLapsed(now time.Time) bool { return p.IsSuperseded() || p.HasExpired(now) }

// Mark returns the project that the passage is marked with, on its own line, its lead or a heading above it, or "".
func (p Passage) Mark() string {
	for i := p.Index; i >= 0; i = p.Doc.Passages[i].Lead {
		if _, project := notation.CutMark(p.Doc.Text[p.Doc.Passages[i].Start:p.Doc.Passages[i].End]); project != "" {
			return project
		}
	}
	for section := p.Source().Section; section >= 0; section = p.Doc.Sections[section].Parent {
		if _, project := notation.CutMark(p.Doc.Sections[section].Heading); project != "" {
			return project
		}
	}
	return ""
}
