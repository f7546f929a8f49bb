package conflict

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/recall/recall/internal/lexicon"
)

// A Name is an identifier, a path or a quoted command, where a sentence mentions it.
type Name struct {
	Text  string
	Terms []string // that every mention of it holds

	lexicon.Range
	start, end int  // bytes
	first      bool // of its sentence
	aside      bool // it stands in brackets

	fate      fate
	successor *Name // what the sentence puts in its place
	narrowed  bool  // "removed X from the menu", "the regex in X was replaced"
	habitual  bool  // "removing X breaks the build"
	qualifies bool  // "the old X tests"
}

// Is reports whether another mention is of this name, and not of its successor. A path is also known by its end.
func (n *Name) Is(other *Name) bool {
	return (strings.HasSuffix("/"+n.Text, "/"+other.Text) || strings.HasSuffix("/"+other.Text, "/"+n.Text)) && (n.successor == nil || n.successor.Text != other.Text)
}

const letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

var (
	brackets = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[(（][^()（）]*[)）]`) })
	hump     = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[a-z][A-Z]`) })
)

// Names returns those that a sentence mentions, and what it says became of each.
func Names(text string) (names []*Name) {
	s := lexicon.Parse(withoutTargets(text))
	for i := 0; i < len(s.Words); {
		n := nameFrom(s, i)
		if i = n.To; len(n.Terms) > 0 {
			names = append(names, n)
		}
	}
	if len(names) == 0 {
		return nil
	}
	asides := brackets().FindAllStringIndex(s.Text, -1)
	for i, n := range names {
		n.first, n.aside = i == 0, slices.ContainsFunc(asides, func(at []int) bool { return at[0] < n.start && n.start < at[1] })
	}
	cuesOf(s, names).readFates(names)
	return names
}

// nameFrom reads the code span, or the run of words without a space, that starts at word i. It has no terms if that is plain prose.
func nameFrom(s *lexicon.Sentence, i int) *Name {
	const shortest = 4 // bytes
	n, quoted := &Name{Range: lexicon.Range{From: i, To: i + 1}}, isInCode(s, i)
	if s.Words[i].Wide() {
		return n
	}
	for ; n.To < len(s.Words) && !s.Words[n.To].Wide(); n.To++ {
		if gap := gapBefore(s, n.To); strings.Contains(gap, "`") || !quoted && strings.Trim(gap, "._-/"+letters) != "" {
			break
		}
	}
	// A lone letter at either end, as in v1 or maxY, is no word.
	n.start, n.end = len(strings.TrimRight(s.Text[:s.Words[i].Start], letters)), len(s.Text)-len(strings.TrimLeft(s.Text[s.Words[n.To-1].End:], letters))
	n.Text, _, _ = strings.Cut(s.Text[n.start:n.end], "(") // a function, whatever its arguments
	if len(n.Text) < shortest || !strings.ContainsFunc(n.Text, unicode.IsLetter) || !quoted && !strings.ContainsAny(n.Text, "._") && !hump().MatchString(n.Text) {
		return n
	}
	for _, w := range s.Words[n.From:n.To] {
		switch at := w.Start - n.start; {
		case at <= strings.LastIndexByte(n.Text, '/') || at >= len(n.Text):
		case w.Whole != "":
			n.Terms = append(n.Terms, w.Whole)
		case !w.Stop:
			n.Terms = append(n.Terms, w.Term)
		}
	}
	n.Terms = slices.Compact(n.Terms)
	return n
}
