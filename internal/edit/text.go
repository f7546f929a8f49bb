package edit

import (
	"bytes"
	"fmt"
	"slices"
	"strings"

	"github.com/recall/recall/corpus"
)

// Text is a file's lines, counted from 0. Each keeps its own ending and any invalid
// bytes, so what is not spliced is written back exactly as it was read.
type Text struct {
	lines, ends []string
	charset     corpus.Charset
	lossy       bool // decoding lost something, so it cannot be written back
	changed     bool
	spoilt      bool // a NUL was spliced in
}

func decode(data []byte) (Text, error) {
	t := Text{charset: corpus.DetectCharset(data)}
	data = data[len(t.charset.BOM):]
	if encoding := t.charset.Encoding; encoding != nil {
		decoded, err := encoding.NewDecoder().Bytes(data)
		if err != nil {
			return t, err
		}
		again, err := encoding.NewEncoder().Bytes(decoded)
		t.lossy, data = err != nil || !bytes.Equal(again, data), decoded
	}
	t.lines, t.ends = splitLines(string(data))
	return t, nil
}

// splitLines ends lines where corpus does, so that line numbers agree with a search's.
func splitLines(text string) (lines, ends []string) {
	for text != "" {
		at := strings.IndexAny(text, "\r\n")
		if at < 0 {
			return append(lines, text), append(ends, "")
		}
		end := text[at : at+1]
		for _, longer := range []string{"\r\n", "\r\r\n"} {
			if strings.HasPrefix(text[at:], longer) {
				end = longer
			}
		}
		lines, ends, text = append(lines, text[:at]), append(ends, end), text[at+len(end):]
	}
	return lines, ends
}

func (t *Text) encode() ([]byte, error) {
	var data []byte
	for i, line := range t.lines {
		data = append(append(data, line...), t.ends[i]...)
	}
	var err error
	if t.charset.Encoding != nil {
		data, err = t.charset.Encoding.NewEncoder().Bytes(data)
	}
	switch {
	case t.spoilt:
		return nil, Mistakef("the text holds a NUL character, which would make the file binary; leave it out")
	case t.lossy:
		return nil, fmt.Errorf("it is damaged %s, and writing it would lose bytes; convert it to UTF-8, for example with iconv", t.charset.Name)
	case err != nil:
		return nil, fmt.Errorf("it is encoded as %s, which cannot spell the new text; convert it to UTF-8, for example with iconv", t.charset.Name)
	case len(data) > corpus.MaxFileSize:
		return nil, fmt.Errorf("it would pass the file size limit of %d MB and no longer be searched; split it", corpus.MaxFileSize>>20)
	}
	return slices.Concat(t.charset.BOM, data), nil
}

// Lines returns the lines without their endings. It is valid until the next change.
func (t *Text) Lines() []string { return t.lines }

// Len returns the number of lines.
func (t *Text) Len() int { return len(t.lines) }

// String returns the text with LF line ends.
func (t *Text) String() string {
	if len(t.lines) == 0 {
		return ""
	}
	return strings.Join(t.lines, "\n") + "\n"
}

// IsBlank reports whether there is nothing but white space.
func (t *Text) IsBlank() bool { return !slices.ContainsFunc(t.lines, hasText) }

// Splice replaces the lines from from up to to. New lines end as those they replace, or as their neighbours do.
func (t *Text) Splice(from, to int, lines ...string) {
	usual := t.endingNear(from)
	ends := make([]string, len(lines))
	for i, line := range lines {
		if ends[i] = usual; from+i < to && (t.ends[from+i] != "" || i == len(lines)-1) {
			ends[i] = t.ends[from+i]
		}
		t.spoilt = t.spoilt || strings.Contains(line, "\x00")
	}
	if from > 0 && len(lines) > 0 && t.ends[from-1] == "" {
		t.ends[from-1] = usual
	}
	t.lines, t.ends = slices.Concat(t.lines[:from], lines, t.lines[to:]), slices.Concat(t.ends[:from], ends, t.ends[to:])
	t.changed = true
}

func (t *Text) endingNear(line int) string {
	for _, i := range []int{line - 1, line, line - 2} {
		if i >= 0 && i < len(t.ends) && t.ends[i] != "" {
			return t.ends[i]
		}
	}
	return "\n"
}

// Insert puts lines before line at.
func (t *Text) Insert(at int, lines ...string) { t.Splice(at, at, lines...) }

// Append adds lines at the end, after a blank line unless they continue a list.
func (t *Text) Append(lines ...string) { t.InsertBlock(t.Len(), lines...) }

// InsertBlock puts lines before line at, with blank lines between them and
// their neighbours except where list items meet.
func (t *Text) InsertBlock(at int, lines ...string) {
	if len(lines) == 0 {
		return
	}
	list := IsItem(lines[0])
	if at < t.Len() && hasText(t.lines[at]) && (!list || !IsItem(t.lines[at])) {
		t.Insert(at, "")
	}
	t.Insert(at, lines...)
	if at > 0 && hasText(t.lines[at-1]) && (!list || !IsItem(t.lines[at-1]) && !isIndented(t.lines[at-1])) {
		t.Insert(at, "")
	}
}

// Set makes the text equal to text, leaving alone the lines that both start and end with.
func (t *Text) Set(text string) {
	lines := Split(text)
	from, to := 0, t.Len()
	for from < to && len(lines) > 0 && t.lines[from] == lines[0] {
		from, lines = from+1, lines[1:]
	}
	for from < to && len(lines) > 0 && t.lines[to-1] == lines[len(lines)-1] {
		to, lines = to-1, lines[:len(lines)-1]
	}
	t.Splice(from, to, lines...)
}

// Split cuts a value into lines, whatever their endings.
func Split(value string) []string {
	lines, _ := splitLines(value)
	return lines
}
