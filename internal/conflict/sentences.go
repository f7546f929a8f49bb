package conflict

import (
	"strings"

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
