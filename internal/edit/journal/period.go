package journal

import (
	"fmt"
	"path"
	"time"

	"github.com/recall/recall/internal/edit"
)

// Cadence is how often a review is made, and the folder that holds such reviews.
type Cadence string

// The cadences.
const (
	Weekly  Cadence = "weekly"
	Monthly Cadence = "monthly"
)

// A period is one ISO week or one month.
type period struct {
	cadence Cadence
	first   time.Time
}

func (c Cadence) around(day time.Time) period {
	if c == Weekly {
		return period{c, day.AddDate(0, 0, -(int(day.Weekday())+6)%7)}
	}
	return period{c, day.AddDate(0, 0, 1-day.Day())}
}

// latestDue is the week that ended last, or the month whose last day has come.
func (c Cadence) latestDue(now time.Time) period {
	day := DayOf(now)
	if c == Monthly {
		day = day.AddDate(0, 0, 1)
	}
	return c.around(c.around(day).first.AddDate(0, 0, -1))
}

// parse takes the period's own name or any day in it.
func (c Cadence) parse(text string) (period, error) {
	first, days := Dated(text)
	p := c.around(first)
	if days == 0 || days > 1 && (days == 7) != (c == Weekly) || text != p.String() && text != first.Format(time.DateOnly) {
		return p, edit.Mistakef("the period is %.40q; write a week as 2026-W11 and a month as 2026-03, or give a day in it", text)
	}
	return p, nil
}

func (p period) String() string {
	if p.cadence == Weekly {
		year, week := p.first.ISOWeek()
		return fmt.Sprintf("%d-W%02d", year, week)
	}
	return p.first.Format("2006-01")
}

func (p period) holds(day time.Time) bool { return p.cadence.around(day) == p }

// file returns the name that recall gives the period's review.
func (p period) file(pyramidDir string) string {
	if p.cadence == Weekly {
		return path.Join(pyramidDir, "weekly", "weekly-review-"+p.String()+".md")
	}
	return path.Join(pyramidDir, "monthly", p.String()+".md")
}
