package rank

import (
	"math"
	"slices"
	"strings"

	"github.com/recall/recall/corpus"
	"github.com/recall/recall/internal/calendar"
	"github.com/recall/recall/internal/model"
	"github.com/recall/recall/internal/store"
)

// The features of a passage. Those of matched words are sums of the words' values, scaled to the question.
// A neighbour counts only for the words that the passage, its headings and its title leave unmatched.
// A feature is here because held-out cases are worse without it.
const (
	text = iota
	density
	before
	after
	nearby
	headingCoverage
	adjacent
	verbatim
	synonyms
	particular
	label
	nearness
	inPeriod
	length
	short
	field
	reply
	opening
	wholeFile
	namedFile
	profile
	state
	todo
	rule
	standsOut // this and the rest are 0 in a search by words
	nearest
	fileMeaning
	echo
	fileEcho
	fileSize
	sentenceCover
	central
	densityIfCovered
	meaningIfCovered
	wholeFileIfNear
	fileMeaningIfStandsOut
	unencoded
	unencodedWords
	featureCount
)

// FeatureNames are the names under which features are weighed and traced.
var FeatureNames = [featureCount]string{
	text: "text", density: "dense text", before: "passage before", after: "passage after", nearby: "two passages away",
	headingCoverage: "heading", adjacent: "adjacent words", verbatim: "verbatim", synonyms: "synonyms",
	particular: "particular words", label: "label", nearness: "near the period", inPeriod: "in the period",
	length: "length", short: "few words", field: "frontmatter", reply: "follows a question", opening: "opens the file",
	wholeFile: "whole file", namedFile: "named file", profile: "profile", state: "project state", todo: "todo list", rule: "rule for an order",
	standsOut: "meaning", nearest: "nearest in meaning", fileMeaning: "meaning of the file",
	echo: "meaning, word by word", fileEcho: "meaning of the file, word by word",
	fileSize: "size of the file", sentenceCover: "covers a sentence", central: "near to everything",
	densityIfCovered: "dense text, if the words are found", meaningIfCovered: "meaning, if the words are found",
	wholeFileIfNear: "whole file, if the meaning is found", fileMeaningIfStandsOut: "meaning of the file, if one stands out",
	unencoded: "no vector", unencodedWords: "words, with no vector",
}

// WordFeatures is how many of the features a search by words has.
const WordFeatures = standsOut

// Vector has a number for each feature.
type Vector [featureCount]float64

// scale keeps sums over a long question comparable with those over a short one. It divides by
// less than the whole, since ten words that all match are better evidence than two.
func scale(mass float64) float64 { return 1 / math.Sqrt(mass+1) }

// measureFile fills in what all passages of a file share.
func (r *Ranker) measureFile(c *Candidate) {
	const patience = 3 // a file that keeps returning to a word is about it, so repeats wear off more slowly than in BM25
	q, v := r.Query, &c.shared
	var counts [maxClauses]float64
	var held set
	for _, h := range c.matches.hits {
		counts[h.clause]++
		held.add(int(h.clause))
	}
	whole := reading{Query: q}
	for n := range whole.take(held).all() {
		v[wholeFile] += q.clauses[n].fileValue * store.Saturate(counts[n]/patience, float64(c.Doc.Length())/q.averageFile) * scale(q.fileMass)
	}
	v[rule] = model.Is(r.Order && c.Doc.Type == corpus.TypeFeedback)
	v[namedFile], v[profile], v[state], v[todo] = c.Asked.Name, c.Asked.Profile, c.Asked.State, c.Asked.Todo
}

// measure fills in a passage's features, and reports whether anything speaks for it.
func (r *Ranker) measure(c *Candidate, i int, v *Vector) bool {
	*v = c.shared
	matched, source := r.measureWords(c, i, v), &c.Doc.Passages[i]
	matched = r.measureMeaning(c, i, v) || matched
	if len(r.Targets) > 0 {
		speaksOfIt := !c.matches.passages[i].clauses.and(r.Query.days).isEmpty()
		v[nearness] = max(r.nearness(c.Doc, source), model.Is(speaksOfIt))
		v[inPeriod] = model.Is(v[nearness] == 1)
	}
	if !matched && c.Asked.Firmness() == 0 && (c.Asked.Period == 0 || v[nearness] < c.Asked.Period) {
		return false
	}
	terms := float64(c.Doc.PassageLength(i))
	v[length], v[short], v[field] = math.Log1p(terms), 1/(1+terms*terms/16), model.Is(source.Kind == corpus.Field)
	v[reply] = model.Is(i > 0 && asks(c.Doc.Quote(i-1)))
	v[opening] = model.Is(source.Kind != corpus.Field && (i == 0 || c.Doc.Passages[i-1].Kind == corpus.Field))
	return true
}

func asks(text string) bool { return strings.HasSuffix(text, "?") || strings.HasSuffix(text, "？") }

// measureWords reports whether the passage or the text around it holds any of the question.
func (r *Ranker) measureWords(c *Candidate, i int, v *Vector) bool {
	q, m, source := r.Query, &c.matches, &c.Doc.Passages[i]
	read, unit, headings := reading{Query: q}, scale(q.mass), m.headings[1+source.Section]
	own := read.take(m.passages[i].clauses)
	if !own.isEmpty() {
		r.measureText(c, i, own, v)
	}
	held, near := own.or(read.take(c.above(i))), 0.0
	if source.Kind != corpus.Row && source.Kind != corpus.Field {
		v[before], v[after] = unit*read.gain(r.neighbour(c, i, -1)), unit*read.gain(r.neighbour(c, i, 1))
		v[nearby] = unit * read.gain(r.neighbour(c, i, -2).or(r.neighbour(c, i, 2)))
		near = (v[before] + v[after] + v[nearby]) / unit
	}
	if read.held.without(q.asides).isEmpty() {
		return false
	}
	for n := range held.all() {
		v[particular] += unit * q.clauses[n].value * (1 - q.clauses[n].known.Spread)
	}
	v[density] = math.Sqrt(v[density] + unit*q.valueOf(headings.and(held).without(own)))
	if r.Meaning != nil && q.isLong {
		v[sentenceCover] = r.Cover(Passage{Candidate: c, Index: i}).Sentence
	}
	v[label] *= (q.valueOf(held) + near) / q.mass
	v[headingCoverage] = q.valueOf(headings) / q.mass
	v[synonyms] = unit * q.valueOf(held.and(q.synonyms))
	return true
}

// measureText looks at the passage's own words: how often and in what order they occur.
func (r *Ranker) measureText(c *Candidate, i int, own set, v *Vector) {
	q, hits, unit := r.Query, c.matches.hitsOf(i), scale(r.Query.mass)
	var counts [maxClauses]uint16
	var follow set
	for n, h := range hits {
		counts[h.clause]++
		for j := n - 1; j >= 0 && h.position-hits[j].position <= 1; j-- {
			if int(hits[j].clause) == q.clauses[h.clause].follows {
				follow.add(int(h.clause))
			}
		}
	}
	relativeLength := float64(c.Doc.PassageLength(i)) / q.averagePassage
	for n := range own.all() {
		v[text] += unit * q.clauses[n].value * store.Saturate(float64(counts[n]), 1)
		v[density] += unit * q.clauses[n].value * store.Saturate(float64(counts[n]), relativeLength)
	}
	for n := range follow.all() {
		v[adjacent] += unit * min(q.clauses[n].value, q.clauses[q.clauses[n].follows].value)
	}
	quote := c.Doc.Quote(i)
	v[verbatim] = model.Is(q.verbatim != "" && q.valueOf(own) > q.mass/2 && strings.Contains(strings.ToLower(quote), q.verbatim))
	v[label] = model.Is(hits[0].position == 0 && labelOf(quote) != "")
}

// neighbour returns the clauses of a passage that is context for passage i. Rows and fields stand alone.
func (r *Ranker) neighbour(c *Candidate, i, offset int) set {
	passages, j := c.Doc.Passages, i+offset
	if j < 0 || j >= len(passages) || passages[j].Section != passages[i].Section || passages[j].Kind == corpus.Row || passages[j].Kind == corpus.Field {
		return set{}
	}
	return c.matches.passages[j].clauses
}

// nearness discounts a summary of more than the period asked about, and a date that only says when the file changed.
func (r *Ranker) nearness(doc *store.Document, p *corpus.Passage) float64 {
	span := p.Date.Span(r.Filter.Offset)
	if !doc.Covers.IsZero() && p.Date.Source >= corpus.FromFrontmatter {
		span = doc.Covers.Span(r.Filter.Offset)
	}
	near := calendar.Nearness(r.Targets, span)
	wider := span.Days() > 1 && !slices.ContainsFunc(r.Targets, func(t calendar.Target) bool { return t.Days() >= span.Days() })
	if wider || !p.Date.Source.Stated() {
		return near / 2
	}
	return near
}
