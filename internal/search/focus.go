package search

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/recall/recall/internal/meaning"
	"github.com/recall/recall/internal/parallel"
	"github.com/recall/recall/internal/rank"
)

// A part is the result so far for a whole prompt or for one of its sentences.
type part struct {
	Result
	merit float64
}

// focus makes the offer. In a long prompt one telling sentence drowns among the others, so the offer is for
// the sentence that is answered best, or for the next if the model has been shown all that the first would bring.
func (r *Result) focus(ctx context.Context, m *Memory, request *Request, found *candidates) error {
	parts, err := r.parts(ctx, m, request, found)
	if err != nil {
		return err
	}
	var shown []rank.Passage
	chosen := parts[0]
	for _, p := range parts {
		if sentence := p.Evidence.Part; sentence != "" { // only now is it worth correcting its slips
			if err := p.read(ctx, m, &Request{Query: sentence, Now: request.Now}); err != nil {
				return err
			}
			p.scoreAlone(m, request, found)
		}
		p.offer(m, request)
		var offered []rank.Passage
		for _, f := range p.Admitted {
			offered = append(offered, f.Passages...)
		}
		if len(offered) == 0 || len(parts) == 1 {
			break
		}
		if given := request.Occasion.Given; given == nil || slices.ContainsFunc(offered, func(o rank.Passage) bool { return !given(o) }) {
			chosen = p
			break
		}
		shown = append(shown, offered...)
	}
	*r = chosen.Result
	r.passedOver = shown
	return ctx.Err()
}

// parts returns the whole prompt and each of its sentences, the best answered first.
func (r *Result) parts(ctx context.Context, m *Memory, request *Request, found *candidates) ([]*part, error) {
	const byChance = 2 // in log odds: what the whole gains from having more words to match
	whole := &part{Result: *r}
	parts, sentences := []*part{whole}, r.Question.Parts()
	if request.Occasion.Tool || len(sentences) == 0 {
		return parts, nil
	}
	for _, sentence := range sentences { // in turn, since a view need not be safe for concurrent use
		p := &part{Result: *r}
		if err := p.read(ctx, m, &Request{Query: sentence, Now: request.Now, noRespelling: !r.Query.Respelled(sentence)}); err != nil {
			return nil, err
		}
		parts = append(parts, p)
	}
	ctx, cancel := meaning.WithShare(ctx, 2) // in a huge tree, the sentences that there is no time for are left out
	defer cancel()
	whole.merit = whole.topScore() - byChance
	parallel.Each(len(sentences), func(i int) {
		p := parts[1+i]
		if r.Meaning != nil {
			if p.Meaning = r.Meaning.Part(ctx, sentences[i]); p.Meaning == nil {
				parts[1+i] = nil
				return
			}
		}
		p.scoreAlone(m, request, found)
		p.merit = p.topScore()
	})
	parts = slices.DeleteFunc(parts, func(p *part) bool { return p == nil })
	slices.SortStableFunc(parts, func(a, b *part) int { return cmp.Compare(b.merit, a.merit) })
	return parts, nil
}

// read puts one sentence in the place of the prompt, whose choice of project stands.
func (p *part) read(ctx context.Context, m *Memory, sentence *Request) (err error) {
	selection := p.Selection
	p.Reading, err = Read(ctx, m, sentence)
	p.Selection = selection
	return err
}

func (p *part) scoreAlone(m *Memory, request *Request, found *candidates) {
	p.score(m, request, found)
	p.Evidence.Part = p.Question.Text
}

// topScore is that of the best file that may be offered.
func (p *part) topScore() float64 {
	admitted, _ := p.Rules.Admit(p.Scored, 1)
	if i := slices.IndexFunc(admitted, func(f rank.File) bool { return p.Rules.MayOffer(f.Passages[0]) }); i >= 0 {
		return admitted[i].Score
	}
	return math.Inf(-1)
}
