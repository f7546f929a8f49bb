package vectors

import "golang.org/x/sys/cpu"

func dot(a, b []int8) int32 {
	if !cpu.X86.HasAVX2 || len(a)%32 != 0 || len(a) == 0 {
		return dotPlain(a, b)
	}
	return dotAVX2(&a[0], &b[:len(a)][0], len(a))
}

//go:noescape
func dotAVX2(a, b *int8, n int) int32

// The compiler would test for POPCNT at each use, which doubles the time.
func fewestDifferences(b, mask *Bits, tokens []Bits) int {
	if !cpu.X86.HasPOPCNT || len(tokens) == 0 {
		return fewestDifferencesPlain(b, mask, tokens)
	}
	return fewestDifferencesPOPCNT(b, mask, &tokens[0], len(tokens))
}

//go:noescape
func fewestDifferencesPOPCNT(b, mask, tokens *Bits, n int) int
