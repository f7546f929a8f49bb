package corpus

import (
	"strings"
	"unicode"

	"github.com/recall/recall/internal/markdown"
	"github.com/recall/recall/internal/notation"
)

// blankStruck returns a block with spaces in place of each ~~struck stretch~~.
func blankStruck(block string) string {
	var blanked []byte
	for start, end := range markdown.Struck(block) {
		if blanked == nil {
			blanked = []byte(block)
		}
		copy(blanked[start:], strings.Repeat(" ", end-start))
	}
	if blanked == nil {
		return block
	}
	return string(blanked)
}

// isAllStruck takes a passage and its part of blankStruck. A log line's stamp and mark are no words of it.
// The x of a ticked box is one: "- [x] ~~Pay the rent~~" is done, and not untrue.
func isAllStruck(passage, unstruck string) bool {
	if passage == unstruck {
		return false
	}
	first := 0
	for passage[first] == unstruck[first] {
		first++
	}
	stamp := unstruck[:first]
	rest, _ := notation.CutMark(unstruck[first:])
	if number := strings.TrimLeft(stamp, "> \t0123456789"); strings.HasPrefix(number, ") ") {
		stamp = number
	}
	return !strings.ContainsFunc(stamp, unicode.IsLetter) && !hasWords(notation.WithoutStamp(stamp)) && !hasWords(rest)
}
