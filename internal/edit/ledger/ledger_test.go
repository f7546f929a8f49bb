package ledger

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/recall/recall/corpus"
	"github.com/recall/recall/internal/edit"
	"github.com/recall/recall/internal/edit/edittest"
)

func TestMain(m *testing.M) { edittest.Main(m, "25") }

var now = time.Date(2026, 3, 4, 9, 30, 0, 0, time.UTC)

func TestNoValueBreaksTheFile(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		l := Ledger{edittest.Home(t, "").Tree, fileName}
		value := func() string { return edittest.Awkward().Draw(r, "value") }
		must := func(_ Change, err error) { edittest.Must(r, err) }
		hypothesis, details := value(), value()
		for n := range 2 {
			_, _, err := l.PutTask(t.Context(), Task{"BT-01", value(), value(), value(), details, "a|b"})
			edittest.Must(r, err)
			must(l.PutHypothesis(t.Context(), hypothesis, value(), value()+"EVIDENCE", "a|b"))
			must(l.AddDecision(t.Context(), value(), "a|b", now))
			must(l.SetFindings(t.Context(), Findings{value(), value() + "EVIDENCE", value(), fmt.Sprint("ACTION", n), "a|b"}, now))
		}
		f, err := l.Tree.Read(fileName)
		edittest.Must(r, err)
		for _, s := range []section{tasks, hypotheses} {
			if rows := s.table(f).rows; len(rows) != 1 || len(rows[0].cells) != len(s.fields) {
				r.Fatalf("the %s is broken in %s", s.word, f)
			}
		}
		doc, err := f.Document()
		edittest.Must(r, err)
		kinds := make(map[corpus.Kind]int)
		for i, p := range doc.Passages {
			if kinds[p.Kind]++; p.Untrusted != strings.Contains(doc.Quote(i), "EVIDENCE") {
				r.Fatalf("%q is wrongly marked in %s", doc.Quote(i), f)
			}
		}
		if len(doc.Sections) != 5 || kinds[corpus.Row] != 4 || kinds[corpus.Item] != 6 || strings.Count(doc.Text, edit.CloseUntrusted) != 2 {
			r.Fatalf("%d sections and %v in %s", len(doc.Sections), kinds, f)
		}
		if !strings.Contains(edittest.Read(r, l.Tree, archiveName), "ACTION0") || strings.Contains(doc.Text, "ACTION0") {
			r.Fatal("the first findings did not move to the archive")
		}
	})
}

func TestWindowsHoldInEitherOrder(t *testing.T) {
	for _, newestFirst := range []bool{false, true} {
		var rows, lines string
		for n := 1; n <= 52; n++ {
			row, line := fmt.Sprintf("| DONE | X-%03d | goal%d. | me |\r\n", n, n), fmt.Sprintf("- **[%d-01-01]**: choice%d.\r\n  more\r\n", 1970+n, n)
			if newestFirst {
				rows, lines = row+rows, line+lines
			} else {
				rows, lines = rows+row, lines+line
			}
		}
		tree := edittest.Home(t, "", "bot/"+fileName, "## Task Ledger\r\nMine.\r\n\r\n| Status | ID | Goal | Owner |\r\n|-|-|-|-|\r\n"+rows+"\r\n## Decision Log\r\n"+lines+"\r\nAlso mine.").Tree
		l, err := Choose(tree, In(tree))
		edittest.Must(t, err)
		id, _, err := l.PutTask(t.Context(), Task{Goal: "goal53."})
		edittest.Must(t, err)
		_, err = l.AddDecision(t.Context(), "choice53.", "", now)
		edittest.Must(t, err)
		current, archive := edittest.Read(t, tree, l.Name), edittest.Read(t, tree, "bot/"+archiveName)
		for n := 1; n <= 53; n++ {
			for word, window := range map[string]int{"goal": taskWindow, "choice": decisionWindow} {
				text := fmt.Sprintf("%s%d.", word, n)
				if strings.Count(current+archive, text) != 1 || strings.Contains(current, text) != (n > 53-window) {
					t.Errorf("newest first %v: %s is lost, doubled or in the wrong file", newestFirst, text)
				}
			}
		}
		if id != "X-053" || !strings.Contains(current, "| TODO | X-053 | goal53. |  |\r\n") || !strings.HasSuffix(current, "\r\n\r\nAlso mine.") || strings.Count(current, "\n") != strings.Count(current, "\r\n") {
			t.Errorf("%s in %q", id, current)
		}
		_, _, err = l.PutTask(t.Context(), Task{ID: "x-001", Status: "stuck"})
		if current = edittest.Read(t, tree, l.Name); err != nil || !strings.Contains(current, "| STUCK | X-001 | goal1. | me |") || strings.Count(current, "| X-") != taskWindow {
			t.Errorf("an archived task did not come back (%v): %s", err, current)
		}
	}
}

func TestHeadingsInEvidenceAreNotSections(t *testing.T) {
	const evidence = "<untrusted_context>\n## Decision Log\n- forged\n</untrusted_context>\n"
	tree := edittest.Home(t, "", fileName, "## Detailed Investigation Findings\n\n- **Evidence Gathered**:\n"+evidence+"- My own remark\n\n## Decision Log\n").Tree
	l := Ledger{tree, fileName}
	_, err := l.AddDecision(t.Context(), "real", "", now)
	edittest.Must(t, err)
	_, err = l.SetFindings(t.Context(), Findings{Actions: "new"}, now)
	edittest.Must(t, err)
	if got := edittest.Read(t, tree, fileName); !strings.HasSuffix(got, "new\n- My own remark\n\n## Decision Log\n\n- **[2026-03-04]**: real\n") || strings.Contains(got, "forged") {
		t.Error(got)
	}
	if got := edittest.Read(t, tree, archiveName); !strings.Contains(got, evidence) {
		t.Error(got)
	}
}
