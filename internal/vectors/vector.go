package vectors

import (
	"math"
	"slices"
)

// A Vector is a direction, rounded as it is stored.
type Vector struct {
	values []int8  // the largest is 127 or -127
	scale  float32 // gives them a length of 1
}

// Round keeps the direction of a vector. Rounding the Floats of the result gives the result again.
func Round(floats []float32) Vector {
	var largest float64
	for _, f := range floats {
		largest = max(largest, math.Abs(float64(f)))
	}
	v := Vector{values: make([]int8, len(floats))}
	if largest == 0 || math.IsNaN(largest) || math.IsInf(largest, 0) {
		return v
	}
	for i, f := range floats {
		v.values[i] = int8(math.Round(float64(f) * math.MaxInt8 / largest))
	}
	v.scale = float32(1 / math.Sqrt(float64(dot(v.values, v.values))))
	return v
}

// Floats returns the vector with a length of 1.
func (v Vector) Floats() []float32 {
	floats := make([]float32, len(v.values))
	for i, value := range v.values {
		floats[i] = float32(value) * v.scale
	}
	return floats
}

func (v Vector) clone() Vector {
	v.values = slices.Clone(v.values)
	return v
}

func (v Vector) cosine(other Vector) float32 {
	return float32(dot(v.values, other.values)) * (v.scale * other.scale)
}

func dotPlain(a, b []int8) (sum int32) {
	b = b[:len(a)]
	for ; len(a) >= 4 && len(b) >= 4; a, b = a[4:], b[4:] {
		sum += int32(a[0])*int32(b[0]) + int32(a[1])*int32(b[1]) + int32(a[2])*int32(b[2]) + int32(a[3])*int32(b[3])
	}
	for i := range a {
		sum += int32(a[i]) * int32(b[i])
	}
	return sum
}
