package retrieve

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/recall/recall/corpus"
	"github.com/recall/recall/index"
	"github.com/recall/recall/internal/policy"
	"github.com/recall/recall/internal/rank"
)

// What can become of a file before it is scored. A trace's candidates never have these outcomes.
const (
	NotIndexed Outcome = "not indexed"
	Hidden     Outcome = "hidden"     // it is deprecated, archived or generated
	OtherRole  Outcome = "other role" // it belongs to another role or session
	TooLate    Outcome = "dated later"
	Filtered   Outcome = "filtered" // under or tags leaves it out
	NoTerm     Outcome = "no matching term"
)

// WhyArgs asks what became of one file in one search.
type WhyArgs struct {
	Search SearchArgs `json:"search"`
	File   string     `json:"file"`         // its id, its path, or a name that only it has; with ":12", the passage at that line
	Now    time.Time  `json:"now,omitzero"` // if not zero, the Now of the trace that Search comes from
	Offer  *Trace     `json:"-"`            // if Search is the hook's, its trace
}

// WhyResult names the stage at which a file was lost, and what brings it back.
type WhyResult struct {
	Status
	File   string  `json:"file"`
	Stage  Outcome `json:"stage"` // Quoted if it was not lost
	Reason string  `json:"reason"`
	Remedy string  `json:"remedy,omitempty"`
	// Retry is a search that was run and did quote the file. It is nil if no arguments can bring it back.
	Retry   *SearchArgs      `json:"retry,omitempty"`
	Score   *TracedCandidate `json:"score,omitempty"`   // the file, if anything in it matches
	Ahead   []Rival          `json:"ahead,omitempty"`   // the quoted files that took its place
	Lines   []WhyLine        `json:"lines,omitempty"`   // the file's first passages, and any later ones that are quoted
	Similar []string         `json:"similar,omitempty"` // if there is no such file, the ids most like its name
}

// WhyLine is the start of a passage.
type WhyLine struct {
	Line   int    `json:"line"`
	Text   string `json:"text"`
	Quoted bool   `json:"quoted,omitempty"` // by Retry, or else by the search itself
}

// Rival is a file that did better.
type Rival struct {
	ID    string  `json:"id"`
	Score float64 `json:"score"`
}

// A loss is a diagnosis, with the change of arguments that gets past its stage.
type loss struct {
	WhyResult
	mend func(*SearchArgs) // nil if none does
	line int               // of the passage that should come back, or 0 if nothing tells which
}

func lost(stage Outcome, remedy string, mend func(*SearchArgs), format string, values ...any) *loss {
	return &loss{WhyResult: WhyResult{Stage: stage, Reason: fmt.Sprintf(format, values...), Remedy: remedy}, mend: mend}
}

// Why runs the real search and follows one file through it. It records no trace.
func (e *Engine) Why(ctx context.Context, args WhyArgs) (*WhyResult, error) {
	now, err := args.Search.checkAt(args.Now)
	if err != nil {
		return nil, err
	}
	name, line := cutLine(args.File)
	return withView(ctx, e, func(view index.View) (*WhyResult, error) {
		id, err := e.identify(view.Catalog(), name)
		if err != nil {
			return nil, err
		}
		follow := func(c call, line int) (*loss, error) {
			if c.now, c.started = now, time.Now(); c.AsOf != args.Search.AsOf {
				c.now, _ = c.check(now) // mend writes only valid dates
			}
			s, err := e.run(ctx, view, c)
			if err != nil {
				return nil, err
			}
			return s.follow(ctx, id, line)
		}
		asked := call{SearchArgs: args.Search}
		if args.Offer != nil {
			asked.occasion, asked.given = args.Offer.Occasion, args.Offer.withheld
		}
		first, err := follow(asked, line)
		if err != nil {
			return nil, err
		}
		result := first.WhyResult
		result.Status, result.File = Status{OK: true, Warnings: slices.Clone(view.Catalog().Warnings)}, id
		if result.Stage == NotIndexed {
			result.Similar = e.similar(view.Catalog(), id)
		}
		err = result.bringBack(args.Search, first.mend, func(tried SearchArgs) (*loss, error) { return follow(call{SearchArgs: tried}, first.line) })
		return &result, err
	})
}

// cutLine splits "notes/a.md:12".
func cutLine(name string) (file string, line int) {
	if colon := strings.LastIndexByte(name, ':'); colon >= 0 {
		if line, err := strconv.Atoi(strings.TrimSpace(name[colon+1:])); err == nil && line > 0 {
			return name[:colon], line
		}
	}
	return name, 0
}

func naming(id string) func(*SearchArgs) {
	return func(a *SearchArgs) {
		if !strings.HasSuffix(a.Query, " "+id) {
			a.Query += " " + id
		}
	}
}

// bringBack mends one stage after another until the passage is quoted. Failing that, it starts again with the file's name in the query.
func (r *WhyResult) bringBack(args SearchArgs, first func(*SearchArgs), follow func(SearchArgs) (*loss, error)) error {
	const attempts = 6
	if first == nil {
		return nil
	}
	for _, mend := range []func(*SearchArgs){first, naming(r.File)} {
		tried := args
		for i := 0; i < attempts && mend != nil; i++ {
			mend(&tried)
			next, err := follow(tried)
			if err != nil {
				return err
			}
			if mend = next.mend; next.Stage == Quoted {
				r.Retry, r.Lines = &tried, next.Lines
				return nil
			}
		}
	}
	return nil
}

// follow says at which stage a file was lost, or the passage at a line of it.
func (s *searched) follow(ctx context.Context, id string, line int) (*loss, error) {
	entry := s.memory.View.Catalog().Find(id)
	if l := s.lostInIndex(id, entry); l != nil {
		l.line = line
		return l, nil
	}
	f, reason, gathered := s.Fate(id)
	if e := s.Packing.Find(id); e != nil {
		f, reason = e.File, policy.Admitted
	} else if !gathered {
		// The ranker has kept what it learned of the other candidates, so this score compares with theirs.
		docs, err := s.memory.View.Documents(ctx, []*index.Entry{entry})
		if err != nil {
			return nil, err
		}
		f, reason = s.Rules.Restrict(s.Ranker.Score(docs[0], rank.Asked{}))
		if reason == policy.Admitted && len(s.Admitted) > 0 && f.Score < policy.Floor(s.Admitted[0].Score, s.Gap) {
			reason = policy.Noise
		}
	}
	wanted, err := s.wantedIn(f, line)
	if err != nil {
		return nil, err
	}
	l := s.explain(wanted, reason)
	if l.Lines = s.linesOf(f); wanted.passage != nil {
		l.line = wanted.passage.Source().Line
	}
	if len(f.Passages) > 0 {
		l.Score = new(s.traceFile(f, s.outcome(f, reason)))
		if l.Score.Outcome != Quoted {
			l.Score.Outcome = l.Stage
		}
	}
	return l, nil
}

// A wanted file is one that was asked about, with the passage that should be quoted if anything tells which.
type wanted struct {
	rank.File
	passage *rank.Passage
}

// wantedIn takes the passage at a line, or else the best match in the body of a file that is not quoted.
func (s *searched) wantedIn(f rank.File, line int) (wanted, error) {
	if line > 0 {
		i := slices.IndexFunc(f.Doc.Passages, func(p corpus.Passage) bool { return p.EndLine >= line })
		if i < 0 {
			return wanted{}, wrongArgument("%s has nothing to quote from line %d on; give an earlier line, or none", f.Doc.ID, line)
		}
		return wanted{f, new(f.Passage(i))}, nil
	}
	i := slices.IndexFunc(f.Passages, func(p rank.Passage) bool { return p.Source().Kind != corpus.Field })
	if i < 0 || s.Packing.Find(f.Doc.ID) != nil {
		return wanted{File: f}, nil
	}
	return wanted{f, &f.Passages[i]}, nil
}

func (s *searched) linesOf(f rank.File) (lines []WhyLine) {
	const first = 30
	for i, p := range f.Doc.Passages {
		if quoted := s.Packing.Quotes(f.Passage(i)); quoted || i < first && !s.request.Filter.Hides(p.Date) {
			lines = append(lines, WhyLine{p.Line, startOf(f.Doc.Quote(i)), quoted})
		}
	}
	return lines
}

func (s *searched) notLost(f rank.File) *loss {
	l := lost(Quoted, "", nil, "It is quoted, in place %d of %d.", 1+slices.Index(s.answer.Refs.Files, f.Doc.ID), len(s.answer.Refs.Files))
	var lines []string
	for _, cut := range s.Packing.Cut {
		if cut.Doc.ID == f.Doc.ID {
			lines = append(lines, fmt.Sprint("L", cut.Source().Line))
		}
	}
	if len(lines) > 0 || s.Packing.Find(f.Doc.ID).Clipped != "" {
		l.Reason += " The budget cut some of it" + strings.TrimSuffix(": "+strings.Join(lines[:min(len(lines), 8)], ", "), ": ") + "."
		l.Remedy = "Raise --max-tokens to see more of it."
	}
	if hidden := s.hiddenBest(f); hidden != nil {
		l.Reason += fmt.Sprintf(" Its best match, L%d, is dated after asOf and is hidden.", hidden.Line)
	}
	return l
}
