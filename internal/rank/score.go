package rank

import (
	"cmp"
	"math"
	"slices"

	"github.com/recall/recall/corpus"
	"github.com/recall/recall/internal/calendar"
	"github.com/recall/recall/internal/meaning"
	"github.com/recall/recall/internal/model"
	"github.com/recall/recall/internal/parallel"
	"github.com/recall/recall/internal/store"
)

// Asked says how firmly a question points at a file without sharing a word with it, each way from 0 to 1.
type Asked struct {
	Name    float64 // it spells out the file's name
	Profile float64 // it asks about the user
	State   float64 // it asks how the project stands
	Todo    float64 // it asks what is left to do
	// Period is set if it asks for little but a period. It is the nearness that is enough for a passage.
	Period float64
}

// Firmness says how firmly the file is asked for as a whole.
func (a Asked) Firmness() float64 { return max(a.Name, a.Profile, a.State, a.Todo) }

// Or joins what two sources say.
func (a Asked) Or(b Asked) Asked {
	return Asked{max(a.Name, b.Name), max(a.Profile, b.Profile), max(a.State, b.State), max(a.Todo, b.Todo), max(a.Period, b.Period)}
}

// Candidate is a document that was matched against the question.
type Candidate struct {
	Doc   *store.Document
	Asked Asked

	matches    matches
	vicinities []vicinity // by passage; nil in a search by words
	asides     set
	shared     Vector
}

// Hides reports whether a passage is dated after the moment from which the question is asked.
func (c *Candidate) Hides(passage int) bool { return c.matches.passages[passage].hidden }

// Passage is a passage of a candidate.
type Passage struct {
	*Candidate
	Index    int // in Doc.Passages
	Score    float64
	Nearness float64 // to the period asked about
}

// Source returns the passage as it was parsed.
func (p Passage) Source() *corpus.Passage { return &p.Doc.Passages[p.Index] }

// Text returns the passage's text.
func (p Passage) Text() string { return p.Doc.Quote(p.Index) }

// Is reports whether two values stand for one passage.
func (p Passage) Is(other Passage) bool { return p.Index == other.Index && p.Doc.ID == other.Doc.ID }

// Matches reports whether the passage's own text holds any of the question.
func (p Passage) Matches() bool {
	return !p.matches.passages[p.Index].clauses.without(p.asides).isEmpty()
}

// MatchesAbove reports whether its lead, its headings or its file's title do.
func (p Passage) MatchesAbove() bool { return !p.above(p.Index).without(p.asides).isEmpty() }

func (c *Candidate) above(passage int) set {
	m, source := &c.matches, &c.Doc.Passages[passage]
	above := m.title.or(m.headings[1+source.Section])
	if source.Lead >= 0 {
		above = above.or(m.passages[source.Lead].clauses)
	}
	return above
}

// MatchesAlike reports whether two passages hold the same words of the question.
func (p Passage) MatchesAlike(other Passage) bool {
	return p.matches.passages[p.Index].clauses == other.matches.passages[other.Index].clauses
}

// File is a candidate with some of its passages.
type File struct {
	*Candidate
	Passages []Passage // best first
	Score    float64   // the log of the odds that any of them answers
}

// Passage returns a passage of the file, scored or not.
func (f File) Passage(i int) Passage {
	if n := slices.IndexFunc(f.Passages, func(p Passage) bool { return p.Index == i }); n >= 0 {
		return f.Passages[n]
	}
	return Passage{Candidate: f.Candidate, Index: i}
}

// Keep returns the file with only the wanted passages.
func (f File) Keep(wanted func(Passage) bool) File {
	return fileOf(f.Candidate, slices.DeleteFunc(slices.Clone(f.Passages), func(p Passage) bool { return !wanted(p) }))
}

func fileOf(c *Candidate, passages []Passage) File {
	f := File{Candidate: c, Passages: passages}
	if len(passages) > 0 {
		odds := 0.0
		for _, p := range passages {
			odds += math.Exp(p.Score - passages[0].Score)
		}
		f.Score = passages[0].Score + math.Log(odds)
	}
	return f
}

// Sort orders files best first; equals by date, then the plainer path.
func Sort(files []File) {
	slices.SortFunc(files, func(a, b File) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(b.Doc.Date.Unix, a.Doc.Date.Unix),
			cmp.Compare(len(a.Doc.ID), len(b.Doc.ID)), cmp.Compare(a.Doc.ID, b.Doc.ID))
	})
}

// Ranker scores documents for one search.
type Ranker struct {
	Query   *Query
	Weights Vector
	Meaning *meaning.Comparison // nil for a search by words
	Targets []calendar.Target
	Filter  store.Filter
	Order   bool // the question is a work order

	covered float64 // the most of the question that one passage holds. If that is little, the answer is in other words
}

// WeightsOf lays a model's weights out by feature.
func WeightsOf(relevance model.Linear) (weights Vector) {
	for i, name := range FeatureNames {
		weights[i] = relevance.Of(name)
	}
	return weights
}

// Rank scores the candidates of a search, best first. With meaning, it learns from them how far words can be trusted.
func (r *Ranker) Rank(docs []*store.Document, asked []Asked) []File {
	files, covered := make([]File, len(docs)), make([]float64, len(docs)+1)
	parallel.Each(len(docs), func(n int) {
		c := r.candidate(docs[n], asked[n])
		for i := 0; i < len(c.Doc.Passages) && r.Meaning != nil; i++ {
			if p := (Passage{Candidate: c, Index: i}); !c.Hides(i) && p.Matches() {
				covered[n] = max(covered[n], r.Cover(p).Whole)
			}
		}
		files[n].Candidate = c
	})
	r.covered = slices.Max(covered)
	parallel.Each(len(docs), func(n int) { files[n] = r.score(files[n].Candidate) })
	Sort(files)
	return files
}

// Score returns one more document with the passages that anything speaks for, which may be none.
func (r *Ranker) Score(doc *store.Document, asked Asked) File {
	return r.score(r.candidate(doc, asked))
}

func (r *Ranker) candidate(doc *store.Document, asked Asked) *Candidate {
	c := &Candidate{Doc: doc, Asked: asked, asides: r.Query.asides, matches: r.Query.match(doc, &r.Filter)}
	if r.measureFile(c); r.Meaning != nil {
		r.locate(c)
	}
	return c
}

func (r *Ranker) score(c *Candidate) File {
	doc := c.Doc
	var passages []Passage
	var v Vector
	for i := range doc.Passages {
		if !c.Hides(i) && !isTableHeader(doc, i) && r.measure(c, i, &v) {
			p := Passage{Candidate: c, Index: i, Nearness: v[nearness]}
			for n := range v {
				p.Score += v[n] * r.Weights[n]
			}
			passages = append(passages, p)
		}
	}
	slices.SortFunc(passages, func(a, b Passage) int {
		if a.Score != b.Score {
			return cmp.Compare(b.Score, a.Score)
		}
		return cmp.Or(cmp.Compare(b.Source().Date.Unix, a.Source().Date.Unix), a.Index-b.Index)
	})
	return fileOf(c, passages[:min(len(passages), mostPassages)])
}

// mostPassages of one file are kept, which is more than any budget quotes.
const mostPassages = 2000

// IsTableHeader reports a row that only names the columns.
func (p Passage) IsTableHeader() bool { return isTableHeader(p.Doc, p.Index) }

func isTableHeader(doc *store.Document, i int) bool {
	return doc.Passages[i].Kind == corpus.Row && i+1 < len(doc.Passages) && doc.Passages[i+1].Lead == i
}

// Features measures a passage again. Keeping the features of every passage would cost more.
func (r *Ranker) Features(p Passage) (v Vector) {
	r.measure(p.Candidate, p.Index, &v)
	return v
}

// Explain returns the parts of a file's score: its best passage's features, and what its other passages add.
func (r *Ranker) Explain(f File) (score model.Score) {
	if len(f.Passages) == 0 {
		return nil
	}
	for n, value := range r.Features(f.Passages[0]) {
		if weight := value * r.Weights[n]; weight != 0 {
			score = append(score, model.Part{Name: FeatureNames[n], Weight: weight})
		}
	}
	if more := f.Score - f.Passages[0].Score; more > 0 {
		score = append(score, model.Part{Name: "other passages", Weight: more})
	}
	return score
}
