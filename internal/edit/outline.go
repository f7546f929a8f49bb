package edit

import (
	"strings"

	"github.com/recall/recall/internal/markdown"
)

// Span is the lines from From up to To.
type Span struct{ From, To int }

// The tags around evidence that came from outside.
const (
	OpenUntrusted  = "<untrusted_context>"
	CloseUntrusted = "</untrusted_context>"
)

// Outline finds the headings and list items that a splice needs. Only what starts at the
// margin counts, which is why indenting a value is enough to keep it from being structure.
type Outline struct {
	lines  []string
	quoted []bool // the line starts within a code fence or untrusted evidence
}

// OutlineOf reads lines. A fence or a wrapper that is never closed hides nothing.
func OutlineOf(lines []string) Outline { return outlineOf(lines, closerOf) }

// VisibleOutline also passes over HTML comments. It is not for text that a model is shown, which sees them.
func VisibleOutline(lines []string) Outline {
	return outlineOf(lines, func(line string) func(string) bool {
		if strings.HasPrefix(line, "<!--") && !strings.Contains(line, "-->") {
			return func(end string) bool { return strings.Contains(end, "-->") }
		}
		return closerOf(line)
	})
}

func outlineOf(lines []string, closerOf func(string) func(string) bool) Outline {
	o := Outline{lines, make([]bool, len(lines))}
	for i := 0; i < len(lines); i++ {
		closes := closerOf(lines[i])
		for end := i + 1; closes != nil && end < len(lines); end++ {
			if Fence(lines[i]) == "" && reopens(lines[end]) {
				break
			}
			if closes(lines[end]) {
				for ; i < end; i++ {
					o.quoted[i+1] = true
				}
				break
			}
		}
	}
	return o
}

// closerOf returns a test for the line that ends what line opens, or nil if it opens nothing.
func closerOf(line string) func(string) bool {
	if fence := Fence(line); fence != "" {
		return func(end string) bool { return ClosesFence(end, fence) }
	}
	if OpensUntrusted(line) {
		return func(end string) bool { return strings.Contains(end, CloseUntrusted) }
	}
	return nil
}

// reopens reports whether a line's first tag opens evidence, so that its closing tag is not that of an earlier line.
func reopens(line string) bool {
	before, _, _ := strings.Cut(line, CloseUntrusted)
	return strings.Contains(before, OpenUntrusted)
}

// Fence returns the marks with which a line opens a code block at the margin, or "".
func Fence(line string) string {
	if fence, _ := markdown.OpenFence(line); fence.Prefix == "" {
		return fence.Marks
	}
	return ""
}

// ClosesFence reports whether line ends the code block that fence opened.
func ClosesFence(line, fence string) bool { return markdown.Fence{Marks: fence}.ClosedBy(line) }

// OpensUntrusted reports whether text ends within untrusted evidence that it opened.
func OpensUntrusted(text string) bool {
	return strings.LastIndex(text, strings.TrimSuffix(OpenUntrusted, ">")) > strings.LastIndex(text, CloseUntrusted)
}

// All spans every line.
func (o Outline) All() Span { return Span{0, len(o.lines)} }

// Heading returns the level and title of line i, or 0 if it is no heading.
func (o Outline) Heading(i int) (level int, title string) {
	if o.quoted[i] {
		return 0, ""
	}
	return markdown.Heading(o.lines[i])
}

// Section returns the body under the first heading whose title, in lower case, is wanted.
// It reaches to the next heading of the same or a higher level, less any blank lines and rules before that.
func (o Outline) Section(wanted func(level int, title string) bool) (body Span, found bool) {
	for i := range o.lines {
		level, title := o.Heading(i)
		if level == 0 || !wanted(level, strings.ToLower(title)) {
			continue
		}
		body = Span{i + 1, i + 1}
		for at := body.From; at < len(o.lines); at++ {
			if next, _ := o.Heading(at); next > 0 && next <= level {
				break
			}
			if line := strings.TrimRight(o.lines[at], " \t"); line != "" && line != "---" {
				body.To = at + 1
			}
		}
		return body, true
	}
	return Span{}, false
}

// Items returns the outermost list items within a span, each with the lines that continue it.
func (o Outline) Items(within Span) (items []Span) {
	for i := within.From; i < within.To; i++ {
		if o.quoted[i] || !IsItem(o.lines[i]) {
			continue
		}
		item := Span{i, i + 1}
		for at := item.To; at < within.To; at++ {
			line := o.lines[at]
			if !hasText(line) {
				continue
			}
			if !o.quoted[at] && !isIndented(line) && !strings.HasPrefix(line, OpenUntrusted) {
				break
			}
			item.To = at + 1
		}
		items, i = append(items, item), item.To-1
	}
	return items
}

// IsQuoted reports whether line i starts within a code fence or untrusted evidence.
func (o Outline) IsQuoted(i int) bool { return o.quoted[i] }

// IsItem reports whether a line opens a list item at the margin.
func IsItem(line string) bool { return markdown.IsBullet(line) }

func isIndented(line string) bool { return markdown.IsIndented(line) }

func hasText(line string) bool { return strings.TrimSpace(line) != "" }
