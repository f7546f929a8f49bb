package ledger

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/recall/recall/internal/analysis"
	"github.com/recall/recall/internal/edit"
	"github.com/recall/recall/internal/notation"
)

// Mode is the kind of run that a brief is for.
type Mode string

// The modes. Without one, a brief holds the relevant rows and no others.
const (
	Scheduled   Mode = "scheduled"   // it also reviews every task that is active or has failed
	Interactive Mode = "interactive" // it is not to be drawn into failed, stuck or pending work
)

var (
	settledStatuses     = []string{"done", "closed", "merged", "completed", "cancelled", "canceled", "abandoned"}
	distractingStatuses = []string{"failed", "stuck", "todo", "pending", "blocked"}
)

// Brief is the part of a ledger that one worker needs.
type Brief struct {
	Context    string `json:"context"`
	Tasks      []Row  `json:"tasks"`
	Hypotheses []Row  `json:"hypotheses"`
}

// Row is a row of a brief, as the file has it.
type Row struct {
	Key    string `json:"key"` // the task's id, or the hypothesis
	Status string `json:"status"`
	File   string `json:"file"` // for the caller to fill in, who knows its id
	Line   int    `json:"line"`
	Text   string `json:"text"`
}

// Brief picks the rows that bear on a query, best first.
func (l Ledger) Brief(query string, mode Mode) (Brief, error) {
	if strings.TrimSpace(query) == "" {
		return Brief{}, edit.Mistakef("the query is empty; say what the worker is to do")
	}
	f, err := l.Tree.Read(l.Name)
	if err != nil {
		return Brief{}, err
	}
	var parts []string
	pick := func(s section) []Row {
		t := append(s.tables(&f.Text), table{})[0]
		rows := relevant(t.briefRows(f, s), query, func(r Row) (kept, forced bool) {
			if s.word != tasks.word {
				return true, false
			}
			return mode != Interactive || !hasStatus(r, distractingStatuses), mode == Scheduled && !hasStatus(r, settledStatuses)
		})
		if len(rows) > 0 {
			lines := slices.Concat([]string{"## " + s.archived, ""}, f.Lines()[t.header:t.header+2])
			for _, r := range rows {
				lines = append(lines, r.Text)
			}
			parts = append(parts, strings.Join(lines, "\n"))
		}
		return rows
	}
	brief := Brief{Tasks: pick(tasks), Hypotheses: pick(hypotheses)}
	brief.Context = strings.Join(parts, "\n\n")
	return brief, nil
}

func (t table) briefRows(f *edit.File, s section) (rows []Row) {
	for _, r := range t.rows {
		text := strings.Join(f.Lines()[r.lines.From:r.lines.To], "<br>")
		if edit.OpensUntrusted(text) {
			text += edit.CloseUntrusted
		}
		key, _ := notation.CutMark(cmp.Or(t.value(r, s.fields[0]), r.cell(0)))
		rows = append(rows, Row{Key: key, Status: t.value(r, statusField), Line: r.lines.From + 1, Text: text})
	}
	return rows
}

// hasStatus looks at each word, since a cell may read "✅ DONE (merged)".
func hasStatus(r Row, statuses []string) bool {
	words := strings.FieldsFunc(strings.ToLower(r.Status), func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.ContainsFunc(words, func(word string) bool { return slices.Contains(statuses, word) })
}

// relevant scores rows by the query's terms, a rare one counting for more, and drops those far behind the best.
func relevant(rows []Row, query string, admit func(Row) (kept, forced bool)) []Row {
	const most, shareOfBest = 15, 0.3
	scores := make(map[int]float64) // by line
	markup := strings.NewReplacer(edit.OpenUntrusted, " ", edit.CloseUntrusted, " ", "<br>", " ")
	terms := make([][]string, len(rows))
	for i, r := range rows {
		for _, token := range analysis.Tokens(markup.Replace(r.Text)) {
			terms[i] = append(terms[i], token.Term)
		}
	}
	for _, term := range analysis.Terms(query) {
		var holders []int
		for i, r := range rows {
			if slices.Contains(terms[i], term) {
				holders = append(holders, r.Line)
			}
		}
		for _, line := range holders {
			scores[line] += math.Log(1 + float64(len(rows))/float64(len(holders)))
		}
	}
	slices.SortStableFunc(rows, func(a, b Row) int { return cmp.Compare(scores[b.Line], scores[a.Line]) })
	picked := []Row{}
	for _, r := range rows {
		kept, forced := admit(r)
		if score := scores[r.Line]; forced || kept && score > 0 && score >= shareOfBest*scores[rows[0].Line] && len(picked) < most {
			picked = append(picked, r)
		}
	}
	return picked
}
