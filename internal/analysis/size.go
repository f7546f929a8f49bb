package analysis

// Size estimates text's length in model tokens, in quarters so that sums are
// exact: a wide character counts 4 and any other character 1.
func Size(text string) int {
	size := 0
	for _, r := range text {
		size += runeSize(r)
	}
	return size
}

// Prefix returns the longest start of text whose Size is within limit.
func Prefix(text string, limit int) string {
	for i, r := range text {
		if limit -= runeSize(r); limit < 0 {
			return text[:i]
		}
	}
	return text
}

// TokenSize is the Size of one model token.
const TokenSize = 4

func runeSize(r rune) int {
	if IsWide(r) {
		return TokenSize
	}
	return 1
}
