package corpus

import "strings"

// openingFence returns the backticks or tildes with which a line opens a code block, or "".
func openingFence(line string) string {
	line = strings.TrimLeft(line, " \t>-*+.)0123456789")
	if !strings.HasPrefix(line, "```") && !strings.HasPrefix(line, "~~~") {
		return ""
	}
	info := strings.TrimLeft(line, line[:1])
	if line[0] == '`' && strings.Contains(info, "`") {
		return ""
	}
	return line[:len(line)-len(info)]
}

// fenceLength measures the code block that text opens with, up to the end of its closing
// line or of text. It is 0 if the first line is no fence.
func fenceLength(text string) int {
	length, fence, deepest := 0, "", 0
	for line := range strings.Lines(text) {
		if fence == "" {
			if fence = openingFence(line); fence == "" {
				return 0
			}
			length, deepest = len(line), strings.Index(line, fence)+3
			continue
		}
		length += len(line)
		marks := strings.TrimLeft(line, " \t>")
		if strings.HasPrefix(marks, fence) && len(line)-len(marks) <= deepest && strings.Trim(marks, fence[:1]+" \t\n") == "" {
			break
		}
	}
	return length
}

// aroundFences moves a cut out of any code block: to its start, or to its end if text opens with it.
func aroundFences(text string, cut int) int {
	for at := 0; at < cut; {
		end := cut
		if i := strings.IndexByte(text[at:cut], '\n'); i >= 0 {
			end = at + i + 1
		}
		if openingFence(text[at:end]) != "" {
			if end = max(end, at+fenceLength(text[at:])); end > cut && at > 0 {
				return at
			} else if end > cut {
				return end
			}
		}
		at = end
	}
	return cut
}
