package rank

import (
	"context"
	"math"
	"slices"
	"strings"

	"github.com/recall/recall/index"
	"github.com/recall/recall/internal/analysis"
)

// rarity is BM25's inverse document frequency.
func rarity(holding, total float64) float64 {
	return math.Log(1 + (max(total-holding, 0)+0.5)/(holding+0.5))
}

// Weigh asks the index how rare each term is, and respells the words that it has never seen.
func (q *Query) Weigh(ctx context.Context, view index.View) error {
	q.files = view.Catalog().Searchable
	if err := q.count(ctx, view); err != nil {
		return err
	}
	if err := q.respell(ctx, view); err != nil {
		return err
	}
	for i := range q.clauses {
		c := &q.clauses[i]
		c.alternatives = slices.DeleteFunc(c.alternatives, func(a alternative) bool { return a.frequency == 0 })
		// A rare way to say a common thing is no better evidence.
		all := 0
		for _, a := range c.alternatives {
			all += a.frequency
		}
		for n := range c.alternatives {
			a := &c.alternatives[n]
			if a.clause = i; !a.stands {
				a.frequency = min(q.files, (a.frequency+all)/2)
			}
			a.fileValue = c.weight * a.strength * rarity(float64(a.frequency), float64(q.files))
			for _, term := range a.terms {
				a.hashes = append(a.hashes, analysis.Hash(term))
			}
			q.alternatives = append(q.alternatives, a)
		}
	}
	q.table = newTermTable(q.alternatives)
	return nil
}

func (q *Query) count(ctx context.Context, view index.View) error {
	var terms []string
	for _, c := range q.clauses {
		for _, a := range c.alternatives {
			terms = append(terms, a.terms...)
		}
	}
	frequencies, err := view.Frequencies(ctx, terms)
	if err != nil {
		return err
	}
	for _, c := range q.clauses {
		for i := range c.alternatives {
			a := &c.alternatives[i]
			a.frequency, frequencies = slices.Min(frequencies[:len(a.terms)]), frequencies[len(a.terms):]
		}
	}
	return nil
}

// respell tries every word one slip away. Stemming each guess finds "postgres" from
// "postgress", which a fuzzy search among the index's stems would not.
func (q *Query) respell(ctx context.Context, view index.View) error {
	const shortest, longest, mostWords = 5, 20, 3
	tried := 0
	for i := range q.clauses {
		c := &q.clauses[i]
		if c.kind != "word" || c.weight <= lightWord || c.alternatives[0].frequency > 0 || len(c.covers) == 0 || tried == mostWords {
			continue
		}
		word := q.units[c.covers[0]].word
		if len(word) < shortest || len(word) > longest || strings.Trim(word, alphabet) != "" || q.isKnownConcept(c.covers[0]) {
			continue
		}
		tried++
		guesses := slips(word)
		frequencies, err := view.Frequencies(ctx, guesses)
		if err != nil {
			return err
		}
		if best := slices.Index(frequencies, slices.Max(frequencies)); frequencies[best] > 0 {
			c.alternatives = append(c.alternatives, alternative{terms: guesses[best : best+1], strength: respelling, frequency: frequencies[best]})
			c.coverage = respelling
		}
	}
	return nil
}

func (q *Query) isKnownConcept(unit int) bool {
	return slices.ContainsFunc(q.clauses, func(c clause) bool { return c.kind == "concept" && slices.Contains(c.covers, unit) })
}

const alphabet = "abcdefghijklmnopqrstuvwxyz"

// slips returns the stems of what word may have been meant as. People seldom get the first
// letter wrong, and in a short word another letter mostly makes another word.
func slips(word string) []string {
	const shortestWithWrongLetter = 7
	var guesses []string
	for i := 1; i <= len(word); i++ {
		head, tail := word[:i], word[i:]
		if len(tail) > 0 && len(word) > 5 {
			guesses = append(guesses, head+tail[1:])
		}
		if len(tail) > 1 {
			guesses = append(guesses, head+tail[1:2]+tail[:1]+tail[2:])
		}
		for _, letter := range alphabet {
			guesses = append(guesses, head+string(letter)+tail)
			if len(tail) > 0 && len(word) >= shortestWithWrongLetter {
				guesses = append(guesses, head+string(letter)+tail[1:])
			}
		}
	}
	for i, guess := range guesses {
		guesses[i] = analysis.Stem(guess)
	}
	slices.Sort(guesses)
	return slices.Compact(guesses)
}

// IndexTerms returns the terms by which a back end finds candidates.
func (q *Query) IndexTerms() (terms []index.Term) {
	for _, a := range q.alternatives {
		// Single characters have the longest postings, and seldom decide which files are worth a look.
		if q.clauses[a.clause].kind == "character" && a.frequency > 200 {
			continue
		}
		for _, text := range a.terms {
			terms = append(terms, index.Term{Text: text, Weight: a.fileValue / float64(len(a.terms))})
		}
	}
	return terms
}

// Term describes one way in which a part of the question can match.
type Term struct {
	Text   string  `json:"text"`
	Kind   string  `json:"kind"`          // word, identifier, character, pair, concept or variant
	For    string  `json:"for,omitempty"` // the word or concept that it stands in for
	Files  int     `json:"files"`
	Weight float64 `json:"weight"`
}

// Terms describes the query, words that no file holds included.
func (q *Query) Terms() (terms []Term) {
	for _, c := range q.clauses {
		if len(c.alternatives) == 0 && c.kind != "concept" {
			terms = append(terms, Term{Text: c.label, Kind: c.kind})
		}
		for _, a := range c.alternatives {
			t := Term{Text: strings.Join(a.terms, " "), Kind: c.kind, Files: a.frequency, Weight: math.Round(a.fileValue*100) / 100}
			if !a.stands {
				if t.For = c.label; c.kind != "concept" {
					t.Kind = "variant"
				}
			}
			terms = append(terms, t)
		}
	}
	return terms
}

// Frequency returns the number of files that hold one of the question's own terms.
func (q *Query) Frequency(term string) int {
	for _, a := range q.alternatives {
		if a.stands && a.terms[0] == term {
			return a.frequency
		}
	}
	return 0
}

// OtherTerms returns the terms that stand for the user's words: respellings, and those of other wordings.
func (q *Query) OtherTerms() (terms []string) {
	for _, a := range q.alternatives {
		c := &q.clauses[a.clause]
		if c.kind != "concept" && c.kind != "character" && (!a.stands || len(c.covers) > 0 && q.units[c.covers[0]].wording > 0) {
			terms = append(terms, a.terms...)
		}
	}
	return terms
}
