package edit

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/recall/recall/internal/markdown"
)

// A head is the top of a file, as far as its frontmatter can reach.
type head struct {
	markdown.Frontmatter
	text string
}

func (t *Text) frontmatter() *head {
	if t.head == nil {
		var text strings.Builder
		for _, line := range t.Lines() {
			full := text.Len() > markdown.MaxFrontmatter
			text.WriteString(line)
			if text.WriteByte('\n'); full && hasText(line) {
				break
			}
		}
		t.head = &head{markdown.ReadFrontmatter(text.String()), text.String()}
	}
	return t.head
}

// apply splices the lines that a change touches, and leaves alone those that come out the same.
func (t *Text) apply(c markdown.Change) {
	text := t.frontmatter().text
	start, end := strings.LastIndexByte(text[:c.Start], '\n')+1, c.End
	if wholeLines := c.Start == start && (end == 0 || text[end-1] == '\n') && (c.Text == "" || strings.HasSuffix(c.Text, "\n")); !wholeLines {
		end = markdown.LineEnd(text, end)
	}
	from := strings.Count(text[:start], "\n")
	t.replace(Span{from, from + strings.Count(text[start:end], "\n")}, Split(text[start:c.Start]+c.Text+text[c.End:end]))
}

// Key returns a key's value as a search reads it. A nested key is "metadata.type".
func (t *Text) Key(key string) string { return t.frontmatter().Text(key) }

// SetKey sets a top-level key, adding frontmatter if there is none. The value is
// given as one line of YAML, and is written in the syntax that the frontmatter has.
func (t *Text) SetKey(key, value string) {
	parsed := markdown.ParseValue(value)
	if !t.file.CanSpell(value) {
		parsed = parsed.InASCII()
	}
	body := t.Len() - t.Body().From
	for _, change := range t.frontmatter().Set(key, parsed) {
		t.apply(change)
	}
	if t.Key(key) != parsed.String() || t.Len()-t.Body().From != body {
		t.refusal = errors.New("its frontmatter would not be read back with " + key + " set; shorten it, or mend what `recall doctor` names")
	}
}

// SetNestedKey changes parent.key, if the file has it.
func (t *Text) SetNestedKey(parent, key, value string) {
	if key = parent + "." + key; t.frontmatter().Has(key) {
		t.SetKey(key, value)
	}
}

// DeleteKey removes a top-level key, and the frontmatter if that leaves it empty.
func (t *Text) DeleteKey(key string) {
	for change, found := t.frontmatter().Delete(key); found; change, found = t.frontmatter().Delete(key) {
		t.apply(change)
	}
}

// Body spans what follows the frontmatter.
func (t *Text) Body() Span {
	front := t.frontmatter()
	return Span{strings.Count(front.text[:front.End], "\n"), t.Len()}
}

// BodyText returns what follows the frontmatter, without blank lines at either end.
func (t *Text) BodyText() string {
	return strings.Trim(strings.Join(t.Lines()[t.Body().From:], "\n"), "\n")
}

// Scalar spells a string as YAML on one line, in quotes only where it would otherwise be misread.
func Scalar(value string) string { return markdown.Scalar(value) }

// IsNote reports whether the text opens with fenced frontmatter, as a whole note does.
func (t *Text) IsNote() bool {
	front := t.frontmatter()
	return slices.Contains([]markdown.Form{markdown.YAML, markdown.Braced, markdown.TOML}, front.Form) && len(front.Fields) > 0
}

// TakeKeys sets the keys of another text's frontmatter that this one lacks. A nested key moves to the top level.
func (t *Text) TakeKeys(from *Text) {
	for _, field := range from.frontmatter().Fields {
		key, values := field.Key[strings.LastIndexByte(field.Key, '.')+1:], make([]string, len(field.Values))
		for i, value := range field.Values {
			values[i] = strconv.Quote(value)
		}
		switch front := t.frontmatter(); {
		case front.Has(field.Key) || front.Has(key):
		case len(values) == 1:
			t.SetKey(key, values[0])
		default:
			t.SetKey(key, "["+strings.Join(values, ", ")+"]")
		}
	}
}
