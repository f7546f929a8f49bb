package retrieve

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/recall/recall/corpus"
	"github.com/recall/recall/index"
	"github.com/recall/recall/internal/conflict"
	"github.com/recall/recall/internal/rank"
)

// Conflict names two quoted passages that disagree. Both may lie in one file.
type Conflict struct {
	Newer     string `json:"newer"`
	Older     string `json:"older"`
	NewerLine int    `json:"newerLine"`
	OlderLine int    `json:"olderLine"`
	NewerDate string `json:"newerDate"`
	OlderDate string `json:"olderDate"`
	Reason    string `json:"reason"`
	// Uncertain is set when the order rests only on equal dates or on modification times.
	Uncertain bool `json:"uncertain,omitempty"`
}

const (
	maxAnchors   = 4  // the best answers, which are checked for contradiction
	maxRivals    = 14 // the passages that they are checked against
	maxConflicts = 4
	maxPassage   = 2000 // bytes: more is a listing, not a statement

)

const (
	anchorCoverage = 0.3 // of the question, by an answer's passage
	anchorShare    = 0.6 // of the best passage's score and coverage
	topicShare     = 0.4 // of the topic, by an answer's statement
)

type conflictPair struct {
	newer, older claim
	reason       conflict.Reason
	uncertain    bool
}

// findConflicts checks the best answers against their rivals, and against any later note that refers to them.
func (s *search) findConflicts(ctx context.Context) error {
	if len(s.eligible) == 0 {
		return nil
	}
	if err := s.findMarked(ctx); err != nil {
		return err
	}
	passages := s.bestPassages()
	answers := s.answers(passages)
	if len(answers) == 0 {
		return nil
	}
	var rivals []claim
	var statements []*conflict.Statement
	for _, p := range passages {
		rivals = append(rivals, s.claims(p, s.ranker.Query.Matches)...)
	}
	for _, c := range rivals {
		statements = append(statements, c.Statement)
	}
	topic := conflict.NewTopic(s.question.sentence, s.question.concepts, s.ranker.Query.IsContent, s.ranker.Query.OtherTerms(), statements)
	anchors := anchorsIn(answers, rivals, topic)
	followUps, err := s.followUps(ctx, anchors)
	if err != nil {
		return err
	}
	rivals = append(rivals, followUps...)
	for _, anchor := range anchors {
		for _, rival := range rivals {
			if pair, ok := s.compare(anchor, rival, topic); ok {
				if repeatsEarlier(pair.newer, rivals, topic) && !pair.newer.Changes() {
					pair.newer, pair.older = pair.older, pair.newer
				}
				s.addConflict(pair)
			}
		}
	}
	return nil
}

// answers returns the best passages, if they answer enough of the question to be worth checking.
func (s *search) answers(passages []*rank.Passage) []*rank.Passage {
	if len(passages) == 0 {
		return nil
	}
	needed := max(anchorCoverage, anchorShare*s.ranker.Coverage(passages[0]).Known)
	return slices.DeleteFunc(slices.Clone(passages[:min(len(passages), maxAnchors)]), func(p *rank.Passage) bool {
		return p.Total < anchorShare*passages[0].Total || s.ranker.Coverage(p).Known < needed
	})
}

// anchorsIn returns the statements of each answer that touch most of the topic.
func anchorsIn(answers []*rank.Passage, claims []claim, topic conflict.Topic) (anchors []claim) {
	for _, p := range answers {
		own := slices.DeleteFunc(slices.Clone(claims), func(c claim) bool { return c.passage != p })
		least := topicShare
		for _, c := range own {
			least = max(least, 0.6*topic.Share(c.Statement))
		}
		anchors = append(anchors, slices.DeleteFunc(own, func(c claim) bool { return topic.Share(c.Statement) < least })...)
	}
	return anchors
}

func (s *search) bestPassages() (passages []*rank.Passage) {
	for _, f := range s.eligible[:min(len(s.eligible), maxRivals)] {
		for _, p := range f.Passages[:min(len(f.Passages), maxRivals)] {
			if p.Score[rank.Text] > 0 && p.Source().Kind != corpus.Field {
				passages = append(passages, p)
			}
		}
	}
	slices.SortStableFunc(passages, func(a, b *rank.Passage) int { return cmp.Compare(b.Total, a.Total) })
	return passages[:min(len(passages), maxRivals)]
}

// loadLate adds candidates without disturbing the scores of the others.
func (s *search) loadLate(ctx context.Context, entries []*index.Entry) (files []*rank.File, err error) {
	before := len(s.ranker.Files)
	if err := s.load(ctx, entries, 0); err != nil {
		return nil, err
	}
	for _, f := range s.ranker.Files[before:] {
		s.ranker.ScoreFile(f)
		s.restrict(f)
	}
	for _, e := range entries {
		files = append(files, s.ranker.Find(e.ID))
	}
	return files, nil
}

// compare orders two claims and asks whether the newer contradicts the older.
func (s *search) compare(a, b claim, topic conflict.Topic) (conflictPair, bool) {
	if a.passage.File == b.passage.File && a.passage.Source().Line == b.passage.Source().Line {
		return conflictPair{}, false
	}
	order, certain := s.order(a.passage, b.passage)
	if order > 0 {
		a, b = b, a
	}
	// Editing one line renews a whole file's date, so wording outweighs it. A line's own date is not so easily renewed.
	ownDates := max(a.passage.Source().Date.Source, b.passage.Source().Date.Source) <= corpus.FromHeading
	backwards := a.Replaces(b.Statement, topic) && !b.Changes() && (!ownDates || !certain) || !certain && a.Changes() && !b.Changes()
	if backwards {
		a, b = b, a
	}
	reason, ok := conflict.Compare(a.Statement, b.Statement, topic)
	// Within one undated file, two values side by side are a list of cases and no disagreement.
	if !certain && reason == conflict.Differs && a.passage.File == b.passage.File {
		return conflictPair{}, false
	}
	return conflictPair{newer: b, older: a, reason: reason, uncertain: !certain && reason != conflict.Replaces}, ok
}

// order compares two passages' dates, and says whether they can be trusted to tell them apart.
func (s *search) order(a, b *rank.Passage) (order int, certain bool) {
	first, second := a.Source().Date, b.Source().Date
	x, y := first.Span(s.ranker.Filter.Offset), second.Span(s.ranker.Filter.Offset)
	order = cmp.Or(cmp.Compare(x.From, y.From), strings.Compare(a.File.Doc.ID, b.File.Doc.ID), cmp.Compare(a.Index, b.Index))
	return order, !x.Overlaps(y) && first.Source != corpus.FromModTime && second.Source != corpus.FromModTime
}

// repeatsEarlier reports whether a claim is only a summary's copy of an earlier one, which does not make it newer.
func repeatsEarlier(c claim, others []claim, topic conflict.Topic) bool {
	return c.passage.File.Doc.Type == corpus.TypeSummary && slices.ContainsFunc(others, func(o claim) bool {
		return o.passage.File.Doc.Type != corpus.TypeSummary && o.passage.Source().Date.Unix <= c.passage.Source().Date.Unix && conflict.Agree(c.Statement, o.Statement, topic)
	})
}

func (s *search) addConflict(pair conflictPair) {
	same := func(a, b claim) bool {
		return a.passage.File == b.passage.File && (pair.newer.passage.File != pair.older.passage.File || a.passage.Index == b.passage.Index)
	}
	known := slices.ContainsFunc(s.conflicts, func(c conflictPair) bool {
		return same(c.newer, pair.newer) && same(c.older, pair.older) || same(c.newer, pair.older) && same(c.older, pair.newer)
	})
	if !known && len(s.conflicts) < maxConflicts {
		s.conflicts = append(s.conflicts, pair)
	}
}

func (s *search) describe(pair conflictPair) Conflict {
	newer, older, offset := pair.newer.passage, pair.older.passage, s.ranker.Filter.Offset
	return Conflict{
		Newer: newer.File.Doc.ID, NewerLine: newer.Source().Line, NewerDate: newer.Source().Date.Format(offset),
		Older: older.File.Doc.ID, OlderLine: older.Source().Line, OlderDate: older.Source().Date.Format(offset),
		Reason: string(pair.reason), Uncertain: pair.uncertain,
	}
}
