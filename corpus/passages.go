package corpus

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/recall/recall/internal/analysis"
	"github.com/recall/recall/internal/calendar"
	"github.com/recall/recall/internal/markdown"
	"github.com/recall/recall/internal/notation"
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
	doc          *Document
	text         string // the visible text, in which all offsets lie until they are restored
	dropLinks    bool   // leave out the lines of an index, which only repeat other files
	observations []observation
	open         []openSection
}

type openSection struct {
	index, level int
	date         Date
	superseded   bool
}

func (c *cutter) cutFile(front *markdown.Frontmatter, blocks []block) {
	doc := c.doc
	for _, f := range front.Fields {
		last := len(doc.Passages) - 1
		if (f.Loose || !slices.Contains(structuralKeys, f.Key)) && (last < 0 || doc.Passages[last].End <= f.Start) {
			c.addText(f.Start, f.End, Field, -1)
		}
	}
	c.cut(blocks)
	if len(doc.Passages) > 0 || c.dropLinks || !isPhrase(doc.Name) {
		return
	}
	// The title is all that the file says.
	if i := slices.IndexFunc(front.Fields, func(f markdown.Field) bool { return f.Key == "name" || f.Key == "title" }); i >= 0 {
		c.addText(front.Fields[i].Start, front.Fields[i].End, Prose, -1)
	} else if len(blocks) == 1 && blocks[0].level == 1 {
		c.addText(blocks[0].start, blocks[0].end, Prose, -1)
	}
}

func (c *cutter) cut(blocks []block) {
	headings := 0
	for _, b := range blocks {
		headings += min(b.level, 1)
	}
	c.doc.Sections, c.doc.Passages = slices.Grow(c.doc.Sections, headings), slices.Grow(c.doc.Passages, len(blocks)-headings)
	intro := -1
	for i, b := range blocks {
		first, content := len(c.doc.Passages), c.text[b.start:b.end]
		switch {
		case b.level > 0:
			c.enter(b)
			// A heading with nothing under it may itself be the note, and so is one too long to be kept as a heading.
			empty := i+1 == len(blocks) || blocks[i+1].level > 0 && blocks[i+1].level <= b.level
			if c.doc.Sections[c.top().index].Heading != b.title || empty && isStatement(b.title) {
				c.addText(b.start, b.end, Prose, -1)
			}
		case b.kind == Code:
			c.add(b.start, b.end, Code, intro)
		case b.kind == Item && c.dropLinks && isIndexLine(content):
		case b.kind == Prose && i+1 < len(blocks) && blocks[i+1].kind == Prose && blocks[i+1].level == 0 && isCaption(content, c.text[b.end:blocks[i+1].start]):
			blocks[i+1].start = b.start
			continue
		case strings.Contains(content, "|") && (b.kind == Prose || isLong(content)):
			c.addTable(b, intro)
		default:
			c.addText(b.start, b.end, b.kind, intro)
		}
		c.observe(b, c.doc.Passages[first:])
		c.markPassages(b, c.doc.Passages[first:])
		if b.kind != Item {
			intro = c.introduction(b, first)
		}
	}
}

// isCaption reports whether a paragraph is only the opening words of the next one.
func isCaption(paragraph, gap string) bool {
	return introduces(paragraph) && analysis.Size(paragraph) <= maxHeadingSize/2 && strings.TrimSpace(gap) == ""
}

// introduction returns the last passage of a paragraph if it only leads in to what follows, or else -1.
func (c *cutter) introduction(b block, first int) int {
	last := len(c.doc.Passages) - 1
	if b.level > 0 || last < first || c.doc.Passages[last].Kind != Prose {
		return -1
	}
	if text := c.text[c.doc.Passages[last].Start:b.end]; !introduces(text) || analysis.Size(text) > maxOpeningSize {
		return -1
	}
	return last
}

func isLong(text string) bool { return len(analysis.Prefix(text, maxPassageSize)) < len(text) }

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
	if _, project := notation.CutMark(heading.title); project != "" && len(title) < len(heading.title) {
		title += notation.MarkOpening + analysis.Prefix(project, maxHeadingSize) + "]" // it says whose the section is
	}
	date := c.top().date
	if own, _, ok := calendar.Find(title); ok {
		date = Date{own, FromHeading}
	} else if moment, ok := calendar.AtClock(date.Date, strings.TrimLeft(title, "[(")); ok && date.Source != FromModTime {
		date = Date{moment, FromHeading}
	}
	c.doc.Sections = append(c.doc.Sections, Section{Heading: title, Parent: c.top().index})
	c.open = append(c.open, openSection{len(c.doc.Sections) - 1, heading.level, date, c.top().superseded || heading.superseded})
}

func (c *cutter) add(start, end int, kind Kind, lead int) {
	p := Passage{Start: start, End: end, Section: c.top().index, Lead: lead, Kind: kind, Date: c.top().date, Superseded: c.top().superseded}
	if lead >= 0 && kind != Row {
		p.Date, p.Superseded = c.doc.Passages[lead].Date, c.doc.Passages[lead].Superseded
	}
	if atLineStart := start == 0 || c.text[start-1] == '\n'; atLineStart && kind != Code {
		p.Date = lineDate(c.text[start:end], p.Date, c.doc.Type == TypeDiary)
		if date, _ := notation.Update(c.text[start:end]); !date.IsZero() && kind != Field {
			p.Date = Date{date, FromLine}
		}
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
// An item's first piece follows intro, and the others follow that piece.
func (c *cutter) addText(start, end int, kind Kind, intro int) {
	if kind != Item {
		intro = -1
	}
	lead := -1
	for start < end {
		rest := c.text[start:end]
		piece, nextEntry := firstEntry(rest, kind)
		if head := analysis.Prefix(piece, maxPassageSize); len(head) < len(piece) {
			if lead < 0 {
				head = analysis.Prefix(piece, maxOpeningSize)
			}
			piece, nextEntry = piece[:breakPoint(piece, len(head))], false
		}
		if len(piece) < len(rest) && (start == 0 || c.text[start-1] == '\n' || strings.Contains(piece, "\n")) {
			piece = rest[:markdown.AroundFences(rest, len(piece))]
		}
		if trimmed := strings.TrimRight(piece, " \t\n"); hasWords(trimmed) {
			c.add(start, start+len(trimmed), kind, max(lead, intro))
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
	after := func(marks ...string) (best int) {
		for _, mark := range marks {
			if i := strings.LastIndex(text[:limit], mark); i >= 0 {
				best = max(best, i+len(mark))
			}
		}
		return best
	}
	for _, at := range []int{after("\n"), lastSentenceEnd(text, limit), after("; ", "；", ", ", "，"), after(" ")} {
		if at > limit/2 {
			return at
		}
	}
	_, size := utf8.DecodeRuneInString(text)
	return max(limit, size)
}

func lastSentenceEnd(text string, limit int) (end int) {
	for sentence := range markdown.Sentences(text[:min(len(text), limit+1)]) {
		if end+len(sentence) > limit {
			break
		}
		end += len(sentence)
	}
	return end
}

// addTable adds each row with the header as its lead. Lines around a table are text.
func (c *cutter) addTable(b block, intro int) {
	text := c.text[:b.end]
	pending, previous, header := b.start, -1, -1
	closeTable := func() {
		if header >= 0 && header == len(c.doc.Passages)-1 {
			c.doc.Passages = c.doc.Passages[:header] // it has no rows yet
		}
		header = -1
	}
	for at := b.start; at < b.end; {
		next := markdown.LineEnd(text, at)
		line := strings.TrimRight(text[at:next], " \t\n")
		if !strings.Contains(line, "|") {
			closeTable()
		}
		switch {
		case header >= 0:
			if pending = next; strings.Trim(line, "|-> \t") != "" {
				c.add(at, at+len(line), Row, header)
			}
		case markdown.IsFence(line):
			at, previous = at+markdown.FenceLength(text[at:]), -1
			continue
		case previous >= pending && isDelimiterRow(line) && strings.Contains(text[previous:at], "|"):
			c.addText(pending, previous, b.kind, intro)
			header, pending = len(c.doc.Passages), next
			c.add(previous, at+len(line), Row, -1)
		}
		previous, at = at, next
	}
	closeTable()
	c.addText(pending, b.end, b.kind, intro)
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
