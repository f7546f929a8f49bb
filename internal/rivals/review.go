package rivals

import (
	"context"
	"slices"

	"github.com/recall/recall/internal/policy"
	"github.com/recall/recall/internal/projects"
	"github.com/recall/recall/internal/rank"
	"github.com/recall/recall/internal/store"
	"github.com/recall/recall/route"
)

// Review checks every passage of some files, each within its own project. It gives a stale passage once, with its surest successor.
func (f *Finder) Review(ctx context.Context, all *projects.Set, entries []*store.Entry) (stale []Pair, err error) {
	const batch = 128 // files, after which what was read is let go
	found := make(map[place]int)
	for some := range slices.Chunk(entries, batch) {
		docs, err := f.View.Documents(ctx, some)
		if err != nil {
			return nil, err
		}
		f.files = nil
		for _, doc := range docs {
			id := all.Of(&doc.Info)
			decision := &route.Decision{Route: route.ProjectMemory, Selection: route.Selection{ID: id}}
			request, candidate := Request{Scopes: Scopes(all, id), Rules: policy.New(decision, all, false)}, &rank.Candidate{Doc: doc}
			for i := range doc.Passages {
				request.Seeds = []rank.Passage{{Candidate: candidate, Index: i}}
				result, err := f.Find(ctx, &request)
				if err != nil {
					return nil, err
				}
				for _, pair := range result.Conflicts {
					if pair.Older.Passage.HasLapsed(f.Now) {
						continue // it says so itself
					}
					older := place{id: pair.Older.Passage.Doc.ID, passage: pair.Older.Passage.Index}
					if n, known := found[older]; !known {
						found[older], stale = len(stale), append(stale, pair)
					} else if stale[n].Reason != Marked && (pair.Reason == Marked || pair.Odds > stale[n].Odds) {
						stale[n] = pair
					}
				}
			}
		}
	}
	return stale, ctx.Err()
}
