package rank

import (
	"context"
	"slices"
	"strings"

	"github.com/recall/recall/internal/analysis"
	"github.com/recall/recall/internal/query"
	"github.com/recall/recall/internal/store"
)

const alphabet = "abcdefghijklmnopqrstuvwxyz"

// respell tries every word one slip away from those that the tree lacks. Stemming each guess
// finds "postgres" from "postgress", which a fuzzy search among the index's stems would not.
func respell(ctx context.Context, view store.View, clauses []clause) error {
	const shortest, longest, mostWords = 5, 20, 3
	tried := 0
	for i := 0; i < len(clauses) && tried < mostWords; i++ {
		c := &clauses[i]
		if len(c.found) > 0 || c.passedOver || len(c.Typed) < shortest || len(c.Typed) > longest || strings.Trim(c.Typed, alphabet) != "" || isConcept(clauses, i) {
			continue
		}
		tried++
		guesses := slips(c.Typed)
		usage, err := store.UsageOf(ctx, view, guesses)
		if err != nil {
			return err
		}
		best := slices.Index(usage, slices.MaxFunc(usage, func(a, b store.Usage) int { return a.Files - b.Files }))
		c.add(guesses[best:best+1], usage[best])
		c.respelled = len(c.found) > 0
	}
	return nil
}

// Respelled reports whether a part of the question has a word that was taken for a slip.
func (q *Query) Respelled(part string) bool {
	return slices.ContainsFunc(q.clauses, func(c clause) bool { return c.respelled && strings.Contains(strings.ToLower(part), c.Typed) })
}

// isConcept reports whether the vocabulary knows a word, which is then no slip.
func isConcept(clauses []clause, word int) bool {
	return slices.ContainsFunc(clauses, func(c clause) bool { return c.Kind == query.Concept && slices.Contains(c.For, word) })
}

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
