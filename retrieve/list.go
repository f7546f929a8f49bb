package retrieve

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/recall/recall/corpus"
	"github.com/recall/recall/index"
	"github.com/recall/recall/internal/query"
	"github.com/recall/recall/internal/rank"
)

const (
	defaultListLimit = 10
	maxListLimit     = 1000
	rankedDepth      = 200 // matches of a list's query that are ranked by their passages; the rest follow by whole file
)

// ListArgs chooses files to list.
type ListArgs struct {
	Kind      string `json:"kind,omitempty" enum:"all,user,feedback,project,reference,core,diary,summary,todo,ledger,task,meta,note" help:"type of memory (default all)"`
	Query     string `json:"query,omitempty" help:"rank by these words, across all projects, in place of by date"`
	ProjectID string `json:"projectId,omitempty" alias:"project" help:"only this project's files (id, name or alias)"`
	Limit     int    `json:"limit,omitempty" alias:"maxResults" min:"1" max:"1000" help:"most items (default 10)"`
	Offset    int    `json:"offset,omitempty" min:"0" help:"items to skip"`
}

// ListResult is one page of files.
type ListResult struct {
	Status
	Count int    `json:"count"`
	Total int    `json:"total"`
	Items []Item `json:"items"`
}

// List returns files newest first, or best first for a query.
func (e *Engine) List(ctx context.Context, args ListArgs) (*ListResult, error) {
	scope := index.Scope{Shared: true, Projects: true}
	switch kind := corpus.Type(args.Kind); {
	case args.Limit < 0 || args.Limit > maxListLimit:
		return nil, wrongArgument("limit is %d; give a number from 1 to %d", args.Limit, maxListLimit)
	case args.Offset < 0:
		return nil, wrongArgument("offset is %d; give 0 or more", args.Offset)
	case slices.Contains(corpus.Types(), kind):
		scope.Types = []corpus.Type{kind}
	case kind != "" && kind != "all":
		return nil, wrongArgument("kind is %q; give all or one of %v", kind, corpus.Types())
	}
	return withView(ctx, e, func(view index.View) (*ListResult, error) {
		projects := e.projectsOf(view.Catalog())
		ids, err := lookup(projects, args.ProjectID)
		if err != nil {
			return nil, err
		}
		for _, id := range ids {
			scope.Shared, scope.Projects, scope.Owners = false, false, append(scope.Owners, projects.Find(id).Owners...)
		}
		entries, err := e.listed(ctx, view, scope, args.Query)
		if err != nil {
			return nil, err
		}
		result := &ListResult{Status: statusOf(view.Catalog()), Total: len(entries), Items: []Item{}}
		entries = entries[min(args.Offset, len(entries)):]
		docs, err := view.Documents(ctx, entries[:min(len(entries), cmp.Or(args.Limit, defaultListLimit))])
		for _, doc := range docs {
			result.Items = append(result.Items, itemOf(doc, projects))
		}
		result.Count = len(docs)
		return result, err
	})
}

func (e *Engine) listed(ctx context.Context, view index.View, scope index.Scope, text string) (entries []*index.Entry, err error) {
	catalog, filter := view.Catalog(), e.filter()
	if strings.TrimSpace(text) == "" {
		for _, entry := range catalog.Entries {
			if scope.Holds(entry) && filter.Admits(entry) {
				entries = append(entries, entry)
			}
		}
		slices.SortStableFunc(entries, func(a, b *index.Entry) int { return cmp.Compare(b.Date.Unix, a.Date.Unix) })
		return entries, nil
	}
	memory := e.memory(ctx, view)
	question := query.Reader{Vocabulary: memory.Vocabulary, Names: memory.Projects.Names, Now: time.Now(), KeepNames: true}.Read(text, nil)
	ranker := rank.Ranker{Weights: rank.WeightsOf(memory.Weights.Relevance)}
	if ranker.Query, err = rank.Weigh(ctx, view, question, memory.Weights, true); err != nil {
		return nil, err
	}
	scope.Limit = len(catalog.Entries) // or Total would not count every match
	if entries, err = view.Candidates(ctx, index.Query{Terms: ranker.Query.IndexTerms(), Scopes: []index.Scope{scope}, Filter: filter}); err != nil {
		return nil, err
	}
	docs, err := view.Documents(ctx, entries[:min(len(entries), rankedDepth)])
	if err != nil {
		return nil, err
	}
	var files []rank.File
	for _, doc := range docs {
		if f := ranker.Score(doc, rank.Asked{}); len(f.Passages) > 0 {
			files = append(files, f)
		}
	}
	rank.Sort(files)
	var best []*index.Entry
	for _, f := range files {
		best = append(best, catalog.Find(f.Doc.ID))
	}
	return append(best, entries[len(docs):]...), nil
}
