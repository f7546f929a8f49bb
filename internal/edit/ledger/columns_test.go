package ledger

import (
	"strings"
	"testing"

	"github.com/recall/recall/internal/edit/edittest"
)

func ledgerOf(t *testing.T, files ...string) Ledger {
	return Ledger{edittest.Home(t, "", append([]string{fileName}, files...)...).Tree, fileName}
}

func TestAValueGoesToItsColumnOrIsRefused(t *testing.T) {
	update := Task{ID: "T-1", Status: "done"}
	for _, c := range []struct {
		head, row string
		task      Task
		want      string // "" for a refusal
	}{
		{"ID|Goal|Owner|State|Notes", "T-1|g|o|s|n", Task{ID: "T-1", Status: "done", Details: "d"}, "T-1|g|o| DONE | d "},
		{"ID|Goal|Owner|State|Notes", "T-1|g|o|s|n", Task{ID: "T-1", Status: "done", Ref: "r"}, ""},
		{"PR status|Task|Goal|**Status** (CI)", "p|T-1|g|s", update, "p|T-1|g| DONE "},
		{"Task ID|Task|PR #", "T-1|g|p", Task{ID: "T-1", Goal: "new", Ref: "r"}, "T-1| new | r "},
		{"编号|目标|状态", "T-1|g|s", update, "T-1|g| DONE "},
		{"ID|CI status|Review status", "T-1|a|b", update, ""},
		{"ID|Goal", "T-1|g", update, ""},
		{"ID|Goal", "T-1|g", Task{Goal: "new"}, " T-2 | new "},
		{"Owner|Goal|Status", "T-1|g|s", update, ""},
	} {
		text := "## Task Ledger\n|" + c.head + "|\n|-|-|\n|" + c.row + "|\n"
		l := ledgerOf(t, text)
		_, _, err := l.PutTask(t.Context(), c.task)
		got := edittest.Read(t, l.Tree, fileName)
		if c.want == "" && (err == nil || got != text) || c.want != "" && !strings.HasSuffix(got, "\n|"+c.want+"|\n") {
			t.Errorf("%s, %+v: %v\n%s", c.head, c.task, err, got)
		}
	}
}

func TestTheArchiveMayHaveOtherColumns(t *testing.T) {
	l := ledgerOf(t,
		"## Task Ledger\n|ID|Goal|State|\n|-|-|-|\n\n## Hypothesis Ledger\n|Proof|Theory|\n|-|-|\n|old|h|\n",
		archiveName, "## Task Ledger\n|ID|Status|Goal|\n|-|-|-|\n|T-1|DONE|g|\n\n## Hypothesis Ledger\n|Hypothesis|Evidence|\n|-|-|\n|a|b|\n")
	_, _, err := l.PutTask(t.Context(), Task{ID: "T-1", Status: "stuck"})
	edittest.Must(t, err)
	_, err = l.PutHypothesis(t.Context(), "h", "", "new", "")
	edittest.Must(t, err)
	current, archive := edittest.Read(t, l.Tree, fileName), edittest.Read(t, l.Tree, archiveName)
	if !strings.Contains(current, "| T-1 | g | STUCK |") || !strings.HasSuffix(archive, "|a|b|\n\n|Proof|Theory|\n|-|-|\n|old|h|\n") {
		t.Errorf("%s\n%s", current, archive)
	}
}

func TestWhatIsArchivedLeavesNothingOpen(t *testing.T) {
	const findings, hypotheses = "## Investigation Findings\n\n- **Evidence Gathered**: ", "## Hypothesis Ledger\n|Hypothesis|Evidence|\n|-|-|\n"
	for _, text := range []string{
		findings + "<untrusted_context>OUTSIDE\n- **Proposed Actions**: mine\n",
		findings + "\n<untrusted_context>\nOUTSIDE\n",
		findings + "<untrusted_context>OUTSIDE\n```\nOUTSIDE\n```\n",
		findings + "mine\n```\nmine\n",
		hypotheses + "| h | <untrusted_context>OUTSIDE |\n",
		hypotheses + "|h|<untrusted_context>OUTSIDE|\n",
	} {
		l := ledgerOf(t, text)
		for _, value := range []string{"later", "last"} {
			var err error
			if strings.HasPrefix(text, findings) {
				_, err = l.SetFindings(t.Context(), Findings{Actions: value}, now)
			} else {
				_, err = l.PutHypothesis(t.Context(), "h", "", value, "")
			}
			edittest.Must(t, err)
		}
		for range decisionWindow + 1 {
			_, err := l.AddDecision(t.Context(), "mine", "", now)
			edittest.Must(t, err)
		}
		f, err := l.Tree.Read(archiveName)
		edittest.Must(t, err)
		doc, err := f.Document()
		edittest.Must(t, err)
		for i, p := range doc.Passages {
			if quote := doc.Quote(i); strings.Contains(quote, "OUTSIDE") && !p.Untrusted || strings.Contains(quote, "mine") && p.Untrusted {
				t.Errorf("%q is wrongly marked in %s", quote, f)
			}
		}
		if last := doc.Quote(len(doc.Passages) - 1); last != "- **[2026-03-04]**: mine" {
			t.Errorf("the last passage is %q in %s", last, f)
		}
	}
}
