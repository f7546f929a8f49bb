package retrieve

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/recall/recall/index"
	"github.com/recall/recall/internal/conflict"
	"github.com/recall/recall/internal/model"
	"github.com/recall/recall/internal/rivals"
	"github.com/recall/recall/route"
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

func describe(c rivals.Pair, offset int) Conflict {
	newer, older := c.Newer.Passage, c.Older.Passage
	return Conflict{
		Newer: newer.Doc.ID, NewerLine: c.Newer.Line(), NewerDate: newer.Source().Date.Format(offset),
		Older: older.Doc.ID, OlderLine: c.Older.Line(), OlderDate: older.Source().Date.Format(offset),
		Reason: string(c.Reason), Uncertain: c.Uncertain,
	}
}

// StatementPair is two statements in the order of time, and how they were weighed.
type StatementPair struct {
	Conflict
	NewerText string        `json:"newerText"`
	OlderText string        `json:"olderText"`
	Grounds   route.Signals `json:"grounds,omitempty"` // the largest parts of the fitted score, which is above 0; none if a note marks the pair itself
}

func statementsOf(c rivals.Pair, offset int) StatementPair {
	return StatementPair{describe(c, offset), c.Newer.Text, c.Older.Text, groundsOf(c)}
}

func groundsOf(c rivals.Pair) (grounds route.Signals) {
	const most = 12
	parts := c.Grounds()
	slices.SortStableFunc(parts, func(a, b model.Part) int { return cmp.Compare(math.Abs(b.Weight), math.Abs(a.Weight)) })
	if len(parts) > most {
		parts = append(parts[:most], model.Part{Name: "smaller parts", Weight: rounded(parts[most:].Sum())})
	}
	for _, part := range parts {
		grounds = append(grounds, route.Signal(part))
	}
	return grounds
}

// Conflicts returns the stale statements of the whole tree, each with the one that replaced it, in the order of the files.
// Given ids, it checks only what those files say.
func (e *Engine) Conflicts(ctx context.Context, ids ...string) ([]StatementPair, error) {
	return withView(ctx, e, func(view index.View) ([]StatementPair, error) {
		memory, filter := e.memory(ctx, view), e.filter()
		now := time.Now()
		_, filter.Offset = now.Zone()
		entries := slices.DeleteFunc(slices.Clone(view.Catalog().Entries), func(entry *index.Entry) bool {
			return !filter.Admits(entry) || len(ids) > 0 && !slices.Contains(ids, entry.ID)
		})
		finder := rivals.Finder{Reader: conflict.Reader{Vocabulary: memory.Vocabulary, Weights: memory.Weights}, View: view, Filter: filter, Now: now}
		found, err := finder.Review(ctx, memory.Projects, entries)
		pairs := make([]StatementPair, len(found))
		for i, pair := range found {
			pairs[i] = statementsOf(pair, filter.Offset)
		}
		slices.SortFunc(pairs, func(a, b StatementPair) int { return cmp.Or(cmp.Compare(a.Older, b.Older), a.OlderLine-b.OlderLine) })
		return pairs, err
	})
}
