package markdown

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Unicode's sentence rules (UAX #29) do not suit notes and prompts. They never cut before a word in
// lower case, and they do cut after "Dr." and "1.", within "a != b" and addresses, and at every wrapped line.

// Sentences cuts text after each full stop, and after each line that does not only wrap. It loses no byte.
func Sentences(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for start := 0; start < len(text); {
			end := sentenceEnd(text, start)
			if !yield(text[start:end]) {
				return
			}
			start = end
		}
	}
}

// FirstSentence returns the first that Sentences would.
func FirstSentence(text string) string { return text[:sentenceEnd(text, 0)] }

// IsQuestion reports whether a sentence ends in a question mark.
func IsQuestion(sentence string) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimSpace(sentence))
	return strings.ContainsRune("?？؟", last)
}

func sentenceEnd(text string, start int) int {
	for i, r := range text[start:] {
		i += start
		switch {
		case r == '\n' && !isWrapped(text, i), r == '。', r == '！', r == '？':
			return i + utf8.RuneLen(r)
		case r == ' ' && EndsInFullStop(text[start:i]):
			return i + 1
		}
	}
	return len(text)
}

// EndsInFullStop reports whether the last character of text ends a sentence.
func EndsInFullStop(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(text)
	if last == '.' {
		return !isAbbreviation(text[:len(text)-1])
	}
	return last == '!' || last == '?' || last >= utf8.RuneSelf && unicode.Is(unicode.Sentence_Terminal, last)
}

// isAbbreviation also knows an initial, and the number of a list item.
func isAbbreviation(before string) bool {
	word := before[strings.LastIndexByte(before, ' ')+1:]
	return len(word) == 1 && word[0] > '9' || consistsOf(strings.TrimSpace(before), "0123456789") ||
		slices.Contains([]string{"Dr", "Mr", "Ms", "Mrs", "St", "vs", "e.g", "i.e"}, word)
}

// isWrapped reports whether the line break at i only wraps a sentence: the next line goes on in lower case, or this one is full.
func isWrapped(text string, i int) bool {
	const full = 64 // bytes
	next := strings.TrimLeft(text[i+1:LineEnd(text, i+1)], " ")
	if i == 0 || next == "" || strings.ContainsRune(".!?:{}", rune(text[i-1])) {
		return false
	}
	marker, _, _ := strings.Cut(next, " ")
	opens := consistsOf(marker, "-*+>|#0123456789.") || strings.HasPrefix(next, "**")
	return next[0] >= 'a' && next[0] <= 'z' || !opens && i-lineStart(text, i) >= full
}

func consistsOf(text, characters string) bool {
	return text != "" && strings.Trim(text, characters) == ""
}
