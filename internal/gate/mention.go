package gate

import (
	"math"
	"slices"
	"strings"
	"unicode"
)

// A Mention is the place where a passage names most of a command or a path. It is zero if there is none.
type Mention struct {
	Text          string
	Further       float64 // the share of its words that the call lacks, as `git push` lacks one of `git push --force`
	Before, After []string
}

// FindMention compares a call with each command that a passage quotes, and with each run of its other words.
func FindMention(call, passage string) (best Mention) {
	const around, unquoted = 4, 0.6
	called, most := shellWords(call), 0.0
	isCalled := func(word string) bool {
		return slices.ContainsFunc(called, func(own string) bool { return names(word, own) })
	}
	try := func(words, before, after []string, worth float64) {
		matched := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return !isCalled(word) })
		share := float64(len(matched)) / float64(max(len(words), 1))
		// A long word is likely a rare one.
		if merit := worth * float64(len(strings.Join(matched, ""))) * math.Sqrt(share); merit > most {
			best, most = Mention{strings.Join(words, " "), 1 - share, before[max(0, len(before)-around):], after[:min(len(after), around)]}, merit
		}
	}
	parts := append(strings.Split(passage, "`"), "")
	for i, part := range parts[:len(parts)-1] {
		if i%2 == 1 {
			before, after := shellWords(parts[i-1]), shellWords(parts[i+1])
			for command := range strings.FieldsFuncSeq(part, func(r rune) bool { return strings.ContainsRune("\n;&|", r) }) {
				try(shellWords(command), before, after, 1)
			}
			continue
		}
		words, start := shellWords(part), 0
		for end := range len(words) + 1 {
			if end == len(words) || !isCalled(words[end]) {
				try(words[start:end], words[:start], words[end:], unquoted)
				start = end + 1
			}
		}
	}
	return best
}

// names reports whether a note's word is one of a call, or the end of its path, or a folder on it.
func names(word, called string) bool {
	if strings.Trim(word, "./") == "" || !strings.ContainsAny(strings.Trim(word, "."), "./") {
		return word == called
	}
	return strings.Contains("/"+called+"/", "/"+strings.Trim(word, "/")+"/")
}

// shellWords keeps flags and paths whole. A Chinese character is a word of its own.
func shellWords(text string) (words []string) {
	var spaced strings.Builder
	for _, r := range strings.ToLower(text) {
		switch {
		case unicode.Is(unicode.Han, r):
			spaced.WriteString(" " + string(r) + " ")
		case unicode.IsLetter(r) || unicode.IsDigit(r) || strings.ContainsRune("-_./:~@'", r):
			spaced.WriteRune(r)
		default:
			spaced.WriteByte(' ')
		}
	}
	for word := range strings.FieldsSeq(spaced.String()) {
		if word = strings.TrimPrefix(strings.TrimLeft(strings.TrimRight(word, ".:'"), "'"), "./"); word != "" && word != "-" {
			words = append(words, word)
		}
	}
	return words
}
