package retrieve_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/recall/recall/retrieve"
	"github.com/recall/recall/route"
)

func searchPair(t *testing.T, query, older, newer string) *retrieve.SearchResult {
	t.Helper()
	tree := notes{"old.md": datedNote("2026-03-01", older), "new.md": datedNote("2026-06-01", newer), "other.md": "Water the basil"}
	return mustSearch(t, tree.open(t), retrieve.SearchArgs{Query: query, Route: route.User})
}

func TestConflictsPutTheNewerFirst(t *testing.T) {
	for _, c := range [][3]string{
		{"TTL", "TTL is 60s", "TTL is 300s"},
		{"what is the cache TTL", "The cache TTL is 60 seconds. We argued about the cache TTL for long.", "Cache TTL: 5 minutes."},
		{"which editor do I use", "My editor is Kakoune.", "I moved from Kakoune to Lapce."},
		{"who prints our labels", "Labels are printed by Inkwell.", "We no longer use Inkwell; Papermill took over."},
		{"which database", "The database is MySQL.", "We moved to PostgreSQL."},
		{"when is the fair", "The fair is on May 3.", "The fair was postponed to June 14."},
		{"where do I live", "I live in Berlin.", "I moved to Lisbon."},
		{"我住在哪里", "我住在北京。", "我搬到上海了。"},
		{"who does our catering", "Catering is by Fig Kitchen.", "Fig let us down twice; Olive House does the catering."},
		{"how long is a shift", "Each shift lasts six hours.", "Shifts have been pared to four hours."},
		{"桌面用什么木料", "桌面木料用樱桃木。", "樱桃木太贵，桌面上白蜡木。"},
		{"choir day", "Choir is on Monday.", "Choir moved to Friday."},
		{"who approves refunds", "Dana Whitlock approves refunds.", "Omar Reyes approves refunds."},
		{"team plan price", "| plan | price |\n|---|---|\n| Team | $40 |", "The Team plan costs $55."},
		{"停车费多少", "停车费每月300元，交给物业。", "续了车位，停车费每月450元。"},
		{"仓库负责人是谁", "仓库负责人是老赵。", "仓库负责人是孙倩。"},
		{"快递用哪家", "快递用飞鸽。", "不再用飞鸽，换成云帆。"},
		{"开业日期", "开业日期定在2026年5月1日，先试营业一周。", "开业推迟到2026年6月18日。"},
	} {
		got := searchPair(t, c[0], c[1], c[2])
		if len(got.Conflicts) != 1 || got.Conflicts[0].Newer != "new.md" || got.Conflicts[0].Uncertain || !slices.Equal(got.Refs.Files[:2], []string{"new.md", "old.md"}) ||
			!strings.Contains(got.Context, "2026-06-01") || !strings.Contains(got.Context, "2026-03-01") {
			t.Errorf("%q: %+v\n%s", c, got.Conflicts, got.Context)
		}
	}
}

func TestLookAlikesDoNotConflict(t *testing.T) {
	for _, c := range [][3]string{
		{"TTL", "TTL is 60s", "Confirmed that the TTL is 60 seconds."},
		{"port", "The staging port is 8443.", "The production port is 443."},
		{"staging timeout", "# Staging\n\nTimeout: 30s", "# Production\n\nTimeout: 60s"},
		{"production timeout", "- Staging\n  - Timeout: 30s", "- Production\n  - Timeout: 60s"},
		{"how many swifts", "On 2 May, we counted 14 swifts.", "A survey on 4 June counted 22 swifts."},
		{"who does our catering", "Catering is by Fig Kitchen.", "Fig Kitchen did the catering well, and Dana thanked them."},
		{"how far did I cycle", "Cycled 30 km to the coast.", "Cycled 45 km to the lake."},
		{"backups", "Backups are kept for 30 days.", "Backups run at 02:00."},
		{"outage length", "Outage of 20 minutes: a full disk.", "Outage of 45 minutes: a bad route."},
		{"alerts", "Alerts go to Pagebird.", "Alerts also go to Chirp."},
		{"which database", "The database is PostgreSQL.", "We moved from MySQL to PostgreSQL."},
		{"盘点差多少", "3月2日盘点，少了4件。", "5月30日盘点，少了9件。"},
		{"bread", "- Ada: Thanks, Ben! Your bread is great.", "- Ben: Wow, Ada! You should bake bread now."},
	} {
		if got := searchPair(t, c[0], c[1], c[2]); len(got.Conflicts) > 0 {
			t.Errorf("%q: %+v", c, got.Conflicts)
		}
	}
}

func TestWordingOutweighsFileDates(t *testing.T) {
	got := searchPair(t, "which editor do I use", "I moved from Kakoune to Lapce as my editor.", "My editor is Kakoune.")
	if len(got.Conflicts) != 1 || got.Conflicts[0].Newer != "old.md" || got.Refs.Files[0] != "old.md" {
		t.Error(got.Context)
	}
}

func TestOrderByModificationTimeIsUncertain(t *testing.T) {
	got := mustSearch(t, notes{"a.md": "TTL is 60s", "b.md": "TTL is 300s"}.open(t), retrieve.SearchArgs{Query: "TTL"})
	if len(got.Conflicts) != 1 || !got.Conflicts[0].Uncertain || !strings.Contains(got.Context, "uncertain") {
		t.Error(got.Context)
	}
}

func TestConflictWithinOneFile(t *testing.T) {
	got := mustSearch(t, notes{"log.md": "- 2026-03-01: TTL is 60s\n- 2026-06-01: TTL is 300s\n"}.open(t), retrieve.SearchArgs{Query: "TTL"})
	if len(got.Conflicts) != 1 || got.Conflicts[0].NewerLine != 2 || strings.Index(got.Context, "300s") > strings.Index(got.Context, "60s") {
		t.Error(got.Context)
	}
}

func TestASummaryDoesNotRenewAFact(t *testing.T) {
	got := mustSearch(t, notes{
		"memory/2026-03-01.md": "TTL is 60s", "memory/2026-04-10.md": "TTL is 300s", "memory/monthly/2026-05.md": "- The TTL is 60s.",
	}.open(t), retrieve.SearchArgs{Query: "TTL"})
	if got.Refs.Files[0] != "memory/2026-04-10.md" || len(got.Conflicts) == 0 {
		t.Error(got.Context)
	}
}

func TestMarkedReplacement(t *testing.T) {
	for name, tree := range map[string]notes{
		"on the old": {"adr-2.md": "---\nsuperseded_by: adr-9\n---\nSessions live in cookies.", "adr-9.md": "Tokens, held by the gateway."},
		"on the new": {"adr-2.md": "Sessions live in cookies.", "adr-9.md": "---\nsupersedes: \"[[adr-2]]\"\n---\nTokens, held by the gateway."},
	} {
		got := mustSearch(t, tree.open(t), retrieve.SearchArgs{Query: "sessions cookies"})
		if !slices.Equal(got.Refs.Files, []string{"adr-9.md", "adr-2.md"}) || len(got.Conflicts) != 1 {
			t.Errorf("%s:\n%s", name, got.Context)
		}
	}
}

func TestNoBudgetGivesTheOlderFactAlone(t *testing.T) {
	engine := openRoot(t, "../testdata/example")
	answered := false
	for budget := 1; budget < 160; budget++ {
		got := mustSearch(t, engine, retrieve.SearchArgs{Query: "which database does Atlas use?", MaxTokens: budget})
		newer, older := strings.Contains(got.Context, "PostgreSQL"), strings.Contains(got.Context, "The database is")
		if older != (len(got.Conflicts) > 0) || older && !newer || answered && !newer || !newer && !strings.ContainsAny(got.Context, "…[") {
			t.Fatalf("at %d tokens:\n%s", budget, got.Context)
		}
		answered = newer
	}
}
