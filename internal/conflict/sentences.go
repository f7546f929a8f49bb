package conflict

import (
	"strings"

	"github.com/recall/recall/internal/calendar"
	"github.com/recall/recall/internal/lexicon"
	"github.com/recall/recall/internal/markdown"
)

const maxStatementBytes = 600

// Split cuts a passage into sentences. Questions, which settle nothing, are left out.
func Split(passage string) (sentences []string) {
	for sentence := range markdown.Sentences(passage) {
		if sentence = strings.TrimSpace(sentence); sentence != "" && !markdown.IsQuestion(sentence) {
			sentences = append(sentences, strings.ToValidUTF8(sentence[:min(len(sentence), maxStatementBytes)], ""))
		}
	}
	return sentences
}

// withoutTargets drops where links lead, whose numbers and names are no part of what is said.
func withoutTargets(text string) string {
	before, after, found := strings.Cut(text, "](")
	if _, rest, closed := strings.Cut(after, ")"); found && closed {
		return before + "]" + withoutTargets(rest)
	}
	return text
}

// withoutLogPrefix drops the list marker and the stamp of a log line, which are no values.
func withoutLogPrefix(text string) string {
	text = strings.TrimLeft(text, "-*+> \t")
	if rest := strings.TrimLeft(text, "0123456789"); rest != text && strings.HasPrefix(rest, ". ") {
		text = rest[2:]
	}
	if end := strings.IndexByte(text, ']'); strings.HasPrefix(text, "[") && end > 0 && end < 28 {
		return strings.TrimLeft(text[end+1:], "*: ")
	}
	if _, start, ok := calendar.Find(text[:min(len(text), 24)]); ok && start == 0 {
		if _, rest, labelled := strings.Cut(text, ": "); labelled && len(text)-len(rest) < 28 {
			return rest
		}
	}
	return text
}

// gapBefore returns what stands between word i and the one before it.
func gapBefore(s *lexicon.Sentence, i int) string {
	return s.Text[min(s.Words[i-1].End, s.Words[i].Start):s.Words[i].Start]
}

func isInCode(s *lexicon.Sentence, i int) bool {
	return strings.Count(s.Text[:s.Words[i].Start], "`")%2 == 1
}

func opensClause(s *lexicon.Sentence, i int) bool {
	return strings.ContainsAny(gapBefore(s, i), ",;()，；（）—")
}

// clauseEnd returns the first word after i that opens another clause.
func clauseEnd(s *lexicon.Sentence, i int) int {
	for i++; i < len(s.Words) && !opensClause(s, i); {
		i++
	}
	return min(i, len(s.Words))
}

func clauseStart(s *lexicon.Sentence, i int) int {
	for i > 0 && !opensClause(s, i) {
		i--
	}
	return i
}
