package markdown

import "strings"

// An Entry is a top-level key of YAML frontmatter with the lines below it, from Start up to End.
type Entry struct{ Start, End int }

// A yamlBlock is what follows an opening rule, cut by lines alone.
type yamlBlock struct {
	entries     []Entry
	closer, end int // of the closing rule's line; 0 without one
	lines       int

	commented bool // it holds a "#" line
	keyless   bool // its first entry opens with no key
	stray     int  // the count of entries at a paragraph that belongs to no key; 0 without one
	tooLong   bool
}

// cutYAML cuts the lines from at. The margin is wherever the keys start, and only ever moves left.
func cutYAML(text string, at int) (b yamlBlock) {
	margin, bare := len(text), false
	for line := range strings.Lines(text[at:]) {
		trimmed := strings.TrimRight(line, " \t\n")
		content := trimmed[min(margin, len(indentOf(trimmed))):]
		switch {
		case at+len(line) > MaxFrontmatter:
			b.tooLong = true
			return b
		case trimmed == "---" || trimmed == "...":
			b.closer, b.end = at, at+len(line)
			return b
		case trimmed == "":
		case content[0] == '#' && !strings.HasPrefix(content, "##"):
			b.commented = true
		case isKeyLine(content):
			b.entries = append(b.entries, Entry{at, at + len(trimmed)})
			margin, bare = len(trimmed)-len(content), strings.HasSuffix(trimmed, ":")
		case b.entries == nil:
			b.entries, b.keyless = []Entry{{at, at + len(trimmed)}}, true
		default:
			if b.stray == 0 && text[at-2] == '\n' && !IsIndented(content) && (!bare || content[0] != '-') {
				b.stray = len(b.entries)
			}
			b.entries[len(b.entries)-1].End = at + len(trimmed)
		}
		at, b.lines = at+len(line), b.lines+1
	}
	return b
}

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " "))] }

func isKeyLine(line string) bool {
	key, _, ok := cutKey(line)
	return ok && key != "" && len(key) <= 64 && !strings.ContainsAny(line[:1], " \t-*>|[#") && strings.Count(key, " ") <= 2
}

// suspects returns the entries among which to look for why a block that was meant as frontmatter could not be read.
func (b yamlBlock) suspects() []Entry {
	switch {
	case b.end == 0:
	case b.keyless && 2*len(b.entries[1:]) >= b.lines:
		return b.entries[:1]
	case !b.keyless && b.stray > 0:
		return b.entries[:b.stray]
	}
	return nil
}
