// Package notation reads what notes say by convention, beyond Markdown itself: their dates, the stamps and
// project marks of entries, updates, and struck sentences.
package notation

import (
	"slices"

	"github.com/recall/recall/internal/calendar"
	"github.com/recall/recall/internal/markdown"
)

// DateKeys say when a note was written, the best first.
var DateKeys = []string{
	"updated_at", "metadata.modified", "updated", "modified", "last_updated", "date", "timestamp", "created", "created_at",
}

var expiryKeys = []string{
	"validuntil", "expiresat", "expires", "expireson", "validto", "validthrough", "expiry", "expirydate", "expiration", "expirationdate",
}

// Date returns when a note says that it was written.
func Date(f *markdown.Frontmatter) (calendar.Date, bool) {
	for _, key := range DateKeys {
		if date, _, ok := calendar.Find(f.Text(key)); ok {
			return date, true
		}
	}
	return calendar.Date{}, false
}

// Expiry returns the day, week or month after which a note says that it no longer holds.
func Expiry(f *markdown.Frontmatter) calendar.Date {
	best, keys := calendar.Date{}, expiryKeys
	for _, field := range f.Fields {
		if rank := slices.Index(keys, field.PlainKey()); rank >= 0 {
			if date, ok := calendar.InPath(field.Text()); ok {
				best, keys = date, keys[:rank]
			}
		}
	}
	return best
}

// IsUnreadDate reports whether the key is one for a date, and its value is none.
func IsUnreadDate(f markdown.Field) bool {
	read := true
	if slices.Contains(DateKeys, f.Key) {
		_, _, read = calendar.Find(f.Text())
	} else if slices.Contains(expiryKeys, f.PlainKey()) {
		_, read = calendar.InPath(f.Text())
	}
	return !read && f.Text() != ""
}

// AboveOpening starts the comment by which the text above it keeps an earlier date than its note's.
const AboveOpening = "<!-- the text above is from "
