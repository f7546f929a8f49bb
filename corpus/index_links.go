package corpus

import (
	"net/url"
	"slices"
	"strings"
)

// IndexLink is a line of an index, "- [name](file.md) — description", which stands for another file.
type IndexLink struct {
	Line   int
	Target string // a path from the index's own folder, unescaped
}

// IndexLinks returns the document's index lines, leaving out examples in code blocks.
func (d *Document) IndexLinks() (links []IndexLink) {
	number := 0
	for line := range strings.Lines(d.Text) {
		number++
		inCode := func(p Passage) bool { return p.Kind == Code && p.Line <= number && number <= p.EndLine }
		if line = strings.TrimSpace(line); !isIndexLine(line) || slices.ContainsFunc(d.Passages, inCode) {
			continue
		}
		_, rest, _ := strings.Cut(line, "](")
		target, _, found := strings.Cut(strings.Replace(rest, ".md>)", ".md)", 1), ".md)")
		if !found || strings.Contains(target, "](") {
			continue
		}
		target = strings.TrimPrefix(target, "<") + ".md"
		if unescaped, err := url.PathUnescape(target); err == nil {
			target = unescaped
		}
		links = append(links, IndexLink{number, target})
	}
	return links
}
