package retrieve

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/recall/recall/corpus"
	"github.com/recall/recall/index"
	"github.com/recall/recall/internal/analysis"
	"github.com/recall/recall/internal/calendar"
	"github.com/recall/recall/internal/rank"
	"github.com/recall/recall/route"
)

const (
	candidateDepth = 24 // files whose passages are scored, beyond the limit
	sideDepth      = 8  // the same for a part of the tree that is unlikely to be the route
)

const (
	// What a passage scores when the question points at it without sharing a word.
	// A rare word scores about 5.
	askedByName    = 50.0
	askedAsProfile = 4.0
	askedAsState   = 1.0
	askedByPeriod  = 1.5
)

var standingTypes = []corpus.Type{corpus.TypeUser, corpus.TypeFeedback, corpus.TypeCore}

// gather fetches and scores the files that the router needs to see: the best of
// the shared memory, and of the project at hand or else of all projects.
func (s *search) gather(ctx context.Context) error {
	depth, project := s.args.Limit+candidateDepth, s.question.selection.ID
	scopes := []index.Scope{{Shared: true, Limit: depth}, {Shared: true, Types: standingTypes, Limit: sideDepth}}
	switch {
	case s.args.Route == route.User:
	case project != "" && (s.args.Route != "" || s.question.selection.Rule == route.ByQuery):
		scopes = append(s.projectScopes(project), scopes[1])
	case project != "":
		scopes = append(scopes, s.projectScopes(project)...)
	default:
		scopes = append(scopes, index.Scope{Projects: true, Limit: 2 * sideDepth})
		for _, id := range s.question.selection.Candidates {
			scopes = append(scopes, index.Scope{Owners: s.projects.find(id).Owners, Limit: sideDepth})
		}
	}
	if len(s.question.periods) > 0 {
		scopes = append(scopes, index.Scope{Projects: true, Types: []corpus.Type{corpus.TypeDiary}, Limit: sideDepth})
	}
	if err := s.search(ctx, scopes); err != nil {
		return err
	}
	if err := s.gatherAsked(ctx); err != nil {
		return err
	}
	s.ranker.Score(s.view.Catalog())
	return nil
}

func (s *search) projectScopes(id string) []index.Scope {
	project := s.projects.find(id)
	return []index.Scope{
		{Owners: project.Owners, Limit: s.args.Limit + candidateDepth},
		{Shared: true, Mentions: nameTerms(project), Limit: s.args.Limit + sideDepth},
	}
}

// nameTerms returns the terms of each name that a project goes by.
func nameTerms(project *corpus.Project) (names [][]string) {
	for _, name := range append([]string{project.ID, project.Name}, project.Aliases...) {
		names = append(names, analysis.Terms(name))
	}
	return names
}

func (s *search) search(ctx context.Context, scopes []index.Scope) error {
	query := index.Query{Terms: s.ranker.Query.IndexTerms(), Scopes: scopes, Filter: s.ranker.Filter, Targets: s.ranker.Targets, TimeBoost: rank.TimeBoost}
	if len(query.Terms) == 0 {
		return nil
	}
	entries, err := s.view.Candidates(ctx, query)
	if err != nil {
		return err
	}
	return s.load(ctx, entries, 0)
}

// load makes entries candidates, with at least the given score for being asked for.
func (s *search) load(ctx context.Context, entries []*index.Entry, asked float64) error {
	docs, err := s.view.Documents(ctx, slices.DeleteFunc(slices.Clone(entries), func(e *index.Entry) bool { return s.ranker.Find(e.ID) != nil }))
	if err != nil {
		return err
	}
	for _, doc := range docs {
		s.ranker.Add(doc)
	}
	for i := 0; asked > 0 && i < len(entries); i++ {
		f := s.ranker.Find(entries[i].ID)
		f.Asked = max(f.Asked, asked)
	}
	return nil
}

// gatherAsked adds the files that the question points at without sharing a word with them.
func (s *search) gatherAsked(ctx context.Context) error {
	q := &s.question
	if err := s.load(ctx, s.namedFiles(), askedByName); err != nil {
		return err
	}
	if q.prompt.Broad() {
		for i, kind := range []corpus.Type{corpus.TypeUser, corpus.TypeCore, corpus.TypeFeedback} {
			profile := s.newest(s.args.Limit, func(e *index.Entry) bool { return e.Owner == "" && e.Type == kind })
			if err := s.load(ctx, profile, askedAsProfile/(1+float64(i)/2)); err != nil {
				return err
			}
		}
	}
	if q.prompt.AsksProfile() {
		// A profile says "Ada Byron, 36" and not "name".
		if err := s.load(ctx, s.newest(1, func(e *index.Entry) bool { return e.Type == corpus.TypeUser && e.Owner == "" }), askedAsProfile/2); err != nil {
			return err
		}
	}
	// With more words than these, a question is about its subject, and the period only narrows it.
	const fewWords = 2
	if len(q.periods) == 0 || s.ranker.Query.Words() > fewWords {
		return nil
	}
	s.ranker.InPeriod = askedByPeriod
	owners := s.projects.find(q.selection.ID).Owners
	inScope := func(e *index.Entry) bool {
		return e.Type == corpus.TypeDiary || e.Type != corpus.TypeMeta && (e.Owner == "" || slices.Contains(owners, e.Owner))
	}
	entries := s.newest(s.args.Limit+candidateDepth, func(e *index.Entry) bool {
		return inScope(e) && e.Last.Source != corpus.FromModTime && calendar.Nearness(s.ranker.Targets, e.Span(s.ranker.Filter.Offset)) == 1
	})
	if slices.ContainsFunc(q.periods, func(p calendar.Period) bool { return p.Recent }) && s.ranker.Query.Words() == 0 {
		return s.gatherLatest(ctx, inScope)
	}
	return s.load(ctx, entries, 0)
}

// gatherLatest answers "lately" with the latest entries, however long ago they were written.
func (s *search) gatherLatest(ctx context.Context, inScope func(*index.Entry) bool) error {
	latest := s.newest(2*s.args.Limit, func(e *index.Entry) bool { return inScope(e) && (e.Type == corpus.TypeDiary || e.Owner != "") })
	if len(latest) == 0 {
		latest = s.newest(2*s.args.Limit, inScope)
	}
	if len(latest) == 0 {
		return nil
	}
	span := latest[0].Last.Span(s.ranker.Filter.Offset)
	span.To = min(span.To, calendar.Wall(s.now))
	s.ranker.Targets, s.ranker.InPeriod = []calendar.Target{{Span: calendar.Span{From: span.To - calendar.Day, To: span.To}, Weight: 1, Early: 14, Late: 1}}, 0
	return s.load(ctx, latest, askedByPeriod)
}

// gatherState adds a project's current state: where its notes say it stands, or failing that its latest notes.
func (s *search) gatherState(ctx context.Context, id string) error {
	owners := s.projects.find(id).Owners
	latest := s.newest(3, func(e *index.Entry) bool {
		return slices.Contains(owners, e.Owner) && e.Type != corpus.TypeMeta && e.Type != corpus.TypeFeedback
	})
	if err := s.load(ctx, latest, askedAsState); err != nil {
		return err
	}
	// A note that gives the stage is wanted whole, with its next steps and blockers.
	for _, f := range s.ranker.Files {
		if slices.Contains(owners, f.Doc.Owner) && len(f.Passages) > 0 && f.Doc.Type != corpus.TypeMeta && f.Passages[0].Score[rank.Heading]+f.Passages[0].Score[rank.Title] > 0 {
			f.Asked = max(f.Asked, 3*askedAsState)
		}
	}
	return nil
}

// newest returns the latest entries that the caller may recall and that are wanted.
func (s *search) newest(limit int, wanted func(*index.Entry) bool) (entries []*index.Entry) {
	later := func(a, b *index.Entry) int { return cmp.Compare(b.Last.Unix, a.Last.Unix) }
	for _, e := range s.view.Catalog().Entries {
		if full := len(entries) == limit; (!full || later(e, entries[limit-1]) < 0) && e.Length > 0 && s.ranker.Filter.Admits(e) && wanted(e) {
			i := slices.IndexFunc(entries, func(other *index.Entry) bool { return later(e, other) < 0 })
			if i < 0 {
				i = len(entries)
			}
			entries = slices.Insert(entries, i, e)[:min(len(entries)+1, limit)]
		}
	}
	return entries
}

// namedFiles returns the files whose names the query spells out.
func (s *search) namedFiles() []*index.Entry {
	text := strings.ToLower(s.question.sentence.Text)
	if !strings.Contains(text, ".md") {
		return nil
	}
	named := func(name string) bool {
		before, _, found := strings.Cut(text, strings.ToLower(name))
		return found && (before == "" || !strings.ContainsAny(before[len(before)-1:], "abcdefghijklmnopqrstuvwxyz0123456789-_"))
	}
	if exact := s.newest(s.args.Limit, func(e *index.Entry) bool { return strings.Contains(e.ID, "/") && named(e.ID) }); len(exact) > 0 {
		return exact
	}
	return s.newest(candidateDepth, func(e *index.Entry) bool { return named(e.ID[strings.LastIndexByte(e.ID, '/')+1:]) })
}
