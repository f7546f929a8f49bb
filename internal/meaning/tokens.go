package meaning

import (
	"math"
	"sync"

	"github.com/recall/recall/internal/encoder"
	"github.com/recall/recall/internal/vectors"
)

// One vector for a whole chunk blurs its particulars. So each token of a question also looks for the
// token of the chunk that is most like it, which finds "laptop" in "notebook" wherever that stands.

// centre takes most of a text's mean off its tokens, or they would only repeat what its vector says.
// All of it would leave nothing of a text of one word. Stored tokens depend on it.
func centre(tokens [][]float32) {
	const share = 0.6
	common := make([]float32, len(tokens[0]))
	for _, token := range tokens {
		for i, x := range token {
			common[i] += x * share / float32(len(tokens))
		}
	}
	for _, token := range tokens {
		for i := range token {
			token[i] -= common[i]
		}
	}
}

// chunkItem keeps the signs of each token's numbers.
func chunkItem(key uint64, e encoder.Encoding) vectors.Item {
	centre(e.Tokens)
	item := vectors.Item{Key: key, Vector: vectors.Round(e.Vector)}
	for _, token := range e.Tokens {
		item.Tokens = append(item.Tokens, vectors.BitsAbove(token, 0))
	}
	return item
}

// questionItem has two Bits for each token: its signs, and a mask of the numbers that are large enough for theirs to be trusted.
func questionItem(key uint64, e encoder.Encoding) vectors.Item {
	const trusted = 0.75 // of the mean size
	centre(e.Tokens)
	item := vectors.Item{Key: key, Vector: vectors.Round(e.Vector)}
	for _, token := range e.Tokens {
		sizes, sum := make([]float32, len(token)), float32(0)
		for i, x := range token {
			sizes[i] = max(x, -x)
			sum += sizes[i]
		}
		item.Tokens = append(item.Tokens, vectors.BitsAbove(token, 0), vectors.BitsAbove(sizes, trusted*sum/float32(len(token))))
	}
	return item
}

// A probe is the tokens of one text of a question.
type probe struct {
	tokens []vectors.Bits  // as questionItem lays them out
	usual  func() []spread // by token: how well the tree's chunks match it. Found on first use
}

type spread struct{ mean, deviation float64 }

func newProbe(tokens []vectors.Bits, sample func() [][]vectors.Bits) *probe {
	p := &probe{tokens: tokens}
	p.usual = sync.OnceValue(func() []spread { return p.survey(sample()) })
	return p
}

func (p *probe) length() int { return len(p.tokens) / 2 }

func (p *probe) nearest(token int, chunk []vectors.Bits) float64 {
	return p.tokens[2*token].Nearest(&p.tokens[2*token+1], chunk)
}

// sample returns the tokens of some chunks from all over the tree.
func (c *Comparison) sample() (chunks [][]vectors.Bits) {
	const most = 64
	for chunk, all := 0, len(c.layout.rows); chunk < all; chunk += 1 + all/most {
		if tokens := c.layout.table.Tokens(c.row(chunk), nil); len(tokens) > 0 {
			chunks = append(chunks, tokens)
		}
	}
	return chunks
}

// survey measures as if the tree had some more texts on other subjects.
func (p *probe) survey(chunks [][]vectors.Bits) []spread {
	const others, usualMean, usualDeviation = 4, 0.68, 0.05
	spreads, all := make([]spread, p.length()), float64(len(chunks)+others)
	for token := range spreads {
		sum, squares := others*usualMean, others*(usualMean*usualMean+usualDeviation*usualDeviation)
		for _, chunk := range chunks {
			share := p.nearest(token, chunk)
			sum, squares = sum+share, squares+share*share
		}
		spreads[token] = spread{sum / all, math.Sqrt(squares/all - sum*sum/all/all)}
	}
	return spreads
}

// Echo says how much better than the tree's other chunks one of a file's store.Chunks matches the tokens
// of the question's nearest text, in standard deviations. It is 0 for a chunk whose tokens cannot be read.
func (c *Comparison) Echo(id string, chunk int) float64 {
	const unmatched = 6 // tokens are added to the count, since a few match well by chance
	first, _ := c.layout.chunksOf(id)
	row := c.row(first + chunk)
	var room [chunkTokens]vectors.Bits
	tokens := c.layout.table.Tokens(row, room[:])
	if len(tokens) == 0 {
		return 0
	}
	p, sum := c.nearestProbe(row), 0.0
	for token, usual := range p.usual() {
		sum += max(0, (p.nearest(token, tokens)-usual.mean)/usual.deviation)
	}
	return sum / float64(p.length()+unmatched)
}

func (c *Comparison) nearestProbe(row vectors.Row) *probe {
	nearest, best := c.probes[0], float32(-1)
	for i := 0; i < len(c.probes) && len(c.probes) > 1; i++ {
		if cosine := c.layout.table.Cosines(c.vectors[i], []vectors.Row{row})[0]; cosine > best {
			nearest, best = c.probes[i], cosine
		}
	}
	return nearest
}
