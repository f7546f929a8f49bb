// Package conflict takes statements apart, and measures what speaks for and against two of them giving
// different values for one thing. It reads wording only, and decides nothing: fitted weights do.
package conflict

import (
	"cmp"
	"slices"
	"strings"

	"github.com/recall/recall/internal/analysis"
	"github.com/recall/recall/internal/lexicon"
	"github.com/recall/recall/internal/model"
	"github.com/recall/recall/internal/notation"
)

// Statement is one sentence, taken apart.
type Statement struct {
	Text string

	Setting
	words   []word    // its content words and concepts, each once
	values  []*value  // in the order of the text
	sieve   [8]uint64 // a bit for each of its words and of the terms around it, which settles most look-ups
	size    float64   // of its words
	subject int       // the place of its copula or its word of change, before which it says what it is about

	change   bool // it says that something changed
	present  bool // it stresses that it holds now
	returns  bool // it may be saying that something holds again
	additive bool // it adds to or confirms another
	event    bool // it records one occasion
	negative bool
}

// Setting is what a sentence's surroundings add to it. Terms are as a passage keeps them.
type Setting struct {
	Heading []uint32 // of its section, its table and the item that it stands under
	Title   []uint32 // of its file
	Around  []uint32 // of its whole passage
	File    *TermSet // of its whole file
	Label   string   // such as the speaker's name, if its passage opens with one
	Spoken  bool     // it is a turn in a conversation
	Update  bool     // it opens with a label such as "Correction:"
	Code    bool
	Row     bool
}

// TermSet says whether a file holds a term, and is wrong now and then in saying yes.
type TermSet [512]uint64

// Add puts terms in.
func (s *TermSet) Add(terms []uint32) {
	for _, term := range terms {
		s[term/64%512] |= 1 << (term % 64)
	}
}

func (s *TermSet) has(term uint32) bool { return s != nil && s[term/64%512]&(1<<(term%64)) != 0 }

// A word is a term, a pair of wide characters, or a concept of the vocabulary, so that synonyms meet.
type word struct {
	term      string
	hash      uint32
	at        int     // among the words of the sentence
	weight    float64 // 1 for a whole word that few trees use
	old       bool    // it stands where the statement names what was replaced
	made      bool    // it is a concept, and no term of the index
	returning bool    // it only says that something holds again
	common    bool    // most trees use it, so its long postings are not worth reading
}

// mostWords of a statement are read.
const mostWords = 64

// Reader reads statements.
type Reader struct {
	Vocabulary *lexicon.Vocabulary
	Weights    *model.Weights
}

// Read takes a sentence apart.
func (r Reader) Read(text string, setting Setting) *Statement {
	said, _ := notation.CutMark(text)
	s := lexicon.Parse(withoutTargets(notation.WithoutStamp(said)))
	concepts := r.Vocabulary.Find(s)
	st := &Statement{Text: text, Setting: setting, words: make([]word, 0, min(2*len(s.Words), mostWords)), values: readValues(s, concepts), present: setting.Update || s.Has(lexicon.Present), additive: s.Has(lexicon.Additive)}
	returning := s.Mask(lexicon.Return)
	st.returns = slices.Contains(returning, true)
	changing := s.Mask(lexicon.Change)
	markShifts(s, st.values, changing)
	st.change = slices.Contains(changing, true)
	old := replacedWords(s, changing)
	skipped := s.Mask(lexicon.Filler)
	for _, v := range st.values {
		v.old, v.hash = old[v.From], analysis.Hash(cmp.Or(s.Words[v.From].Whole, s.Words[v.From].Term))
		for n := v.From; n < v.To; n++ {
			skipped[n] = v.isMeasured() || v.kind == reference
		}
	}
	r.addWords(st, s, concepts, func(i int) bool { return !s.Words[i].Stop && !skipped[i] && !changing[i] })
	for i := range st.words {
		w := &st.words[i]
		w.old, w.returning = old[w.at], returning[w.at]
	}
	st.subject, st.event = subjectEnd(s, changing), isEvent(s, st.values)
	st.negative = s.Has(lexicon.Negation)
	for _, terms := range [][]uint32{st.Heading, st.Title, st.Around} {
		st.sift(terms...)
	}
	return st
}

func (r Reader) addWords(st *Statement, s *lexicon.Sentence, concepts []lexicon.Mention, counts func(i int) bool) {
	const character, pair, part, concept, light = 0.2, 0.4, 0.5, 0.5, 0.25 // as shares of a word
	isLight := s.Mask(lexicon.Light)
	add := func(term string, at int, size float64, made bool) {
		const common = 0.6 // what a word loses if every tree uses it
		const mostTrees = 0.75
		w := word{term: term, hash: analysis.Hash(term), at: at, made: made}
		if len(st.words) < mostWords && st.find(w.hash) == nil {
			st.sift(w.hash)
			spread := 0.0
			if !made && term != s.Words[at].Whole {
				spread = r.Weights.Term(term).Spread
			}
			if w.weight, w.common = size*(1-common*spread), spread > mostTrees || size == character; isLight[at] {
				w.weight *= light
			}
			st.words, st.size = append(st.words, w), st.size+w.weight
		}
	}
	for i, w := range s.Words {
		switch {
		case !counts(i):
		case w.Wide():
			if add(w.Term, i, character, false); s.Joined(i+1) && counts(i+1) {
				add(w.Term+s.Words[i+1].Term, i, pair, false)
			}
		case w.Whole != "":
			// The parts of an identifier are words. Those of a name are not.
			if add(w.Whole, i, 1, false); !slices.ContainsFunc(st.values, func(v *value) bool { return v.kind == product && v.From <= i && i < v.To }) {
				add(w.Term, i, part, false)
			}
		default:
			add(w.Term, i, 1, false)
		}
	}
	for _, m := range concepts {
		add("="+m.Concept.Name, m.From, concept, true)
	}
}

func (s *Statement) sift(terms ...uint32) {
	for _, term := range terms {
		s.sieve[term/64%8] |= 1 << (term % 64)
	}
}

func (s *Statement) mayHold(term uint32) bool { return s.sieve[term/64%8]&(1<<(term%64)) != 0 }

func (s *Statement) find(hash uint32) *word {
	if !s.mayHold(hash) {
		return nil
	}
	for i := range s.words {
		if s.words[i].hash == hash {
			return &s.words[i]
		}
	}
	return nil
}

// holds says how far the statement has a word: in its own text, or only in what stands above it.
func (s *Statement) holds(w *word) float64 {
	switch {
	case !s.mayHold(w.hash):
	case s.find(w.hash) != nil:
		return 1
	case slices.Contains(s.Heading, w.hash):
		return 0.8
	case slices.Contains(s.Title, w.hash), slices.Contains(s.Around, w.hash):
		return 0.5
	}
	return 0
}

// gives reports whether the statement has a value, other than as one that was replaced.
func (s *Statement) gives(v *value) bool {
	return slices.ContainsFunc(s.values, func(own *value) bool { return !own.old && own.equals(v) })
}

// Changes reports whether the statement says that something changed, or that it holds now.
func (s *Statement) Changes() bool { return s.change || s.present }

// Key is a term by which another statement on the same thing can be found.
type Key struct {
	Term   string
	Weight float64
}

// Keys returns the statement's particular words, and the products that could take the place of one that it names.
func (s *Statement) Keys() (keys []Key) {
	const likeProduct = 0.5
	const few, least = 3, 0.3 // a bare fact may have none but common words
	for _, w := range s.words {
		if !w.made && (!w.common || s.size < few && w.weight > least) {
			keys = append(keys, Key{w.term, w.weight})
		}
	}
	for _, v := range s.values {
		for i := 0; v.class != nil && i < len(v.class.Wordings); i++ {
			if w := v.class.Wordings[i]; w.Instance && len(w.Terms()) == 1 && !s.Has(w.Terms()[0]) {
				keys = append(keys, Key{w.Terms()[0], likeProduct})
			}
		}
	}
	return keys
}

// Has reports whether a term is among the statement's words.
func (s *Statement) Has(term string) bool { return s.find(analysis.Hash(term)) != nil }

// subjectEnd finds the first "is" or word of change, or the colon or cell border that stands for one. It is 0 if there is none.
func subjectEnd(s *lexicon.Sentence, changing []bool) int {
	copula := s.Mask(lexicon.Copula)
	for i := 1; i < len(s.Words); i++ {
		if copula[i] || changing[i] || strings.ContainsAny(gapBefore(s, i), ":：=|") {
			return i
		}
	}
	return 0
}
