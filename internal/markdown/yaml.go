package markdown

import (
	"errors"
	"io"
	"slices"
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v3"
)

// Frontmatter in the wild is often not YAML ("description: Stage: design"), and
// YAML can lose text ("name: Chat #general"). So each top-level key is read on its
// own: a plain one-line value is taken as written, anything richer goes to the YAML
// parser, and what that rejects is taken as written too. One bad key costs no other.

// readYAML reads from below the opening rule. It says why, if what was meant as frontmatter cannot be read.
func (f *Frontmatter) readYAML(at int) (why string) {
	if isHeadingBelowRule(f.text[at:]) {
		return ""
	}
	b := cutYAML(f.text, at)
	if b.end > 0 && f.readBraced(at, b) {
		return ""
	}
	switch f.Entries = b.suspects(); {
	case b.keyless, b.end > 0 && b.commented && len(b.entries) == 0:
		return "" // a rule above prose, or a heading between two rules
	case b.tooLong && b.stray == 0:
		return tooLong()
	case b.end == 0 || b.stray > 0:
		return unclosed("---")
	}
	f.Form, f.Entries, f.newKey, f.End = YAML, b.entries, b.closer, b.end
	for i, e := range b.entries {
		margin := indentOf(f.text[e.Start:])
		if i > 0 && margin != f.margin {
			f.repaired(f.slotAt("", e.Start, e.End).key, "is not lined up with the one above")
		}
		f.margin = margin
		f.addYAMLKey(e.Start, e.End)
	}
	return ""
}

func isHeadingBelowRule(below string) bool { return strings.HasPrefix(below, "\n#") }

// readBraced reads a block that is one mapping in braces.
func (f *Frontmatter) readBraced(at int, b yamlBlock) bool {
	inside := f.text[at:b.closer]
	if !strings.HasPrefix(strings.TrimSpace(inside), "{") || len(inside) > maxYAMLValue {
		return false
	}
	var root yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(inside))
	if decoder.Decode(&root) != nil || len(root.Content) != 1 || root.Content[0].Style != yaml.FlowStyle || !errors.Is(decoder.Decode(new(yaml.Node)), io.EOF) {
		return false
	}
	f.Form, f.newKey, f.End = Braced, at+strings.IndexByte(inside, '{')+1, b.end
	starts := f.keyOffsets(slot{start: at, end: b.closer}, root.Content[0])
	for i, start := range starts[:len(starts)-1] {
		if entry := trimEntry(f.text[start:max(start, starts[i+1])], true); strings.Contains(entry[:LineEnd(entry, 0)], ":") {
			top := len(f.slots)
			f.addYAMLKey(start, start+len(entry))
			f.newKey = f.slots[top].valueEnd
		}
	}
	return true
}

// cutKey returns the key that text opens with, and the offset after its colon.
func cutKey(text string) (key string, after int, ok bool) {
	colon := strings.IndexAny(text, ":：")
	if colon < 0 {
		return "", 0, false
	}
	_, size := utf8.DecodeRuneInString(text[colon:])
	return strings.ToLower(strings.Trim(text[:colon], ` "'`)), colon + size, true
}

// slotAt takes the value to be everything after the colon.
func (f *Frontmatter) slotAt(parent string, start, end int) slot {
	key, after, _ := cutKey(f.text[start:end])
	return slot{parent + key, start, start + after, end, end}
}

func (f *Frontmatter) addYAMLKey(start, end int) {
	s := f.slotAt("", start, end)
	lines, value := f.text[start:end], strings.TrimSpace(f.text[s.value:end])
	if inner, ok := plainlyQuoted(value); ok && strings.HasSuffix(lines, ": "+value) {
		f.slots = append(f.slots, s)
		f.addField(s.key, []string{strings.TrimSpace(inner)}, s)
		return
	}
	rich := strings.Contains(lines, "\n") || value != "" && strings.ContainsAny(value[:1], `"'[{`)
	if rich && len(lines) <= maxYAMLValue {
		var root yaml.Node
		err := yaml.Unmarshal([]byte(strings.ReplaceAll(lines, "\n\t", "\n  ")+"\n"), &root)
		if err == nil && len(root.Content) == 1 && len(root.Content[0].Content) == 2 {
			f.addYAMLNode(s, root.Content[0].Content[1])
			return
		}
		f.repaired(s.key, "is not valid YAML")
	} else if strings.Contains(withoutComment(s.key, value), ": ") {
		f.repaired(s.key, "has an unquoted colon")
	}
	f.addAsWritten(s)
}

// addAsWritten reads a key's first line. Only a key with no value of its own has keys below it.
func (f *Frontmatter) addAsWritten(s slot) {
	below := LineEnd(f.text[:s.end], s.start)
	values, valueEnd := f.plainValue(s.key, s.value, below)
	loose := below < s.end
	if !loose {
		s.valueEnd = valueEnd
	}
	if f.slots = append(f.slots, s); values != nil || loose {
		f.Fields = append(f.Fields, Field{s.key, values, s.start, s.end, loose})
	}
	for at := below; values == nil && at < s.end; at = LineEnd(f.text, at) {
		line := strings.TrimRight(f.text[at:LineEnd(f.text, at)], " \t\n")
		if content := strings.TrimLeft(line, " \t"); strings.ContainsAny(content, ":：") {
			nested := f.slotAt(s.key+".", at+len(line)-len(content), at+len(line))
			var values []string
			values, nested.valueEnd = f.plainValue(nested.key, nested.value, nested.end)
			f.slots = append(f.slots, nested)
			f.addField(nested.key, values, s)
		}
	}
}

// plainValue reads an unquoted value on one line, and says where it ends.
func (f *Frontmatter) plainValue(key string, start, end int) (values []string, valueEnd int) {
	written := strings.TrimRight(withoutComment(key, f.text[start:end]), " \t\n")
	if value := strings.TrimSpace(written); !slices.Contains([]string{"", "~", "null", "Null", "NULL"}, value) {
		values = []string{value}
	}
	return values, start + len(written)
}

// In these a "#" that touches a word is meant as text: "Chat #general", "Fixes #12", "tags: #a #b".
var proseKeys = []string{"name", "title", "project_name", "description", "summary", "tags", "tag", "aliases", "metadata.tags"}

func withoutComment(key, value string) string {
	for i := range len(value) {
		if value[i] != '#' || i > 0 && !IsIndented(value[i-1:]) {
			continue
		}
		if rest := value[i+1:]; strings.TrimSpace(rest) == "" || IsIndented(rest) || i > 1 && !slices.Contains(proseKeys, key) {
			return value[:i]
		}
	}
	return value
}

// plainlyQuoted spares the YAML parser the commonest rich value: one line in quotes, with no escapes.
func plainlyQuoted(value string) (inner string, ok bool) {
	last := len(value) - 1
	if last < 1 || value[0] != '"' && value[0] != '\'' || value[last] != value[0] {
		return "", false
	}
	inner = value[1:last]
	return inner, !strings.ContainsAny(inner, "\\\n"+value[:1])
}

func (f *Frontmatter) addYAMLNode(s slot, node *yaml.Node) {
	f.slots = append(f.slots, f.beforeComment(s, node))
	if node.Kind != yaml.MappingNode {
		f.addField(s.key, scalars(nil, node), s)
		return
	}
	starts := f.keyOffsets(s, node)
	for i := 0; i+1 < len(node.Content); i += 2 {
		key, value := s.key+"."+strings.ToLower(node.Content[i].Value), node.Content[i+1]
		f.addField(key, scalars(nil, value), s)
		start, next := starts[i/2], starts[i/2+1]
		if entry := f.text[start:max(start, next)]; strings.Contains(entry, ":") {
			nested := f.slotAt("", start, start+len(trimEntry(entry, node.Style == yaml.FlowStyle)))
			nested.key = key
			f.slots = append(f.slots, f.beforeComment(nested, value))
		}
	}
}

// keyOffsets returns where each key of a mapping starts, and then where the mapping ends.
func (f *Frontmatter) keyOffsets(s slot, mapping *yaml.Node) (offsets []int) {
	line, at := 1, s.start
	for i := 0; i < len(mapping.Content); i += 2 {
		key := mapping.Content[i]
		for ; line < key.Line; line++ {
			at = LineEnd(f.text[:s.end], at)
		}
		offset, column := at, 1
		if strings.HasPrefix(f.text[at:], "\t") {
			column++ // the parser was given two spaces for it
		}
		for ; column < key.Column && offset < s.end; column++ {
			_, size := utf8.DecodeRuneInString(f.text[offset:])
			offset += size
		}
		offsets = append(offsets, offset)
	}
	if mapping.Style == yaml.FlowStyle {
		return append(offsets, s.start+strings.LastIndexByte(f.text[s.start:s.end], '}'))
	}
	return append(offsets, s.end)
}

// trimEntry drops the comments and the comma that lie between an entry of a mapping and the next.
func trimEntry(entry string, flow bool) string {
	for {
		entry = strings.TrimRight(entry, " \t\n")
		last := lineStart(entry, len(entry))
		if last == 0 || !strings.HasPrefix(strings.TrimSpace(entry[last:]), "#") {
			break
		}
		entry = entry[:last]
	}
	if !flow {
		return entry
	}
	const mostTries = 8
	for at, tries := lineStart(entry, len(entry)), 0; tries < mostTries && strings.Contains(entry[at:], " #"); at, tries = at+1, tries+1 {
		at += strings.Index(entry[at:], " #")
		if yaml.Unmarshal([]byte("{"+entry[:at]+"}"), new(yaml.Node)) == nil { // or it was cut within quotes
			entry = strings.TrimRight(entry[:at], " \t")
			break
		}
	}
	return strings.TrimSuffix(entry, ",")
}

// beforeComment ends a slot's value before the comment on its line.
func (f *Frontmatter) beforeComment(s slot, value *yaml.Node) slot {
	written := f.text[s.value:s.end]
	if value.Kind == yaml.ScalarNode && value.Style == 0 && value.Value != "" && strings.HasPrefix(strings.TrimSpace(written), value.Value) {
		s.valueEnd = s.value + strings.Index(written, value.Value) + len(value.Value)
	} else if before, commented := strings.CutSuffix(written, value.LineComment); commented {
		s.valueEnd = s.value + len(strings.TrimRight(before, " \t"))
	}
	return s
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
