package search

import (
	"context"
	"errors"
	"math"

	"github.com/recall/recall/internal/parallel"
)

// focus scores the candidates again for each sentence of a long prompt, and carries on with the sentence that
// is answered best, unless the whole is answered far better. In the whole, one telling sentence drowns among the others.
func (r *Result) focus(ctx context.Context, m *Memory, request *Request, found *candidates) error {
	const byChance = 2 // in log odds: what the whole gains from having more words to match
	sentences := r.Question.Parts()
	if request.Occasion.Tool || len(sentences) == 0 {
		return nil
	}
	parts, failures := make([]*Result, len(sentences)), make([]error, len(sentences))
	parallel.Each(len(sentences), func(i int) { parts[i], failures[i] = r.part(ctx, m, request, found, sentences[i]) })
	best := r.topScore() - byChance
	for _, part := range parts {
		if part != nil && part.topScore() > best {
			*r, best = *part, part.topScore()
		}
	}
	return errors.Join(append(failures, ctx.Err())...)
}

// part returns the result so far as if only one sentence had been said, or nil if that has no vector and the whole has.
func (r *Result) part(ctx context.Context, m *Memory, request *Request, found *candidates, sentence string) (_ *Result, err error) {
	part := *r
	if r.Meaning != nil {
		if part.Meaning = r.Meaning.Part(ctx, sentence); part.Meaning == nil {
			return nil, nil
		}
	}
	if part.Reading, err = Read(ctx, m, &Request{Query: sentence, Now: request.Now, isPart: true}); err != nil {
		return nil, err
	}
	part.Selection = r.Selection
	part.score(m, request, found)
	part.Evidence.Part = sentence
	return &part, nil
}

// topScore is that of the best file that the rules admit.
func (r *Result) topScore() float64 {
	if admitted, _ := r.Rules.Admit(r.Scored, 0); len(admitted) > 0 {
		return admitted[0].Score
	}
	return math.Inf(-1)
}
