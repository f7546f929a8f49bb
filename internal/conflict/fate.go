package conflict

import (
	"slices"
	"strings"

	"github.com/recall/recall/internal/lexicon"
)

// A fate is the way in which a sentence seems to do away with a name. Each is a feature.
type fate string

const (
	removed   fate = "removed"                     // "deleted X"
	described fate = "removed, with words between" // "deleted the unused helper X"
	gone      fate = "said to be gone"             // "X was deleted"
	renamed   fate = "renamed or replaced"         // "renamed X to Y"
	pointsOn  fate = "points to a like name"       // "X → Y"
	former    fate = "called old"                  // "the old X"
)

// IsRetired reports whether the sentence may be saying that the name no longer holds.
func (n *Name) IsRetired() bool { return n.fate != "" }

// cues are the places of a sentence's words of removal.
type cues struct {
	*lexicon.Sentence
	removing, renaming, former, gone []lexicon.Range
}

func cuesOf(s *lexicon.Sentence, names []*Name) cues {
	c := cues{s, s.Matches(lexicon.Removed), s.Matches(lexicon.Renamed), s.Matches(lexicon.Former), s.Matches(lexicon.Gone)}
	verbs := slices.Concat(c.removing, c.renaming)
	hasObject := func(verb lexicon.Range) bool { // as in "X was renamed from Y" and X已取代Y
		return slices.ContainsFunc(verbs, func(longest lexicon.Range) bool {
			return longest.From == verb.From && slices.ContainsFunc(names, func(n *Name) bool { return c.isNear(longest.To, n.From, 0) })
		})
	}
	for _, passive := range s.Matches(lexicon.Passive) {
		if slices.ContainsFunc(verbs, func(verb lexicon.Range) bool {
			return c.isNear(passive.To, verb.From, 1) && !c.isNegation(verb.From-1) && !c.isHabitual(verb) && !hasObject(verb)
		}) {
			c.gone = append(c.gone, passive)
		}
	}
	return c
}

func (c cues) readFates(names []*Name) {
	within := c.Matches(lexicon.Within)
	for i, n := range names {
		if c.readFate(n); i+1 < len(names) {
			c.readSuccessor(n, names[i+1])
		}
		// The names of a list share the verb that stands before or after it.
		if i > 0 && n.fate == "" && names[i-1].fate == removed && c.areListed(names[i-1], n) {
			n.fate, n.habitual = removed, names[i-1].habitual
		}
		for j := i; j > 0 && n.fate == gone && c.areListed(names[j-1], names[j]); j-- {
			names[j-1].fate = gone
		}
		n.narrowed = n.fate == gone && n.From > 0 && lexicon.Within.Holds(c.Words[n.From-1].Text) && !c.Words[n.From-1].Wide() ||
			slices.ContainsFunc(within, func(r lexicon.Range) bool { return c.isNear(n.To, r.From, 1) })
		n.qualifies = n.fate != gone && n.To < len(c.Words) && !opensClause(c.Sentence, n.To) && !c.Words[n.To].Stop && n.successor == nil
	}
}

func (c cues) readFate(n *Name) {
	const before, after = 4, 2 // words
	if slices.ContainsFunc(c.gone, func(r lexicon.Range) bool { return c.isNear(n.To, r.From, after) }) {
		n.fate = gone
		return
	}
	leads := func(r lexicon.Range) bool { return c.isNear(r.To, n.From, before) }
	governs := func(r lexicon.Range) bool {
		return leads(r) && !slices.ContainsFunc(c.Words[r.To:n.From], func(w lexicon.Word) bool { return !w.Stop && w.Text != "了" && !lexicon.Former.Holds(w.Text) })
	}
	for _, way := range []struct {
		fate    fate
		cues    []lexicon.Range
		applies func(lexicon.Range) bool
	}{{removed, c.removing, governs}, {renamed, c.renaming, governs}, {former, c.former, governs}, {described, c.removing, leads}} {
		if i := slices.IndexFunc(way.cues, way.applies); i >= 0 {
			n.fate, n.habitual = way.fate, way.fate != former && c.isHabitual(way.cues[i])
			return
		}
	}
}

// readSuccessor finds whether the next name takes the place of one. An arrow has many meanings, so its two ends must share a word.
func (c cues) readSuccessor(n, next *Name) {
	const reach = 6 // words
	words := c.Words[n.To:next.From]
	points := slices.Contains([]string{"→", "->"}, strings.Trim(brackets().ReplaceAllString(c.between(n, next), ""), " `./$@"))
	isShared := func(w lexicon.Word) bool {
		return slices.ContainsFunc(c.Words[next.From:next.To], func(other lexicon.Word) bool { return other.Term == w.Term })
	}
	switch {
	case len(words) > reach || n.Text == next.Text:
	case points && slices.ContainsFunc(c.Words[n.From:n.To], isShared):
		n.fate, n.successor = pointsOn, next
	case n.IsRetired() && slices.ContainsFunc(words, func(w lexicon.Word) bool { return slices.Contains([]string{"to", "with", "by", "为", "成"}, w.Text) }):
		n.successor = next
	}
}

// isNear reports that at most so many plain words of one clause lie from one place up to another.
func (c cues) isNear(from, to, most int) bool {
	if to < from || to-from > most {
		return false
	}
	for i := from; i <= to; i++ {
		if opensClause(c.Sentence, i) || i < to && (c.Words[i].Whole != "" || c.isNegation(i) || lexicon.Replaced.Holds(c.Words[i].Text) || lexicon.Successor.Holds(c.Words[i].Text)) {
			return false
		}
	}
	return true
}

func (c cues) isNegation(i int) bool {
	return lexicon.Negation.Holds(c.Words[i].Text) || c.Words[i].Term == "not" // as in "wasn't"
}

func (c cues) isHabitual(verb lexicon.Range) bool {
	return strings.HasSuffix(c.Words[verb.From].Text, "ing") || strings.HasSuffix(c.Words[verb.From].Text, "s")
}

func (c cues) between(n, next *Name) string { return c.Text[min(n.end, next.start):next.start] }

func (c cues) areListed(n, next *Name) bool {
	return slices.Contains([]string{",", "、", "/", "+", "and", ", and", "和", "与", "及"}, strings.Trim(c.between(n, next), " `.()"))
}
