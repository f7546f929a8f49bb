package encoder

import "math"

// Nearly all the time goes to three loops: a tile of a matrix product, softmax, and the gated
// activation. This file says what they do in plain Go, for any processor, and checks the bounds
// for their twins in assembly.
const (
	// A tile's sums fill 12 of AVX2's 16 registers, and 24 of NEON's 32.
	tileHeight = 6
	panelWidth = 16
	// lanes divides the length of whatever softmax and gate are given.
	lanes = 8
	// expLimit bounds the exponents. Beyond it nothing changes in float32, except that products
	// turn subnormal, which some processors take a hundred times as long over.
	expLimit = 50
)

// expConstants serve the assembly's e^x = 2^n * 2^f, where n is whole and |f| is at most 1/2.
//
//nolint:unused // the assembly reads it
var expConstants = [...]float32{
	-expLimit, expLimit, math.Log2E,
	3 << 22, // adding it rounds to a whole number, and leaves that in the low bits
	// The Taylor series of 2^f, highest power first. It is off by at most 4 parts in a million.
	math.Ln2 * math.Ln2 * math.Ln2 * math.Ln2 * math.Ln2 / 120,
	math.Ln2 * math.Ln2 * math.Ln2 * math.Ln2 / 24,
	math.Ln2 * math.Ln2 * math.Ln2 / 6,
	math.Ln2 * math.Ln2 / 2,
	math.Ln2,
	1,
}

// A tile is the product of tileHeight rows of in, each depth long, and panelWidth columns. Every
// sum runs from first to last by itself, which is why batching cannot change a vector.
type tile struct {
	out, in             []float32
	outStride, inStride int
	depth               int
	add                 bool // to what out holds

	// The columns are either a panel of weights, whose depth is a multiple of 4,
	pairs []uint32
	twice bool // two panels in a row, which takes hasWideVectors. The sums are the same to the last bit
	ahead int  // bytes from pairs to a quarter of the next columns, which are worth fetching into the cache
	// or, where pairs is nil, rows of floats.
	floats      []float32
	floatStride int
}

func (t *tile) panels() int {
	if t.twice {
		return 2
	}
	return 1
}

func (t *tile) multiply() {
	_, _ = t.out[(tileHeight-1)*t.outStride+t.panels()*panelWidth-1], t.in[(tileHeight-1)*t.inStride+t.depth-1]
	if t.pairs != nil {
		_ = t.pairs[t.panels()*t.depth*pairsWide-1]
	} else {
		_ = t.floats[(t.depth-1)*t.floatStride+panelWidth-1]
	}
	switch {
	case t.twice:
		multiplyTwoPanels(t)
	case hasVectors:
		multiplyVectors(t)
	default:
		multiplyPlain(t)
	}
}

func multiplyPlain(t *tile) {
	row := func(i int) []float32 { return t.in[i*t.inStride:][:t.depth] }
	r0, r1, r2, r3, r4, r5 := row(0), row(1), row(2), row(3), row(4), row(5)
	pairs := t.pairs
	for column := range panelWidth {
		var s0, s1, s2, s3, s4, s5 float32
		word, shift := column%pairsWide, uint(1-column/pairsWide)*16%32
		for k := range r0 {
			var w float32
			if pairs != nil {
				w = math.Float32frombits(pairs[k*pairsWide+word] << shift &^ 0xffff)
			} else {
				w = t.floats[k*t.floatStride+column]
			}
			s0, s1, s2, s3, s4, s5 = s0+r0[k]*w, s1+r1[k]*w, s2+r2[k]*w, s3+r3[k]*w, s4+r4[k]*w, s5+r5[k]*w
		}
		for i, sum := range [tileHeight]float32{s0, s1, s2, s3, s4, s5} {
			if t.add {
				sum += t.out[i*t.outStride+column]
			}
			t.out[i*t.outStride+column] = sum
		}
	}
}

// softmax turns scores into shares of 1.
func softmax(scores []float32) {
	_ = scores[(len(scores)-1)|(lanes-1)]
	if hasVectors {
		softmaxVectors(scores)
	} else {
		softmaxPlain(scores)
	}
}

func softmaxPlain(scores []float32) {
	top, sum := scores[0], float32(0)
	for _, score := range scores {
		top = max(top, score)
	}
	for i, score := range scores {
		scores[i] = exp(score - top)
		sum += scores[i]
	}
	for i := range scores {
		scores[i] /= sum
	}
}

// gate sets out to SiLU(in) times gates.
func gate(out, in, gates []float32) {
	last := (len(in) - 1) | (lanes - 1)
	_, _, _ = out[last], in[last], gates[last]
	if hasVectors {
		gateVectors(out, in, gates)
	} else {
		gatePlain(out, in, gates)
	}
}

func gatePlain(out, in, gates []float32) {
	for i, x := range in {
		out[i] = x * gates[i] / (1 + exp(-x))
	}
}

func exp(x float32) float32 { return float32(math.Exp(float64(min(max(x, -expLimit), expLimit)))) }
