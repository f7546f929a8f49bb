package index

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/recall/recall/corpus"
)

func impatientCluster(options ClusterOptions) *Cluster {
	c := succeed(NewCluster(options))
	c.client.firstPause = 200 * time.Microsecond
	return c
}

func openTenant(t *testing.T, url, tenant string, tree corpus.Tree) Backend {
	return closeAfter(t, succeed(succeed(NewCluster(ClusterOptions{URL: url})).Open(tenant, tree, false)))
}

// through opens a tenant by way of a proxy. meddle answers a request itself, or calls forward.
func through(t *testing.T, index string, tree corpus.Tree, meddle func(w http.ResponseWriter, r *http.Request, body []byte, forward func())) Backend {
	target := succeed(url.Parse(index))
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: target.Scheme, Host: target.Host})
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		meddle(w, r, body, func() { proxy.ServeHTTP(w, r) })
	}))
	t.Cleanup(server.Close)
	return closeAfter(t, succeed(impatientCluster(ClusterOptions{URL: server.URL + target.Path}).Open("ada", tree, false)))
}

func tell(t *testing.T, url, method, path, body string) (reply struct{ Count int }) {
	t.Helper()
	if err := succeed(newClient(ClusterOptions{URL: url})).call(t.Context(), request{method: method, path: path, body: []byte(body)}, &reply); err != nil {
		t.Fatal(err)
	}
	return reply
}

// wantRecords checks that the index holds a head, a catalogue, so many files and nothing else.
func wantRecords(t *testing.T, url string, files int) {
	t.Helper()
	tell(t, url, http.MethodPost, "/_refresh", "")
	if got := tell(t, url, http.MethodGet, "/_count", "").Count; got != files+2 {
		t.Errorf("the index holds %d documents; want %d", got, files+2)
	}
}

func wantFailure(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got %v; want an error with %q", err, text)
	}
}

func viewError(t *testing.T, b Backend) error {
	_, err := b.View(t.Context())
	return err
}

func TestOpenSearchAnswersWithoutFiles(t *testing.T) {
	url := scratchIndex(t)
	notes := notebook(t.TempDir()).write(t, "MEMORY.md", "heron", "memory/2026-01-05.md", "otter", "SOUL.md", "vole")
	if err := os.Symlink("nowhere", filepath.Join(string(notes), "broken.md")); err != nil {
		t.Fatal(err)
	}
	queryNode := openTenant(t, url, "ada", corpus.Tree{})
	wantFailure(t, viewError(t, queryNode), "never been pushed")
	_, err := queryNode.Sync(t.Context(), SyncOptions{})
	wantFailure(t, err, "no tree to push")

	want, got := viewNow(t, openTenant(t, url, "ada", notes.tree())).Catalog(), viewNow(t, queryNode).Catalog()
	if len(want.Skipped) == 0 || len(want.Layouts) == 0 {
		t.Fatalf("the tree shows too little: %+v", want)
	}
	if want.listing = nil; !reflect.DeepEqual(got, want) {
		t.Errorf("the query node has %+v; want %+v", got, want)
	}
	if viewNow(t, queryNode).Catalog() != got {
		t.Error("an unchanged catalogue was fetched again")
	}
	wantFailure(t, viewError(t, openTenant(t, url, "bob", corpus.Tree{})), "never been pushed")

	// The same generation number in a new index is not the same generation.
	deleteIndex(t, url)
	viewNow(t, openTenant(t, url, "ada", notes.write(t, "MEMORY.md", "stoat").tree()))
	wantFrequencies(t, viewNow(t, queryNode), "heron stoat", 0, 1)
}

func TestOpenSearchKeepsTenantsApart(t *testing.T) {
	url := scratchIndex(t)
	cluster := succeed(NewCluster(ClusterOptions{URL: url}))
	cluster.catalogs.limit = 15 // room for one
	ada := openTenant(t, url, "ada", notebook(t.TempDir()).write(t, "note.md", "heron").tree())
	other := openTenant(t, url, "Ada", notebook(t.TempDir()).write(t, "note.md", "heron otter", "more.md", "heron").tree())
	wantSync(t, ada, SyncOptions{}, Report{Added: 1})
	wantSync(t, other, SyncOptions{}, Report{Added: 2})
	wantSync(t, ada, SyncOptions{Full: true}, Report{Unchanged: 1})
	for range 2 {
		wantFrequencies(t, viewNow(t, succeed(cluster.Open("ada", corpus.Tree{}, false))), "heron otter", 1, 0)
		wantFrequencies(t, viewNow(t, succeed(cluster.Open("Ada", corpus.Tree{}, false))), "heron otter", 2, 1)
	}
	if n := len(cluster.catalogs.tenants); n != 1 || cluster.catalogs.files > cluster.catalogs.limit {
		t.Errorf("the cache holds %d tenants and weighs %d", n, cluster.catalogs.files)
	}
}

func TestOpenSearchPassesTheResultWindow(t *testing.T) {
	url, notes := scratchIndex(t), notebook(t.TempDir())
	for i := range 20 {
		notes.write(t, fmt.Sprint(i, ".md"), "heron")
	}
	view := viewNow(t, openTenant(t, url, "ada", notes.tree()))
	tell(t, url, http.MethodPut, "/_settings", `{"max_result_window": 5}`)
	terms := make([]string, 12_000)
	for i := range terms {
		terms[i] = fmt.Sprint("guess", i)
	}
	if got := succeed(view.Frequencies(t.Context(), append(terms, "heron"))); got[0] != 0 || got[len(terms)] != 20 {
		t.Errorf("a guess is in %d files and the word in %d", got[0], got[len(terms)])
	}
}

func TestOpenSearchPushMayStopAtAnyRequest(t *testing.T) {
	url, notes := scratchIndex(t), notebook(t.TempDir())
	mender, queryNode := openTenant(t, url, "ada", notes.tree()), openTenant(t, url, "ada", corpus.Tree{})
	for allowed, finished := int32(0), false; !finished; allowed++ {
		notes.write(t, "one.md", "heron", "two.md", "heron")
		succeed(mender.Sync(t.Context(), SyncOptions{}))
		notes.write(t, "one.md", "otter", "two.md", "otter")
		ctx, kill := context.WithCancel(t.Context())
		var requests atomic.Int32
		_, err := through(t, url, notes.tree(), func(w http.ResponseWriter, _ *http.Request, _ []byte, forward func()) {
			if requests.Add(1) <= allowed {
				forward()
				return
			}
			kill()
			w.WriteHeader(http.StatusBadGateway)
		}).Sync(ctx, SyncOptions{Full: true})
		kill()
		finished = err == nil
		if got := fmt.Sprint(succeed(viewNow(t, queryNode).Frequencies(t.Context(), []string{"heron", "otter"}))); got != "[0 2]" && (finished || got != "[2 0]") {
			t.Errorf("after %d requests the counts are %s", allowed, got)
		}
		succeed(mender.Sync(t.Context(), SyncOptions{}))
		wantRecords(t, url, 2)
	}
}

func TestOpenSearchOvertakenPushStartsAgain(t *testing.T) {
	url := scratchIndex(t)
	rival := openTenant(t, url, "ada", notebook(t.TempDir()).write(t, "rival.md", "otter").tree())
	var heads atomic.Int32
	slow := through(t, url, notebook(t.TempDir()).write(t, "slow.md", "heron").tree(), func(_ http.ResponseWriter, r *http.Request, _ []byte, forward func()) {
		if strings.Contains(r.URL.Path, "/_doc/") && heads.Add(1) <= 2 { // when creating the head, and when replacing it
			if _, err := rival.Sync(r.Context(), SyncOptions{Full: true}); err != nil {
				t.Error(err)
			}
		}
		forward()
	})
	wantSync(t, slow, SyncOptions{}, Report{Added: 1})
	wantCandidates(t, viewNow(t, openTenant(t, url, "ada", corpus.Tree{})), wordQuery("heron otter"), "slow.md")
	wantRecords(t, url, 1)
}

func TestOpenSearchSendsOnlyWhatChanged(t *testing.T) {
	url := scratchIndex(t)
	const dated = "---\nupdated: 2026-01-05\n---\nheron"
	notes := notebook(t.TempDir()).write(t, "kept.md", "vole", "touched.md", dated, "edited.md", "otter")
	var sent atomic.Int32
	b := through(t, url, notes.tree(), func(_ http.ResponseWriter, _ *http.Request, body []byte, forward func()) {
		sent.Add(int32(bytes.Count(body, []byte(`"counts":"`))))
		forward()
	})
	viewNow(t, b)
	notes.write(t, "touched.md", dated, "edited.md", "stoat")
	if viewNow(t, b); sent.Load() != 4 {
		t.Errorf("%d files were sent; want three and then one", sent.Load())
	}
	b.Close()
	wantRecords(t, url, 3)
}

func TestOpenSearchRetriesWhatIsRejected(t *testing.T) {
	url := scratchIndex(t)
	notes := notebook(t.TempDir()).write(t, "one.md", "heron", "two.md", "heron", "three.md", "heron", "huge.md", "otter "+fmt.Sprint(rand.New(rand.NewPCG(8, 8)).Perm(2000)))
	var requests, bulks atomic.Int32
	b := through(t, url, notes.tree(), func(w http.ResponseWriter, r *http.Request, body []byte, forward func()) {
		switch items := bytes.Count(body, []byte(`{"index":{`)); {
		case requests.Add(1)%3 == 0:
			w.WriteHeader(http.StatusTooManyRequests)
		case len(body) > 8000:
			w.WriteHeader(http.StatusRequestEntityTooLarge)
		case items > 0 && bulks.Add(1)%2 == 1:
			// Only the first item is passed on.
			first := bytes.Join(bytes.SplitAfterN(body, []byte("\n"), 3)[:2], nil)
			tell(t, url, http.MethodPost, "/_bulk?"+r.URL.RawQuery, string(first))
			fmt.Fprintf(w, `{"items":[{"index":{"status":201}}%s]}`, strings.Repeat(`,{"index":{"status":429,"error":{"type":"rejected_execution_exception"}}}`, items-1))
		default:
			forward()
		}
	})
	wantSync(t, b, SyncOptions{}, Report{Added: 3})
	view := viewNow(t, b)
	wantFrequencies(t, view, "heron otter", 3, 0)
	if why := view.Catalog().WhyAbsent("huge.md"); !strings.Contains(why, "larger than the cluster takes") {
		t.Errorf("huge.md is absent because %s", why)
	}
}

func TestOpenSearchWarnsWhenItCannotPush(t *testing.T) {
	url, notes := scratchIndex(t), notebook(t.TempDir()).write(t, "one.md", "heron")
	b := openTenant(t, url, "ada", notes.tree())
	wantSync(t, b, SyncOptions{}, Report{Added: 1})
	tell(t, url, http.MethodPut, "/_settings", `{"blocks.write": true}`) // each item of a bulk request then fails
	notes.write(t, "two.md", "heron")
	_, err := b.Sync(t.Context(), SyncOptions{})
	wantFailure(t, err, "cluster_block_exception")
	stale := viewNow(t, b)
	if wantFrequencies(t, stale, "heron", 1); !strings.Contains(fmt.Sprint(stale.Catalog().Warnings), "could not be pushed") {
		t.Errorf("a stale view warns %q", stale.Catalog().Warnings)
	}
	tell(t, url, http.MethodPut, "/_settings", `{"blocks.write": false}`)
	wantFrequencies(t, viewNow(t, b), "heron", 2)
}

func TestOpenSearchNeverAnswersInPart(t *testing.T) {
	url := scratchIndex(t)
	viewNow(t, openTenant(t, url, "ada", notebook(t.TempDir()).write(t, "one.md", "heron").tree()))
	for answer, want := range map[string]string{
		`{"timed_out":true,"_shards":{"total":1,"successful":1}}`: "would be partial",
		`{"_shards":{"total":1,"successful":0,"failed":1}}`:       "would be partial",
		`{}`: "would be partial",
		`{"_shards":{"total":1,"successful":1},"aggregations":{"lines":{"value":[""]}}}`:       "no longer holds",
		`{"_shards":{"total":1,"successful":1},"aggregations":{"lines":{"value":["7 9 1;"]}}}`: "not what OpenSearch would give",
	} {
		view := viewNow(t, through(t, url, corpus.Tree{}, func(w http.ResponseWriter, r *http.Request, _ []byte, forward func()) {
			if !strings.HasSuffix(r.URL.Path, "/_search") {
				forward()
				return
			}
			fmt.Fprint(w, answer)
		}))
		_, err := view.Candidates(t.Context(), wordQuery("heron"))
		wantFailure(t, err, want)
	}
	tell(t, url, http.MethodPost, "/_close", "")
	wantFailure(t, viewError(t, succeed(impatientCluster(ClusterOptions{URL: url}).Open("ada", corpus.Tree{}, false))), "index_closed_exception")
}

func TestOpenSearchRebuildsWhatItCannotRead(t *testing.T) {
	url, notes := scratchIndex(t), notebook(t.TempDir()).write(t, "one.md", "heron")
	pusher := openTenant(t, url, "ada", notes.tree())
	erase := func(keys string) {
		tell(t, url, http.MethodPost, "/_delete_by_query?refresh=true", `{"query": {"range": {"key": {"`+keys+`": 0}}}}`)
	}
	wantSync(t, pusher, SyncOptions{}, Report{Added: 1})

	tell(t, url, http.MethodPut, "/_doc/ada%2Fhead?routing=ada", string(succeed(json.Marshal(head{Tenant: "ada", Format: "older", Generation: 1}))))
	wantFailure(t, viewError(t, openTenant(t, url, "ada", corpus.Tree{})), "another format")
	wantSync(t, pusher, SyncOptions{}, Report{Added: 1})

	erase("lt")
	wantFailure(t, viewError(t, openTenant(t, url, "ada", corpus.Tree{})), "damaged catalogue")
	wantSync(t, openTenant(t, url, "ada", notes.tree()), SyncOptions{}, Report{Added: 1})

	erase("gt")
	view := viewNow(t, pusher)
	_, err := view.Documents(t.Context(), view.Catalog().Entries)
	wantFailure(t, err, ErrDamaged.Error())
	wantCandidates(t, viewNow(t, pusher), wordQuery("heron"), "one.md")
}

func TestOpenSearchLeavesAForeignIndexAlone(t *testing.T) {
	url := scratchIndex(t)
	tell(t, url, http.MethodPut, "", "{}")
	wantFailure(t, viewError(t, openTenant(t, url, "ada", notebook(t.TempDir()).write(t, "one.md", "heron").tree())), "not made by this version")
	tell(t, url, http.MethodPost, "/_refresh", "")
	if n := tell(t, url, http.MethodGet, "/_count", "").Count; n != 0 {
		t.Errorf("%d documents were written", n)
	}
}
