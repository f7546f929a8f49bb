// Package rank scores files and their passages against a question.
//
// A question becomes clauses. A clause is one thing asked for, and its
// alternatives are the ways a note may say it: the word itself, a respelling, a
// synonym. A clause scores by its best alternative, so ten synonyms do not count
// ten times. Beside the score runs coverage, the share of the question that a
// passage answers, which unlike a score means the same in every tree.
package rank

import (
	"strings"

	"github.com/recall/recall/internal/lexicon"
)

// How much each kind of match is worth beside a plain word.
const (
	lightWord    = 0.3
	asideWord    = 0.3 // a date or a project's name, which has done its work elsewhere
	otherWording = 0.8 // a word of "also"
	respelling   = 0.7
	synonym      = 0.6
	instance     = 0.55
	wideChar     = 0.3
	widePair     = 0.8
	bridgingPair = 0.3 // one of its characters is a function word
)

const maxClauses = 160

// Wording is one way of putting the question.
type Wording struct {
	Sentence *lexicon.Sentence
	Concepts []lexicon.Mention
	Omit     []lexicon.Range // words not to search for
	Aside    []lexicon.Range // words to search for lightly, and not to count as asked
}

// Query is a question, ready to score with.
type Query struct {
	clauses  []clause
	units    []unit
	wordings int
	content  []bool // by word of the first wording
	verbatim string // a short question as typed, in lower case
	files    int

	alternatives []*alternative
	table        termTable
}

// A unit is a word or wide character of the question, as counted in coverage.
type unit struct {
	wording  int
	word     string
	size     float64 // in words
	generic  bool    // it cannot single out a project
	plain    bool    // if memory lacks it, that is no sign of a foreign subject
	everyday bool    // it is in the vocabulary
	unseen   bool
	rarity   float64
}

type clause struct {
	label        string
	kind         string
	weight       float64
	covers       []int   // units
	coverage     float64 // how fully a match covers them
	follows      int     // the clause before it in the question, or -1
	alternatives []alternative
}

type alternative struct {
	terms     []string // all must occur, close together
	strength  float64
	frequency int // in files

	hashes    []uint32
	clause    int
	fileValue float64 // of one match among files
	rarity    float64 // among passages
	stands    bool    // it is the question's own word
}

// NewQuery builds a query from a question's wordings, the user's own first.
func NewQuery(wordings []Wording) *Query {
	q := &Query{wordings: len(wordings)}
	for i, w := range wordings {
		b := builder{Query: q, Wording: w, number: i, weight: 1, previous: -1}
		if i > 0 {
			b.weight = otherWording
		}
		b.build()
	}
	if first := wordings[0].Sentence; len(first.Words) <= 6 {
		q.verbatim = strings.ToLower(strings.Trim(first.Text, " \t\n?？!\"'“”"))
	}
	return q
}

// IsContent reports whether a word of the user's own wording is part of what is asked.
func (q *Query) IsContent(word int) bool { return q.content[word] }

// Words returns the size of what the user's own wording asks, light words aside.
func (q *Query) Words() (words float64) {
	for _, u := range q.units {
		if u.wording == 0 && u.size >= wideSize {
			words += u.size
		}
	}
	return words
}

const wideSize = 0.5
