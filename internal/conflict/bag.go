package conflict

import (
	"strings"

	"github.com/recall/recall/internal/lexicon"
)

// A bag is a set of words, each with its size in words. Chinese is held as pairs of
// characters, and a word of the vocabulary as its concept, so that synonyms meet.
type bag map[string]float64

const (
	conceptMark = "="
	pairSize    = 0.6 // pairs overlap, so each is less than a word
)

func newBag(s *lexicon.Sentence, concepts []lexicon.Mention, keep func(i int) bool) bag {
	b := make(bag)
	named := make([]bool, len(s.Words))
	for _, m := range concepts {
		if !keep(m.From) && !keep(m.To-1) && !m.Wording.Instance {
			continue
		}
		b[conceptMark+m.Concept.Name] = 1
		for i := m.From; i < m.To; i++ {
			named[i] = true
		}
	}
	for i, w := range s.Words {
		switch {
		case !keep(i):
		case !w.Wide() && !named[i]:
			b[w.Term] = 1
		case s.Joined(i+1) && keep(i+1) && (!named[i] || !named[i+1]):
			b[w.Term+s.Words[i+1].Term] = pairSize
		}
	}
	return b
}

func (b bag) size() (size float64) {
	for _, words := range b {
		size += words
	}
	return size
}

// with returns what both bags hold.
func (b bag) with(other bag) bag {
	both := make(bag)
	for word, size := range b {
		if other[word] > 0 {
			both[word] = size
		}
	}
	return both
}

// words leaves out the concepts.
func (b bag) words() (words []string) {
	for word := range b {
		if !strings.HasPrefix(word, conceptMark) {
			words = append(words, word)
		}
	}
	return words
}
