package traces

import (
	"slices"
	"strings"

	"github.com/recall/recall/internal/analysis"
	"github.com/recall/recall/internal/rank"
	"github.com/recall/recall/retrieve"
	"github.com/recall/recall/route"
)

const (
	// A search reads no more of its arguments than these keep, so cutting changes no replay.
	promptEnd    = 600 // bytes, at each end
	mostMessages = 12  // the last of the history
	mostWordings = 8

	contextEnd = 6000
	nameEnd    = 2048
)

// Redact returns a trace as it is stored, and leaves the trace itself as it was.
func Redact(trace *retrieve.Trace, origin Origin) *Record {
	r := &Record{Trace: *trace, Origin: origin}
	prompt := func(text string) string {
		masked := mask(text)
		r.Masked = r.Masked || masked != text
		return cut(masked, promptEnd)
	}
	args := &r.Args
	args.Query, args.Cwd, args.Project = prompt(args.Query), cut(args.Cwd, nameEnd), cut(args.Project, nameEnd)
	args.Also = each(args.Also[:min(len(args.Also), mostWordings)], prompt)
	args.History = each(args.History[max(0, len(args.History)-mostMessages):], prompt)
	if r.Masked {
		r.dropPiecesOfKeys(trace.Args.Query)
	}
	r.Context = cut(mask(r.Context), contextEnd)
	r.Candidates = each(r.Candidates, func(c retrieve.TracedCandidate) retrieve.TracedCandidate {
		c.Passages = each(c.Passages, func(p retrieve.TracedPassage) retrieve.TracedPassage {
			p.Text = mask(p.Text)
			return p
		})
		return c
	})
	r.Conflicts = each(r.Conflicts, func(c retrieve.TracedConflict) retrieve.TracedConflict {
		c.NewerText, c.OlderText = cut(mask(c.NewerText), promptEnd), cut(mask(c.OlderText), promptEnd)
		return c
	})
	return r
}

// dropPiecesOfKeys deals with what analysis made of a key: parts too short to be recognised
// by themselves. Only what can also be had from the masked arguments stays.
func (r *Record) dropPiecesOfKeys(query string) {
	left := strings.ToLower(r.Args.Query + "\n" + strings.Join(r.Args.Also, "\n"))
	terms := append(analysis.Terms(left), strings.Fields(left)...)
	foreign := func(term string) bool { return !slices.Contains(terms, term) }
	r.Terms = slices.DeleteFunc(slices.Clone(r.Terms), func(t rank.Term) bool {
		if t.Kind == "respelling" {
			return !strings.Contains(left, strings.ToLower(t.For))
		}
		return t.Kind != "concept" && slices.ContainsFunc(strings.Fields(t.Text), foreign) &&
			(t.Files > 0 || slices.ContainsFunc(analysis.Terms(t.Text), foreign) || !strings.Contains(left, strings.ToLower(t.Text)))
	})
	query = strings.ToLower(query)
	quote := func(text string) string {
		if lower := strings.ToLower(text); strings.Contains(query, lower) && !strings.Contains(left, lower) {
			return masked
		}
		return text
	}
	signal := func(s route.Signal) route.Signal {
		s.Detail = quote(s.Detail)
		return s
	}
	r.Decision.Need, r.Decision.Scope = each(r.Decision.Need, signal), each(r.Decision.Scope, signal)
	r.Periods = each(r.Periods, func(p retrieve.TracedPeriod) retrieve.TracedPeriod {
		p.Words = quote(p.Words)
		return p
	})
}

// cut keeps end bytes at each end of a long text.
func cut(text string, end int) string {
	const gap = "\n[…]\n"
	if len(text) <= 2*end+len(gap) {
		return text
	}
	return strings.ToValidUTF8(text[:end]+gap+text[len(text)-end:], "")
}

// each returns a changed copy of a slice.
func each[T any](items []T, change func(T) T) []T {
	changed := make([]T, len(items))
	for i, item := range items {
		changed[i] = change(item)
	}
	return changed
}
