//go:build !amd64

package encoder

const hasWideVectors = false

func multiplyTwoPanels(*tile) { panic("no processor of this kind has wide vectors") }
