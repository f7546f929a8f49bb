package corpus

import (
	"strings"

	"github.com/recall/recall/internal/markdown"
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
	if passage == unstruck || strings.Contains(strings.ToLower(unstruck), "[x]") {
		return false
	}
	unstruck, _ = markdown.CutMark(unstruck)
	unstruck = strings.TrimLeft(unstruck, "> \t")
	if rest := strings.TrimLeft(unstruck, "0123456789"); strings.HasPrefix(rest, ") ") {
		unstruck = rest // after an item's number
	}
	return !hasWords(markdown.WithoutStamp(strings.Join(strings.Fields(unstruck), " ") + " "))
}
