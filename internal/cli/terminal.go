package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"strings"
	"unicode"

	"golang.org/x/term"
)

// A terminal is an output stream, which has colour only if a person is looking at it.
type terminal struct {
	file        *os.File
	interactive bool
	colour      bool
}

func newTerminal(file *os.File) *terminal {
	interactive := term.IsTerminal(int(file.Fd())) && os.Getenv("TERM") != "dumb"
	return &terminal{file, interactive, interactive && os.Getenv("NO_COLOR") == ""}
}

type style string

const (
	bold    style = "1"
	dim     style = "2"
	red     style = "31"
	green   style = "32"
	yellow  style = "33"
	heading style = "1;36"
	match   style = "1;33"
)

func (t *terminal) paint(s style, text string) string {
	if !t.colour || text == "" {
		return text
	}
	return "\x1b[" + string(s) + "m" + text + "\x1b[0m"
}

func (t *terminal) write(text string) error {
	_, err := t.file.WriteString(text)
	return err
}

// println is for messages beside the result, whose loss is no failure.
func (t *terminal) println(text string) { _ = t.write(text + "\n") }

func (t *terminal) printJSON(value any) error {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	if t.interactive {
		encoder.SetIndent("", "  ")
	}
	if err := encoder.Encode(value); err != nil {
		return err
	}
	return t.write(neutralise(out.String()))
}

// neutralise spells out the characters by which a note could steer a terminal. Its escapes are valid in JSON strings too.
func neutralise(text string) string {
	steers := func(r rune) bool {
		return r != '\n' && r != '\t' && unicode.IsControl(r) || r >= '\u202A' && r <= '\u202E' || r >= '\u2066' && r <= '\u2069'
	}
	if text = strings.ToValidUTF8(text, "\uFFFD"); !strings.ContainsFunc(text, steers) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		if steers(r) {
			fmt.Fprintf(&out, `\u%04x`, r)
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}
