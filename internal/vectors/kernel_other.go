//go:build !amd64

package vectors

func dot(a, b []int8) int32 { return dotPlain(a, b) }

func fewestDifferences(b, mask *Bits, tokens []Bits) int {
	return fewestDifferencesPlain(b, mask, tokens)
}
