package main

import (
	"cmp"
	"fmt"
	"os"
	"runtime"
	"strings"
	"time"
)

type report struct {
	tools     tools
	trees     []string
	rows      []row
	lastBuild row // of the previous tree, against which the next shows whether time is linear
}

type row struct {
	files        int
	work, peer   string
	ours, theirs *sample
	targets      []target
}

func (r *report) markdown() string {
	var out strings.Builder
	out.WriteString("| Files | Work | Median | p95 | Peak | Answered | Peer | Median | p95 | Peak | Ratio | Target |\n")
	out.WriteString("|--:|---|--:|--:|--:|--:|---|--:|--:|--:|--:|---|\n")
	for _, row := range r.rows {
		fmt.Fprintf(&out, "| %d | %s | %s | %d/%d | %s | %s | %s | %s |\n",
			row.files, row.work, row.ours.cells(), row.ours.answered, len(row.ours.times), row.peer, row.theirs.cells(), row.ratio(), row.verdicts())
	}
	out.WriteString("\nRatio is recall's median over the peer's. Answered counts recall's runs that returned something. Peak is resident memory.\n")
	out.WriteString("FTS5 is timed inside its process, on an in-memory table of text that is already tokenised. qmd runs its keyword commands only.\n\n")
	for _, tree := range r.trees {
		fmt.Fprintf(&out, "- Tree: %s\n", tree)
	}
	t := r.tools
	if t.qmd != "" {
		t.qmd += " on Node " + t.node
	}
	fmt.Fprintf(&out, "- Versions: %s (%s); %s; %s; %s\n", t.recall, runtime.Version(),
		cmp.Or(t.sqlite, "FTS5 skipped (no python3 that has it)"), cmp.Or(t.rg, "rg skipped (not on PATH)"), cmp.Or(t.qmd, "qmd skipped (not on PATH, or it does not run)"))
	fmt.Fprintf(&out, "- Machine: %s\n", machine())
	return out.String()
}

func (s *sample) cells() string {
	if len(s.times) == 0 {
		return "skipped | | "
	}
	return duration(s.median()) + " | " + duration(s.p95()) + " | " + megabytes(s.peak)
}

func (r row) ratio() string {
	if len(r.theirs.times) == 0 {
		return ""
	}
	return fmt.Sprintf("%.3g", float64(r.ours.median())/float64(r.theirs.median()))
}

func (r row) verdicts() string {
	var verdicts []string
	for _, t := range r.targets {
		switch {
		case !t.appliesTo(r.files):
		case len(r.theirs.times) == 0 && !t.alone:
			verdicts = append(verdicts, t.text+": not measured")
		case t.met(r.ours, r.theirs):
			verdicts = append(verdicts, t.text+": met")
		default:
			verdicts = append(verdicts, t.text+": **missed**")
		}
	}
	return strings.Join(verdicts, "; ")
}

func duration(d time.Duration) string {
	if d >= 999*time.Millisecond {
		return fmt.Sprintf("%.2f s", d.Seconds())
	}
	return fmt.Sprintf("%.3g ms", d.Seconds()*1000)
}

func megabytes(bytes int64) string {
	if bytes == 0 {
		return ""
	}
	return fmt.Sprintf("%.0f MB", float64(bytes)/(1<<20))
}

// machine says more where there is a /proc to read.
func machine() string {
	field := func(file, name string) string {
		data, _ := os.ReadFile(file)
		_, rest, _ := strings.Cut(string(data), name)
		line, _, _ := strings.Cut(rest, "\n")
		return strings.Trim(line, ": \t")
	}
	parts := []string{runtime.GOOS + "/" + runtime.GOARCH, fmt.Sprint(runtime.NumCPU(), " cores")}
	if model := field("/proc/cpuinfo", "model name"); model != "" {
		parts = append(parts, model)
	}
	var kilobytes float64
	if _, err := fmt.Sscan(field("/proc/meminfo", "MemTotal"), &kilobytes); err == nil {
		parts = append(parts, fmt.Sprintf("%.0f GB of memory", kilobytes/(1<<20)))
	}
	return strings.Join(parts, ", ")
}
