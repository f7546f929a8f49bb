// Package rivals looks for what contradicts some passages, be they a search's answer, an entry just
// written or a whole tree. It is a second gathering, seeded by those passages.
//
// It makes two decisions. Naming a conflict tells an agent to discount a note, so that takes strong
// evidence. Putting the newer of two like answers first claims nothing, and takes much less.
package rivals

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/recall/recall/internal/conflict"
	"github.com/recall/recall/internal/model"
	"github.com/recall/recall/internal/policy"
	"github.com/recall/recall/internal/rank"
	"github.com/recall/recall/internal/store"
)

// Finder keeps what it has read of one view, for one search or for requests with no question. It is not safe for concurrent use.
type Finder struct {
	conflict.Reader
	View   store.View
	Filter store.Filter
	Now    time.Time // by which notes expire

	files       map[string]rank.File // by id
	sentences   map[place][]*sentence
	terms       map[string]*conflict.TermSet // by id
	lastUpdates map[string]int               // by id
	frequencies map[string]int

	plainWeights, otherWeights map[string]float64
}

// Request is some passages to be checked.
type Request struct {
	Seeds  []rank.Passage
	Scopes []store.Scope // where their rivals may lie
	Rules  *policy.Rules // what may be read there, if not all
	Answer *Answer       // set if they answer a question
}

// Reason says how two statements were found to conflict.
type Reason string

// The reasons, surest first.
const (
	Marked    Reason = "marked as replacing it"
	Replaces  Reason = "names what it replaces"
	Retires   Reason = "removes or renames what it names"
	Announces Reason = "announces a change"
	Differs   Reason = "gives another value"
)

// Side is a statement and where it stands.
type Side struct {
	*conflict.Statement
	File    rank.File
	Passage rank.Passage

	terms []uint32
}

// Line returns the line on which the statement starts.
func (a Side) Line() int {
	source := a.Passage.Source()
	opening, _, _ := strings.Cut(a.Text, "\n")
	written := a.Passage.Doc.Text[source.Start:source.End]
	return source.Line + strings.Count(written[:max(strings.Index(written, opening), 0)], "\n")
}

// Pair is two statements in the order of time. Both may lie in one file.
type Pair struct {
	Newer, Older Side
	Reason       Reason
	Uncertain    bool    // the order rests only on equal dates or on modification times
	Odds         float64 // the fitted score, which is above 0 for a conflict or a promotion

	plain    bool
	describe func() ([]model.Feature, model.Linear)
}

// Features measures a pair again, since keeping the features of every pair would cost more. A marked pair has none.
func (p Pair) Features() []model.Feature {
	features, _ := p.explain()
	return features
}

// Grounds returns the parts of Odds.
func (p Pair) Grounds() model.Score {
	features, weights := p.explain()
	return weights.Apply(features)
}

func (p Pair) explain() ([]model.Feature, model.Linear) {
	if p.describe == nil {
		return nil, nil
	}
	return p.describe()
}

// Result is what was found.
type Result struct {
	Conflicts  []Pair
	Promotions []Pair // the newer side goes before the older, and nothing is claimed

	Weighed, Retirements, Contests []Pair // all from which those two were chosen
}

// Find returns the conflicts in which the seeds take part, each with the latest statement as its newer side.
func (f *Finder) Find(ctx context.Context, request *Request) (Result, error) {
	if f.files == nil {
		f.files, f.sentences, f.frequencies = make(map[string]rank.File), make(map[place][]*sentence), make(map[string]int)
		f.terms, f.lastUpdates = make(map[string]*conflict.TermSet), make(map[string]int)
	}
	s := &finding{Finder: f, Request: request}
	if f.plainWeights == nil {
		f.plainWeights, f.otherWeights = weightsOf(s.model())
	}
	if request.Answer != nil {
		for _, file := range request.Answer.Files {
			f.files[file.Doc.ID] = file
		}
	}
	marked, err := s.marked(ctx)
	if err != nil {
		return Result{}, err
	}
	const sentencesOfSeed = 2
	var anchors []Side
	for _, p := range request.Seeds {
		anchors = append(anchors, s.read(p, sentencesOfSeed)...)
	}
	if request.Answer != nil && len(anchors) > 0 {
		for _, p := range request.Answer.passages() {
			s.meet(s.read(p, 1))
		}
	}
	if request.Answer == nil {
		if err := s.retire(ctx, anchors); err != nil {
			return Result{}, err
		}
	}
	// What replaced a statement may have been replaced in its turn.
	var found []Pair
	for link := 0; link < longestChain && len(anchors) > 0; link++ {
		if err := s.check(ctx, anchors); err != nil {
			return Result{}, err
		}
		found, anchors = slices.DeleteFunc(passing(s.Weighed), s.isVoid), nil // so that no chain ends on what has lapsed
		for _, pair := range found {
			if !slices.ContainsFunc(slices.Concat(s.checked, anchors), pair.Newer.is) {
				anchors = append(anchors, pair.Newer)
			}
		}
	}
	// In an answer, a second conflict between two files tells nothing new, and each spends two of its places.
	const most = 3
	for _, pair := range slices.Concat(s.latest(marked), s.latest(s.withReturns(found)), passing(s.Retirements), s.void()) {
		// Where either may be the newer, the better match stays first.
		if older, newer := pair.Older.Passage, pair.Newer.Passage; pair.plain && pair.Reason == Differs && s.areCopied(older, newer) && older.Score > newer.Score {
			pair.Older, pair.Newer = pair.Newer, pair.Older
		}
		if s.isVoid(pair) {
			s.prefer(pair)
		} else if s.Answer == nil && !slices.ContainsFunc(s.Conflicts, pair.joinsSamePassages) ||
			len(s.Conflicts) < most && !slices.ContainsFunc(s.Conflicts, pair.joinsSameFiles) {
			s.Conflicts = append(s.Conflicts, pair)
		}
	}
	slices.SortStableFunc(s.Conflicts, func(a, b Pair) int { return s.order(b.Older.Passage, a.Older.Passage) })
	if s.Answer != nil {
		s.promote()
	}
	return s.Result, nil
}

const longestChain = 4 // links

// A finding is one request at work.
type finding struct {
	*Finder
	*Request
	Result
	buffer  conflict.Features
	met     []Side // every statement read for it
	leading []Side // of each file that is marked
	checked []Side // those that were weighed against the rest
}

func (a Side) is(b Side) bool { return a.Statement == b.Statement }

func (s *finding) meet(sides []Side) {
	for _, side := range sides {
		if !slices.ContainsFunc(s.met, side.is) {
			s.met = append(s.met, side)
		}
	}
}

// passing returns the pairs that are sure enough to be named, surest first.
func passing(weighed []Pair) (pairs []Pair) {
	for _, pair := range weighed {
		if pair.Odds > 0 {
			pairs = append(pairs, pair)
		}
	}
	slices.SortStableFunc(pairs, func(a, b Pair) int { return cmp.Compare(b.Odds, a.Odds) })
	return pairs
}

// withReturns adds the link by which a change was undone. "Back on MySQL" need not look like a rival of the move away from it.
func (s *finding) withReturns(pairs []Pair) []Pair {
	for _, pair := range pairs {
		for _, later := range s.met {
			if !s.compare(pair.Older, pair.Newer).IsUndoneBy(later.Statement) || s.order(later.Passage, pair.Newer.Passage) <= 0 || s.areApart(pair.Newer.Passage, later.Passage) {
				continue
			}
			if link := s.arrange(pair.Newer, later); link.Newer.is(later) && !s.isVoid(link) {
				link.Odds, link.describe = pair.Odds, pair.describe
				pairs = append(pairs, link)
			}
		}
	}
	return pairs
}

// latest follows each conflict to the end of its chain. Where a value came back, its first statement holds again.
func (s *finding) latest(pairs []Pair) (kept []Pair) {
	for _, pair := range pairs {
		next := pair
		for range pairs {
			i := slices.IndexFunc(pairs, func(later Pair) bool { return later.Older.is(next.Newer) && !later.Newer.is(pair.Older) })
			if i < 0 {
				break
			}
			next = pairs[i]
		}
		if pair.Reason == Marked {
			pair.Newer = next.Newer
		} else if !next.Newer.is(pair.Newer) {
			undone := s.compare(pair.Older, pair.Newer).IsUndoneBy(next.Newer.Statement)
			if pair.Newer, pair.Uncertain = next.Newer, pair.Uncertain || next.Uncertain; undone || s.compare(pair.Older, pair.Newer).Agree() {
				continue
			}
			pair.Reason = reasonOf(s.compare(pair.Older, pair.Newer))
		}
		kept = append(kept, pair)
	}
	return kept
}

func (p Pair) joinsSamePassages(other Pair) bool {
	a, b := p.Newer.Passage, p.Older.Passage
	return a.Is(other.Newer.Passage) && b.Is(other.Older.Passage) || a.Is(other.Older.Passage) && b.Is(other.Newer.Passage)
}
