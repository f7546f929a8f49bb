package notation

import (
	"regexp"
	"strings"
	"sync"

	"github.com/recall/recall/internal/calendar"
)

// MarkOpening starts the mark of a project. One diary and one list of todos serve every project, so an entry names its own at the end of its first line:
//
//   - [09:30] Moved the cart to Redis [project:: shop]
//
// That is plain text to any reader of Markdown, and an inline field to Obsidian's Dataview.
const MarkOpening = " [project:: "

// CutMark returns an entry without its mark, and the project that the mark names, or "".
func CutMark(entry string) (text, project string) {
	line, _, _ := strings.Cut(entry, "\n")
	start := strings.LastIndex(line, MarkOpening)
	if start < 0 {
		return entry, ""
	}
	project, after, closed := strings.Cut(line[start+len(MarkOpening):], "]")
	// Only a review's link to the diary, or the end of a table's row, may follow. Anything else is a sentence that speaks of marks.
	if rest := strings.TrimSpace(after); !closed || rest != "" && !strings.HasPrefix(rest, "([") && rest[0] != '|' {
		return entry, ""
	}
	return line[:start] + after + entry[len(line):], strings.TrimSpace(project)
}

// WithoutStamp drops the list marker of a log line, and the time, date or box that opens it.
func WithoutStamp(text string) string {
	const longest = 28 // bytes
	text = strings.TrimLeft(text, "-*+> \t")
	if rest := strings.TrimLeft(text, "0123456789"); rest != text && strings.HasPrefix(rest, ". ") {
		text = rest[2:]
	}
	if end := strings.IndexByte(text, ']'); strings.HasPrefix(text, "[") && end > 0 && end < longest {
		return strings.TrimLeft(text[end+1:], "*: ")
	}
	if _, start, ok := calendar.Find(text[:min(len(text), 24)]); ok && start == 0 {
		if _, rest, labelled := strings.Cut(text, ": "); labelled && len(text)-len(rest) < longest {
			return rest
		}
	}
	return text
}

var (
	updateLabel = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)^(?:updated?|edit(?:ed)?|correction|更新|更正)(?: on| as of)?[\s*_:：,(（\[—–-]*`)
	})
	// A label ends soon after its date. "Update 2026-05-03.md by hand" has none.
	labelEnd = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^[^\n]{8,40}?(?:[)）\]：—–]|:(?:[\s*_]|$)|\s-\s)`)
	})
)

// Update reports whether a passage opens like "Update: ..." or "Correction (2026-05-03): ...", and returns the date, if it has one.
func Update(passage string) (date calendar.Date, isUpdate bool) {
	line := strings.TrimLeft(passage[:min(len(passage), 96)], "-*+>_[( \t")
	if opening := strings.ToLower(line[:min(len(line), 4)]); opening != "upda" && opening != "edit" && opening != "corr" && !strings.HasPrefix(line, "更") {
		return date, false
	}
	label := updateLabel().FindString(line)
	if date, start, ok := calendar.Find(line[len(label):]); ok && start == 0 && label != "" && labelEnd().MatchString(line[len(label):]) {
		return date, true
	}
	return date, strings.ContainsAny(label, ":：")
}
