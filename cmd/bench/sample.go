package main

import (
	"fmt"
	"math"
	"slices"
	"time"
)

// A sample is the runs of one program on one piece of work. A peer that was skipped has none.
type sample struct {
	times    []time.Duration
	answered int   // runs that came back with something
	peak     int64 // bytes resident; 0 if unknown
}

func (s *sample) add(elapsed time.Duration, answered bool) {
	if s.times = append(s.times, elapsed); answered {
		s.answered++
	}
}

// quantile is by nearest rank.
func (s *sample) quantile(q float64) time.Duration {
	return slices.Sorted(slices.Values(s.times))[int(math.Ceil(q*float64(len(s.times))))-1]
}

func (s *sample) median() time.Duration { return s.quantile(0.5) }
func (s *sample) p95() time.Duration    { return s.quantile(0.95) }

func (s *sample) scaled(factor float64) *sample {
	scaled := new(sample)
	for _, elapsed := range s.times {
		scaled.add(time.Duration(float64(elapsed)*factor), true)
	}
	return scaled
}

// A target holds at one size of tree.
type target struct {
	files int
	text  string
	alone bool // it needs no peer
	met   func(ours, theirs *sample) bool
}

func (t target) appliesTo(files int) bool { return files >= t.files*9/10 && files <= t.files*11/10 }

func medianWithin(files int, numerator, denominator time.Duration) target {
	text := fmt.Sprintf("ratio ≤ %d", numerator)
	if denominator > 1 {
		text += fmt.Sprintf("/%d", denominator)
	}
	return target{files: files, text: text, met: func(ours, theirs *sample) bool { return ours.median()*denominator <= theirs.median()*numerator }}
}

// noSlower compares recall with itself at another moment, so it allows for noise.
func noSlower(files int, claim string) target {
	t := medianWithin(files, 11, 10)
	t.text = claim + " (ratio ≤ 1.1)"
	return t
}

func tailUnderMedian(files int) target {
	return target{files: files, text: "p95 < peer's median", met: func(ours, theirs *sample) bool { return ours.p95() < theirs.median() }}
}

func peakUnder(files int, limit int64) target {
	return target{files, "peak < " + megabytes(limit), true, func(ours, _ *sample) bool { return ours.peak > 0 && ours.peak < limit }}
}
