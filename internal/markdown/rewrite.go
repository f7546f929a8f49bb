package markdown

import (
	"slices"
	"strings"
)

// Frontmatter is changed a key at a time, never parsed and written out again:
// it is often not valid, and its comments, order and unknown keys are the user's.

// A Change replaces the bytes of a note from Start up to End.
type Change struct {
	Start, End int
	Text       string
}

func (c Change) apply(text string) string { return text[:c.Start] + c.Text + text[c.End:] }

// Has reports whether the key is written, with a value or without.
func (f *Frontmatter) Has(key string) bool { return f.find(key) >= 0 }

func (f *Frontmatter) find(key string) int {
	return slices.IndexFunc(f.slots, func(s slot) bool { return s.key == key })
}

// Set gives a key a value wherever it is written, or else adds it at the top level.
// A note with no frontmatter gets YAML. The last change comes first, so that all can be applied in turn.
func (f *Frontmatter) Set(key string, value Value) (changes []Change) {
	spelt := value.in(f.Form)
	for _, s := range slices.Backward(f.slots) {
		if s.key != key {
			continue
		}
		old := f.text[s.value:s.valueEnd]
		gap := old[:len(old)-len(strings.TrimLeft(old, " \t"))]
		if gap == "" && f.Form != TOML && f.Form != JSON {
			gap = " "
		}
		change := Change{s.value, s.valueEnd, gap + spelt}
		if before, wide := strings.CutSuffix(f.text[:s.value], "："); wide {
			change = Change{len(before), s.valueEnd, ":" + change.Text} // or a quoted value would keep its quotes
		}
		changes = append(changes, change)
	}
	if changes == nil {
		changes = []Change{f.add(key, spelt)}
	}
	return changes
}

func (f *Frontmatter) add(key, value string) Change {
	at := f.newKey
	switch f.Form {
	case YAML:
		return Change{at, at, f.margin + key + ": " + value + "\n"}
	case TOML:
		return Change{at, at, key + " = " + value + "\n"}
	case Logseq:
		margin := strings.Repeat(" ", f.slots[0].start-f.start)
		return Change{at, at, margin + key + ":: " + value + "\n"}
	case JSON, Braced:
		member := `"` + key + `": ` + value
		if len(f.slots) == 0 {
			return Change{at, at, member}
		}
		above := f.text[:f.slots[0].start]
		return Change{at, at, "," + above[len(strings.TrimRight(above, " \t\n")):] + member}
	}
	return Change{0, 0, "---\n" + key + ": " + value + "\n---\n"}
}

// Delete removes the first place where a top-level key is written, and the frontmatter if nothing else is in it.
// Where that would make the rest of the note read differently, only the value is removed.
func (f *Frontmatter) Delete(key string) (change Change, found bool) {
	i := f.find(key)
	if i < 0 {
		return Change{}, false
	}
	s, body := f.slots[i], f.text[f.End:]
	removal := f.removal(i)
	if f.holdsOnly(s) {
		return Change{Start: f.start, End: f.End}, true
	}
	if rest := removal.apply(f.text); rest[ReadFrontmatter(rest).End:] == body {
		return removal, true
	}
	return Change{Start: s.value, End: s.valueEnd}, strings.TrimSpace(f.text[s.value:s.valueEnd]) != ""
}

// holdsOnly reports whether nothing would be lost with the frontmatter but s. Only YAML is ever added, and Logseq has no empty form.
func (f *Frontmatter) holdsOnly(s slot) bool {
	if f.Form == Logseq {
		return len(f.slots) == 1
	}
	return f.Form == YAML && s.start == LineEnd(f.text, f.start) && LineEnd(f.text, s.end) == f.newKey
}

func (f *Frontmatter) removal(i int) Change {
	s := f.slots[i]
	lines := Change{Start: lineStart(f.text, s.start), End: LineEnd(f.text, s.end)}
	switch {
	case f.Form == Logseq && i == 0 && len(f.slots) > 1:
		return Change{Start: s.start, End: f.slots[1].start} // the next property takes over the list marker
	case f.Form != JSON && f.Form != Braced:
		return lines
	}
	if before, comma := strings.CutSuffix(strings.TrimRight(f.text[:s.start], " \t\n"), ","); comma {
		return Change{Start: len(before), End: s.end}
	}
	if after, comma := strings.CutPrefix(strings.TrimLeft(f.text[s.end:], " \t\n"), ","); comma {
		return Change{Start: s.start, End: len(f.text) - len(strings.TrimLeft(after, " \t\n"))}
	}
	return Change{Start: s.start, End: s.end}
}
