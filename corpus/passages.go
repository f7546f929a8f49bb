package corpus

import (
	"strings"
	"unicode/utf8"

	"github.com/recall/recall/internal/analysis"
	"github.com/recall/recall/internal/calendar"
)

const (
	// A longer paragraph or item is cut at sentence ends, so that a budget buys its relevant part.
	maxPassageSize = 180 * analysis.TokenSize
	// The opening of such a block is quoted with any later piece, so it is kept short.
	maxOpeningSize = 90 * analysis.TokenSize
	maxHeadingSize = 60 * analysis.TokenSize
)

// A cutter turns the blocks of a document into its sections and passages.
type cutter struct {
	doc       *Document
	dropLinks bool // leave out the lines of an index, which only repeat other files
	open      []openSection
}

type openSection struct {
	index, level int
	date         Date
}

func (c *cutter) cut(blocks []block) {
	for i, b := range blocks {
		if b.level > 0 {
			c.enter(b)
			// A heading with nothing under it is itself the note, and so is one too long to be kept as a heading.
			empty := i+1 == len(blocks) || blocks[i+1].level > 0 && blocks[i+1].level <= b.level
			if shortened := c.doc.Sections[c.top().index].Heading != b.title; !shortened && (!empty || !saysSomething(b.title)) {
				continue
			}
		}
		switch content := c.doc.Text[b.start:b.end]; {
		case b.kind == Code:
			c.add(b.start, b.end, Code, -1)
		case b.kind == Item && c.dropLinks && isIndexLine(content):
		case strings.Contains(content, "|") && (b.kind == Prose || isLong(content)):
			c.addTable(b)
		default:
			c.addText(b.start, b.end, b.kind)
		}
	}
}

func isLong(text string) bool { return len(analysis.Prefix(text, maxPassageSize)) < len(text) }

// saysSomething tells a statement from the label of a section that was left empty.
func saysSomething(title string) bool {
	return strings.Count(title, " ") >= 2 || len(title) > 15 && analysis.Size(title) > len(title)
}

func (c *cutter) top() openSection {
	if len(c.open) == 0 {
		return openSection{index: -1, date: c.doc.Date}
	}
	return c.open[len(c.open)-1]
}

func (c *cutter) enter(heading block) {
	for len(c.open) > 0 && c.top().level >= heading.level {
		c.open = c.open[:len(c.open)-1]
	}
	title := analysis.Prefix(heading.title, maxHeadingSize)
	date := c.top().date
	if own, _, ok := calendar.Find(title); ok {
		date = Date{own, FromHeading}
	} else if moment, ok := calendar.AtClock(date.Date, strings.TrimLeft(title, "[(")); ok && date.Source != FromModTime {
		date = Date{moment, FromHeading}
	}
	c.doc.Sections = append(c.doc.Sections, Section{Heading: title, Parent: c.top().index})
	c.open = append(c.open, openSection{len(c.doc.Sections) - 1, heading.level, date})
}

func (c *cutter) add(start, end int, kind Kind, lead int) {
	p := Passage{Start: start, End: end, Section: c.top().index, Lead: lead, Kind: kind, Date: c.top().date}
	if lead >= 0 && kind != Row {
		p.Date = c.doc.Passages[lead].Date
	}
	if atLineStart := start == 0 || c.doc.Text[start-1] == '\n'; atLineStart && kind != Code {
		p.Date = lineDate(c.doc.Text[start:end], p.Date, c.doc.Type == TypeDiary)
	}
	c.doc.Passages = append(c.doc.Passages, p)
}

// lineDate reads the date, or in a diary the time, that opens a log line.
func lineDate(line string, inherited Date, diary bool) Date {
	line = strings.TrimLeft(line[:min(len(line), 64)], "-*+|[(【_ \t")
	if !strings.ContainsAny(line[:min(len(line), 14)], "0123456789") {
		return inherited
	}
	if date, start, ok := calendar.Find(line); ok && start == 0 {
		return Date{date, FromLine}
	}
	if moment, ok := calendar.AtClock(inherited.Date, line); ok && diary {
		return Date{moment, FromLine}
	}
	return inherited
}

// addText adds a paragraph or item, in pieces if it is long or is a log without list markers.
func (c *cutter) addText(start, end int, kind Kind) {
	lead := -1
	for start < end {
		rest := c.doc.Text[start:end]
		piece, nextEntry := firstEntry(rest, kind)
		if head := analysis.Prefix(piece, maxPassageSize); len(head) < len(piece) {
			if lead < 0 {
				head = analysis.Prefix(piece, maxOpeningSize)
			}
			piece, nextEntry = piece[:breakPoint(piece, len(head))], false
		}
		if len(piece) < len(rest) && (start == 0 || c.doc.Text[start-1] == '\n' || strings.Contains(piece, "\n")) {
			piece = rest[:aroundFences(rest, len(piece))]
		}
		if trimmed := strings.TrimRight(piece, " \t\n"); trimmed != "" {
			c.add(start, start+len(trimmed), kind, lead)
			if lead < 0 {
				lead = len(c.doc.Passages) - 1
			}
		}
		if nextEntry {
			lead = -1
		}
		start += len(piece)
	}
}

// firstEntry ends prose before the next line that opens with a date. It looks no further than one passage.
func firstEntry(text string, kind Kind) (entry string, more bool) {
	if kind != Prose {
		return text, false
	}
	at := 0
	for line := range strings.Lines(text[:min(len(text), 2*maxPassageSize)]) {
		if at > 0 && !lineDate(line, Date{}, false).IsZero() {
			return text[:at], true
		}
		at += len(line)
	}
	return text, false
}

// breakPoint picks the best place up to limit at which to cut text.
func breakPoint(text string, limit int) int {
	for _, marks := range [][]string{{"\n"}, {". ", "! ", "? ", "。", "！", "？"}, {"; ", "；", ", ", "，"}, {" "}} {
		best := 0
		for _, mark := range marks {
			if i := strings.LastIndex(text[:limit], mark); i >= 0 {
				best = max(best, i+len(mark))
			}
		}
		if best > limit/2 {
			return best
		}
	}
	_, size := utf8.DecodeRuneInString(text)
	return max(limit, size)
}

// addTable adds each row with the header as its lead. Lines around a table are text.
func (c *cutter) addTable(b block) {
	text := c.doc.Text[:b.end]
	pending, previous, header := b.start, -1, -1
	for at := b.start; at < b.end; {
		next := lineEnd(text, at)
		line := strings.TrimRight(text[at:next], " \t\n")
		if !strings.Contains(line, "|") {
			header = -1
		}
		switch {
		case header >= 0:
			c.add(at, at+len(line), Row, header)
			pending = next
		case openingFence(line) != "":
			at, previous = at+fenceLength(text[at:]), -1
			continue
		case previous >= pending && isDelimiterRow(line) && strings.Contains(text[previous:at], "|"):
			c.addText(pending, previous, b.kind)
			header, pending = len(c.doc.Passages), next
			c.add(previous, at+len(line), Row, -1)
		}
		previous, at = at, next
	}
	c.addText(pending, b.end, b.kind)
}

func isDelimiterRow(line string) bool {
	return strings.Contains(line, "|") && strings.Contains(line, "-") && strings.Trim(line, "|-:> \t") == ""
}

// isIndexLine recognises "- [name](file.md) — description".
func isIndexLine(item string) bool {
	link := strings.TrimLeft(item, "-*+ ")
	task := strings.HasPrefix(link, "[ ]") || strings.HasPrefix(link, "[x]")
	return strings.HasPrefix(link, "[") && !task && !strings.Contains(link, "\n") && strings.Contains(link, "](") &&
		(strings.Contains(link, ".md)") || strings.Contains(link, ".md>)")) && !strings.Contains(link, "://")
}

// locate gives each passage its lines and says whether it touches untrusted evidence.
func locate(doc *Document) {
	const opening, closing = "<untrusted_context", "</untrusted_context"
	wrapped := strings.Contains(doc.Text, opening)
	line, at, inside := 1, 0, false
	advance := func(to int) (opened bool) {
		stretch := doc.Text[at:to]
		line, at = line+strings.Count(stretch, "\n"), to
		if !wrapped {
			return false
		}
		open, shut := strings.LastIndex(stretch, opening), strings.LastIndex(stretch, closing)
		if open != shut {
			inside = open > shut
		}
		return open >= 0
	}
	for i := range doc.Passages {
		p := &doc.Passages[i]
		advance(p.Start)
		p.Line, p.Untrusted = line, inside
		p.Untrusted = advance(p.End) || p.Untrusted
		p.EndLine = line
	}
}
