package encoder

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func randomFloats(random *rand.Rand, count int, spread float64) []float32 {
	floats := make([]float32, count)
	for i := range floats {
		floats[i] = float32(random.NormFloat64() * spread)
	}
	return floats
}

func randomPairs(random *rand.Rand, weights int) (pairs []uint32) {
	for pair := range slices.Chunk(randomFloats(random, weights, 1), 2) {
		pairs = append(pairs, math.Float32bits(pair[0])>>16|math.Float32bits(pair[1])&^0xffff)
	}
	return pairs
}

// agree compares whole buffers, so that a write outside the result shows too.
func agree(t *testing.T, got, want []float32, absolute float64) {
	t.Helper()
	for i := range want {
		if !(math.Abs(float64(got[i]-want[i])) <= absolute+2e-5*math.Abs(float64(want[i]))) {
			t.Fatalf("number %d of %d is %g, want %g", i, len(want), got[i], want[i])
		}
	}
}

func seeded(t *testing.T, property func(random *rand.Rand)) {
	if !hasVectors {
		t.Skip("this processor has only the plain kernel")
	}
	for seed := range uint64(300) {
		property(rand.New(rand.NewPCG(seed, 0)))
	}
}

func TestTileAgreesWithPlainGo(t *testing.T) {
	seeded(t, func(random *rand.Rand) {
		plain := tile{depth: 1 + random.IntN(100), add: random.IntN(2) == 0, ahead: random.IntN(1 << 30)}
		if random.IntN(2) == 0 {
			plain.floatStride = panelWidth + random.IntN(9)
			plain.floats = randomFloats(random, plain.depth*plain.floatStride, 1)
		} else {
			plain.depth = (plain.depth + 3) &^ 3
			plain.pairs = randomPairs(random, plain.depth*panelWidth)
		}
		plain.inStride, plain.outStride = plain.depth+random.IntN(9), panelWidth+random.IntN(9)
		plain.in = randomFloats(random, tileHeight*plain.inStride, 1)
		plain.out = randomFloats(random, (tileHeight+1)*plain.outStride, 1)
		fast := plain
		fast.out = slices.Clone(plain.out)
		multiplyPlain(&plain)
		fast.multiply()
		agree(t, fast.out, plain.out, 2e-5)
	})
}

// A product takes two panels at once where the processor can, and must not differ by a bit for that.
func TestPanelsGiveTheSameTogetherAsApart(t *testing.T) {
	seeded(t, func(random *rand.Rand) {
		rows, columns, add := 1+random.IntN(20), panelWidth*(1+random.IntN(5)), random.IntN(2) == 0
		w := weights{depth: 4 * (1 + random.IntN(25))}
		w.pairs = randomPairs(random, w.depth*columns)
		in := matrix{randomFloats(random, (rows+tileHeight)*w.depth, 1), w.depth}
		together := matrix{randomFloats(random, (rows+tileHeight)*(columns+3), 1), columns + 3}
		apart := matrix{slices.Clone(together.data), together.width}
		w.product(together, in, rows, 0, columns, add)
		for column := 0; column < columns; column += panelWidth {
			w.product(apart.from(0, column), in, rows, column, panelWidth, add)
		}
		if !slices.Equal(together.data, apart.data) {
			t.Fatalf("%d rows of %d columns differ", rows, columns)
		}
	})
}

func TestSoftmaxAgreesWithPlainGo(t *testing.T) {
	seeded(t, func(random *rand.Rand) {
		count := lanes * (1 + random.IntN(20))
		plain := randomFloats(random, count+lanes, math.Pow(10, float64(random.IntN(5)-1)))
		hide(plain[:random.IntN(count)])
		fast := slices.Clone(plain)
		softmaxPlain(plain[:count])
		softmax(fast[:count])
		agree(t, fast, plain, 1e-20)
	})
}

func TestGateAgreesWithPlainGo(t *testing.T) {
	seeded(t, func(random *rand.Rand) {
		count := lanes * (1 + random.IntN(20))
		in, gates := randomFloats(random, count, math.Pow(10, float64(random.IntN(5)-1))), randomFloats(random, count, 3)
		plain, fast := make([]float32, count+lanes), make([]float32, count+lanes)
		gatePlain(plain, in, gates)
		gate(fast, in, gates)
		agree(t, fast, plain, 1e-20)
	})
}

func TestKernelsCheckTheirBounds(t *testing.T) {
	floats := make([]float32, tileHeight*panelWidth)
	for name, call := range map[string]func(){
		"out":     (&tile{out: floats[1:], outStride: panelWidth, in: floats, depth: 1, floats: floats}).multiply,
		"in":      (&tile{out: floats, in: floats, inStride: 20, depth: 1, floats: floats}).multiply,
		"pairs":   (&tile{out: floats, in: floats, depth: 4, pairs: make([]uint32, 31)}).multiply,
		"twice":   (&tile{out: floats, in: floats, depth: 4, pairs: make([]uint32, 63), twice: true}).multiply,
		"floats":  (&tile{out: floats, in: floats, depth: 7, floats: floats, floatStride: panelWidth}).multiply,
		"softmax": func() { softmax(floats[:lanes+1]) },
		"gate":    func() { gate(floats[:lanes], floats, floats) },
	} {
		if guarded(func() error { call(); return nil }) == nil {
			t.Errorf("%s was too short, and was used", name)
		}
	}
}
