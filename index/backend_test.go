package index

import (
	"crypto/rand"
	"errors"
	"fmt"
	random "math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/recall/recall/corpus"
	"github.com/recall/recall/internal/analysis"
	"github.com/recall/recall/internal/calendar"
)

// One suite holds every back end to the same behaviour. It runs on OpenSearch when
// RECALL_TEST_OPENSEARCH is a server's address, which `.ci/opensearch test` arranges.

func succeed[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// scratchIndex returns the URL of an index that does not exist yet and is deleted after the test.
func scratchIndex(t *testing.T) string {
	t.Helper()
	server := os.Getenv("RECALL_TEST_OPENSEARCH")
	if server == "" {
		t.Skip("RECALL_TEST_OPENSEARCH names no server; run .ci/opensearch test")
	}
	url := server + "/test-" + strings.ToLower(rand.Text())
	t.Cleanup(func() { deleteIndex(t, url) })
	return url
}

func deleteIndex(t *testing.T, url string) {
	t.Helper()
	response, err := http.DefaultClient.Do(succeed(http.NewRequest(http.MethodDelete, url, nil)))
	if err != nil {
		t.Fatal(err)
	}
	response.Body.Close()
}

// A notebook is a tree for a test to write in.
type notebook string

func (n notebook) tree() corpus.Tree { return corpus.Tree{Roots: []corpus.Root{{Dir: string(n)}}} }

// write takes ids and texts in turn.
func (n notebook) write(t *testing.T, files ...string) notebook {
	t.Helper()
	for file := range slices.Chunk(files, 2) {
		path := filepath.Join(string(n), file[0])
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(file[1]), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	return n
}

func (n notebook) remove(t *testing.T, id string) {
	t.Helper()
	if err := os.Remove(filepath.Join(string(n), id)); err != nil {
		t.Fatal(err)
	}
}

func closeAfter(t *testing.T, b Backend) Backend {
	t.Cleanup(func() { b.Close() })
	return b
}

// eachBackend runs a test on an empty tree. Each call of open is like another process on the same index.
func eachBackend(t *testing.T, test func(t *testing.T, notes notebook, open func() Backend)) {
	t.Run("bleve", func(t *testing.T) {
		notes, state := notebook(t.TempDir()), t.TempDir()
		test(t, notes, func() Backend { return closeAfter(t, succeed(OpenLocal(notes.tree(), state, true))) })
	})
	t.Run("opensearch", func(t *testing.T) {
		notes, url := notebook(t.TempDir()), scratchIndex(t)
		test(t, notes, func() Backend { return openTenant(t, url, "ada", notes.tree()) })
	})
}

func viewNow(t *testing.T, b Backend) View {
	t.Helper()
	view, err := b.View(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(view.Close)
	return view
}

func wordQuery(words string, scopes ...Scope) Query {
	q := Query{Scopes: scopes}
	if len(scopes) == 0 {
		q.Scopes = []Scope{{Shared: true, Projects: true, Limit: 100}}
	}
	for _, term := range analysis.Terms(words) {
		q.Terms = append(q.Terms, Term{term, 1})
	}
	return q
}

func entryIDs(entries []*Entry) string {
	var ids []string
	for _, e := range entries {
		ids = append(ids, e.ID)
	}
	return strings.Join(ids, " ")
}

func wantCandidates(t *testing.T, view View, q Query, want string) {
	t.Helper()
	if got, err := view.Candidates(t.Context(), q); err != nil || entryIDs(got) != want {
		t.Errorf("candidates of %+v = %q, %v; want %q", q, entryIDs(got), err, want)
	}
}

func wantFrequencies(t *testing.T, view View, words string, want ...int) {
	t.Helper()
	if got, err := view.Frequencies(t.Context(), analysis.Terms(words)); err != nil || !slices.Equal(got, want) {
		t.Errorf("frequencies of %q = %v, %v; want %v", words, got, err, want)
	}
}

func wantSync(t *testing.T, b Backend, options SyncOptions, want Report) {
	t.Helper()
	got, err := b.Sync(t.Context(), options)
	if got.Skipped = nil; err != nil || !reflect.DeepEqual(got, want) {
		t.Fatalf("Sync = %+v, %v; want %+v", got, err, want)
	}
}

func TestBackendFollowsTheTreeWithoutSync(t *testing.T) {
	eachBackend(t, func(t *testing.T, notes notebook, open func() Backend) {
		b := open()
		wantCandidates(t, viewNow(t, b), wordQuery("heron"), "")
		notes.write(t, "one.md", "heron", "two.md", "heron otter")
		wantFrequencies(t, viewNow(t, b), "heron otter badger", 2, 1, 0)
		notes.write(t, "one.md", "otter") // of the same size
		wantFrequencies(t, viewNow(t, b), "heron otter", 1, 2)
		notes.remove(t, "two.md")
		for _, view := range []View{viewNow(t, b), viewNow(t, open())} {
			wantFrequencies(t, view, "heron otter", 0, 1)
			wantCandidates(t, view, wordQuery("heron otter"), "one.md")
			if path := view.Catalog().Path("one.md"); filepath.Base(path) != "one.md" {
				t.Errorf("the path of one.md is %q", path)
			}
		}
	})
}

func TestBackendSyncCountsChanges(t *testing.T) {
	eachBackend(t, func(t *testing.T, notes notebook, open func() Backend) {
		notes.write(t, "kept.md", "heron", "edited.md", "otter", "gone.md", "badger")
		var done, total int
		wantSync(t, open(), SyncOptions{Progress: func(d, of int) { done, total = d, of }}, Report{Added: 3})
		if done != 3 || total != 3 {
			t.Errorf("progress ended at %d of %d", done, total)
		}
		notes.write(t, "kept.md", "heron", "edited.md", "stoat", "new.md", "vole").remove(t, "gone.md")
		wantSync(t, open(), SyncOptions{}, Report{Added: 1, Changed: 1, Removed: 1, Unchanged: 1})
		wantSync(t, open(), SyncOptions{}, Report{Unchanged: 3})
		wantSync(t, open(), SyncOptions{Full: true}, Report{Unchanged: 3})
		wantFrequencies(t, viewNow(t, open()), "heron otter badger stoat vole", 1, 0, 0, 1, 1)
	})
}

func TestBackendRanksAndFilters(t *testing.T) {
	eachBackend(t, func(t *testing.T, notes notebook, open func() Backend) {
		notes.write(t,
			"2026-01-05.md", "heron vole vole vole",
			"2026-03-05.md", "heron vole vole stoat",
			"2026-02-05.md", "heron heron heron otter",
			"2026-04-05.md", "heron"+strings.Repeat(" reed", 50))
		view := viewNow(t, open())
		wantCandidates(t, view, wordQuery("heron"), "2026-02-05.md 2026-03-05.md 2026-01-05.md 2026-04-05.md")
		wantCandidates(t, view, wordQuery("heron", Scope{Shared: true, Limit: 1}, Scope{Shared: true, Limit: 2}), "2026-02-05.md 2026-03-05.md")
		wantCandidates(t, view, wordQuery("heron", Scope{Projects: true, Limit: 5}), "")
		mentions := [][]string{analysis.Terms("vole stoat"), analysis.Terms("reed"), nil}
		wantCandidates(t, view, wordQuery("heron", Scope{Shared: true, Limit: 5, Mentions: mentions}), "2026-03-05.md 2026-04-05.md")

		january := view.Catalog().Find("2026-01-05.md").Span(0)
		past := wordQuery("heron")
		past.Filter.Until = january.To
		wantCandidates(t, view, past, "2026-01-05.md")
		boosted := wordQuery("heron", Scope{Shared: true, Limit: 1})
		boosted.Targets, boosted.TimeBoost = []calendar.Target{{Span: january, Weight: 1, Early: 1, Late: 1}}, 3
		wantCandidates(t, view, boosted, "2026-01-05.md")
	})
}

func TestBackendReturnsDocumentsWhole(t *testing.T) {
	eachBackend(t, func(t *testing.T, notes notebook, open func() Backend) {
		const odd = "a folder/笔记 #1?%2F+&.md"
		notes.write(t, odd, "# 数据库\n\n我们用 \"Postgres\" <b>\\</b>\n", "empty.md", "", "long.md", strings.Repeat("heron by the weir\n\n", 5000))
		for i := range 130 {
			notes.write(t, fmt.Sprintf("many/%d.md", i), fmt.Sprint("otter ", i))
		}
		wantSync(t, open(), SyncOptions{}, Report{Added: 133})
		view := viewNow(t, open())
		entries := slices.Clone(view.Catalog().Entries)
		slices.Reverse(entries)
		listing := succeed(notes.tree().Scan(nil))
		for i, doc := range succeed(view.Documents(t.Context(), entries)) {
			file, _ := listing.Find(entries[i].ID)
			if _, want := new(reader).read(file, nil); !slices.Equal(encode(doc.code), encode(want.code)) {
				t.Errorf("%s came back changed", file.ID)
			}
		}
		wantCandidates(t, view, wordQuery("数据库"), odd)
	})
}

func TestBackendViewOutlivesAChange(t *testing.T) {
	eachBackend(t, func(t *testing.T, notes notebook, open func() Backend) {
		notes.write(t, "one.md", "heron")
		view := viewNow(t, open())
		notes.write(t, "one.md", "otter", "two.md", "heron")
		wantSync(t, open(), SyncOptions{Full: true}, Report{Added: 1, Changed: 1})
		// It may ask to be replaced, but it may not mix two states.
		if got, err := view.Frequencies(t.Context(), []string{"heron", "otter"}); !errors.Is(err, ErrDamaged) && !slices.Equal(got, []int{1, 0}) {
			t.Errorf("the old view counts %v, %v", got, err)
		}
		if docs, err := view.Documents(t.Context(), view.Catalog().Entries); !errors.Is(err, ErrDamaged) && (err != nil || docs[0].Text != "heron") {
			t.Errorf("the old view reads %+v, %v", docs, err)
		}
	})
}

func TestBackendTakesSeveralWriters(t *testing.T) {
	eachBackend(t, func(t *testing.T, notes notebook, open func() Backend) {
		var writers sync.WaitGroup
		notes.write(t, "one.md", "heron", "two.md", "heron otter")
		for range 3 {
			b := open()
			writers.Go(func() {
				if _, err := b.Sync(t.Context(), SyncOptions{Full: true}); err != nil {
					t.Error(err)
				}
			})
		}
		writers.Wait()
		wantFrequencies(t, viewNow(t, open()), "heron otter", 2, 1)
	})
}

func TestBackendsAgreeOnRandomTrees(t *testing.T) {
	url, notes, dice := scratchIndex(t), notebook(t.TempDir()), random.New(random.NewPCG(8, 8))
	words := func(most int) string {
		var text []string
		for range 1 + dice.IntN(most) {
			text = append(text, fmt.Sprintf("word%c%c", 'a'+dice.IntN(1+dice.IntN(26)), 'k'+dice.IntN(3)))
		}
		return strings.Join(text, " ")
	}
	local := closeAfter(t, succeed(OpenLocal(notes.tree(), t.TempDir(), true)))
	pusher, queryNode := openTenant(t, url, "ada", notes.tree()), openTenant(t, url, "ada", corpus.Tree{})
	for range 4 {
		for range 60 {
			notes.write(t, fmt.Sprintf("2026-0%d-1%d.md", 1+dice.IntN(9), dice.IntN(10)), "# "+words(3)+"\n\n"+words(80))
		}
		notes.remove(t, viewNow(t, local).Catalog().Entries[0].ID)
		viewNow(t, pusher)
		want, got := viewNow(t, local), viewNow(t, queryNode)
		for range 15 {
			text := words(6)
			q := wordQuery(text, Scope{Shared: true, Limit: 1 + dice.IntN(20)}, Scope{Shared: true, Limit: 9, Mentions: [][]string{analysis.Terms(words(2))}})
			for i := range q.Terms {
				q.Terms[i].Weight = 0.1 + dice.Float64()
			}
			wantCandidates(t, got, q, entryIDs(succeed(want.Candidates(t.Context(), q))))
			wantFrequencies(t, got, text, succeed(want.Frequencies(t.Context(), analysis.Terms(text)))...)
		}
	}
}
