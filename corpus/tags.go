package corpus

import (
	"slices"
	"strings"
	"unicode"

	"github.com/recall/recall/internal/markdown"
)

// maxTags bounds a file's entry in the catalogue, which every search loads.
const maxTags = 500

// tagsOf returns the tags of the frontmatter and the #tags of the text outside code, sorted.
func tagsOf(front *markdown.Frontmatter, text string, blocks []block) string {
	var tags []string
	declared := front.List("tags", "tag", "metadata.tags")
	if len(declared) == 1 {
		separators := " "
		if strings.ContainsAny(declared[0], ",，、") {
			separators = ",，、"
		}
		declared = strings.FieldsFunc(declared[0], func(r rune) bool { return strings.ContainsRune(separators, r) })
	}
	for _, tag := range declared {
		tags = append(tags, strings.Join(strings.Fields(strings.ToLower(strings.Trim(tag, `#[]"' `))), "-"))
	}
	for _, b := range blocks {
		if content := text[b.start:b.end]; b.kind != Code && strings.Contains(content, "#") {
			tags = appendHashtags(tags, content)
		}
	}
	slices.Sort(tags)
	tags = slices.Compact(tags)
	return strings.Clone(strings.TrimSpace(strings.Join(tags[:min(len(tags), maxTags)], " "))) // or the catalogue could keep the whole text
}

func appendHashtags(tags []string, text string) []string {
	inTag := func(r rune) bool { return isWordRune(r) || unicode.IsMark(r) || r == '_' || r == '-' || r == '/' }
	for at := 0; ; {
		i := strings.IndexAny(text[at:], "#`")
		if i < 0 {
			return tags
		}
		if at += i; text[at] == '`' {
			at += markdown.CodeSpanLength(text[at:])
			continue
		}
		opensWord := at == 0 || text[at-1] <= ' '
		rest := strings.TrimLeftFunc(text[at+1:], inTag)
		tag := strings.ToLower(strings.TrimRight(text[at+1:len(text)-len(rest)], "-/"))
		if at = len(text) - len(rest); opensWord && isTag(tag) {
			tags = append(tags, tag)
		}
	}
}

// isTag turns away the #12 of an issue and the #ff8800 of a colour.
func isTag(word string) bool {
	colour := strings.Trim(word, "0123456789abcdef") == "" && (len(word) == 6 || len(word) == 8 || len(word) == 3) &&
		(strings.ContainsAny(word, "0123456789") || strings.Trim(word, word[:1]) == "")
	return strings.ContainsFunc(word, unicode.IsLetter) && !colour
}
