package encoder

import "golang.org/x/sys/cpu"

var hasWideVectors = cpu.X86.HasAVX512F

//go:noescape
func multiplyTwoPanels(t *tile)
