package encoder

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/recall/recall/internal/encoder/encodertest"
)

// textbook is ModernBERT with no short cuts, in float64, over the weights as they are published.
type textbook struct {
	shape
	*tensors
}

func (b textbook) weight(name string) []float32 {
	shape := b.index[name+".weight"].Shape
	halves := make([]bfloat16, shape[0]*slices.Concat(shape, []int{1})[1])
	b.read(name+".weight", halves, shape...)
	floats := make([]float32, len(halves))
	widen(floats, halves)
	return floats
}

func (b textbook) linear(name string, rows [][]float64) [][]float64 {
	weights, out := b.weight(name), make([][]float64, len(rows))
	for i, row := range rows {
		for column := range slices.Chunk(weights, len(row)) {
			sum := 0.0
			for k, x := range row {
				sum += x * float64(column[k])
			}
			out[i] = append(out[i], sum)
		}
	}
	return out
}

func (b textbook) norm(name string, rows [][]float64) [][]float64 {
	scales, out := b.weight(name), make([][]float64, len(rows))
	for i, row := range rows {
		var mean, square float64
		for _, x := range row {
			mean, square = mean+x/float64(len(row)), square+x*x/float64(len(row))
		}
		for k, x := range row {
			out[i] = append(out[i], (x-mean)/math.Sqrt(square-mean*mean+float64(b.Epsilon))*float64(scales[k]))
		}
	}
	return out
}

func (b textbook) attention(qkv [][]float64, theta float32, reach int) [][]float64 {
	width, half, out := int(b.Width), b.headWidth()/2, make([][]float64, len(qkv))
	for i := range qkv {
		out[i] = make([]float64, width)
		for head := 0; head < width; head += 2 * half {
			mixed, total := out[i][head:][:2*half], 0.0
			for j := max(i-reach, 0); j <= min(i+reach, len(qkv)-1); j++ {
				q, k, score := qkv[i][head:], qkv[j][width+head:], 0.0
				for d := range half { // turning both comes to turning one by the distance
					sin, cos := math.Sincos(float64(i-j) * math.Pow(float64(theta), -float64(d)/float64(half)))
					score += (q[d]*cos-q[half+d]*sin)*k[d] + (q[half+d]*cos+q[d]*sin)*k[half+d]
				}
				share := math.Exp(score / math.Sqrt(float64(2*half)))
				total += share
				for d := range mixed {
					mixed[d] += share * qkv[j][2*width+head+d]
				}
			}
			for d := range mixed {
				mixed[d] /= total
			}
		}
	}
	return out
}

func (b textbook) encode(tokens []int32) (e Encoding) {
	embeddings, state := b.weight("embeddings.tok_embeddings"), make([][]float64, len(tokens))
	for i, token := range tokens {
		for _, x := range embeddings[token*b.Width:][:b.Width] {
			state[i] = append(state[i], float64(x))
		}
	}
	state = b.norm("embeddings.norm", state)
	add := func(rows [][]float64) {
		for i, row := range rows {
			for k, x := range row {
				state[i][k] += x
			}
		}
	}
	for layer := range int(b.Layers) {
		name, in, theta, reach := fmt.Sprintf("layers.%d.", layer), state, b.LocalTheta, int(b.Reach)
		for i := 0; layer == int(b.Layers)-2 && i < len(state); i++ {
			var mean, squares float64
			for _, x := range state[i] {
				mean, squares = mean+x/float64(len(state[i])), squares+x*x/float64(len(state[i]))
			}
			variance := squares - mean*mean
			e.Tokens = append(e.Tokens, nil)
			for _, x := range state[i] {
				e.Tokens[i] = append(e.Tokens[i], float32((x-mean)/math.Sqrt(variance+float64(b.Epsilon))))
			}
		}
		if layer > 0 {
			in = b.norm(name+"attn_norm", state)
		}
		if b.isGlobal(layer) {
			theta, reach = b.GlobalTheta, len(tokens)
		}
		add(b.linear(name+"attn.Wo", b.attention(b.linear(name+"attn.Wqkv", in), theta, reach)))
		up := b.linear(name+"mlp.Wi", b.norm(name+"mlp_norm", state))
		for i, row := range up {
			up[i] = row[:b.Inner]
			for k, x := range up[i] {
				row[k] = x / (1 + math.Exp(-x)) * row[int(b.Inner)+k]
			}
		}
		add(b.linear(name+"mlp.Wo", up))
	}
	for _, x := range b.norm("final_norm", state)[0] {
		e.Vector = append(e.Vector, float32(x))
	}
	makeUnit(e.Vector)
	return e
}

func TestAgreesWithTheTextbook(t *testing.T) {
	dir := t.TempDir()
	must(t, encodertest.WriteTiny(dir))
	f, err := os.Open(filepath.Join(dir, "model.safetensors"))
	must(t, err)
	defer f.Close()
	published, err := readTensors(f)
	must(t, err)

	m := tiny(t)
	texts := randomTexts(m, 1, 2, 8, 9, 10, 17, 18, 45)
	vectors, err := m.Encode(t.Context(), texts, 0)
	must(t, err)
	for i, tokens := range texts {
		want := textbook{m.head.shape, published}.encode(tokens)
		agree(t, vectors[i].Vector, want.Vector, 2e-6)
		agree(t, slices.Concat(vectors[i].Tokens...), slices.Concat(want.Tokens...), 2e-5)
	}
}
