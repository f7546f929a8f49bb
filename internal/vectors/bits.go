package vectors

import (
	"math/bits"
	"unsafe"
)

// BitsWidth is how many of a token's numbers are kept.
const BitsWidth = 384

// Bits has one bit for each dimension of a token's state.
type Bits [BitsWidth / 64]uint64

const bitsSize = BitsWidth / 8

// BitsAbove sets the bit of each number that is above a bound.
func BitsAbove(floats []float32, bound float32) (b Bits) {
	for i, f := range floats[:min(len(floats), BitsWidth)] {
		if f > bound {
			b[i/64] |= 1 << (i % 64)
		}
	}
	return b
}

// Nearest returns the share of the bits under a mask in which the likest of some tokens agrees with b.
func (b *Bits) Nearest(mask *Bits, tokens []Bits) float64 {
	counted := 0
	for _, word := range mask {
		counted += bits.OnesCount64(word)
	}
	return float64(counted-min(counted, fewestDifferences(b, mask, tokens))) / float64(max(counted, 1))
}

func fewestDifferencesPlain(b, mask *Bits, tokens []Bits) int {
	fewest := BitsWidth
	for i := range tokens {
		differences := 0
		for n := range b {
			differences += bits.OnesCount64((b[n] ^ tokens[i][n]) & mask[n])
		}
		fewest = min(fewest, differences)
	}
	return fewest
}

// bytesOf shares the memory of some tokens. Their file is a cache on one machine, so it has that machine's byte order.
func bytesOf(tokens []Bits) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(tokens))), len(tokens)*bitsSize)
}
