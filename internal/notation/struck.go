package notation

import (
	"strings"

	"github.com/recall/recall/internal/markdown"
)

// WithoutStruckSentences drops what is struck from the start of a sentence to the end of one. A struck value, as in "~~30s~~ 45s", stays.
func WithoutStruckSentences(text string) string {
	var kept strings.Builder
	from := 0
	for start, end := range markdown.Struck(text) {
		before, after := text[max(from, strings.LastIndexByte(text[:start], '\n')+1):start], text[end:markdown.LineEnd(text, end)]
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

func closesSentence(text string) bool { return markdown.EndsInFullStop(strings.TrimRight(text, " \t")) }
