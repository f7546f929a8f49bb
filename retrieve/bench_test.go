package retrieve_test

import (
	"flag"
	"testing"

	"github.com/recall/recall/corpus"
	"github.com/recall/recall/index"
	"github.com/recall/recall/internal/eval"
	"github.com/recall/recall/retrieve"
)

// These are for profiling. cmd/bench makes the comparisons.
var benchSet = flag.String("set", "../testdata/eval/clinic", "a folder with tree and cases.jsonl, to benchmark on")

func benchSuite(b *testing.B) (retrieve.Options, []retrieve.SearchArgs) {
	suites, err := eval.Load(*benchSet, b.TempDir())
	if err != nil {
		b.Fatal(err)
	}
	var questions []retrieve.SearchArgs
	for _, c := range suites[0].Cases {
		questions = append(questions, retrieve.SearchArgs{Query: c.Query, Route: c.ForceRoute})
	}
	return retrieve.Options{Roots: []corpus.Root{{Dir: suites[0].Tree}}, StateDir: b.TempDir()}, questions
}

func openIndexed(b *testing.B, options retrieve.Options, full bool) *retrieve.Engine {
	engine, err := retrieve.Open(options)
	if err == nil {
		_, err = engine.Index(b.Context(), index.SyncOptions{Full: full})
	}
	if err != nil {
		b.Fatal(err)
	}
	return engine
}

func BenchmarkFullIndex(b *testing.B) {
	options, _ := benchSuite(b)
	for b.Loop() {
		openIndexed(b, options, true).Close()
	}
}

func BenchmarkWarmSearch(b *testing.B) {
	options, questions := benchSuite(b)
	options.Watch = true
	engine := openIndexed(b, options, false)
	defer engine.Close()
	for i := 0; b.Loop(); i++ {
		mustSearch(b, engine, questions[i%len(questions)])
	}
}

func BenchmarkOpenAndSearch(b *testing.B) {
	options, questions := benchSuite(b)
	openIndexed(b, options, false).Close()
	for i := 0; b.Loop(); i++ {
		engine, err := retrieve.Open(options)
		if err != nil {
			b.Fatal(err)
		}
		mustSearch(b, engine, questions[i%len(questions)])
		engine.Close()
	}
}
