package rank

import (
	"slices"
	"strings"

	"github.com/recall/recall/internal/analysis"
	"github.com/recall/recall/internal/lexicon"
)

// A role is how much a word matters to the search.
type role uint8

const (
	omitted role = iota
	function
	aside
	light
	content
)

func (r role) weight() float64 {
	return [...]float64{aside: asideWord, light: lightWord, content: 1}[r]
}

// A builder adds one wording's units and clauses to a query.
type builder struct {
	*Query
	Wording
	number   int
	weight   float64
	roles    []role
	unitOf   []int // -1 for a word that is none
	previous int
}

func (b *builder) build() {
	b.assignRoles()
	for i, w := range b.Sentence.Words {
		if w.Wide() {
			b.addWide(i)
		} else {
			b.addWord(i)
		}
	}
	for _, m := range b.Concepts {
		if !m.Wording.Instance && b.roles[m.From] != omitted && b.roles[m.From] != aside {
			b.addConcept(m)
		}
	}
}

func (b *builder) assignRoles() {
	s := b.Sentence
	filler, slight := s.Mask(lexicon.Filler), s.Mask(lexicon.Light)
	b.roles, b.unitOf = make([]role, len(s.Words)), make([]int, len(s.Words))
	for i, w := range s.Words {
		switch {
		case w.Stop || filler[i] && w.Whole == "":
			b.roles[i] = function
		case slight[i] && (!w.Capital || i == 0):
			b.roles[i] = light
		default:
			b.roles[i] = content
		}
	}
	generic, everyday, plain := make([]bool, len(s.Words)), make([]bool, len(s.Words)), s.Mask(lexicon.Plain)
	for _, m := range b.Concepts {
		for i := m.From; i < m.To; i++ {
			if w := s.Words[i]; !w.Stop && (w.Wide() || b.roles[i] == light && m.To-m.From > 1) || m.Wording.Terms() == nil && i == m.From {
				b.roles[i] = content
			}
			everyday[i], plain[i] = !m.Wording.Instance, plain[i] || m.Concept.Facet != "" && !m.Wording.Instance
			generic[i] = m.Concept.Facet == lexicon.OfProject && !m.Wording.Instance
		}
	}
	b.assign(aside, b.Aside)
	b.assign(omitted, b.Omit)
	// Whoever asks for only "go" or 京都 means it.
	if len(b.Aside)+len(b.Omit) == 0 && len(s.Words) <= 2 && (s.Joined(1) || !slices.Contains(b.roles, content)) {
		b.assign(content, []lexicon.Range{{To: len(s.Words)}})
	}
	for i, w := range s.Words {
		if b.unitOf[i] = -1; b.roles[i] >= light {
			u := unit{wording: b.number, word: w.Text, size: 1, everyday: everyday[i], plain: plain[i] || lexicon.Plain.Holds(strings.TrimSuffix(w.Text, "s"))}
			u.generic = generic[i] || b.roles[i] == light || u.plain
			if w.Wide() {
				u.size = wideSize
			}
			if b.roles[i] == light {
				u.size *= lightWord
			}
			b.unitOf[i], b.units = len(b.units), append(b.units, u)
		}
		if b.number == 0 {
			b.content = append(b.content, b.roles[i] == content)
		}
	}
}

func (b *builder) assign(r role, ranges []lexicon.Range) {
	for _, words := range ranges {
		for i := words.From; i < words.To; i++ {
			b.roles[i] = r
		}
	}
}

func (b *builder) addWord(i int) {
	w := b.Sentence.Words[i]
	if w.Whole != "" && (i == 0 || b.Sentence.Words[i-1].Whole != w.Whole) {
		end, weight := i, 0.0
		for ; end < len(b.roles) && b.Sentence.Words[end].Whole == w.Whole; end++ {
			weight = max(weight, b.roles[end].weight())
		}
		b.add("identifier", w.Whole, weight, 1, lexicon.Range{From: i, To: end})
	}
	weight := b.roles[i].weight()
	if w.Whole != "" {
		weight *= 0.6
	}
	if !w.Stop {
		b.chain(b.add("word", w.Term, weight, 1, lexicon.Range{From: i, To: i + 1}))
	}
}

func (b *builder) addWide(i int) {
	s := b.Sentence
	pairs := func(i int) bool { return s.Joined(i) && b.roles[i-1] == content && b.roles[i] == content }
	if pairs(i) || pairs(i+1) {
		b.add("character", s.Words[i].Term, wideChar, 0.35, lexicon.Range{From: i, To: i + 1})
	} else if b.roles[i] >= light {
		b.add("word", s.Words[i].Term, 0.6*b.roles[i].weight(), 0.8, lexicon.Range{From: i, To: i + 1})
	}
	if !s.Joined(i + 1) {
		return
	}
	pair, weaker, stronger := s.Words[i].Term+s.Words[i+1].Term, min(b.roles[i], b.roles[i+1]), max(b.roles[i], b.roles[i+1])
	switch {
	case weaker == omitted:
	case weaker == stronger:
		b.add("pair", pair, widePair*weaker.weight(), 1, lexicon.Range{From: i, To: i + 2})
	case stronger == content && weaker != aside:
		b.add("pair", pair, bridgingPair, 0.8, lexicon.Range{From: i, To: i + 2})
	}
}

// chain notes which word follows which, for proximity. Pairs of wide characters hold their order already.
func (b *builder) chain(clause int) {
	if clause >= 0 {
		if b.clauses[clause].follows < 0 && clause != b.previous {
			b.clauses[clause].follows = b.previous
		}
		b.previous = clause
	}
}

// add returns the clause for a term, new or not, or -1 if it is not worth one.
func (b *builder) add(kind, term string, weight, coverage float64, words lexicon.Range) int {
	i := b.clauseFor(kind, term, weight, coverage, words)
	if i >= 0 && len(b.clauses[i].alternatives) == 0 {
		b.clauses[i].alternatives = []alternative{{terms: []string{term}, strength: 1, stands: true}}
	}
	return i
}

func (b *builder) clauseFor(kind, label string, weight, coverage float64, words lexicon.Range) int {
	i := slices.IndexFunc(b.clauses, func(c clause) bool { return c.label == label && (c.kind == "concept") == (kind == "concept") })
	if weight == 0 || i < 0 && len(b.clauses) == maxClauses {
		return -1
	}
	if i < 0 {
		i, b.clauses = len(b.clauses), append(b.clauses, clause{label: label, kind: kind, follows: -1})
	}
	c := &b.clauses[i]
	c.weight, c.coverage = max(c.weight, weight*b.weight), max(c.coverage, coverage)
	for _, u := range b.unitOf[words.From:words.To] {
		if u >= 0 {
			c.covers = append(c.covers, u)
		}
	}
	return i
}

func (b *builder) addConcept(m lexicon.Mention) {
	weight := 1.0
	if m.To-m.From == 1 && b.roles[m.From] == light {
		weight = lightWord
	}
	i := b.clauseFor("concept", m.Concept.Name, weight, 0.9, m.Range)
	if i < 0 || len(b.clauses[i].alternatives) > 0 {
		return
	}
	for _, w := range m.Concept.Wordings {
		if terms := w.Terms(); len(terms) > 0 && w != m.Wording {
			strength := synonym
			switch {
			case w.Instance:
				strength = instance
			case analysis.IsWide([]rune(w.Text)[0]) != b.Sentence.Words[m.From].Wide() || m.Wording.Terms() == nil:
				strength = 1 // a translation is no further from the meaning than the word itself
			}
			b.clauses[i].alternatives = append(b.clauses[i].alternatives, alternative{terms: terms, strength: strength})
		}
	}
}
