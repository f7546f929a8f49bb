package retrieve

import (
	"context"
	"slices"
	"strings"

	"github.com/recall/recall/internal/analysis"
	"github.com/recall/recall/internal/calendar"
	"github.com/recall/recall/internal/lexicon"
	"github.com/recall/recall/internal/rank"
	"github.com/recall/recall/route"
)

const (
	maxHistory  = 12
	maxWordings = 8
	// Of a longer prompt only this many bytes at each end are read: the request stands before or after what was pasted.
	promptEnd = 400
)

// A question is the query as the first stage understood it.
type question struct {
	sentence  *lexicon.Sentence
	concepts  []lexicon.Mention
	prompt    *route.Prompt
	periods   []calendar.Period
	period    string // as typed
	selection route.Selection
	overview  bool // it asks how a project stands
}

// analyse reads the query's wording, period and project, and weighs its terms.
func (s *search) analyse(ctx context.Context) error {
	q, vocabulary := &s.question, s.engine.vocabulary()
	q.sentence = lexicon.Parse(ends(s.args.Query))
	q.concepts = vocabulary.Find(q.sentence)
	q.prompt = route.Read(q.sentence, q.concepts)
	own := rank.Wording{Sentence: q.sentence, Concepts: q.concepts, Aside: q.prompt.GenericVerbs()}
	s.readPeriods(&own)
	if err := s.selectProject(ctx, &own); err != nil {
		return err
	}
	wordings := []rank.Wording{own}
	for _, text := range s.args.Also[:min(len(s.args.Also), maxWordings)] {
		other := lexicon.Parse(ends(text))
		wording := rank.Wording{Sentence: other, Concepts: vocabulary.Find(other)}
		for _, m := range s.projects.names.Mentions(other) {
			wording.Aside = append(wording.Aside, m.Range)
		}
		wordings = append(wordings, wording)
	}
	s.ranker.Query = rank.NewQuery(wordings)
	q.overview = q.sentence.Has(lexicon.Overview) && s.ranker.Query.Words() <= 2 || s.ranker.Query.Words() == 0 && len(q.periods) == 0
	if err := s.ranker.Query.Weigh(ctx, s.view); err != nil {
		return err
	}
	s.trace.Terms = s.ranker.Query.Terms()
	return nil
}

func ends(text string) string {
	if len(text) > 2*promptEnd {
		text = strings.ToValidUTF8(text[:promptEnd]+"\n"+text[len(text)-promptEnd:], "")
	}
	return text
}

func (s *search) readPeriods(own *rank.Wording) {
	q, text := &s.question, s.question.sentence.Text
	q.periods = calendar.Read(analysis.Fold(text), s.now)
	s.ranker.Targets = calendar.Targets(q.periods)
	for _, p := range q.periods {
		start, end := analysis.SourceOffset(text, p.Start), analysis.SourceOffset(text, p.End)
		words := q.sentence.Within(start, end)
		if q.prompt.SetAside(words); p.Relative {
			own.Omit = append(own.Omit, words)
		} else {
			own.Aside = append(own.Aside, words)
		}
		q.period = strings.TrimSpace(text[start:end])
		s.trace.Periods = append(s.trace.Periods, TracedPeriod{Words: q.period, Days: p.String()})
	}
}

func (s *search) selectProject(ctx context.Context, own *rank.Wording) (err error) {
	q, names := &s.question, s.projects.names
	caller := route.Caller{Directories: directories(s.args.Cwd)}
	if caller.Projects, err = s.projects.lookup(s.args.Project); err != nil {
		return err
	}
	for _, message := range s.args.History[max(0, len(s.args.History)-maxHistory):] {
		caller.History = append(caller.History, lexicon.Parse(ends(message)))
	}
	caller.Unseen = func(words lexicon.Range) bool {
		frequencies, failed := s.view.Frequencies(ctx, analysis.Terms(q.sentence.Quote(words)))
		if failed != nil {
			err = failed
		}
		return slices.Contains(frequencies, 0)
	}
	mentions := names.Mentions(q.sentence)
	q.selection = names.Select(q.prompt, mentions, caller)
	for _, m := range mentions {
		if s.args.Route != route.User && (q.selection.ID == "" || slices.Contains(m.IDs, q.selection.ID)) {
			own.Aside = append(own.Aside, m.Range)
			q.prompt.SetAside(m.Range)
		}
	}
	return err
}
