package retrieve

import (
	"cmp"
	"crypto/rand"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/recall/recall/internal/analysis"
	"github.com/recall/recall/internal/model"
	"github.com/recall/recall/internal/policy"
	"github.com/recall/recall/internal/rank"
	"github.com/recall/recall/internal/search"
	"github.com/recall/recall/route"
)

// trace writes down what the stages recorded.
func (s *searched) trace(c call, refreshed time.Duration) *Trace {
	const mostCut = 10
	t := &Trace{
		Version: TraceVersion, ID: strings.ToLower(rand.Text()[:10]), Time: c.started, Now: s.request.Now, Args: c.SearchArgs, Occasion: c.occasion,
		Index: s.memory.View.Catalog().State, Terms: s.Query.Terms(), Decision: s.Decision, Candidates: s.traceCandidates(),
		Confidence: s.answer.Confidence, Threshold: s.threshold(), Files: s.answer.Refs.Files, Context: s.Context, Warnings: s.answer.Warnings,
		Budget: TracedBudget{MaxTokens: s.request.MaxTokens, Tokens: tokensOf(s.Context), CutCount: len(s.Packing.Cut)},
		Stages: []TracedStage{{"refresh", milliseconds(refreshed)}},
	}
	for _, p := range s.Question.Periods {
		t.Periods = append(t.Periods, TracedPeriod{Words: p.Words, Days: p.String()})
	}
	for i, c := range s.Conflicts {
		t.Conflicts = append(t.Conflicts, TracedConflict{describe(c, s.request.Filter.Offset), c.Newer.Text, c.Older.Text, s.Shown[i]})
		t.ConflictGrounds = append(t.ConflictGrounds, groundsOf(c))
	}
	for _, c := range s.Promotions {
		t.Promotions = append(t.Promotions, statementsOf(c, s.request.Filter.Offset))
	}
	for i := 0; i < len(s.Reasons) && c.occasion == nil; i++ { // an offer has them in its decision
		t.Grounds = append(t.Grounds, route.Signal(s.Reasons[i]))
	}
	for _, cut := range s.Packing.Cut[:min(len(s.Packing.Cut), mostCut)] {
		t.Budget.Cut = append(t.Budget.Cut, TracedLine{cut.Doc.ID, cut.Source().Line})
	}
	for _, p := range s.Packing.Given {
		t.Withheld = append(t.Withheld, TracedQuote{TracedLine{p.Doc.ID, p.Source().Line}, startOf(p.Text())})
	}
	for _, stage := range s.Stages {
		t.Stages = append(t.Stages, TracedStage{stage.Name, milliseconds(stage.Took)})
	}
	t.ElapsedMs = milliseconds(time.Since(c.started))
	return t
}

// threshold is the confidence that an answer has to reach.
func (s *searched) threshold() float64 {
	if s.request.Occasion == nil {
		return search.Weak
	}
	// The last signal of an offer is its threshold, as a weight against speaking.
	if signals := s.Decision.Need; len(signals) > 0 {
		return math.Round(100*model.Chance(-signals[len(signals)-1].Weight)) / 100
	}
	return 0
}

func rounded(score float64) float64 { return math.Round(score*1000) / 1000 }

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

func tokensOf(text string) int {
	return (analysis.Size(text) + analysis.TokenSize - 1) / analysis.TokenSize
}

// traceCandidates lists the quoted files, the best that were admitted, and the best of all.
func (s *searched) traceCandidates() (candidates []TracedCandidate) {
	const mostUnquoted, leastDropped = 8, 3
	for _, e := range s.Packing.Excerpts {
		candidates = append(candidates, s.traceFile(e.File, Quoted))
	}
	most := len(candidates) + mostUnquoted
	for _, f := range slices.Concat(s.Admitted[:min(len(s.Admitted), most-leastDropped)], s.Scored) {
		listed := func(c TracedCandidate) bool { return c.ID == f.Doc.ID }
		if len(candidates) < most && len(f.Passages) > 0 && !slices.ContainsFunc(candidates, listed) {
			f, reason, _ := s.Fate(f.Doc.ID)
			candidates = append(candidates, s.traceFile(f, s.outcome(f, reason)))
		}
	}
	return candidates
}

func (s *searched) traceFile(f rank.File, outcome Outcome) TracedCandidate {
	c := TracedCandidate{ID: f.Doc.ID, Project: s.memory.Projects.Of(&f.Doc.Info), Outcome: outcome, Score: rounded(f.Score)}
	for _, part := range s.Ranker.Explain(f) {
		if value := rounded(part.Weight); value != 0 {
			c.Parts = append(c.Parts, ScorePart{part.Name, value})
		}
	}
	passages := 1
	if outcome == Quoted {
		passages = 3
	}
	for _, p := range f.Passages[:min(len(f.Passages), passages)] {
		source := p.Source()
		c.Passages = append(c.Passages, TracedPassage{
			Line: source.Line, EndLine: source.EndLine, Score: rounded(p.Score), Quoted: s.Packing.Quotes(p),
			Date: source.Date.Format(s.request.Filter.Offset), DateSource: source.Date.Source.String(), Text: startOf(p.Text()),
		})
	}
	return c
}

// startOf returns the start of a text. It splits no ASCII word, so a key stays whole enough to be masked.
func startOf(text string) string {
	start := analysis.Prefix(text, 50*analysis.TokenSize)
	if len(start) == len(text) {
		return text
	}
	return cmp.Or(strings.TrimRightFunc(start, func(r rune) bool { return r > ' ' && r <= '~' }), start) + "…"
}

var dropOutcomes = [...]Outcome{
	policy.OffRoute: OffRoute, policy.OtherProject: OtherProject, policy.Unmatched: NoTerm,
	policy.OffPeriod: OffRoute, policy.Unrelated: Unrelated, policy.Noise: Noise,
}

// outcome joins what admission and packing recorded of a file.
func (s *searched) outcome(f rank.File, reason policy.Reason) Outcome {
	inFile := func(p rank.Passage) bool { return p.Doc.ID == f.Doc.ID }
	switch {
	case s.Packing.Find(f.Doc.ID) != nil:
		return Quoted
	case slices.ContainsFunc(s.Packing.Given, inFile):
		return Given
	case reason != policy.Admitted:
		return dropOutcomes[reason]
	case slices.ContainsFunc(s.Packing.Cut, inFile):
		return OverBudget
	case slices.ContainsFunc(s.Packing.Repeats, inFile):
		return Duplicate
	}
	return Outranked
}
