package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"
)

// The trial of docs/scale.md. `.ci/opensearch trial` starts its cluster and sets these flags.
var (
	trialNodes   = flag.String("trial.nodes", "", "the addresses of a scratch cluster of two nodes")
	trialVictim  = flag.Int("trial.kill", 0, "the process of the second node")
	trialSet     = flag.String("trial.set", "", "a folder of tree/ and cases.jsonl")
	trialTenants = flag.Int("trial.tenants", 100, "how many tenants hold the tree")
)

type trial struct {
	*testing.T
	survivor  string   // the first node
	server    string   // recall serve
	questions []string // each the arguments of a search
	answers   []string // the context that Bleve gives for each
}

func TestTrial(t *testing.T) {
	if *trialNodes == "" || *trialVictim <= 0 {
		t.Skip("run .ci/opensearch trial")
	}
	r := &trial{T: t}
	r.survivor, _, _ = strings.Cut(*trialNodes, ",")
	tree := filepath.Join(*trialSet, "tree")
	r.askBleve(tree)

	host := newClusterHost(t, "RECALL_BACKEND="+*trialNodes+"/memory")
	clusterCall(t, http.MethodPut, r.survivor+"/_index_template/memory", "",
		`{"index_patterns": ["memory"], "template": {"settings": {"number_of_shards": 4, "number_of_replicas": 1}}}`)
	r.push(host, tree)
	r.report("/_cluster/health/memory?wait_for_status=green&filter_path=status,number_of_nodes,active_shards")
	r.report("/_cat/indices/memory?v&h=pri,rep,docs.count,pri.store.size,store.size")

	var tokens strings.Builder
	for tenant := range *trialTenants {
		fmt.Fprintf(&tokens, "tenant-%d %s\n", tenant, trialToken(tenant))
	}
	host.write("tokens", tokens.String())
	r.server = host.serve("--tenant-tokens tokens")
	r.searches("first search of each tenant", *trialTenants, 0)
	r.searches("warming up", 400, 1)
	r.searches("two nodes", 400, 2)

	time.AfterFunc(time.Second, func() {
		if victim, err := os.FindProcess(*trialVictim); err != nil || victim.Kill() != nil {
			t.Error("the node could not be killed")
		}
	})
	r.searches("one node killed after 1 s", 600, 3)
	r.report("/_cluster/health/memory?filter_path=status,number_of_nodes,active_shards")
	t.Log("a push to the survivor:", host.want(0, "unchanged", "index --full --tenant tenant-0 --root "+tree))
}

func trialToken(tenant int) string { return fmt.Sprintf("trial-token-%08d", tenant) }

func (r *trial) report(path string) { r.Log(clusterCall(r.T, http.MethodGet, r.survivor+path, "", "")) }

func (r *trial) askBleve(tree string) {
	cases, err := os.ReadFile(filepath.Join(*trialSet, "cases.jsonl"))
	if err != nil {
		r.Fatal(err)
	}
	r.server = newClusterHost(r.T).serve("--root " + tree)
	var times []time.Duration
	for lines := bufio.NewScanner(bytes.NewReader(cases)); lines.Scan(); {
		var c struct{ Query, ForceRoute string }
		if err := json.Unmarshal(lines.Bytes(), &c); err != nil {
			r.Fatal(err)
		}
		question, _ := json.Marshal(map[string]string{"query": c.Query, "route": c.ForceRoute, "asOf": "2030-01-01"})
		answer, took := r.search(0, string(question))
		r.questions, r.answers, times = append(r.questions, string(question)), append(r.answers, answer), append(times, took)
	}
	r.Log("Bleve:", percentiles(times[1:]))
}

func (r *trial) push(host *clusterHost, tree string) {
	var pushers errgroup.Group
	pushers.SetLimit(2)
	started, files := time.Now(), make([]int, *trialTenants)
	for tenant := range files {
		pushers.Go(func() error {
			_, err := fmt.Sscan(host.want(0, "added", fmt.Sprintf("index --tenant tenant-%d --root %s", tenant, tree)), &files[tenant])
			return err
		})
	}
	if err := pushers.Wait(); err != nil {
		r.Fatal(err)
	}
	total, took := files[0]*len(files), time.Since(started)
	r.Logf("pushed %d files in %v: %.0f a second", total, took.Round(time.Second), float64(total)/took.Seconds())
}

func (r *trial) search(tenant int, question string) (context string, took time.Duration) {
	started := time.Now()
	text := clusterCall(r.T, http.MethodPost, r.server+"/v1/memory_search", trialToken(tenant), question)
	took = time.Since(started)
	var reply struct {
		OK      bool
		Context string
	}
	if err := json.Unmarshal([]byte(text), &reply); err != nil || !reply.OK {
		r.Errorf("a search failed: %s", text)
	}
	return reply.Context, took
}

// searches asks each tenant other questions in each round, so that the cluster's request cache is no help.
func (r *trial) searches(name string, count, round int) {
	var times []time.Duration
	differing := 0
	for i := range count {
		tenant := i % *trialTenants
		question := (2*tenant + 10*round + i / *trialTenants) % len(r.questions)
		answer, took := r.search(tenant, r.questions[question])
		if times = append(times, took); answer != r.answers[question] {
			differing++
		}
	}
	if r.Logf("%s: %s; %d answers differ from Bleve's", name, percentiles(times), differing); differing > 0 {
		r.Fail()
	}
}

func percentiles(times []time.Duration) string {
	slices.Sort(times)
	at := func(percent int) time.Duration {
		return times[(len(times)-1)*percent/100].Round(100 * time.Microsecond)
	}
	return fmt.Sprintf("%d searches, p50 %v, p95 %v, slowest %v", len(times), at(50), at(95), at(100))
}
