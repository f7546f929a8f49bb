package markdown

import (
	"slices"
	"strings"

	"github.com/recall/recall/internal/calendar"
)

// DateKeys say when a note was written, the best first.
var DateKeys = []string{
	"updated_at", "metadata.modified", "updated", "modified", "last_updated", "date", "timestamp", "created", "created_at",
}

var expiryKeys = []string{
	"validuntil", "expiresat", "expires", "expireson", "validto", "validthrough", "expiry", "expirydate", "expiration", "expirationdate",
}

// Date returns when the note says that it was written.
func (f *Frontmatter) Date() (calendar.Date, bool) {
	for _, key := range DateKeys {
		if date, _, ok := calendar.Find(f.Text(key)); ok {
			return date, true
		}
	}
	return calendar.Date{}, false
}

// Expiry returns the day, week or month after which the note says that it no longer holds.
func (f *Frontmatter) Expiry() calendar.Date {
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
func (f Field) IsUnreadDate() bool {
	read := true
	if slices.Contains(DateKeys, f.Key) {
		_, _, read = calendar.Find(f.Text())
	} else if slices.Contains(expiryKeys, f.PlainKey()) {
		_, read = calendar.InPath(f.Text())
	}
	return !read && f.Text() != ""
}

// Text returns the values as one.
func (f Field) Text() string { return strings.Join(f.Values, ", ") }

// PlainKey makes one key of superseded_by, superseded-by, supersededBy and metadata.superseded_by.
func (f Field) PlainKey() string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("_-. ", r) {
			return -1
		}
		return r
	}, strings.TrimPrefix(f.Key, "metadata."))
}

// AboveOpening starts the comment by which the text above it keeps an earlier date than its note's.
const AboveOpening = "<!-- the text above is from "
