package encoder

import "math"

// A bfloat16 is the upper half of a float32.
type bfloat16 uint16

func widen(into []float32, from []bfloat16) {
	for i, half := range from {
		into[i] = math.Float32frombits(uint32(half) << 16)
	}
}

// A matrix is float32 rows. The kernel works on whole tiles, so there are always spare rows after
// the last. What they hold is of no account: no row's result depends on another row.
type matrix struct {
	data  []float32
	width int
}

// resize keeps the memory if there is enough of it, and promises nothing about the contents.
func (m *matrix) resize(rows, width int) {
	if size := (rows + tileHeight - 1) * width; size > len(m.data) {
		m.data = make([]float32, size)
	}
	m.width = width
}

func (m matrix) row(i int) []float32 { return m.data[i*m.width:][:m.width] }

// from returns the part of m that starts at a row and a column.
func (m matrix) from(row, column int) matrix { return matrix{m.data[row*m.width+column:], m.width} }

// weights is a linear layer, cut into panels of panelWidth columns that the kernel reads front
// to back. A panel's row is 8 words, with column i in the lower half of word i and column i+8 in
// the upper, so a shift and a mask make float32s of it. Staying bfloat16 until then halves what
// a short text mostly waits for: page faults and memory.
type weights struct {
	pairs []uint32
	depth int
}

const pairsWide = panelWidth / 2

func (w weights) setColumn(column int, values []bfloat16) {
	panel := w.pairs[column/panelWidth*pairsWide*w.depth:]
	word, shift := column%pairsWide, column%panelWidth/pairsWide*16
	for k, value := range values {
		panel[k*pairsWide+word] |= uint32(value) << shift
	}
}

// product writes to out, or adds to it, the first rows of in times some columns of w.
func (w weights) product(out, in matrix, rows, firstColumn, columns int, add bool) {
	// The rows of a block stay in the second-level cache while the panels pass over them.
	const blockFloats = 48 << 10
	block := max(blockFloats/w.depth/tileHeight, 8) * tileHeight
	panelWords := pairsWide * w.depth
	t := tile{outStride: out.width, inStride: in.width, depth: w.depth, add: add}
	for top := 0; top < rows; top += block {
		for column := 0; column < columns; column += t.panels() * panelWidth {
			t.twice = hasWideVectors && column+panelWidth < columns
			t.pairs = w.pairs[(firstColumn+column)/panelWidth*panelWords:][:t.panels()*panelWords]
			for i, row := 0, top; row < min(top+block, rows); i, row = i+1, row+tileHeight {
				t.out, t.in = out.data[row*out.width+column:], in.data[row*in.width:]
				t.ahead = (4 + min(i, 3)) * len(t.pairs) // four tiles fetch the next columns between them
				t.multiply()
			}
		}
	}
}

// normalize is layer normalization without a bias. into may be row itself.
func normalize(into, row, scales []float32, epsilon float32) {
	// Four sums at once, since each addition waits for the last.
	var a, b, c, d float32
	for x := row; len(x) >= 4; x = x[4:] {
		a, b, c, d = a+x[0], b+x[1], c+x[2], d+x[3]
	}
	mean := (a + b + c + d) / float32(len(row))
	a, b, c, d = 0, 0, 0, 0
	for x := row; len(x) >= 4; x = x[4:] {
		e, f, g, h := x[0]-mean, x[1]-mean, x[2]-mean, x[3]-mean
		a, b, c, d = a+e*e, b+f*f, c+g*g, d+h*h
	}
	scale := float32(1 / math.Sqrt(float64((a+b+c+d)/float32(len(row))+epsilon)))
	into, scales = into[:len(row)], scales[:len(row)]
	for i, x := range row {
		into[i] = (x - mean) * scale * scales[i]
	}
}
