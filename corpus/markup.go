package corpus

import (
	"slices"
	"strings"

	"github.com/recall/recall/internal/markdown"
)

// Notes speak of markup as often as they hold it. So code is left alone, and a tag
// within a sentence is text unless it carries styling.

var (
	// What these hold is for a browser.
	opaqueElements = []string{"svg", "style", "script"}
	// These only arrange their text. Links are not among them, since the address is worth keeping.
	layoutElements = strings.Fields(`b blockquote body br center col colgroup details div em figcaption figure font h1 h2 h3 h4 h5 h6
		head hr html i iframe img li mark ol p picture section small source span strong sub summary sup table tbody td th thead tr u ul video`)
)

const longestTag = 2 << 10

type markupFinder struct {
	text  string
	found []Omission
	next  map[string]int // where each closer was last found, so that many openers cost one search

	afterWord bool // the current run of tags touches the text before it
}

// findMarkup finds the comments, HTML and machine-written blocks of text[at:].
func findMarkup(text string, at int) []Omission {
	if !strings.Contains(text, "<") && !strings.Contains(text, "Sleep") {
		return nil
	}
	m := markupFinder{text: text, next: make(map[string]int)}
	for inHTML := false; at < len(text); {
		end := markdown.LineEnd(text, at)
		line := text[at:end]
		content := strings.TrimLeft(line, " \t")
		if n := dreamLength(text[at:]); n > 0 {
			m.omit(at, at+n, "")
			end = at + n
		} else if (strings.Contains(line, "```") || strings.Contains(line, "~~~")) && markdown.IsFence(line) {
			end = at + markdown.FenceLength(text[at:])
			m.inCode(at, end)
		} else if indented := len(line)-len(content) >= 4; strings.Contains(line, "<") {
			inHTML = inHTML || !indented && slices.Contains(layoutElements, tagName(content))
			end = m.inLine(end-len(content), end, inHTML)
		} else if content == "\n" {
			inHTML = false
		}
		at = end
	}
	return m.found
}

func (m *markupFinder) omit(start, end int, mark string) {
	m.found = append(m.found, Omission{start, end, mark})
}

// after returns the end of the first closer from at on, or 0.
func (m *markupFinder) after(at int, closer string) int {
	end, known := m.next[closer]
	if !known || end > 0 && end-len(closer) < at {
		end = 0
		if i := strings.Index(m.text[at:], closer); i >= 0 {
			end = at + i + len(closer)
		}
		m.next[closer] = end
	}
	return end
}

// inCode omits a drawing that is too long to be an example.
func (m *markupFinder) inCode(start, end int) {
	code := m.text[start:end]
	if from, to := strings.Index(code, "<svg"), strings.LastIndex(code, "</svg>"); from >= 0 && to-from > maxPassageSize {
		m.omit(start+from, start+to+len("</svg>"), dataMark)
	}
}

// inLine returns the end of the line, which is a later one if markup runs on.
func (m *markupFinder) inLine(first, end int, inHTML bool) int {
	for at := first; ; {
		i := strings.IndexAny(m.text[at:end], "<`")
		if i < 0 {
			return end
		}
		if at += i; m.text[at] == '`' {
			at += markdown.CodeSpanLength(m.text[at:end])
			continue
		}
		to, mark := m.markupAt(at, at == first, inHTML)
		if to == 0 {
			at++
			continue
		}
		m.omit(at, to, mark)
		if at = to; at >= end {
			end = markdown.LineEnd(m.text, at)
		}
	}
}

// markupAt returns the end of the markup that opens at a "<", or 0. What is never closed is text.
func (m *markupFinder) markupAt(at int, opensLine, inHTML bool) (end int, mark string) {
	rest := m.text[at:]
	name := tagName(rest)
	switch {
	case strings.HasPrefix(rest, "<!--"):
		end = m.after(at+2, "-->")
	case slices.Contains(opaqueElements, name) && rest[1] != '/':
		if !opensLine && !inHTML && !strings.HasPrefix(rest, "<svg ") {
			return 0, ""
		}
		if end = m.after(at, "</"+name+">"); name == "svg" {
			return end, dataMark
		}
	case slices.Contains(layoutElements, name):
		return m.tagAt(at, name, inHTML)
	}
	if blank := m.after(at, "\n\n"); !opensLine && !inHTML && blank > 0 && blank < end {
		return 0, ""
	}
	return end, ""
}

func (m *markupFinder) tagAt(at int, name string, inHTML bool) (end int, mark string) {
	if end = m.after(at, ">"); end == 0 || end-at > longestTag && name != "img" || m.after(at+1, "<") > 0 && m.after(at+1, "<") < end {
		return 0, ""
	}
	tag := m.text[at:end]
	closesOmitted := tag[1] == '/' && len(m.found) > 0 && tagName(m.text[m.found[len(m.found)-1].Start:]) == name
	if !inHTML && !closesOmitted && !strings.Contains(tag, " style=") {
		return 0, ""
	}
	// Two cells must not become one word.
	if n := len(m.found) - 1; n < 0 || m.found[n].End != at || m.found[n].Mark != "" {
		m.afterWord = at > 0 && m.text[at-1] > ' '
	}
	if m.afterWord && end < len(m.text) && m.text[end] > ' ' && !strings.ContainsRune("<.,;:", rune(m.text[end])) {
		mark = " "
	}
	return end, mark
}

// tagName returns the "p" of text that opens with <p …> or </p>, or "".
func tagName(text string) string {
	text, ok := strings.CutPrefix(text[:min(len(text), 16)], "<")
	text = strings.TrimPrefix(text, "/")
	if end := strings.IndexAny(text, " \n/>"); ok && end > 0 {
		return text[:end]
	}
	return ""
}
