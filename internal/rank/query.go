// Package rank measures passages against a question, and scores them with fitted weights.
//
// A passage's score is the log of its odds of being the answer, up to a constant that is the same
// for all passages of one search. It depends on the question, the passage's file and the counts of
// the whole tree. With meaning, it also depends on how much of the question the best candidate holds.
package rank

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/recall/recall/internal/analysis"
	"github.com/recall/recall/internal/model"
	"github.com/recall/recall/internal/query"
	"github.com/recall/recall/internal/store"
)

// standIn is what a respelling or a synonym counts for beside the word itself.
const standIn = 0.7

const longQuestion = 15 // words

// functionWord stands for those of languages in which too few cases were labelled to fit them.
var functionWord = model.Term{Worth: 0.1, Spread: 1}

// Query is a question weighed against one tree.
type Query struct {
	question *query.Question
	clauses  []clause // those that the tree can match
	unseen   []query.Clause
	units    []unit
	wordings []wording
	phrases  []phrase
	table    termTable

	synonyms, days set
	asides         set     // alone they do not make a passage match, unless nothing else is asked
	mass           float64 // the value of a passage that holds every word
	isLong         bool    // it is a prompt of which a passage will answer one part at most
	fileMass       float64 // the same for a file
	verbatim       string  // a short question as typed, in lower case

	passages, files             float64 // in the tree
	averagePassage, averageFile float64 // in terms
}

// A clause is one thing asked for. It counts once, whichever of its phrases match.
type clause struct {
	query.Clause
	known      model.Term
	usage      store.Usage
	found      []phrase
	respelled  bool
	passedOver bool // it was not looked up

	rarity    float64 // among passages
	value     float64 // of a match in a passage
	fileValue float64 // of a match in a file
	follows   int     // the clause before it in the question, or -1
	standsFor set
}

// A phrase is terms that must occur close together.
type phrase struct {
	terms  []string
	hashes []uint32
	files  int
	clause int
	isForm bool // a word's stem in some language, which counts only where the word itself is absent
}

// rarity is BM25's inverse document frequency, as if the tree had some more texts on other subjects.
// Without those, no word of a tree of three notes would count for anything.
func rarity(holding, total float64) float64 {
	const others = 30
	return math.Log(1 + (max(total-holding, 0)+others)/(holding+0.5))
}

// Weigh asks the index how rare each term of a question is, and may respell the words that it has never seen.
func Weigh(ctx context.Context, view store.View, question *query.Question, weights *model.Weights, respelling bool) (*Query, error) {
	catalog := view.Catalog()
	q := &Query{question: question, files: float64(catalog.Searchable), passages: float64(max(catalog.Passages, 1)), averageFile: catalog.AverageLength}
	q.averagePassage = max(q.averageFile*q.files/q.passages, 1)
	if len(question.Gist.Words) <= 6 {
		q.verbatim = strings.ToLower(strings.Trim(question.Gist.Text, " \t\n?？!\"'“”"))
	}
	all, err := clausesOf(ctx, view, question, weights)
	if err == nil {
		err = count(ctx, view, all)
	}
	if err == nil && respelling {
		err = respell(ctx, view, all)
	}
	if err != nil {
		return nil, err
	}
	for i := range all {
		q.value(&all[i], all)
	}
	numbers := q.choose(all)
	q.link(numbers)
	q.rateUnits(all, numbers, weights)
	q.isLong = q.Asked().Words > longQuestion
	return q, nil
}

// clausesOf looks up what is known of each term. In a tree with other languages than English
// and Chinese, a word is also found by its stems in those.
func clausesOf(ctx context.Context, view store.View, question *query.Question, weights *model.Weights) ([]clause, error) {
	mark, err := view.Frequencies(ctx, []string{analysis.FormsMark})
	if err != nil {
		return nil, err
	}
	hasForms := mark[0] > 0
	accented := strings.ContainsFunc(question.Gist.Text, func(r rune) bool { return r > unicode.MaxASCII && unicode.Is(unicode.Latin, r) })
	foreign := (hasForms || accented) && analysis.Detect(question.Gist.Text) != 0 // its first call takes a millisecond
	clauses := make([]clause, len(question.Clauses))
	for i, asked := range question.Clauses {
		c := clause{Clause: asked, known: model.Term{Worth: 1}}
		switch {
		case foreign && analysis.IsFunctionWord(c.Typed):
			c.known = functionWord
		case c.Kind != query.Concept:
			c.known = weights.Term(c.Label)
		}
		if hasForms && c.Typed != "" && i < maxClauses {
			c.Phrases = slices.AppendSeq(slices.Clip(c.Phrases), slices.Chunk(analysis.Forms(c.Typed), 1))
		}
		// Common words have the longest postings, and no chance of being among the rarest of a very long question.
		if i >= 2*maxClauses && (c.known.Spread > 0 || c.Kind == query.Character) {
			c.Phrases, c.passedOver = nil, true
		}
		clauses[i] = c
	}
	return clauses, nil
}

// count finds which phrases of each clause the tree holds.
func count(ctx context.Context, view store.View, clauses []clause) error {
	var terms []string
	for _, c := range clauses {
		terms = append(terms, slices.Concat(c.Phrases...)...)
	}
	usage, err := store.UsageOf(ctx, view, terms)
	if err != nil {
		return err
	}
	for i := range clauses {
		for _, terms := range clauses[i].Phrases {
			clauses[i].add(terms, slices.MinFunc(usage[:len(terms)], func(a, b store.Usage) int { return a.Files - b.Files }))
			usage = usage[len(terms):]
		}
	}
	return nil
}

func (c *clause) add(terms []string, usage store.Usage) {
	if usage.Files == 0 {
		return
	}
	c.found = append(c.found, phrase{terms: terms, files: usage.Files, isForm: strings.HasPrefix(terms[0], analysis.FormsMark)})
	// The forms of a word are found in the same places. Synonyms and days are not.
	if c.Kind == query.Concept || c.Kind == query.Days {
		c.usage = store.Usage{Files: c.usage.Files + usage.Files, Count: c.usage.Count + usage.Count}
	} else if usage.Files > c.usage.Files {
		c.usage = usage
	}
}

func (q *Query) value(c *clause, all []clause) {
	weight, usage := c.Weight, c.usage
	switch {
	case c.Kind == query.Concept:
		// A rare way to say a common thing is no better evidence.
		for _, n := range c.For {
			usage = store.Usage{Files: max(usage.Files, all[n].usage.Files), Count: max(usage.Count, all[n].usage.Count)}
		}
		weight *= standIn
	case c.respelled:
		weight *= standIn
	}
	elsewhere := 4 * c.known.Spread * c.known.Spread // of rarity's other texts would hold a word that most trees use
	c.rarity = rarity(min(float64(usage.Count), q.passages)+elsewhere, q.passages)
	c.value = weight * c.known.Worth * c.rarity
	c.fileValue = weight * c.known.Worth * rarity(min(float64(usage.Files), q.files)+elsewhere/2, q.files)
}

// choose keeps the clauses that can match and, of a very long question, the most telling.
// It returns the place that each of the question's clauses got, or -1.
func (q *Query) choose(all []clause) []int {
	var found []int
	for i := range all {
		if c := &all[i]; len(c.found) > 0 {
			found = append(found, i)
		} else if c.Kind != query.Concept && c.Kind != query.Days && !c.passedOver && len(q.unseen) < maxClauses {
			q.unseen = append(q.unseen, c.Clause)
		}
	}
	slices.SortFunc(found, func(a, b int) int { return cmp.Or(cmp.Compare(all[b].value, all[a].value), a-b) })
	numbers := slices.Repeat([]int{-1}, len(all))
	for i, n := range slices.Sorted(slices.Values(found[:min(len(found), maxClauses)])) {
		q.clauses, numbers[n] = append(q.clauses, all[n]), i
	}
	return numbers
}

// link prepares the chosen clauses for matching.
func (q *Query) link(numbers []int) {
	for i := range q.clauses {
		c := &q.clauses[i]
		if c.follows, c.standsFor = -1, setOf(c.For, numbers); c.Follows >= 0 {
			c.follows = numbers[c.Follows]
		}
		switch {
		case c.Kind == query.Concept:
			q.synonyms.add(i)
		case c.Kind == query.Days:
			q.days.add(i)
		case c.Aside && len(q.question.Units) > 0:
			q.asides.add(i)
		}
		if c.standsFor.isEmpty() {
			q.mass, q.fileMass = q.mass+c.value, q.fileMass+c.fileValue
		}
		for _, p := range c.found {
			p.clause = i
			for _, term := range p.terms {
				p.hashes = append(p.hashes, analysis.Hash(term))
			}
			q.phrases = append(q.phrases, p)
		}
	}
	q.table = newTermTable(q.phrases)
}

// IndexTerms returns the terms by which a back end finds candidates.
func (q *Query) IndexTerms() (terms []store.Term) {
	const commonCharacter = 200 // files
	for _, p := range q.phrases {
		// Single characters have the longest postings, and seldom decide which files are worth a look.
		if c := &q.clauses[p.clause]; c.Kind != query.Character || p.files <= commonCharacter {
			for _, text := range p.terms {
				terms = append(terms, store.Term{Text: text, Weight: c.fileValue / float64(len(p.terms))})
			}
		}
	}
	return terms
}

// Term describes one way in which a part of the question can match.
type Term struct {
	Text   string  `json:"text"`
	Kind   string  `json:"kind"`          // word, identifier, character, pair, concept, days, form or variant
	For    string  `json:"for,omitempty"` // the word, concept or period that it stands in for
	Files  int     `json:"files"`
	Weight float64 `json:"weight"`
}

// Terms describes the query, and then its words that no file holds.
func (q *Query) Terms() (terms []Term) {
	for _, p := range q.phrases {
		c := &q.clauses[p.clause]
		t := Term{Text: strings.Join(p.terms, " "), Kind: string(c.Kind), Files: p.files, Weight: math.Round(c.value*100) / 100}
		if t.Text != c.Label || c.Kind == query.Concept {
			if t.For = c.Label; p.isForm {
				t.Kind = "form"
			} else if c.Kind == query.Word {
				t.Kind = "variant"
			}
		}
		terms = append(terms, t)
	}
	for _, c := range q.unseen {
		terms = append(terms, Term{Text: c.Label, Kind: string(c.Kind)})
	}
	return terms
}

// OtherTerms returns the terms that stand for the user's words: respellings, and those of other wordings.
func (q *Query) OtherTerms() (terms []string) {
	for _, p := range q.phrases {
		if c := &q.clauses[p.clause]; c.Kind != query.Concept && c.Kind != query.Character && (c.respelled || c.Other) {
			terms = append(terms, p.terms...)
		}
	}
	return terms
}
