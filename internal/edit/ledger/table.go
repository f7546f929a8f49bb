package ledger

import (
	"slices"
	"strings"

	"github.com/recall/recall/internal/edit"
	"github.com/recall/recall/internal/notation"
)

// A table is a Markdown table as it stands in a file. Its columns may be reordered or added to.
type table struct {
	header  int      // its line, or -1 if the section has no table
	columns []string // their titles, in lower case
	places  map[field]int
	rows    []row
	end     int // the line after its last
}

type row struct {
	lines edit.Span // more than one where hand-written evidence runs on
	cells []string  // as written, with their padding
}

func tableIn(t *edit.Text, body edit.Span) table {
	lines, outline := t.Lines(), edit.OutlineOf(t.Lines())
	found := table{header: -1}
	for i := body.From; i < body.To; i++ {
		line := strings.TrimSpace(lines[i])
		switch level, _ := outline.Heading(i); {
		case found.header < 0:
			if i > body.From && !outline.IsQuoted(i) && isDelimiter(line) {
				found.header, found.end = i-1, i+1
				for _, title := range splitCells(lines[i-1]) {
					found.columns = append(found.columns, strings.ToLower(strings.Trim(title, " *_")))
				}
			}
		case level > 0 || i+1 < body.To && isDelimiter(strings.TrimSpace(lines[i+1])) && i > found.end:
			return found // another table follows
		case !outline.IsQuoted(i) && (strings.HasPrefix(line, "|") || i == found.end && strings.Contains(line, "|")):
			r := row{lines: edit.Span{From: i, To: i + 1}}
			for r.lines.To < body.To && outline.IsQuoted(r.lines.To) {
				r.lines.To++
			}
			r.cells = splitCells(strings.Join(lines[i:r.lines.To], "\n"))
			found.rows, found.end = append(found.rows, r), r.lines.To
		}
	}
	return found
}

func isDelimiter(line string) bool {
	return strings.Contains(line, "|") && strings.Contains(line, "-") && strings.Trim(line, "|-: \t") == ""
}

func splitCells(line string) (cells []string) {
	line = strings.TrimPrefix(strings.TrimSpace(line), "|")
	start := 0
	for i := 0; i < len(line); i++ {
		switch line[i] {
		case '\\':
			i++
		case '|':
			cells, start = append(cells, line[start:i]), i+1
		}
	}
	if start < len(line) {
		cells = append(cells, line[start:])
	}
	return cells
}

func (r row) cell(column int) string {
	if column >= len(r.cells) {
		return ""
	}
	return strings.TrimSpace(r.cells[column])
}

// set changes a cell to text that is already escaped. No text leaves it as it is.
func (r *row) set(column int, text string) {
	if text == "" || r.cell(column) == text {
		return
	}
	for len(r.cells) <= column {
		r.cells = append(r.cells, "  ")
	}
	r.cells[column] = " " + text + " "
}

func (r row) render() []string { return edit.Split("|" + strings.Join(r.cells, "|") + "|") }

func (t table) newRow() row { return row{cells: slices.Repeat([]string{"  "}, len(t.columns))} }

// escape keeps a value within its cell. Backslashes before a bar are doubled, since readers of tables disagree about a lone one.
func escape(value string) string {
	var out strings.Builder
	backslashes := 0
	for _, r := range strings.Join(edit.Split(edit.Defuse(strings.TrimSpace(value))), "<br>") {
		if r == '|' {
			out.WriteString(strings.Repeat(`\`, backslashes+1))
		}
		if backslashes++; r != '\\' {
			backslashes = 0
		}
		out.WriteRune(r)
	}
	return out.String()
}

// plain reduces a cell to what identifies it.
func plain(cell string) string {
	cell, _ = notation.CutMark(cell)
	return strings.ToLower(edit.OneLine(strings.Trim(cell, " *_`")))
}
