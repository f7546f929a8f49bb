package retrieve

import (
	"cmp"
	"crypto/rand"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/recall/recall/index"
	"github.com/recall/recall/internal/analysis"
	"github.com/recall/recall/internal/rank"
	"github.com/recall/recall/route"
)

// TraceVersion is the version of a Trace's JSON form.
const TraceVersion = 1

// Trace records how one search came to its result. Each stage writes its part as it decides.
type Trace struct {
	Version    int               `json:"version"`
	ID         string            `json:"id"`
	Time       time.Time         `json:"time"`
	Now        time.Time         `json:"now"` // what "yesterday" counted from: asOf, or else Time
	Args       SearchArgs        `json:"args"`
	Index      index.State       `json:"index"`
	Terms      []rank.Term       `json:"terms"`
	Periods    []TracedPeriod    `json:"periods,omitempty"`
	Decision   route.Decision    `json:"decision"`
	Candidates []TracedCandidate `json:"candidates"` // the quoted ones in order, then the best of the rest
	Conflicts  []TracedConflict  `json:"conflicts,omitempty"`
	Budget     TracedBudget      `json:"budget"`
	Files      []string          `json:"files"`
	Context    string            `json:"context"`
	Warnings   []string          `json:"warnings,omitempty"`
	Stages     []TracedStage     `json:"stages"`
	ElapsedMs  float64           `json:"elapsedMs"`

	lap time.Time
}

// TracedPeriod is a period as it was read.
type TracedPeriod struct {
	Words string `json:"words"`
	Days  string `json:"days"`
}

// Outcome says what became of a candidate.
type Outcome string

// The outcomes.
const (
	Quoted       Outcome = "quoted"
	OffRoute     Outcome = "route"         // the route, or the need to ask, admits no such file
	OtherProject Outcome = "other project" // it belongs to a project that was not selected
	Unrelated    Outcome = "unrelated"     // it is shared, and not about the project or the order
	Noise        Outcome = "noise"         // it scores far below the best
	Outranked    Outcome = "outranked"     // the limit was reached
	Duplicate    Outcome = "duplicate"     // what matched in it is quoted from another file
	OverBudget   Outcome = "budget"
)

// TracedCandidate is a file that was scored.
type TracedCandidate struct {
	ID       string          `json:"id"`
	Project  string          `json:"project,omitempty"`
	Outcome  Outcome         `json:"outcome"`
	Score    float64         `json:"score"` // the sum of Parts
	Parts    []ScorePart     `json:"parts"`
	Passages []TracedPassage `json:"passages"` // the best few
}

// ScorePart is one of the numbers that were added to make a score.
type ScorePart struct {
	Name  string  `json:"name"`
	Value float64 `json:"value"`
}

// TracedPassage is a passage that was scored.
type TracedPassage struct {
	Line       int     `json:"line"`
	EndLine    int     `json:"endLine"`
	Score      float64 `json:"score"`
	Date       string  `json:"date"`
	DateSource string  `json:"dateSource"`
	Quoted     bool    `json:"quoted,omitempty"`
	Text       string  `json:"text"` // its start
}

// TracedConflict is a conflict with its two statements.
type TracedConflict struct {
	Conflict
	NewerText string `json:"newerText"`
	OlderText string `json:"olderText"`
	Shown     bool   `json:"shown"` // false if the limit or the budget left no room for both
}

// TracedBudget says how the budget was spent.
type TracedBudget struct {
	MaxTokens int          `json:"maxTokens"`
	Tokens    int          `json:"tokens"`
	CutCount  int          `json:"cutCount"`
	Cut       []TracedLine `json:"cut,omitempty"` // the best of them
}

// TracedLine is a place in a file.
type TracedLine struct {
	ID   string `json:"id"`
	Line int    `json:"line"`
}

// TracedStage is the time that one stage took.
type TracedStage struct {
	Name string  `json:"name"`
	Ms   float64 `json:"ms"`
}

func newTrace(args SearchArgs, started time.Time, catalog *index.Catalog) *Trace {
	return &Trace{Version: TraceVersion, ID: strings.ToLower(rand.Text()[:10]), Time: started, Args: args, Index: catalog.State, lap: started}
}

func rounded(score float64) float64 { return math.Round(score*1000) / 1000 }

func milliseconds(d time.Duration) float64 { return float64(d.Microseconds()) / 1000 }

func (t *Trace) finish(stage string) {
	now := time.Now()
	t.Stages, t.lap = append(t.Stages, TracedStage{stage, milliseconds(now.Sub(t.lap))}), now
}

func (t *Trace) conclude(result *SearchResult) {
	t.Files, t.Context, t.Warnings = result.Refs.Files, result.Context, result.Warnings
	t.ElapsedMs = milliseconds(time.Since(t.Time))
	t.Budget.Tokens = (analysis.Size(result.Context) + analysis.TokenSize - 1) / analysis.TokenSize
}

// traceCandidates takes a nil packer if nothing was to be quoted.
func (s *search) traceCandidates(p *packer) {
	const mostUnquoted, mostCut = 8, 10
	if s.packer = p; p == nil {
		s.packer = &packer{search: s}
	}
	s.trace.Now = s.now
	var files []*rank.File
	for _, e := range s.packer.excerpts {
		files = append(files, e.file)
	}
	most := len(files) + mostUnquoted
	for _, f := range slices.Concat(s.eligible[:min(len(s.eligible), most-3)], s.ranker.Files) {
		if len(files) < most && f.Total > 0 && !slices.Contains(files, f) {
			files = append(files, f)
		}
	}
	for _, f := range files {
		s.trace.Candidates = append(s.trace.Candidates, s.traceFile(f))
	}
	s.trace.Budget.CutCount = len(s.packer.cut)
	for _, cut := range s.packer.cut[:min(len(s.packer.cut), mostCut)] {
		s.trace.Budget.Cut = append(s.trace.Budget.Cut, TracedLine{cut.File.Doc.ID, cut.Source().Line})
	}
}

func (s *search) traceFile(f *rank.File) TracedCandidate {
	c := TracedCandidate{ID: f.Doc.ID, Project: s.projects.byOwner[f.Doc.Owner], Outcome: s.outcome(f), Score: rounded(f.Total)}
	for part, value := range f.Score {
		if value != 0 {
			c.Parts = append(c.Parts, ScorePart{rank.Part(part).String(), rounded(value)})
		}
	}
	passages := 1
	if c.Outcome == Quoted {
		passages = 3
	}
	for _, p := range f.Passages[:min(len(f.Passages), passages)] {
		source := p.Source()
		c.Passages = append(c.Passages, TracedPassage{
			Line: source.Line, EndLine: source.EndLine, Score: rounded(p.Total), Quoted: s.packer.quotes(claim{passage: p}),
			Date: source.Date.Format(s.ranker.Filter.Offset), DateSource: source.Date.Source.String(), Text: startOf(p.Text()),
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

func (s *search) outcome(f *rank.File) Outcome {
	switch p := s.packer; {
	case slices.ContainsFunc(p.excerpts, func(e *excerpt) bool { return e.file == f }):
		return Quoted
	case !s.inRoute(&f.Doc.Info) && s.decision.Project() != "":
		return OtherProject
	case !s.inRoute(&f.Doc.Info):
		return OffRoute
	case s.decision.Order && !slices.Contains(s.eligible, f), len(f.Passages) == 0:
		return Unrelated
	case len(s.eligible) == 0 || f.Total < fileShare*s.eligible[0].Total:
		return Noise
	case slices.ContainsFunc(p.cut, func(cut *rank.Passage) bool { return cut.File == f }):
		return OverBudget
	case p.isCopy(f.Passages[0]):
		return Duplicate
	}
	return Outranked
}
