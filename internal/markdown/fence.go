package markdown

import "strings"

// A Fence is the line that opens a code block.
type Fence struct {
	Marks  string // its backticks or tildes
	Prefix string // the indentation, list markers and quotation marks before them
}

// OpenFence reads a line that opens a code block.
func OpenFence(line string) (Fence, bool) {
	marks := strings.TrimLeft(line, " \t>-*+.)0123456789")
	if !strings.HasPrefix(marks, "```") && !strings.HasPrefix(marks, "~~~") {
		return Fence{}, false
	}
	info := strings.TrimLeft(marks, marks[:1])
	if marks[0] == '`' && strings.Contains(info, "`") {
		return Fence{}, false
	}
	return Fence{Marks: marks[:len(marks)-len(info)], Prefix: line[:len(line)-len(marks)]}, true
}

// IsFence reports whether a line opens a code block.
func IsFence(line string) bool {
	_, opens := OpenFence(line)
	return opens
}

// ClosedBy reports whether line ends the code block.
func (f Fence) ClosedBy(line string) bool {
	margin := " \t"
	if strings.Contains(f.Prefix, ">") {
		margin = " \t>"
	}
	marks := strings.TrimLeft(line, margin)
	indent := line[:len(line)-len(marks)]
	return strings.HasPrefix(marks, f.Marks) && Width(indent) <= Width(f.Prefix)+3 && strings.TrimSpace(strings.TrimLeft(marks, f.Marks[:1])) == ""
}

// FenceLength measures the code block that text opens with, up to the end of its closing
// line or of text. It is 0 if the first line is no fence.
func FenceLength(text string) int {
	length := LineEnd(text, 0)
	fence, opens := OpenFence(text[:length])
	if !opens {
		return 0
	}
	for line := range strings.Lines(text[length:]) {
		if length += len(line); fence.ClosedBy(line) {
			break
		}
	}
	return length
}

// AroundFences moves a cut out of any code block: to its start, or to its end if text opens with it.
func AroundFences(text string, cut int) int {
	for at := 0; at < cut; {
		end := LineEnd(text[:cut], at)
		if IsFence(text[at:end]) {
			if end = max(end, at+FenceLength(text[at:])); end > cut && at > 0 {
				return at
			} else if end > cut {
				return end
			}
		}
		at = end
	}
	return cut
}

// CodeSpanLength measures the code span that text opens with, or its backticks if nothing closes them.
func CodeSpanLength(text string) int {
	ticks := len(text) - len(strings.TrimLeft(text, "`"))
	if i := strings.Index(text[ticks:], text[:ticks]); i >= 0 {
		return ticks + i + ticks
	}
	return ticks
}
