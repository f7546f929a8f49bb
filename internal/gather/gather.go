// Package gather finds the files worth scoring. Each source looks in its own way, and none knows of the others.
package gather

import (
	"context"
	"slices"

	"github.com/recall/recall/corpus"
	"github.com/recall/recall/internal/gate"
	"github.com/recall/recall/internal/meaning"
	"github.com/recall/recall/internal/projects"
	"github.com/recall/recall/internal/query"
	"github.com/recall/recall/internal/rank"
	"github.com/recall/recall/internal/store"
	"github.com/recall/recall/route"
)

// Request says what to look for, and where.
type Request struct {
	View     store.View
	Projects *projects.Set
	Question *query.Question
	Query    *rank.Query
	Meaning  *meaning.Comparison // nil for a search by words
	Filter   store.Filter
	Known    gate.Known
	Forced   route.Route
	Limit    int // of files in the answer
}

// Hit is a file that a source found.
type Hit struct {
	Entry *store.Entry
	Asked rank.Asked
}

// A source finds files for a request.
type source func(context.Context, *Request) ([]Hit, error)

var sources = []source{byWords, pointed(byMeaning), pointed(byName), pointed(byPeriod), pointed(profile), pointed(todos), pointed(state)}

// pointed makes a source of a look through the catalogue.
func pointed(find func(*Request) []Hit) source {
	return func(_ context.Context, r *Request) ([]Hit, error) { return find(r), nil }
}

// Find asks every source, and returns each file once.
func Find(ctx context.Context, r *Request) (hits []Hit, err error) {
	for _, find := range sources {
		found, err := find(ctx, r)
		if err != nil {
			return nil, err
		}
		for _, hit := range found {
			if i := slices.IndexFunc(hits, func(h Hit) bool { return h.Entry == hit.Entry }); i >= 0 {
				hits[i].Asked = hits[i].Asked.Or(hit.Asked)
			} else {
				hits = append(hits, hit)
			}
		}
	}
	return hits, nil
}

const (
	depth     = 18 // files whose passages are scored, beyond the limit
	sideDepth = 8  // the same for a part of the tree that is unlikely to be the route
	// TimeBoost is how much more a file counts, as a candidate, inside the period asked about.
	TimeBoost = 1.5
)

// StandingTypes are the shared files that can bear on any project.
var StandingTypes = []corpus.Type{corpus.TypeUser, corpus.TypeFeedback, corpus.TypeCore}

// scopes gives each part of the tree that could be the route its own share of the candidates.
func (r *Request) scopes() []store.Scope {
	shared, standing := store.Scope{Shared: true, Limit: r.Limit + depth}, store.Scope{Shared: true, Types: StandingTypes, Limit: sideDepth}
	scopes := []store.Scope{standing}
	if r.Known.ID == "" || r.Known.Projects == 1 || r.Forced != route.ProjectMemory { // a tree's only project may draw on its plain notes
		scopes = append(scopes, shared)
	}
	switch {
	case r.Forced == route.User:
	case r.Known.ID != "":
		scopes = append(scopes, ProjectScopes(r.Projects, r.Known.ID, r.Limit+depth, r.Limit+sideDepth)...)
	default:
		scopes = append(scopes, store.Scope{Projects: true, Limit: r.Limit + depth})
		for _, id := range r.Known.Candidates {
			scopes = append(scopes, store.Scope{Owners: r.Projects.Find(id).Owners, Limit: sideDepth})
		}
	}
	if len(r.Question.Periods) > 0 {
		scopes = append(scopes, store.Scope{Projects: true, Types: []corpus.Type{corpus.TypeDiary}, Limit: sideDepth})
	}
	return scopes
}

func byMeaning(r *Request) (hits []Hit) {
	if r.Meaning == nil {
		return nil
	}
	for _, scope := range r.scopes() {
		hits = append(hits, hitsOf(r.Meaning.Nearest(&scope), rank.Asked{})...)
	}
	return hits
}

func byWords(ctx context.Context, r *Request) ([]Hit, error) {
	terms := r.Query.IndexTerms()
	if len(terms) == 0 {
		return nil, nil
	}
	entries, err := r.View.Candidates(ctx, store.Query{Terms: terms, Scopes: r.scopes(), Filter: r.Filter, Targets: r.Question.Targets(0), TimeBoost: TimeBoost})
	return hitsOf(entries, rank.Asked{}), err
}

// ProjectScopes returns a project's own files and the shared ones that name it, each with its limit.
func ProjectScopes(all *projects.Set, id string, own, shared int) []store.Scope {
	return []store.Scope{{Owners: all.Find(id).Owners, Limit: own}, {Shared: true, Mentions: all.NameTerms(id), Limit: shared}}
}

func hitsOf(entries []*store.Entry, asked rank.Asked) []Hit {
	hits := make([]Hit, len(entries))
	for i, e := range entries {
		hits[i] = Hit{e, asked}
	}
	return hits
}
