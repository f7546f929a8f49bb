package retrieve_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/recall/recall/retrieve"
	"github.com/recall/recall/route"
)

// claims returns the answer to a question, and the conflicts that it and the doctor name, each as "newer:line>older:line".
func claims(t *testing.T, tree notes, query string) (answer *retrieve.SearchResult, searched, listed []string) {
	t.Helper()
	engine := tree.open(t)
	answer = mustSearch(t, engine, retrieve.SearchArgs{Query: query, Route: route.User})
	pairs, err := engine.Conflicts(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	spell := func(c retrieve.Conflict) string {
		return fmt.Sprintf("%s:%d>%s:%d", c.Newer, c.NewerLine, c.Older, c.OlderLine)
	}
	for _, c := range answer.Conflicts {
		searched = append(searched, spell(c))
	}
	for _, pair := range pairs {
		listed = append(listed, spell(pair.Conflict))
	}
	return answer, searched, listed
}

func anyStartsWith(texts []string, prefix string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return strings.HasPrefix(text, prefix) })
}

// Marking a note renews its date, so the one that has lapsed is often the later.
func TestWhatHasLapsedReplacesNothing(t *testing.T) {
	for _, keys := range [][2]string{
		{"status: superseded\n", ""}, {"status: retracted\n", ""}, {"superseded: true\n", ""}, {"superseded_by: live.md\n", ""},
		{"", "supersedes: lapsed.md\n"}, {"valid_until: 2020-09-01\n", ""},
	} {
		answer, searched, listed := claims(t, notes{
			"lapsed.md": "---\ndate: 2020-08-01\n" + keys[0] + "---\nThe staging port is 8443.\n",
			"live.md":   "---\ndate: 2020-06-01\n" + keys[1] + "---\nThe staging port is 9443.\n",
		}, "staging port")
		if anyStartsWith(append(searched, listed...), "lapsed.md") || answer.Refs.Files[0] != "live.md" || keys[0] != "" && len(listed) > 0 {
			t.Errorf("%q: %q, %q\n%s", keys, searched, listed, answer.Context)
		}
	}
}

func TestStrikingTheOlderStatementSettlesIt(t *testing.T) {
	for _, pair := range [][2]string{
		{"The staging port is 8443.", "The staging port is 9443."}, {"I am vegetarian.", "I am not vegetarian."}, {"Run `seed.sh` to fill the database.", "`seed.sh` was deleted."},
	} {
		for _, place := range []string{
			"%s", "- [09:30] %s", "- %s [project:: shop]", "- 2026-03-01: %s", "Checked twice. %s Ask Noor.", "Checked twice.\n%s\nAsk Noor.", "- Facts\n  - %s\n  - Ask Noor.",
		} {
			tree := notes{"old.md": datedNote("2026-03-01", fmt.Sprintf(place, pair[0])), "new.md": datedNote("2026-06-01", pair[1])}
			if _, _, listed := claims(t, tree, pair[0]); len(listed) != 1 {
				t.Errorf("%q: %q", tree["old.md"], listed)
			}
			tree["old.md"] = datedNote("2026-03-01", fmt.Sprintf(place, "~~"+pair[0]+"~~"))
			if _, searched, listed := claims(t, tree, pair[0]); len(listed) > 0 || anyStartsWith(searched, "old.md") {
				t.Errorf("%q: %q, %q", tree["old.md"], searched, listed)
			}
		}
	}
}

func TestAConflictNamesTheStatementsOwnLines(t *testing.T) {
	for _, above := range []string{"Checked twice.\nAsk Noor.\n", "- Facts\n  - Ask Noor.\n  - ", "Checked <!-- and\nagain --> twice.\n"} {
		tree := notes{"old.md": datedNote("2026-03-01", above+"The staging port is 8443."), "new.md": datedNote("2026-06-01", "Moved house.\nThe staging port is 9443.")}
		want := []string{fmt.Sprintf("new.md:%d>old.md:%d", strings.Count(strings.TrimSpace(tree["new.md"]), "\n")+1, strings.Count(strings.TrimSpace(tree["old.md"]), "\n")+1)}
		if _, searched, listed := claims(t, tree, "staging port"); !slices.Equal(searched, want) || !slices.Equal(listed, want) {
			t.Errorf("%q: %q, %q, want %q", above, searched, listed, want)
		}
	}
}

func TestEntriesOfTwoProjectsDoNotConflict(t *testing.T) {
	for _, form := range []string{"- [09:00] The staging port is %d. [project:: %s]\n", "## Topic: Ports [project:: %[2]s]\n\n### Core points\n\n- The staging port is %[1]d.\n"} {
		for later, want := range map[string]int{"shop": 1, "Shop": 1, "blog": 0} {
			tree := notes{"memory/2026-03-01.md": fmt.Sprintf(form, 8443, "shop"), "memory/2026-05-01.md": fmt.Sprintf(form, 9443, later)}
			if _, searched, listed := claims(t, tree, "staging port"); len(searched) != want || len(listed) != want {
				t.Errorf("%q: %q, %q", tree, searched, listed)
			}
		}
	}
}

func TestAReturnEndsAChain(t *testing.T) {
	for query, texts := range map[string][3]string{
		"which database": {"The database is MySQL.", "We moved from MySQL to PostgreSQL.", "We are back on MySQL as the database."},
		"staging port":   {"The staging port is 8443.", "Changed the staging port to 9443.", "Changed the staging port back to 8443."},
		"my editor":      {"My editor is Kakoune.", "I switched from Kakoune to Lapce.", "My editor is Kakoune again."},
		"我住在哪里":          {"我住在北京。", "从北京搬到了上海。", "又从上海搬回北京了。"},
	} {
		tree := notes{"1.md": datedNote("2026-03-01", texts[0]), "2.md": datedNote("2026-05-01", texts[1]), "3.md": datedNote("2026-07-01", texts[2])}
		if answer, searched, listed := claims(t, tree, query); anyStartsWith(append(searched, listed...), "2.md") || answer.Refs.Files[0] == "2.md" {
			t.Errorf("%q: %q, %q\n%s", query, searched, listed, answer.Context)
		}
	}
	diary := notes{"memory/2026-03-01.md": "- [09:00] The staging port is 8443.\n- [15:00] Changed the staging port to 9443.\n- [17:00] Changed the staging port back to 8443.\n"}
	if _, searched, listed := claims(t, diary, "staging port"); !slices.Equal(searched, listed) || !slices.Equal(listed, []string{"memory/2026-03-01.md:3>memory/2026-03-01.md:2"}) {
		t.Errorf("%q, %q", searched, listed)
	}
}

func TestTheOldValueOfSomethingElseIsNoReturn(t *testing.T) {
	for _, texts := range [][4]string{
		{"session timeout", "The session timeout is 30 minutes.", "Changed the session timeout to 60 minutes.", "Changed the build timeout back to 30 minutes."},
		{"session timeout", "The session timeout is 30 minutes.", "Changed the session timeout to 60 minutes.", "The session tests took 30 minutes again."},
		{"staging port", "The staging port is 8443.", "Changed the staging port to 9443.", "Changed the metrics port to 8443."},
		{"where do I live", "I live in Berlin.", "I moved from Berlin to Lisbon.", "I visited Berlin again and saw where I used to live."},
		{"我住在哪里", "我住在北京。", "从北京搬到了上海。", "下周又要回到北京看父母。"},
	} {
		tree := notes{"1.md": datedNote("2026-03-01", texts[1]), "2.md": datedNote("2026-05-01", texts[2]), "3.md": datedNote("2026-07-01", texts[3])}
		_, searched, listed := claims(t, tree, texts[0])
		if !slices.Contains(searched, "2.md:4>1.md:4") || slices.Contains(append(searched, listed...), "3.md:4>2.md:4") {
			t.Errorf("%q: %q, %q", texts, searched, listed)
		}
	}
}

func TestAStruckValueLeavesItsSuccessorStanding(t *testing.T) {
	for _, text := range []string{"~~8443~~ 9443.", "- ~~[[old]]~~ [[new]]", "~~Noor~~ [Priya]", "[Priya] ~~Noor~~", "| 9443 | ~~8443~~ |"} {
		if answer, _, _ := claims(t, notes{"a.md": "## Staging port\n\n" + text}, "staging port"); len(answer.Refs.Files) != 1 || strings.Contains(answer.Context, "superseded") {
			t.Error(answer.Context)
		}
	}
}

func TestALabelAmongLabelsIsNoUpdate(t *testing.T) {
	for _, text := range []string{
		"- Create: the rate limit is 10 requests.\n- Read: the rate limit is 100 requests.\n- Update: the rate limit is 20 requests.\n",
		"- View: the rate limit is 30 requests.\n- Edit: the rate limit is 60 requests.\n",
	} {
		if _, _, listed := claims(t, notes{"a.md": text}, "rate limit"); len(listed) > 0 {
			t.Errorf("%q: %q", text, listed)
		}
	}
}

func TestAnUpdateReplacesWhatStandsAboveIt(t *testing.T) {
	for _, top := range []string{"", "---\ndate: 2026-08-01\n---\n"} {
		for _, label := range []string{"Update (2026-07-03):", "Update (2026-08-01):", "Update:", "**Correction:**", "更新："} {
			line := strings.Count(top, "\n") + 1
			want := []string{fmt.Sprintf("a.md:%d>a.md:%d", line+2, line)}
			answer, searched, listed := claims(t, notes{"a.md": top + "The staging port is 8443.\n\n" + label + " the staging port is 9443.\n"}, "staging port")
			if !slices.Equal(searched, want) || !slices.Equal(listed, want) || strings.Index(answer.Context, "9443") > strings.Index(answer.Context, "8443") {
				t.Errorf("%q, %q: %q, %q\n%s", top, label, searched, listed, answer.Context)
			}
		}
	}
}
