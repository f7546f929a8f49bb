package conflict

import (
	"math/rand/v2"
	"strings"
	"testing"
)

func TestNamesAndTheirFates(t *testing.T) {
	for text, want := range map[string]string{
		"Run `make ship` after editing src/app.ts, on SQLite.":       "make ship: ; src/app.ts: ",
		"Deleted `a.sh`, `b.sh` and `c.sh`; kept `d.sh`.":            "a.sh: removed; b.sh: removed; c.sh: removed; d.sh: ",
		"Dropped the unused helper parseRow().":                      "parseRow: removed, with words between",
		"`old.yml` and `older.yml` were also removed.":               "old.yml: said to be gone; older.yml: said to be gone",
		"`old.yml` was not removed.":                                 "old.yml: ",
		"A stale `app.lock` is deleted at start-up.":                 "app.lock: ",
		"Renamed `get_user` to `find_account`.":                      "get_user: renamed or replaced > find_account; find_account: ",
		"`Panel.vue` (90 lines) → `panel/index.vue`":                 "Panel.vue: points to a like name > panel/index.vue; panel/index.vue: ",
		"`read_input` → `save_row` is the order of the calls":        "read_input: ; save_row: ",
		"Deleted maxY and api/v2/users.go.":                          "maxY: removed; api/v2/users.go: removed",
		"`old.yml` wasn't removed.":                                  "old.yml: ",
		"`sync.sh` 不能删除":                                             "sync.sh: ",
		"`sync.sh` is no longer slow.":                               "sync.sh: ",
		"`new_id` was renamed from `old_id`.":                        "new_id: ; old_id: renamed or replaced",
		"`new_id` 已取代 `old_id`":                                      "new_id: ; old_id: renamed or replaced",
		"Nothing calls the old `/v1/orders`.":                        "v1/orders: called old",
		"Removed `fast_path` from the importer.":                     "fast_path: removed (narrowed)",
		"The cache in `store.go` was removed.":                       "store.go: said to be gone (narrowed)",
		"Removing `lock_all` breaks the build.":                      "lock_all: removed (habitual)",
		"删除了 `sync.sh`、`pull.sh`，保留 `push.sh`":                       "sync.sh: removed; pull.sh: removed; push.sh: ",
		"删除 `TaskList` 中的死代码":                                        "TaskList: removed (narrowed)",
		"See [the old plan](docs/plan.md), which was deleted today.": "",
	} {
		var got []string
		for _, n := range Names(text) {
			one := n.Text + ": " + string(n.fate)
			if n.successor != nil {
				one += " > " + n.successor.Text
			}
			if n.IsRetired() && n.narrowed {
				one += " (narrowed)"
			}
			if n.habitual {
				one += " (habitual)"
			}
			got = append(got, one)
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%q: got %q, want %q", text, strings.Join(got, "; "), want)
		}
	}
}

func TestAPathIsKnownByItsEnd(t *testing.T) {
	for pair, want := range map[[2]string]bool{{"src/app.ts", "app.ts"}: true, {"app.ts", "myapp.ts"}: false, {"web/app.ts", "api/app.ts"}: false} {
		if a, b := Names(pair[0])[0], Names(pair[1])[0]; a.Is(b) != want || b.Is(a) != want {
			t.Errorf("%v is not %v", pair, want)
		}
	}
}

func TestEveryNameStandsInItsSentence(t *testing.T) {
	pieces := strings.Split("`|`| |(|)|（|→|->|/|.|,|a_b|fooBar|x.go|was |removed |renamed |to |old |from |isn't |删除|已|中|İ|ﬁ|\xff|1.5|\n", "|")
	random := rand.New(rand.NewPCG(1, 1))
	for range 20000 {
		text := ""
		for range random.IntN(12) {
			text += pieces[random.IntN(len(pieces))]
		}
		for _, n := range Names(text) {
			if !strings.Contains(text, n.Text) || len(n.Terms) == 0 {
				t.Fatalf("%q: %+v", text, *n)
			}
		}
	}
}
