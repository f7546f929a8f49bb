package search

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/recall/recall/internal/meaning"
	"github.com/recall/recall/internal/query"
)

// compare encodes the question, and returns the memory with the weights that go with the outcome.
// Whatever keeps it from that leaves a search by words, and a warning.
func (r *Result) compare(ctx context.Context, m *Memory, request *Request) *Memory {
	const mostMissing = 0.9 // beyond which the few vectors tell too little of the tree
	weights := meaningWeights(ctx)
	if m.Meaning == nil || weights == nil {
		return m
	}
	texts := slices.Concat([]string{r.unnamed(request)}, request.Also[:min(len(request.Also), query.MaxWordings)], r.Question.Parts())
	c, err := m.Meaning.Ask(ctx, m.View, &request.Filter, texts)
	switch {
	case errors.Is(err, meaning.ErrNoModel):
		return m
	case errors.Is(err, meaning.ErrSlow):
		r.Warning = "this answer is by words alone, since " + err.Error()
		return m
	case err != nil:
		r.Warning = fmt.Sprintf("this answer is by words alone, since the embedding model failed: %v; run `recall model status`", err)
		return m
	case c.Missing > 0:
		r.Warning = fmt.Sprintf("%.0f%% of the passages have no vector yet, and are matched by their words; `recall index` computes them all", math.Ceil(100*c.Missing))
	}
	if c.Count == 0 || c.Missing > mostMissing {
		return m
	}
	with := *m
	r.Meaning, with.Weights = c, weights
	return &with
}

// unnamed returns the question without the name of the selected project, if it asks for more than that.
// The name has done its work, and would draw the question to every line that only mentions the project.
func (r *Reading) unnamed(request *Request) string {
	q, known := r.Question, r.Selection.Known()
	if len(q.Mentions) == 0 || !slices.Contains(q.Mentions[0].IDs, known.ID) || known.Casual || request.keepsNames() || !known.Subject && known.Facet == "" {
		return q.Text
	}
	return strings.TrimSpace(strings.Replace(q.Text, known.Name, "", 1))
}
