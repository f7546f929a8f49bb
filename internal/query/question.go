// Package query reads a prompt, once, into a Question: how it is worded, the periods and
// projects that it names, and the clauses to search for. It does not ask the index.
package query

import (
	"slices"
	"strings"
	"time"

	"github.com/recall/recall/internal/analysis"
	"github.com/recall/recall/internal/calendar"
	"github.com/recall/recall/internal/gate"
	"github.com/recall/recall/internal/lexicon"
	"github.com/recall/recall/internal/parallel"
	"github.com/recall/recall/route"
)

// MaxWordings is how many other wordings of a query are read.
const MaxWordings = 8

// Question is a prompt as it was understood. Nobody changes it.
type Question struct {
	Text string
	// Gist is the prompt or, of a long one, the parts that say what is wanted. Its wording,
	// periods and projects are read there. Its clauses come from all of it.
	Gist     *lexicon.Sentence
	Concepts []lexicon.Mention // in the gist
	Mentions []route.Mention   // in the gist
	Prompt   *route.Prompt
	Cues     []string
	Periods  []Period
	Clauses  []Clause
	Units    []Unit
}

// Period is a period and the words that name it.
type Period struct {
	calendar.Period
	Words string
	words lexicon.Range
}

// Reader holds what a prompt is read with.
type Reader struct {
	Vocabulary *lexicon.Vocabulary
	Names      *route.Catalog
	Now        time.Time
	// KeepNames is set when no project will be selected, so that a project's name has to be matched like any word.
	KeepNames bool
}

// Read reads a prompt and other wordings of it.
func (r Reader) Read(text string, also []string) *Question {
	gist, rest := r.divide(text)
	q := &Question{Text: text, Gist: lexicon.Parse(gist)}
	q.Concepts, q.Mentions, q.Periods = r.Vocabulary.Find(q.Gist), r.Names.Mentions(q.Gist), readPeriods(q.Gist, r.Now)
	q.Prompt = route.Read(q.Gist, q.Concepts)
	names := rangesOf(q.Mentions)
	q.Cues = gate.Cues(q.Gist, names)

	own := wording{Sentence: q.Gist, concepts: q.Concepts, periods: q.Periods, weight: 1}
	if !r.KeepNames {
		own.names = names
	}
	for _, words := range own.names {
		q.Prompt.SetAside(words)
	}
	for _, p := range q.Periods {
		q.Prompt.SetAside(p.words)
	}
	b := builder{Question: q, known: make(map[clauseKey]int)}
	b.add(own)
	parsed := make([]*lexicon.Sentence, len(rest))
	parallel.Each(len(rest), func(i int) { parsed[i] = lexicon.Parse(rest[i]) })
	for _, piece := range parsed {
		b.add(wording{Sentence: piece, weight: 1})
	}
	for i, text := range also[:min(len(also), MaxWordings)] {
		for _, piece := range pieces(text) {
			other := wording{Sentence: lexicon.Parse(piece), weight: otherWording, number: 1 + i}
			if other.concepts = r.Vocabulary.Find(other.Sentence); !r.KeepNames {
				other.names = rangesOf(r.Names.Mentions(other.Sentence))
			}
			b.add(other)
		}
	}
	return q
}

func rangesOf(mentions []route.Mention) (ranges []lexicon.Range) {
	for _, m := range mentions {
		ranges = append(ranges, m.Range)
	}
	return ranges
}

func readPeriods(s *lexicon.Sentence, now time.Time) (periods []Period) {
	for _, p := range calendar.Read(analysis.Fold(s.Text), now) {
		start, end := analysis.SourceOffset(s.Text, p.Start), analysis.SourceOffset(s.Text, p.End)
		periods = append(periods, Period{p, strings.TrimSpace(s.Text[start:end]), s.Within(start, end)})
	}
	return periods
}

// IsKeywords reports whether the question is a few words and no sentence.
func (q *Question) IsKeywords() bool {
	const most = 6
	isFunction := func(w lexicon.Word) bool { return w.Stop }
	return len(q.Gist.Words) <= most && !strings.ContainsAny(q.Text, "?？!！,，") && !slices.ContainsFunc(q.Gist.Words, isFunction)
}

// AsksLately reports whether the question asks for the latest, with no real start.
func (q *Question) AsksLately() bool {
	return slices.ContainsFunc(q.Periods, func(p Period) bool { return p.Recent })
}

// Targets returns the times to lean towards. "Lately" counts back from latest, a wall-clock
// second, so that it finds the last entries however long ago they were written.
func (q *Question) Targets(latest int64) []calendar.Target {
	periods := make([]calendar.Period, len(q.Periods))
	for i, p := range q.Periods {
		if periods[i] = p.Period; p.Recent && latest != 0 && latest < p.To {
			periods[i].Span = calendar.Span{From: p.From - (p.To - latest), To: latest}
		}
	}
	return calendar.Targets(periods)
}
