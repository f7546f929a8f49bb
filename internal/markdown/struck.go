package markdown

import (
	"iter"
	"strings"
)

// Struck yields where each ~~struck stretch~~ of a block starts and ends. Tildes in code strike nothing.
func Struck(block string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		if !strings.Contains(block, "~~") {
			return
		}
		for at, open := 0, -1; at < len(block); {
			switch rest := block[at:]; {
			case strings.HasPrefix(rest, "\n\n"):
				at, open = at+1, -1
			case rest[0] == '\\':
				at += 2
			case rest[0] == '`':
				at += CodeSpanLength(rest)
			case strings.HasPrefix(rest, "~~~"):
				at += max(FenceLength(rest), len(rest)-len(strings.TrimLeft(rest, "~")))
			case !strings.HasPrefix(rest, "~~"):
				at++
			case open >= 0 && block[at-1] > ' ':
				if at += 2; !yield(open, at) {
					return
				}
				open = -1
			case len(rest) > 2 && rest[2] > ' ':
				at, open = at+2, at
			default:
				at += 2
			}
		}
	}
}
