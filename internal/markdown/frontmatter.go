package markdown

import (
	"fmt"
	"strings"
	"unicode"
)

// These bound the parsers' work. YAML aliases are never expanded.
const (
	MaxFrontmatter = 256 << 10
	maxYAMLValue   = 32 << 10
)

// Form is the syntax of a note's frontmatter.
type Form uint8

// The forms of frontmatter.
const (
	None Form = iota
	YAML
	Braced // YAML as one {key: value} mapping, as PyYAML writes a flat one
	TOML
	JSON
	Logseq
)

// A Field is a key of the frontmatter that has a value.
type Field struct {
	Key        string // in lower case; a nested key is "metadata.type"
	Values     []string
	Start, End int  // the text of its top-level key
	Loose      bool // it runs over lines that could not be parsed, so it may hold anything
}

// Frontmatter is the metadata at the top of a note. Offsets are bytes of the note.
type Frontmatter struct {
	Form    Form
	Fields  []Field
	End     int      // where the body starts
	Repairs []string // what had to be guessed to read it
	Entries []Entry  // of YAML by lines; where the block could not be read, those that may be why

	text   string
	margin string // of YAML's keys
	start  int    // of its first line
	slots  []slot
	newKey int // where another top-level key can go
}

// A slot is where a key is written. Its value lies from value up to valueEnd, and a comment may follow that up to end.
type slot struct {
	key                         string
	start, value, valueEnd, end int
}

// ReadFrontmatter reads whichever form text opens with.
func ReadFrontmatter(text string) Frontmatter {
	open := len(text) - len(strings.TrimLeft(text, "\n \t"))
	inside := LineEnd(text, open)
	f := Frontmatter{text: text, start: lineStart(text, open)}
	var why string // it was not read
	switch opener := strings.TrimSpace(text[open:inside]); {
	case opener == "---" && f.readJSON(inside, "---"), opener == "---json" && f.readJSON(inside, "---"), opener == ";;;" && f.readJSON(inside, ";;;"):
	case opener == "---" || opener == "---yaml":
		why = f.readYAML(inside)
	case opener == "+++":
		why = f.readTOML(inside, "+++")
	case opener == "---toml":
		why = f.readTOML(inside, "---")
	case strings.HasPrefix(opener, "{"):
		f.readJSON(open, "")
	default:
		why = f.readLogseq()
	}
	if why == "" && f.Form != None {
		return f
	}
	unread := Frontmatter{text: text, Entries: f.Entries}
	if why != "" {
		unread.Repairs = []string{"the frontmatter " + why + ", so it was read as text"}
	}
	return unread
}

func tooLong() string { return fmt.Sprintf("is over the limit of %d KB", MaxFrontmatter>>10) }

func unclosed(closer string) string { return "has no closing " + closer }

func (f *Frontmatter) addField(key string, values []string, in slot) {
	f.Fields = append(f.Fields, Field{Key: key, Values: values, Start: in.start, End: in.end})
}

func (f *Frontmatter) repaired(key, fault string) {
	f.Repairs = append(f.Repairs, "the frontmatter key "+key+" "+fault+", so it was read as written")
}

// List returns the values of the first of keys that has any.
func (f *Frontmatter) List(keys ...string) []string {
	for _, key := range keys {
		for _, field := range f.Fields {
			if field.Key == key && len(field.Values) > 0 && field.Values[0] != "" {
				return field.Values
			}
		}
	}
	return nil
}

// Text returns those values as one.
func (f *Frontmatter) Text(keys ...string) string { return strings.Join(f.List(keys...), ", ") }

// Word returns the first word of them in lower case, which is all of a value that steers recall.
func (f *Frontmatter) Word(keys ...string) string {
	word, _, _ := strings.Cut(f.Text(keys...), " ")
	return strings.ToLower(word)
}

// IsSet reports whether the first of keys that has a value says yes.
func (f *Frontmatter) IsSet(keys ...string) bool {
	word := f.Word(keys...)
	return word == "true" || word == "yes"
}

// Text returns the values as one.
func (f Field) Text() string { return strings.Join(f.Values, ", ") }

// PlainKey makes one key of superseded_by, superseded-by, supersededBy and metadata.superseded_by.
func (f Field) PlainKey() string {
	return strings.Map(func(r rune) rune {
		if !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return -1
		}
		return r
	}, strings.TrimPrefix(f.Key, "metadata."))
}
