package retrieve

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/recall/recall/corpus"
)

// whyNotIndexed splits a reason of package corpus, which may end in "; its remedy", into two sentences.
func whyNotIndexed(why string) (reason, remedy string) {
	if i := strings.LastIndex(why, "; "); i >= 0 {
		return sentence(why[:i]), sentence(why[i+2:])
	}
	return sentence(why), remedyFor(why)
}

// remedyFor knows the reasons for leaving a file out that are no fault, and so come with no remedy.
func remedyFor(reason string) string {
	for _, known := range []struct{ words, remedy string }{
		{"no such file has been indexed", "Check the id with `recall list`, or run `recall index` where the file lies."},
		{"no such file", "Check the id with `recall list`."},
		{"under no root", "Add its folder with --root, or move it below a root; `recall overview` shows the roots."},
		{"not a Markdown file", "Give it the ending .md."},
		{corpus.IgnoreFile, "Take its pattern out of the " + corpus.IgnoreFile + " in or above its folder."},
		{"it is a folder", "Name the file itself."},
		{"helper file", "Rename it so that it starts with neither ._ nor .#."},
		{"deprecated", "Take the deprecated key out of its frontmatter."},
		{"generated", "Put the fact in a note of its own."},
	} {
		if strings.Contains(reason, known.words) {
			return known.remedy
		}
	}
	return "Mend it, or move it to an ordinary folder of the tree."
}

func sentence(text string) string {
	first, size := utf8.DecodeRuneInString(text)
	return string(unicode.ToUpper(first)) + text[size:] + "."
}
