package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
)

// A trial runs the rows on one tree. Within a row the programs take turns, so that any drift of the machine falls on all alike.
type trial struct {
	options
	sandbox
	tree   tree
	tools  tools
	report *report
	fts5   *fts5
}

func (t *trial) run(ctx context.Context, progress io.Writer) (err error) {
	t.report.trees = append(t.report.trees, fmt.Sprintf("%s, %d files, %s, %d questions", t.tree.source, len(t.tree.files), megabytes(t.tree.bytes), len(t.tree.questions)))
	_ = t.command(ctx, "sync").Run() // or the new tree is written back in the middle of a row
	if t.tools.sqlite != "" && (t.wants("index") || t.wants("warm") || t.wants("change")) {
		if t.fts5, err = startFTS5(ctx, t.sandbox, t.tools.python, t.tree.dir); err != nil {
			return err
		}
		defer t.fts5.stop()
	}
	for _, step := range []struct {
		name   string
		wanted bool
		run    func(context.Context) error
	}{
		{"full index", true, t.index},
		{"one-shot commands", t.wants("search") || t.wants("hook"), t.oneShot},
		{"warm searches", t.wants("warm"), t.warm},
		{"searches after a change", t.wants("change"), t.change},
	} {
		if step.wanted && err == nil {
			fmt.Fprintf(progress, "%d files: %s\n", len(t.tree.files), step.name)
			err = step.run(ctx)
		}
	}
	return err
}

func (t *trial) wants(row string) bool { return slices.Contains(t.rows, row) }

func (t *trial) withQmd() bool {
	return t.tools.qmd != "" && len(t.tree.files) <= t.qmdMax && (t.wants("index") || t.wants("search") || t.wants("hook"))
}

func (t *trial) add(work string, ours *sample, peer string, theirs *sample, targets ...target) {
	t.report.rows = append(t.report.rows, row{len(t.tree.files), work, peer, ours, theirs, targets})
}

// index also leaves the indexes that the later rows search.
func (t *trial) index(ctx context.Context) error {
	var ours, qmd, fts sample
	for range t.builds {
		err := errors.Join(os.RemoveAll(t.state()), os.RemoveAll(t.home()), os.Mkdir(t.home(), 0o700))
		if err == nil {
			err = ours.run(t.command(ctx, t.recall, "index"))
		}
		if err == nil && t.withQmd() {
			err = qmd.run(t.command(ctx, "qmd", "collection", "add", t.tree.dir, "--name", "bench"))
		}
		if err != nil || !t.wants("index") {
			return err
		}
		if err := t.fts5.insert(&fts); err != nil {
			return err
		}
	}
	t.add("Full index", &ours, "`qmd collection add`", &qmd, medianWithin(10_000, 1, 4))
	t.add("Full index", &ours, "FTS5 bare insert", &fts, medianWithin(10_000, 3, 1), peakUnder(100_000, 500<<20))
	if smaller := t.report.lastBuild; smaller.files > 0 && smaller.files < len(t.tree.files) {
		scaled := smaller.ours.scaled(float64(len(t.tree.files)) / float64(smaller.files))
		t.add("Full index", &ours, fmt.Sprintf("recall at %d files, scaled up", smaller.files), scaled, noSlower(100_000, "linear"))
	}
	t.report.lastBuild = row{files: len(t.tree.files), ours: &ours}
	return nil
}

type hookEvent struct {
	Event   string `json:"hook_event_name"`
	Session string `json:"session_id"`
	Cwd     string `json:"cwd"`
	Prompt  string `json:"prompt"`
}

func (t *trial) oneShot(ctx context.Context) error {
	var search, hook, qmd, rg sample
	for i := range 1 + t.runs {
		if i == 1 { // the first round only fills the page cache
			search, hook, qmd, rg = sample{}, sample{}, sample{}, sample{}
		}
		q := t.tree.question(i * 7) // spread over the list, and over both routes
		var errs []error
		if t.wants("search") {
			errs = append(errs, search.run(t.command(ctx, t.recall, "search", "--route", q.Route, "--", q.Query)))
		}
		if t.wants("hook") {
			// A new conversation each time, or the hook would leave out what it has already said.
			event, err := json.Marshal(hookEvent{"UserPromptSubmit", fmt.Sprint("bench-", i), t.dir, q.Query})
			cmd := t.command(ctx, t.recall, "hook")
			cmd.Stdin = bytes.NewReader(event)
			errs = append(errs, err, hook.run(cmd))
		}
		if t.withQmd() {
			errs = append(errs, qmd.run(t.command(ctx, "qmd", "search", q.Query, "-n", "5")))
		}
		if t.tools.rg != "" {
			errs = append(errs, rg.run(t.command(ctx, "rg", "-li", q.word(), t.tree.dir)))
		}
		if err := errors.Join(errs...); err != nil {
			return err
		}
	}
	for i, ours := range []*sample{&search, &hook} {
		if name := []string{"search", "hook"}[i]; t.wants(name) {
			t.add("One-shot `recall "+name+"`", ours, "`qmd search`", &qmd, medianWithin(1000, 1, 15))
			t.add("One-shot `recall "+name+"`", ours, "`rg -li WORD`", &rg, medianWithin(10_000, 1, 1))
		}
	}
	return nil
}

// warmServer has opened its index, but has heard none of the questions.
func (t *trial) warmServer(ctx context.Context) (*server, error) {
	s, err := startServer(ctx, t.sandbox, t.recall)
	for i := 0; err == nil && i < 20; i++ {
		_, err = s.search(question{fmt.Sprint("note ", i), "user"}, new(sample))
	}
	return s, err
}

const fts5Query = "FTS5 bare top 5"

// warm reports new and repeated questions apart, since a server caches the postings of terms it has seen.
func (t *trial) warm(ctx context.Context) error {
	s, err := t.warmServer(ctx)
	if err != nil {
		return err
	}
	defer s.stop()
	var ours, fts [2]sample
	for pass := range ours {
		for _, q := range t.tree.questions {
			_, err := s.search(q, &ours[pass])
			if err = errors.Join(err, t.fts5.search(q, &fts[pass])); err != nil {
				return err
			}
		}
	}
	for pass, work := range []string{"Warm `memory_search`, new question", "Warm `memory_search`, repeated question"} {
		ours[pass].peak = s.stop()
		t.add(work, &ours[pass], fts5Query, &fts[pass], medianWithin(10_000, 1, 3), tailUnderMedian(10_000), medianWithin(100_000, 1, 5))
	}
	return nil
}

// change times the same questions, each right after an edit, before and after many such edits.
func (t *trial) change(ctx context.Context) error {
	s, err := t.warmServer(ctx)
	if err != nil {
		return err
	}
	defer s.stop()
	random, edits := rand.New(rand.NewPCG(2, 2)), 0
	series := func(count int, ours *sample, peer *fts5, theirs *sample) error {
		for i := range count {
			edits++
			if err := appendTo(t.tree.files[random.IntN(len(t.tree.files))], fmt.Sprintf("\n- The locker is now marker%d.\n", edits)); err != nil {
				return err
			}
			_, err := s.search(t.tree.question(i), ours)
			if err = errors.Join(err, peer.search(t.tree.question(i), theirs)); err != nil {
				return err
			}
		}
		return nil
	}
	var first, later, ftsFirst, ftsLater sample
	count := min(t.changes, len(t.tree.questions))
	err = errors.Join(series(count, &first, t.fts5, &ftsFirst), series(t.changes, new(sample), nil, nil), series(count, &later, t.fts5, &ftsLater))
	if err != nil {
		return err
	}
	if err := t.checkFresh(s); err != nil {
		return err
	}
	first.peak = s.stop()
	later.peak = first.peak
	work := fmt.Sprintf("The same after %d more changes", t.changes)
	t.add("Search right after a change", &first, fts5Query, &ftsFirst, medianWithin(10_000, 1, 1))
	t.add(work, &later, fts5Query, &ftsLater, medianWithin(10_000, 1, 1))
	t.add(work, &later, "recall before them", &first, noSlower(10_000, "no slower"))
	return nil
}

// checkFresh makes sure that the speed was not bought by missing changes.
func (t *trial) checkFresh(s *server) error {
	const fact = "The last locker is zqmarker."
	if err := appendTo(t.tree.dir+"/bench-marker.md", fact); err != nil {
		return err
	}
	a, err := s.search(question{"zqmarker", "user"}, new(sample))
	if err == nil && !strings.Contains(a.Context, fact) {
		return errors.New("the server missed a change")
	}
	return err
}

func appendTo(name, text string) error {
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Close())
}
