package marks

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/recall/recall/internal/atomicfile"
	"github.com/recall/recall/internal/markdown"
	"github.com/recall/recall/internal/traces"
)

// Purge erases every mark in dir that names a file or holds any of the lines, and returns their number.
// The file is known by its path, since its id depends on how the roots are named; id serves for marks
// that were made without roots. It may be gone already. With an empty id and path, only the lines count.
//
// It looks at the texts of each file's JSON whatever their keys, so a mark of a later version goes too.
// So does a file that a crash left unfinished, of which nobody can say what it holds.
func Purge(dir, id, path string, lines []string) (erased int, err error) {
	paths, err := files(dir, extension, atomicfile.TempSuffix)
	lines = statements(lines)
	for _, file := range paths {
		data, readErr := os.ReadFile(file)
		if errors.Is(readErr, os.ErrNotExist) {
			continue
		}
		var m Mark
		_ = json.Unmarshal(data, &m) // as much of it as fits this version
		torn := filepath.Ext(file) == atomicfile.TempSuffix || readErr == nil && !json.Valid(data)
		if torn || m.names(id, path) || m.holds(data, lines) {
			if readErr = remove(file); readErr == nil {
				erased++
			}
		}
		err = errors.Join(err, readErr)
	}
	return erased, err
}

func (m *Mark) names(id, path string) bool {
	if len(m.Roots) == 0 {
		return slices.Contains(m.Files, id)
	}
	for _, root := range m.Roots {
		for _, named := range m.Files {
			if rest, ok := strings.CutPrefix("/"+named, strings.TrimSuffix("/"+root.Name, "/")+"/"); ok && samePlace(filepath.Join(root.Dir, rest), path) {
				return true
			}
		}
	}
	return false
}

// samePlace sees through links to the folders, as the files themselves may be gone.
func samePlace(a, b string) bool {
	return filepath.Base(a) == filepath.Base(b) && traces.SameDir(filepath.Dir(a), filepath.Dir(b))
}

// textsOf returns the strings of a JSON value.
func textsOf(data []byte) (texts []string) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	for {
		token, err := decoder.Token()
		if err != nil {
			return texts
		}
		if text, ok := token.(string); ok {
			texts = append(texts, folded(text))
		}
	}
}

func folded(text string) string { return strings.ToLower(strings.Join(strings.Fields(text), " ")) }

// statements returns lines as a prompt would repeat them: without a bullet, a checkbox, a time or a full stop.
func statements(lines []string) (bare []string) {
	for _, line := range lines {
		if line = strings.TrimRight(folded(markdown.WithoutLead(line)), ".!?。"); strings.ContainsFunc(line, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }) {
			bare = append(bare, line)
		}
	}
	return bare
}

// holds takes a short line only as a word of a prompt. Anywhere else in a mark it would be chance.
func (m *Mark) holds(data []byte, lines []string) bool {
	const short = 12 // bytes
	all := strings.Join(textsOf(data), "\n")
	prompts := strings.Join(slices.Concat([]string{m.Args.Query}, m.Args.History, m.Args.Also), " ")
	words := " " + folded(strings.Map(spaceForPunctuation, prompts)) + " "
	return slices.ContainsFunc(lines, func(line string) bool {
		if len(line) > short {
			return strings.Contains(all, line)
		}
		return line[0] != '#' && strings.Contains(words, " "+folded(strings.Map(spaceForPunctuation, line))+" ")
	})
}

func spaceForPunctuation(r rune) rune {
	if unicode.IsPunct(r) {
		return ' '
	}
	return r
}
