package hook

import (
	"slices"
	"strings"

	"github.com/recall/recall/retrieve"
)

// unseen cuts a context down to the passages that the model has not been shown, and records
// them as shown. It returns "" if there are none. Passages are known by their file and words,
// so one that only moved is not repeated and one that was edited is given again.
//
// A context is an opening and then, for each of Refs.Files, a "## " header and passages that
// each start with a "[L" marker. Every line from a file starts with ">", so none can pass for these.
func (c *conversation) unseen(result *retrieve.SearchResult) string {
	const header, marker = "\n\n## ", "\n[L"
	blocks := strings.Split(result.Context, header)
	last := len(blocks) - 1
	var closing string // the mark of a cut
	if at := strings.Index(blocks[last], "\n\n"); at >= 0 {
		blocks[last], closing = blocks[last][:at], blocks[last][at:]
	}
	text, anyNew := blocks[0], false
	for i, block := range blocks[1:] {
		id, passages := result.Refs.Files[i], strings.Split(block, marker)
		// The opening names each conflict, which makes sense only with both its sides.
		disputed := slices.ContainsFunc(result.Conflicts, func(c retrieve.Conflict) bool { return c.Newer == id || c.Older == id })
		var kept []string
		for _, passage := range passages[1:] {
			isNew := c.give(quoteDigests(id, passage)...)
			if anyNew = anyNew || isNew; isNew || disputed {
				kept = append(kept, passage)
			}
		}
		if len(kept) > 0 {
			text += header + passages[0] + marker + strings.Join(kept, marker)
		}
	}
	if !anyNew {
		return ""
	}
	return text + closing
}

// quoteDigests goes by the line, since another question may group the same lines differently.
func quoteDigests(id, passage string) (digests []string) {
	for line := range strings.Lines(passage) {
		if quote, quoted := strings.CutPrefix(line, ">"); quoted && strings.TrimSpace(quote) != "" {
			digests = append(digests, digest(id, strings.TrimSpace(quote)))
		}
	}
	return digests
}
