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
	pairSize    = 0.625 // pairs overlap, so each is less than a word; exact in binary, so sums do not depend on a map's order
)

func newBag(s *lexicon.Sentence, concepts []lexicon.Mention, keep func(i int) bool) bag {
	b := make(bag)
	named := make([]bool, len(s.Words))
	for _, m := range concepts {
		if !keep(m.From) && !keep(m.To-1) {
			continue
		}
		b[conceptMark+m.Concept.Name] = 1
		for i := m.From; i < m.To; i++ {
			named[i] = !m.Wording.Instance
		}
	}
	free := func(i int) bool { return keep(i) && !named[i] }
	for i, w := range s.Words {
		switch {
		case !free(i):
		case !w.Wide():
			b[w.Term] = 1
		case s.Joined(i+1) && free(i+1):
			b[w.Term+s.Words[i+1].Term] = pairSize
		case !s.Joined(i) || !free(i-1):
			b[w.Term] = pairSize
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

// overlap returns the size of what both bags hold.
func (b bag) overlap(other bag) (size float64) {
	for word, words := range b {
		if other[word] > 0 {
			size += words
		}
	}
	return size
}

// terms leaves out the concepts.
func (b bag) terms() (terms []string) {
	for word := range b {
		if !strings.HasPrefix(word, conceptMark) {
			terms = append(terms, word)
		}
	}
	return terms
}

func wordsOf(text string, vocabulary *lexicon.Vocabulary) bag {
	if text == "" {
		return nil
	}
	s := lexicon.Parse(text)
	return newBag(s, vocabulary.Find(s), func(i int) bool { return !s.Words[i].Stop })
}
