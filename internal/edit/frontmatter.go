package edit

import (
	"strconv"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"
)

// Frontmatter is changed a key at a time, never parsed and written out again:
// it is often not YAML, and its comments, order and unknown keys are the user's.

// frontmatter returns the lines between the two rules, reading them as corpus does.
func (t *Text) frontmatter() (keys Span, found bool) {
	open := 0
	for open < t.Len() && t.lines[open] == "" {
		open++
	}
	if open == t.Len() || strings.TrimSpace(t.lines[open]) != "---" {
		return Span{}, false
	}
	lastKey := -1
	for i := open + 1; i < t.Len(); i++ {
		switch line := strings.TrimRight(t.lines[i], " \t"); {
		case line == "---" || line == "...":
			return Span{open + 1, i}, true
		case line == "" || line[0] == '#' && !strings.HasPrefix(line, "##"):
		case keyOf(line) == "" && (lastKey < 0 || lastKey < i-1 && !isIndented(line)):
			return Span{}, false
		default:
			lastKey = i
		}
	}
	return Span{}, false
}

func keyOf(line string) string {
	colon := strings.IndexAny(line, ":：")
	if colon <= 0 || colon > 64 || strings.ContainsAny(line[:1], " \t-*>|[") || strings.Count(line[:colon], " ") > 2 {
		return ""
	}
	return strings.ToLower(strings.Trim(line[:colon], ` "'`))
}

// field returns the lines of a top-level key.
func (t *Text) field(key string) (Span, bool) {
	keys, _ := t.frontmatter()
	for i := keys.From; i < keys.To; i++ {
		if keyOf(t.lines[i]) != key {
			continue
		}
		field := Span{i, i + 1}
		for at := field.To; at < keys.To && keyOf(t.lines[at]) == ""; at++ {
			if hasText(t.lines[at]) && t.lines[at][0] != '#' {
				field.To = at + 1
			}
		}
		return field, true
	}
	return Span{}, false
}

// Key returns the value of a key that SetKey wrote.
func (t *Text) Key(key string) string {
	field, found := t.field(key)
	if !found {
		return ""
	}
	_, value, _ := strings.Cut(t.lines[field.From], ":")
	value = strings.TrimSpace(value)
	if unquoted, err := strconv.Unquote(value); err == nil {
		return unquoted
	}
	return value
}

// SetKey sets a top-level key to a value that is already YAML, adding frontmatter if there is none.
func (t *Text) SetKey(key, value string) {
	if _, found := t.frontmatter(); !found {
		t.Insert(0, "---", "---")
	}
	field, found := t.field(key)
	if !found {
		keys, _ := t.frontmatter()
		field = Span{keys.To, keys.To}
	}
	t.Splice(field.From, field.To, key+": "+value)
}

// SetNestedKey changes parent.key, if the file has it on a line of its own.
func (t *Text) SetNestedKey(parent, key, value string) {
	field, _ := t.field(parent)
	for i := field.From + 1; i < field.To; i++ {
		if line := strings.TrimLeft(t.lines[i], " \t"); keyOf(line) == key {
			t.Splice(i, i+1, strings.TrimSuffix(t.lines[i], line)+key+": "+value)
			return
		}
	}
}

// DeleteKey removes a top-level key, and the frontmatter if that leaves it empty.
func (t *Text) DeleteKey(key string) {
	field, found := t.field(key)
	if keys, _ := t.frontmatter(); found && keys == field {
		field = Span{keys.From - 1, keys.To + 1}
	}
	if found {
		t.Splice(field.From, field.To)
	}
}

// Body spans what follows the frontmatter.
func (t *Text) Body() Span {
	if keys, found := t.frontmatter(); found {
		return Span{keys.To + 1, t.Len()}
	}
	return Span{0, t.Len()}
}

// BodyText returns what follows the frontmatter, without blank lines at either end.
func (t *Text) BodyText() string {
	return strings.Trim(strings.Join(t.lines[t.Body().From:], "\n"), "\n")
}

// TextOf returns a Text that no file stands behind.
func TextOf(content string) *Text {
	t := new(Text)
	t.lines, t.ends = splitLines(content)
	return t
}

// Scalar spells a string as YAML on one line, in quotes only where it would otherwise be misread.
func Scalar(value string) string {
	var parsed struct{ Key yaml.Node }
	plain := value != "" && !strings.ContainsFunc(value, func(r rune) bool { return !unicode.IsPrint(r) }) &&
		yaml.Unmarshal([]byte("key: "+value), &parsed) == nil && parsed.Key.Tag == "!!str" && parsed.Key.Value == value
	if plain {
		return value
	}
	return strconv.Quote(value) // Go's escapes are YAML's too
}
