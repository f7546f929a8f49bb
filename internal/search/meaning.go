package search

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/recall/recall/internal/lexicon"
	"github.com/recall/recall/internal/meaning"
	"github.com/recall/recall/internal/query"
	"github.com/recall/recall/route"
)

// compare encodes the question, and returns the memory with the weights that go with the outcome.
// Whatever keeps it from that leaves a search by words, and a warning.
func (r *Result) compare(ctx context.Context, m *Memory, request *Request) *Memory {
	const mostMissing = 0.9 // beyond which the few vectors tell too little of the tree
	weights := meaningWeights(ctx)
	// The guard gains nothing from meaning, and runs before every tool call.
	if m.Meaning == nil || weights == nil || request.Occasion != nil && request.Occasion.Tool {
		return m
	}
	c, err := m.Meaning.Ask(ctx, m.View, &request.Filter, append(r.wordings(m, request), r.Question.Parts()...))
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

// wordings returns the question and its other wordings, without the name of the selected project.
// The name has done its work, and would draw them to every line that only mentions the project.
func (r *Reading) wordings(m *Memory, request *Request) []string {
	texts := slices.Concat([]string{r.Question.Text}, request.Also[:min(len(request.Also), query.MaxWordings)])
	known := r.Selection.Known()
	asksMore := known.Subject || known.Facet != ""
	if known.ID == "" || known.Casual || !asksMore || request.keepsNames() {
		return texts
	}
	for i, text := range texts {
		texts[i] = unnamed(text, m.Projects.Names, known.ID)
	}
	return texts
}

func unnamed(text string, names *route.Catalog, id string) string {
	const long = 1000 // bytes, among which a name weighs little
	if len(text) > long {
		return text
	}
	sentence := lexicon.Parse(text)
	var kept strings.Builder
	at := 0
	for _, mention := range names.Mentions(sentence) {
		if start := sentence.Words[mention.From].Start; start >= at && slices.Contains(mention.IDs, id) {
			kept.WriteString(text[at:start])
			at = sentence.Words[mention.To-1].End
		}
	}
	return strings.TrimSpace(kept.String() + text[at:])
}
