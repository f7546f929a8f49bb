package main

import (
	"strings"
	"testing"
	"time"
)

func sampleOf(milliseconds ...time.Duration) *sample {
	s := new(sample)
	for _, ms := range milliseconds {
		s.add(ms*time.Millisecond, true)
	}
	return s
}

func TestVerdicts(t *testing.T) {
	targets := []target{medianWithin(10_000, 1, 3), tailUnderMedian(10_000), peakUnder(100_000, 500<<20)}
	for _, c := range []struct {
		files        int
		ours, theirs *sample
		want         string
	}{
		{10_000, sampleOf(9, 5, 1), sampleOf(15), "ratio ≤ 1/3: met; p95 < peer's median: met"},
		{10_000, sampleOf(15, 6, 1), sampleOf(15), "ratio ≤ 1/3: **missed**; p95 < peer's median: **missed**"},
		{10_000, sampleOf(1), sampleOf(), "ratio ≤ 1/3: not measured; p95 < peer's median: not measured"},
		{100_000, &sample{peak: 501 << 20}, sampleOf(), "peak < 500 MB: **missed**"},
		{1000, sampleOf(1), sampleOf(15), ""},
	} {
		if got := (row{files: c.files, ours: c.ours, theirs: c.theirs, targets: targets}).verdicts(); got != c.want {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}

func TestMissingPeersAreNamed(t *testing.T) {
	r := report{rows: []row{{files: 5, work: "Full index", peer: "qmd", ours: sampleOf(2), theirs: sampleOf()}}}
	for _, want := range []string{"| qmd | skipped |", "FTS5 skipped", "rg skipped", "qmd skipped"} {
		if !strings.Contains(r.markdown(), want) {
			t.Errorf("no %q in:\n%s", want, r.markdown())
		}
	}
}

func TestSeededTreeIsRepeatable(t *testing.T) {
	a, errA := growTree(t.TempDir(), 60)
	b, errB := growTree(t.TempDir(), 60)
	if errA != nil || errB != nil || len(a.files) != 60 || a.bytes != b.bytes || a.questions[7] != b.questions[7] {
		t.Errorf("%d files of %d bytes (%v), then %d of %d (%v)", len(a.files), a.bytes, errA, len(b.files), b.bytes, errB)
	}
}
