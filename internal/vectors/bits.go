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
	counted := mask.differences(new(Bits), mask)
	fewest := counted
	for i := range tokens {
		fewest = min(fewest, b.differences(&tokens[i], mask))
	}
	return float64(counted-fewest) / float64(max(counted, 1))
}

// differences is written out, since it runs for every pair of tokens.
func (b *Bits) differences(other, mask *Bits) int {
	return bits.OnesCount64((b[0]^other[0])&mask[0]) + bits.OnesCount64((b[1]^other[1])&mask[1]) + bits.OnesCount64((b[2]^other[2])&mask[2]) +
		bits.OnesCount64((b[3]^other[3])&mask[3]) + bits.OnesCount64((b[4]^other[4])&mask[4]) + bits.OnesCount64((b[5]^other[5])&mask[5])
}

// bytesOf shares the memory of some tokens. Their file is a cache on one machine, so it has that machine's byte order.
func bytesOf(tokens []Bits) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(tokens))), len(tokens)*bitsSize)
}
