package gate

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/recall/recall/internal/markdown"
)

// A Mention is the place where a passage names most of a command or a path. It is zero if there is none.
type Mention struct {
	Text    string
	Further float64 // the share of its words that the call lacks, as `git push` lacks one of `git push --force`
}

// called is the words of a call.
type called []string

func (c called) has(word string) bool {
	return slices.ContainsFunc(c, func(own string) bool { return names(word, own) })
}

// among counts the words that are the call's, and their bytes: a long word is likely a rare one.
func (c called) among(words []string) (count, size int) {
	for _, word := range words {
		if c.has(word) {
			count, size = count+1, size+len(word)
		}
	}
	return count, size
}

func endsCommand(r rune) bool { return strings.ContainsRune("\n;&|", r) }

// FindMention compares a call with each command that a passage quotes, and with each run of its other words.
func FindMention(call, passage string) (best Mention) {
	const unquoted = 0.6
	own, most := called(shellWords(call)), 0.0
	try := func(words []string, worth float64) {
		count, size := own.among(words)
		share := float64(count) / float64(max(len(words), 1))
		if merit := worth * float64(size) * math.Sqrt(share); merit > most {
			best, most = Mention{strings.Join(words, " "), 1 - share}, merit
		}
	}
	for i, part := range strings.Split(passage, "`") {
		if i%2 == 1 {
			for command := range strings.FieldsFuncSeq(part, endsCommand) {
				try(shellWords(command), 1)
			}
			continue
		}
		words, start := shellWords(part), 0
		for end := range len(words) + 1 {
			if end == len(words) || !own.has(words[end]) {
				try(words[start:end], unquoted)
				start = end + 1
			}
		}
	}
	return best
}

// remarkOn returns the sentence of a passage that holds most of a call, or "" if none holds any.
func remarkOn(call, passage string) (remark string) {
	own, most := called(shellWords(call)), 0
	for sentence := range markdown.Sentences(passage) {
		if _, size := own.among(slices.Compact(slices.Sorted(slices.Values(shellWords(sentence))))); size > most {
			remark, most = sentence, size
		}
	}
	return remark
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
