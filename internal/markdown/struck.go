package markdown

import (
	"iter"
	"strings"
)

// Struck yields where each ~~struck stretch~~ of a block starts and ends. Tildes in code strike nothing.
func Struck(block string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		if !strings.Contains(block, "~~") {
			return
		}
		for at, open := 0, -1; at < len(block); {
			switch rest := block[at:]; {
			case strings.HasPrefix(rest, "\n\n"):
				at, open = at+1, -1
			case rest[0] == '\\':
				at += 2
			case rest[0] == '`':
				at += CodeSpanLength(rest)
			case strings.HasPrefix(rest, "~~~"):
				at += max(FenceLength(rest), len(rest)-len(strings.TrimLeft(rest, "~")))
			case !strings.HasPrefix(rest, "~~"):
				at++
			case open >= 0 && block[at-1] > ' ':
				if at += 2; !yield(open, at) {
					return
				}
				open = -1
			case len(rest) > 2 && rest[2] > ' ':
				at, open = at+2, at
			default:
				at += 2
			}
		}
	}
}

// WithoutStruckSentences drops what is struck from the start of a sentence to the end of one. A struck value, as in "~~30s~~ 45s", stays.
func WithoutStruckSentences(text string) string {
	var kept strings.Builder
	from := 0
	for start, end := range Struck(text) {
		before, after := text[max(from, lineStart(text, start)):start], text[end:LineEnd(text, end)]
		after, _ = CutMark(after)
		opens := strings.TrimSpace(WithoutStamp(before)) == "" || closesSentence(before)
		if opens && (strings.Trim(after, ".。 \t\n") == "" || closesSentence(text[start:end-len("~~")]) || strings.HasPrefix(after, ". ")) {
			kept.WriteString(text[from:start] + "\n")
			from = end
		}
	}
	if from == 0 {
		return text
	}
	return kept.String() + text[from:]
}

func closesSentence(text string) bool { return endsInFullStop(strings.TrimRight(text, " \t")) }
