package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/recall/recall/corpus"
	"github.com/recall/recall/index"
	"github.com/recall/recall/internal/eval"
	"github.com/recall/recall/internal/meaning"
	"github.com/recall/recall/internal/model"
	"github.com/recall/recall/internal/search"
	"github.com/recall/recall/retrieve"
	"github.com/recall/recall/route"
)

// data is what one fit may learn from.
type data struct {
	model       string // the embedding model's file, if the weights are for a search with it
	keep        string // where vectors outlast the run
	trees       []*tree
	pairs       []*tree
	retirements []*tree  // pairs in which a name is removed or renamed, or only seems to be
	guarded     []*tree  // small ones, which teach the guard and nothing else
	prompts     []sample // with no tree yet
	passages    []*sample
}

type tree struct {
	set, name string
	engine    *retrieve.Engine
	view      index.View
	cases     []*sample
	verdicts  []verdict
	terms     []string // all that it uses, sorted
}

// A sample is a case to be searched in a tree.
type sample struct {
	eval.Case
	tree     *tree
	cues     []string
	vector   []float64
	missing  float64 // the share of the vectors that it is searched without
	asked    []askedTerm
	borrowed bool // it was labelled for the other face
	extra    bool // it was written here for another set's tree, and is left out of that set's figures
}

// anyRoute labels a prompt that needs memory, be it the user's or a project's.
const anyRoute route.Route = "any"

// promptRoutes says what the prompts in each file of a set's prompts folder need. They come with no tree.
var promptRoutes = []struct {
	kind  string
	route route.Route
}{
	{"chat", route.None}, {"general", route.None}, {"textbook", route.None}, {"task", route.None},
	{"user", route.User}, {"project", route.ProjectMemory}, {"which-project", route.ProjectMemory},
	{"lesson", anyRoute}, {"keywords", anyRoute}, {"order", ""},
}

func (d *data) load(ctx context.Context, sets []string, scratch string) error {
	for _, set := range sets {
		if err := d.openSet(ctx, set, scratch, &d.trees); err != nil {
			return err
		}
		if _, err := os.Stat(filepath.Join(set, "guarded")); err == nil {
			if err := d.openSet(ctx, filepath.Join(set, "guarded"), scratch, &d.guarded); err != nil {
				return err
			}
		}
	}
	for _, set := range sets {
		if err := errors.Join(d.readTexts(set), d.readCases(set), d.readVerdicts(set),
			d.readPairs(ctx, filepath.Join(set, "pairs"), scratch, &d.pairs), d.readPairs(ctx, filepath.Join(set, "retirements"), scratch, &d.retirements)); err != nil {
			return err
		}
	}
	slices.SortStableFunc(d.trees, func(a, b *tree) int { return cmp.Or(cmp.Compare(a.set, b.set), cmp.Compare(a.name, b.name)) })
	return d.read(ctx)
}

func (d *data) openSet(ctx context.Context, set, scratch string, trees *[]*tree) error {
	suites, err := eval.Load(set, scratch)
	for _, suite := range suites {
		t, err := d.openTree(ctx, filepath.Base(set), suite, scratch)
		if err != nil {
			return fmt.Errorf("%s in %s: %w", suite.Name, set, err)
		}
		*trees = append(*trees, t)
	}
	return err
}

func (d *data) openTree(ctx context.Context, set string, suite eval.Suite, scratch string) (*tree, error) {
	if suite.Tree == "" {
		return nil, errors.New("its cases have no tree; put one beside them, in a folder called tree")
	}
	if err := dateAll(&suite); err != nil {
		return nil, err
	}
	dir, err := suite.Prepare(scratch)
	if err != nil {
		return nil, err
	}
	backend, err := index.OpenLocal(corpus.Tree{Roots: []corpus.Root{{Dir: dir}}}, filepath.Join(scratch, "state"), true)
	if err != nil {
		return nil, err
	}
	if d.model != "" {
		backend = keeper{backend, filepath.Join(d.keep, set+"-"+suite.Name)}
	}
	t := &tree{set: set, name: suite.Name}
	if t.engine, err = retrieve.Open(retrieve.Options{Backend: backend, Model: d.model}); err != nil {
		return nil, err
	}
	for _, c := range suite.Cases {
		t.cases = append(t.cases, &sample{Case: c, tree: t})
	}
	if _, err := t.engine.Index(ctx, index.SyncOptions{}); err != nil {
		return nil, err
	}
	if t.view, err = backend.View(ctx); err != nil {
		return nil, err
	}
	t.terms, err = termsIn(ctx, t.view)
	return t, err
}

// A keeper is a back end whose vectors lie in a folder that does not depend on where its tree was copied to.
type keeper struct {
	index.Backend
	dir string
}

func (k keeper) VectorFolder(model string) string { return k.dir + "-" + model }

// dateAll gives every file a modification time, since those of a checkout would make each fit differ.
func dateAll(suite *eval.Suite) error {
	if suite.Dates == nil {
		suite.Dates = make(map[string]time.Time)
	}
	return fs.WalkDir(os.DirFS(suite.Tree), ".", func(name string, entry fs.DirEntry, err error) error {
		if _, dated := suite.Dates[name]; err == nil && !dated && entry.Type().IsRegular() {
			suite.Dates[name] = time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)
		}
		return err
	})
}

// readTexts reads the labelled prompts and passages of a set, one a line.
func (d *data) readTexts(set string) (err error) {
	lines := func(folder, kind string) (found []string) {
		text, failed := os.ReadFile(filepath.Join(set, folder, kind+".txt"))
		if !errors.Is(failed, fs.ErrNotExist) {
			err = errors.Join(err, failed)
		}
		return strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	}
	for _, file := range promptRoutes {
		for _, line := range lines("prompts", file.kind) {
			d.prompts = append(d.prompts, sample{Case: eval.Case{Kind: file.kind, Query: line, Route: file.route}, cues: cuesOf(line)})
		}
	}
	for _, kind := range passageKinds {
		for n, line := range lines("passages", kind) {
			d.passages = append(d.passages, passageSample(kind, line, n))
		}
	}
	return err
}

// readCases adds the cases in two of a set's folders to the trees that they are named after, which may be another set's.
func (d *data) readCases(set string) error {
	for _, t := range d.trees {
		for _, folder := range []string{"questions", "calls"} { // calls last, since some fits take every nth case
			suites, err := eval.Load(filepath.Join(set, folder, t.name+".jsonl"), "")
			if errors.Is(err, fs.ErrNotExist) {
				continue
			} else if err != nil {
				return err
			}
			for _, c := range suites[0].Cases {
				t.cases = append(t.cases, &sample{Case: c, tree: t, extra: c.Face != eval.Tool})
			}
		}
	}
	return nil
}

// read notes of each case what no weight changes: its cues, and which of its terms the answer repeats.
func (d *data) read(ctx context.Context) error {
	cases := filter(d.cases(), func(s *sample) bool { return s.Face != eval.Tool })
	// As a call a prompt is read whole, whatever the weights.
	calls, err := each(ctx, asCalls(cases), func(*sample) *model.Weights { return seed(false) }, func(call *sample, got outcome) *sample {
		if got.Result != nil {
			call.cues, call.asked = got.Question.Cues, askedTerms(call, got)
		}
		return call
	})
	for i := 0; err == nil && i < len(cases); i++ {
		cases[i].cues, cases[i].asked = calls[i].cues, calls[i].asked
	}
	if err != nil || d.model == "" {
		return err
	}
	return d.encode(ctx)
}

func (d *data) close() {
	for _, t := range slices.Concat(d.trees, d.pairs, d.retirements, d.guarded) {
		t.view.Close()
		t.engine.Close()
	}
}

func (d *data) only(wanted func(*tree) bool) *data {
	some := *d
	some.trees = filter(d.trees, wanted)
	return &some
}

func (d *data) sets() (names []string) {
	for _, t := range d.trees {
		names = append(names, t.set)
	}
	return slices.Compact(names)
}

func (d *data) cases() (samples []*sample) {
	for _, t := range d.trees {
		samples = append(samples, t.cases...)
	}
	return samples
}

// scored returns the cases that count in figures.
func (d *data) scored() []*sample {
	return filter(d.cases(), func(s *sample) bool { return !s.extra && (s.Face != eval.Tool || d.model == "") })
}

// dealtPrompts gives a tree to each prompt whose route is the same in any.
func (d *data) dealtPrompts() (samples []*sample) {
	for i, prompt := range d.prompts {
		if prompt.tree = d.trees[i%len(d.trees)]; prompt.Route != "" && prompt.Route != anyRoute {
			samples = append(samples, &prompt)
		}
	}
	return samples
}

// asCalls turns the hook's prompts into searches.
func asCalls(samples []*sample) (calls []*sample) {
	for _, s := range samples {
		call := *s
		call.Face, call.borrowed = eval.Search, s.IsUnasked()
		calls = append(calls, &call)
	}
	return calls
}

func filter[T any](items []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !wanted(item) })
}

// outcome is a search with the value of every stage.
type outcome struct {
	*search.Result
	answer *retrieve.SearchResult
}

// today is the day on which every case without asOf is asked.
var today = time.Date(2026, time.December, 1, 12, 0, 0, 0, time.UTC)

// each searches for samples on all cores, and returns what look makes of each, in their order.
func each[T any](ctx context.Context, samples []*sample, weights func(*sample) *model.Weights, look func(*sample, outcome) T) ([]T, error) {
	results := make([]T, len(samples))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, s := range samples {
		group.Go(func() error {
			trial := &search.Trial{Weights: weights(s)}
			answer, err := s.Ask(search.WithTrial(meaning.WithMissing(ctx, s.missing), trial), s.tree.engine, today)
			if err != nil {
				return fmt.Errorf("case %s/%s: %w", s.tree.name, s.ID, err)
			}
			results[i] = look(s, outcome{trial.Result, answer})
			return nil
		})
	}
	return results, group.Wait()
}
