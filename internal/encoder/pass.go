package encoder

import (
	"fmt"
	"math"
	"slices"
)

// How much of a step is one task.
const (
	normRows   = 12
	gateWidth  = 64
	sumColumns = 64
)

// A pass takes some texts through the layers, with their tokens as the rows of one matrix.
type pass struct {
	*contents
	// each runs the tasks of a step, and returns when they are done or the pass is stopped.
	each    func(tasks int, do func(task int, room *scratch))
	stopped func() bool

	state         matrix // what the layers add to
	normed        matrix
	attended      matrix
	inner         matrix
	global, local rotation
}

// scratch is one worker's memory for the length of a task.
type scratch struct{ projected, keys, scores, mixed matrix }

// starts gives the first row of each text, and last the number of rows.
type starts []int

func (s starts) rows() int { return s[len(s)-1] }

// cut returns the starts once each text is down to its first rows.
func (s starts) cut(most int) starts {
	kept := make(starts, len(s))
	for i := 1; i < len(s); i++ {
		kept[i] = kept[i-1] + min(s[i]-s[i-1], most)
	}
	return kept
}

// run returns the texts' encodings, or nothing if it was stopped.
func (p *pass) run(texts [][]int32) ([]Encoding, error) {
	in, encodings := p.embed(texts), make([]Encoding, len(texts))
	for i := range p.layers {
		if i == p.tokenLayer() && !p.stopped() {
			p.copyTokens(in, encodings)
		}
		l, out := &p.layers[i], in.cut(p.needed(i))
		source := p.state
		if i > 0 {
			source = p.normalized(in.rows(), l.attentionNorm)
		}
		p.each(int(p.head.Heads), func(head int, room *scratch) { p.attend(i, head, source, in, out, room) })
		if p.stopped() {
			return nil, nil
		}
		p.keep(in, out)
		p.addProduct(out.rows(), p.attended, l.mix)
		p.feedForward(out.rows(), l)
		in = out
	}
	if p.stopped() {
		return nil, nil
	}
	for i := range encodings {
		vector := make([]float32, p.head.Width)
		normalize(vector, p.state.row(i), p.finalNorm, p.head.Epsilon)
		if !makeUnit(vector) {
			return nil, fmt.Errorf("%w: a vector is zero or not finite", errDamaged)
		}
		encodings[i].Vector = vector
	}
	return encodings, nil
}

// tokenLayer is the layer whose input gives Encoding.Tokens.
func (p *pass) tokenLayer() int { return max(len(p.layers)-2, 0) }

func (p *pass) copyTokens(in starts, encodings []Encoding) {
	width := p.state.width
	rows := slices.Collect(slices.Chunk(make([]float32, in.rows()*width), width))
	unscaled := slices.Repeat([]float32{1}, width)
	for i, row := range rows {
		normalize(row, p.state.row(i), unscaled, p.head.Epsilon)
	}
	for i := range encodings {
		encodings[i].Tokens = rows[in[i]:in[i+1]]
	}
}

// needed returns how many of a text's rows matter after a layer. The vector is the first row of
// the last layer, and each local layer on the way back from there adds only its reach.
func (p *pass) needed(layer int) int {
	rows := 1
	for later := layer + 1; later < len(p.layers); later++ {
		if p.head.isGlobal(later) || later == p.tokenLayer() {
			return math.MaxInt
		}
		rows += int(p.head.Reach)
	}
	return rows
}

// embed makes room for the texts, and fills in the first state.
func (p *pass) embed(texts [][]int32) starts {
	in, longest, width := starts{0}, 0, int(p.head.Width)
	for _, tokens := range texts {
		in, longest = append(in, in.rows()+len(tokens)), max(longest, len(tokens))
	}
	p.state.resize(in.rows(), width)
	p.normed.resize(in.rows(), width)
	p.attended.resize(in.rows(), width)
	p.inner.resize(in.rows(), int(p.head.Inner))
	p.global.extend(longest, p.head.headWidth(), p.head.GlobalTheta)
	p.local.extend(longest, p.head.headWidth(), p.head.LocalTheta)
	for i, tokens := range texts {
		for j, token := range tokens {
			row := p.state.row(in[i] + j)
			widen(row, p.embeddings[int(token)*width:][:width])
			normalize(row, row, p.firstNorm, p.head.Epsilon)
		}
	}
	return in
}

// keep closes up the state over the rows that no longer matter.
func (p *pass) keep(in, out starts) {
	width := p.state.width
	for i := 1; i < len(in)-1; i++ {
		if out[i] != in[i] {
			copy(p.state.data[out[i]*width:out[i+1]*width], p.state.data[in[i]*width:])
		}
	}
}

// inParts makes a step of a range, with a task for every `size` of it.
func (p *pass) inParts(total, size int, do func(first, count int, room *scratch)) {
	p.each((total+size-1)/size, func(task int, room *scratch) { do(task*size, min(size, total-task*size), room) })
}

func (p *pass) normalized(rows int, scales []float32) matrix {
	p.inParts(rows, normRows, func(first, count int, _ *scratch) {
		for i := first; i < first+count; i++ {
			normalize(p.normed.row(i), p.state.row(i), scales, p.head.Epsilon)
		}
	})
	return p.normed
}

// addProduct adds in times w to the state.
func (p *pass) addProduct(rows int, in matrix, w weights) {
	p.inParts(p.state.width, sumColumns, func(first, count int, _ *scratch) {
		w.product(p.state.from(0, first), in, rows, first, count, true)
	})
}

func (p *pass) feedForward(rows int, l *layer) {
	in := p.normalized(rows, l.feedNorm)
	p.inParts(p.inner.width, gateWidth, func(first, _ int, room *scratch) {
		room.projected.resize(rows, 2*gateWidth)
		l.up.product(room.projected, in, rows, 2*first, 2*gateWidth, false)
		for i := range rows {
			both := room.projected.row(i)
			gate(p.inner.row(i)[first:], both[:gateWidth], both[gateWidth:])
		}
	})
	p.addProduct(rows, p.inner, l.down)
}

// makeUnit scales v to length 1, if it can be.
func makeUnit(v []float32) bool {
	var squares float64
	for _, x := range v {
		squares += float64(x) * float64(x)
	}
	length := math.Sqrt(squares)
	for i, x := range v {
		v[i] = float32(float64(x) / length)
	}
	return length > 0 && !math.IsInf(length, 1)
}
