package main

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/recall/recall/internal/eval"
	"github.com/recall/recall/route"
)

// A writtenPair is two notes, with or without a question about them: a fact that changed, or a look-alike.
type writtenPair struct {
	Kind, Query, Older, Newer string
	Stale, Current            string // of a change: the old value and the new
	Answer                    string // of a look-alike: older, newer or both
}

// treeSizes are those, in pairs, of the first trees that a file is cut into. Most people's memory is small.
var treeSizes = []int{1, 1, 1, 1, 1, 1, 2, 2, 3, 3, 5, 5, 10, 20}

// readPairs makes trees of each file in a folder. These trees teach conflicts and nothing else.
func (d *data) readPairs(ctx context.Context, folder, scratch string, trees *[]*tree) error {
	files, _ := filepath.Glob(filepath.Join(folder, "*.jsonl"))
	for _, file := range files {
		pairs, err := readLines[writtenPair](file)
		if err != nil {
			return err
		}
		// A file may list its changes first, so the pairs are dealt by their hash.
		slices.SortStableFunc(pairs, func(a, b writtenPair) int {
			return cmp.Compare(crc32.ChecksumIEEE([]byte(a.Older)), crc32.ChecksumIEEE([]byte(b.Older)))
		})
		for n := 0; len(pairs) > 0; n++ {
			size := len(pairs)
			if n < len(treeSizes) {
				size = min(size, treeSizes[n])
			}
			t, err := d.plant(ctx, fmt.Sprint(strings.TrimSuffix(filepath.Base(file), ".jsonl"), n), pairs[:size], scratch)
			if err != nil {
				return err
			}
			*trees, pairs = append(*trees, t), pairs[size:]
		}
	}
	return nil
}

// plant writes each pair as two notes, some days or months apart.
func (d *data) plant(ctx context.Context, name string, pairs []writtenPair, scratch string) (t *tree, err error) {
	var verdicts []verdict
	suite := eval.Suite{Name: name}
	if suite.Tree, err = os.MkdirTemp(scratch, "pairs"); err != nil {
		return nil, err
	}
	for n, pair := range pairs {
		older, newer, apart := fmt.Sprintf("%03d.md", n), fmt.Sprintf("%03d.md", n+len(pairs)), 2+len(pair.Newer)*7%120
		for i, note := range [][2]string{{older, pair.Older}, {newer, pair.Newer}} {
			date := time.Date(2026, time.January, 1+n+apart*i, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
			text := "---\ndate: " + date + "\n---\n" + note[1] + "\n"
			if apart%8 == 0 { // as in a copy of undated notes
				text = note[1] + "\n"
			}
			if err := os.WriteFile(filepath.Join(suite.Tree, note[0]), []byte(text), 0o600); err != nil {
				return nil, err
			}
		}
		if pair.Query != "" {
			suite.Cases = append(suite.Cases, pair.asCase(older, newer))
		} else {
			verdicts = append(verdicts, verdict{Older: older, Newer: newer, Real: pair.Stale != ""})
		}
	}
	if t, err = d.openTree(ctx, pairsSet, suite, scratch); err == nil {
		t.verdicts = verdicts
	}
	return t, err
}

const pairsSet = "pairs"

func (p writtenPair) asCase(older, newer string) eval.Case {
	c := eval.Case{ID: older, Kind: p.Kind, Query: p.Query, ForceRoute: route.User, Files: []string{newer}, NoConflict: p.Stale == ""}
	switch {
	case p.Stale != "":
		c.Older, c.Newer, c.Stale, c.Evidence = older, newer, []string{p.Stale}, []string{p.Current}
	case p.Answer == "older":
		c.Files = []string{older}
	case p.Answer == "both":
		c.Files = []string{newer, older}
	}
	return c
}

// readLines reads a file with one JSON object a line.
func readLines[T any](file string) (all []T, err error) {
	text, err := os.ReadFile(file)
	for line := range bytes.Lines(text) {
		var one T
		if err := json.Unmarshal(line, &one); err != nil {
			return nil, fmt.Errorf("%s line %d: %w", file, len(all)+1, err)
		}
		all = append(all, one)
	}
	return all, err
}

// disputed returns every case that can teach something of conflicts.
func (d *data) disputed() []*sample { return append(d.scored(), (&data{trees: d.pairs}).cases()...) }
