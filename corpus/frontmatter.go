package corpus

import (
	"strings"

	"go.yaml.in/yaml/v3"
)

// Frontmatter in the wild is often not YAML ("description: Stage: design"), and
// YAML can lose text ("name: Chat #general"). So each top-level key is read on its
// own: a plain one-line value is taken as written, anything richer goes to the YAML
// parser, and what that rejects is taken as written too. One bad key costs no other.

// maxYAMLValue bounds the parser's work. Aliases are never expanded.
const maxYAMLValue = 32 << 10

type field struct {
	key        string // in lower case; a nested key is "metadata.type"
	values     []string
	start, end int // the lines of its top-level key
}

type frontmatter struct {
	fields  []field
	end     int // where the body starts
	repairs []string
}

func parseFrontmatter(text string) frontmatter {
	open := len(text) - len(strings.TrimLeft(text, "\n "))
	first, _, _ := strings.Cut(text[open:], "\n")
	if strings.TrimSpace(first) != "---" {
		return frontmatter{}
	}
	var front frontmatter
	keyStart, keyEnd := -1, -1
	flush := func() {
		if keyStart >= 0 {
			front.addKey(text, keyStart, keyEnd)
		}
	}
	at := min(len(text), open+len(first)+1)
	for line := range strings.Lines(text[at:]) {
		trimmed := strings.TrimRight(line, " \t\n")
		switch {
		case trimmed == "---" || trimmed == "...":
			flush()
			front.end = at + len(line)
			return front
		case trimmed == "" || trimmed[0] == '#' && !strings.HasPrefix(trimmed, "##"):
		case isKeyLine(trimmed):
			flush()
			keyStart, keyEnd = at, at+len(trimmed)
		case keyStart < 0:
			return frontmatter{} // a rule above prose
		case keyEnd+1 < at && !strings.ContainsAny(line[:1], " \t"):
			return unclosed() // the body has begun
		default:
			keyEnd = at + len(trimmed)
		}
		at += len(line)
	}
	return unclosed()
}

func unclosed() frontmatter {
	return frontmatter{repairs: []string{"the frontmatter has no closing ---, so it was read as text"}}
}

func isKeyLine(line string) bool {
	key, _, ok := cutKey(line)
	return ok && key != "" && len(key) <= 64 && !strings.ContainsAny(line[:1], " \t-*>|[") && strings.Count(key, " ") <= 2
}

func cutKey(line string) (key, value string, ok bool) {
	colon := strings.IndexAny(line, ":：")
	if colon < 0 {
		return "", "", false
	}
	value = strings.TrimPrefix(strings.TrimPrefix(line[colon:], ":"), "：")
	return strings.ToLower(strings.Trim(line[:colon], ` "'`)), strings.TrimSpace(value), true
}

func (f *frontmatter) addKey(text string, start, end int) {
	lines := text[start:end]
	key, value, _ := cutKey(lines)
	if value == "" {
		return
	}
	rich := strings.Contains(lines, "\n") || strings.ContainsAny(value[:1], `"'[{`)
	if rich && len(lines) <= maxYAMLValue {
		var root yaml.Node
		err := yaml.Unmarshal([]byte(strings.ReplaceAll(lines, "\n\t", "\n  ")+"\n"), &root)
		if err == nil && len(root.Content) == 1 && len(root.Content[0].Content) == 2 {
			f.addNode(key, root.Content[0].Content[1], start, end)
			return
		}
		f.repairs = append(f.repairs, "the frontmatter key "+key+" is not valid YAML, so it was read as written")
	} else if strings.Contains(value, ": ") {
		f.repairs = append(f.repairs, "the frontmatter key "+key+" has an unquoted colon, so it was read as written")
	}
	f.fields = append(f.fields, field{key, []string{value}, start, end})
}

func (f *frontmatter) addNode(key string, node *yaml.Node, start, end int) {
	if node.Kind != yaml.MappingNode {
		f.fields = append(f.fields, field{key, scalars(nil, node), start, end})
		return
	}
	for i := 0; i+1 < len(node.Content); i += 2 {
		name := key + "." + strings.ToLower(node.Content[i].Value)
		f.fields = append(f.fields, field{name, scalars(nil, node.Content[i+1]), start, end})
	}
}

func scalars(values []string, node *yaml.Node) []string {
	if node.Kind == yaml.ScalarNode && node.Tag != "!!null" {
		return append(values, strings.TrimSpace(node.Value))
	}
	for _, child := range node.Content {
		values = scalars(values, child)
	}
	return values
}

// list returns the values of the first of keys that has any.
func (f *frontmatter) list(keys ...string) []string {
	for _, key := range keys {
		for _, field := range f.fields {
			if field.key == key && len(field.values) > 0 && field.values[0] != "" && field.values[0] != "null" {
				return field.values
			}
		}
	}
	return nil
}

func (f *frontmatter) text(keys ...string) string { return strings.Join(f.list(keys...), ", ") }

// word returns a value that steers recall, without any comment after it.
func (f *frontmatter) word(keys ...string) string {
	word, _, _ := strings.Cut(f.text(keys...), " ")
	return strings.ToLower(word)
}
