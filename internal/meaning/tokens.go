package meaning

import (
	"math"
	"slices"
	"sync"

	"github.com/recall/recall/internal/encoder"
	"github.com/recall/recall/internal/vectors"
)

// One vector for a whole chunk blurs its particulars. So each token of a question also looks for the
// token of the chunk that is most like it, so that "laptop" finds "computer" wherever that stands.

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
	tokens []probeToken
	usual  func() []spread // by token: how well the tree's chunks match it. Found on first use
}

type probeToken struct{ signs, mask vectors.Bits }

// likeness is that of the chunk's token that is most like t, from 0 to 1.
func (t *probeToken) likeness(chunk []vectors.Bits) float64 { return t.signs.Nearest(&t.mask, chunk) }

type spread struct{ mean, deviation float64 }

// newProbe takes the tokens of a questionItem.
func newProbe(tokens []vectors.Bits, sample func() [][]vectors.Bits) *probe {
	p := new(probe)
	for pair := range slices.Chunk(tokens, 2) {
		p.tokens = append(p.tokens, probeToken{pair[0], pair[1]})
	}
	p.usual = sync.OnceValue(func() []spread { return p.survey(sample()) })
	return p
}

// sample returns the tokens of some chunks from all over the files that the filter admits.
func (c *Comparison) sample() (chunks [][]vectors.Bits) {
	const most = 64
	next := 0
	for _, file := range c.files {
		first, end := c.layout.starts[file.entry], c.layout.starts[file.entry+1]
		for ; first+next < end; next += 1 + c.Count/most {
			if tokens := c.layout.table.Tokens(c.row(first+next), nil); len(tokens) > 0 {
				chunks = append(chunks, tokens)
			}
		}
		next -= end - first
	}
	return chunks
}

// survey returns how each token's likeness is spread over some chunks. It counts in a few more with the usual spread, for a tiny tree.
func (p *probe) survey(chunks [][]vectors.Bits) []spread {
	const others, usualMean, usualDeviation = 4, 0.68, 0.05
	spreads, all := make([]spread, len(p.tokens)), float64(len(chunks)+others)
	for i := range spreads {
		sum, squares := others*usualMean, others*(usualMean*usualMean+usualDeviation*usualDeviation)
		for _, chunk := range chunks {
			likeness := p.tokens[i].likeness(chunk)
			sum, squares = sum+likeness, squares+likeness*likeness
		}
		spreads[i] = spread{sum / all, math.Sqrt(squares/all - sum*sum/all/all)}
	}
	return spreads
}

var tokenRooms = sync.Pool{New: func() any { return new([chunkTokens]vectors.Bits) }}

// Echo says how well one of a file's store.Chunks matches the question's nearest text, token by token. Each token adds the
// standard deviations by which it is matched better than usual, and the sum is averaged. It is 0 if the chunk's tokens cannot be read.
func (c *Comparison) Echo(id string, chunk int) float64 {
	const unmatched = 6 // tokens are added to the count, since a few match well by chance
	first, _ := c.layout.chunksOf(id)
	row, room := c.row(first+chunk), tokenRooms.Get().(*[chunkTokens]vectors.Bits)
	defer tokenRooms.Put(room)
	tokens := c.layout.table.Tokens(row, room[:])
	if len(tokens) == 0 {
		return 0
	}
	p, sum := c.nearestProbe(row), 0.0
	for i, usual := range p.usual() {
		sum += max(0, (p.tokens[i].likeness(tokens)-usual.mean)/usual.deviation)
	}
	return sum / float64(len(p.tokens)+unmatched)
}

func (c *Comparison) nearestProbe(row vectors.Row) *probe {
	if len(c.probes) == 1 {
		return c.probes[0]
	}
	nearest, best := c.probes[0], float32(-1)
	for i, vector := range c.vectors {
		if cosine := c.layout.table.Cosines(vector, []vectors.Row{row})[0]; cosine > best {
			nearest, best = c.probes[i], cosine
		}
	}
	return nearest
}
