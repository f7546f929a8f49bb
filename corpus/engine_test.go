package corpus_test

import (
	"testing"

	"github.com/recall/recall/corpus"
	"github.com/recall/recall/retrieve"
)

func open(t *testing.T, options retrieve.Options) *retrieve.Engine {
	options.StateDir = t.TempDir()
	engine, err := retrieve.Open(options)
	must(t, err)
	t.Cleanup(func() { must(t, engine.Close()) })
	return engine
}

func TestALayoutIsOnlyData(t *testing.T) {
	dir := scratch(t)
	write(t, dir,
		"clients/osprey/CLIENT", "", "clients/osprey/terms.md", "Invoices are due in 45 days.", "clients/osprey/digest.md", "Invoices are due soon.",
		"clients/petrel/CLIENT", "", "clients/petrel/terms.md", "Invoices are due in 10 days.")
	clients := corpus.Layout{
		Name: "clients", Has: []string{"CLIENT"}, Owner: corpus.OwnerRule{Folder: "."},
		Rules: []corpus.Rule{{Path: "digest.md", Skip: "it is generated"}, {Path: "**", Type: corpus.TypeProject}},
	}
	engine := open(t, retrieve.Options{Roots: []corpus.Root{{Dir: dir}}, Layouts: append(corpus.Layouts(), clients)})

	result, err := engine.Search(t.Context(), retrieve.SearchArgs{Query: "when are invoices due for Osprey?"})
	must(t, err)
	equal(t, result.SelectedProjectID, new("osprey"))
	equal(t, result.Refs.Files, []string{"clients/osprey/terms.md"})
	overview, err := engine.Overview(t.Context())
	must(t, err)
	equal(t, overview.Overview.Layouts, []corpus.Found{{Layout: "clients", Dir: "clients/osprey"}, {Layout: "clients", Dir: "clients/petrel"}})
}

func TestAServerFindsARootThatIsMadeAfterItStarted(t *testing.T) {
	dir := scratch(t)
	engine := open(t, retrieve.Options{Roots: []corpus.Root{{Name: "own", Dir: dir + "/data/memory", Optional: true}}, Watch: true})
	found := func() []string {
		result, err := engine.Search(t.Context(), retrieve.SearchArgs{Query: "what is my locker number?"})
		must(t, err)
		return result.Refs.Files
	}
	equal(t, found(), []string{})
	equal(t, found(), []string{})
	write(t, dir, "data/memory/locker.md", "My locker number is 5521.")
	equal(t, found(), []string{"own/locker.md"})
}
