package lexicon

import (
	_ "embed"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"
)

//go:embed lists.txt
var listsText string

// List is a named set of phrases from lists.txt.
type List string

// The lists. lists.txt says what each is for.
const (
	Filler      List = "filler"
	Light       List = "light"
	Common      List = "common"
	Self        List = "self"
	Team        List = "team"
	Recall      List = "recall"
	Past        List = "past"
	ThisProject List = "this-project"
	Kin         List = "kin"
	Plain       List = "plain"
	General     List = "general"
	AboutMe     List = "about-me"
	Overview    List = "overview"
	Change      List = "change"
	Present     List = "present"
	Replaced    List = "replaced"
	Return      List = "return"
	Departed    List = "departed"
	Removed     List = "removed"
	Renamed     List = "renamed"
	Former      List = "former"
	Passive     List = "passive"
	Within      List = "within"
	Gone        List = "gone"
	Additive    List = "additive"
	Event       List = "event"
	Copula      List = "copula"
	Current     List = "current"
	Successor   List = "successor"
	Negation    List = "negation"
)

// A phraseSet is looked up by the sentence's words, so that long lists cost no more than short ones.
type phraseSet map[string][]string

var lists = sync.OnceValue(func() map[List]func() phraseSet {
	all := make(map[List]func() phraseSet)
	for _, section := range strings.Split(listsText, "\n[")[1:] {
		name, body, _ := strings.Cut(section, "]")
		all[List(name)] = sync.OnceValue(func() phraseSet { return parseList(body) })
	}
	return all
})

func parseList(body string) phraseSet {
	set := make(phraseSet, strings.Count(body, ","))
	for line := range strings.Lines(body) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		for phrase := range strings.SplitSeq(line, ",") {
			if phrase = strings.TrimSpace(phrase); phrase != "" {
				first := firstWord(strings.TrimPrefix(phrase, "^"))
				set[first] = append(set[first], phrase)
			}
		}
	}
	return set
}

func firstWord(phrase string) string {
	for i, r := range phrase {
		if !isLetter(phrase, i) {
			if i == 0 {
				return phrase[:utf8.RuneLen(r)]
			}
			return phrase[:i]
		}
	}
	return phrase
}

// Holds reports whether a single folded word is on the list.
func (l List) Holds(word string) bool { return slices.Contains(lists()[l]()[word], word) }

// Matches returns every place where a phrase of the list occurs.
func (s *Sentence) Matches(l List) (found []Range) {
	set := lists()[l]()
	for _, word := range s.openers {
		for _, phrase := range set[word] {
			found = append(found, s.Find(phrase)...)
		}
	}
	return found
}

// Mask marks the words that lie in a phrase of the list.
func (s *Sentence) Mask(l List) []bool {
	mask := make([]bool, len(s.Words))
	for _, r := range s.Matches(l) {
		for i := r.From; i < r.To; i++ {
			mask[i] = true
		}
	}
	return mask
}

// Has reports whether a phrase of the list occurs.
func (s *Sentence) Has(l List) bool { return len(s.Matches(l)) > 0 }

// IsListed reports whether exactly these words are a phrase of the list.
func (s *Sentence) IsListed(l List, r Range) bool { return slices.Contains(s.Matches(l), r) }
