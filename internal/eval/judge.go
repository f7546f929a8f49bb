package eval

import (
	"slices"
	"strings"

	"github.com/recall/recall/internal/analysis"
	"github.com/recall/recall/retrieve"
	"github.com/recall/recall/route"
)

// Every case is searched with these, so that figures can be compared.
const (
	limit     = 5
	maxTokens = 2000
)

// A figure is a mean over the cases that carry its label. docs/quality.md defines each.
type figure struct {
	name  string
	ideal float64 // a case that marks anything else is a miss; -1 if no value is
}

var figures = []figure{
	{"routing", 1}, {"wrong-project", 0}, {"needless", 0}, {"missed-as-none", 0},
	{"recall@5", 1}, {"mrr", -1}, {"evidence", 1},
	{"newest-first", 1}, {"conflict-named", 1}, {"false-conflict", 0}, {"unlabelled-conflict", -1},
	{"leak", 0}, {"tokens", -1}, {"over-budget", 0},
}

// marks are one case's values, by figure.
type marks map[string]float64

func (m marks) set(name string, holds bool) {
	if m[name] = 0; holds {
		m[name] = 1
	}
}

func judge(c *Case, got *retrieve.SearchResult) marks {
	m, refs := make(marks), got.Refs.Files
	share := func(wanted []string, found func(string) bool) float64 {
		count := len(wanted) - len(slices.DeleteFunc(slices.Clone(wanted), found))
		if c.AnyOf {
			return float64(min(count, 1))
		}
		return float64(count) / float64(len(wanted))
	}
	if len(c.Files) > 0 {
		m["recall@5"], m["mrr"] = share(c.Files, func(id string) bool { return slices.Contains(refs, id) }), 0
		if i := slices.IndexFunc(refs, func(id string) bool { return slices.Contains(c.Files, id) }); i >= 0 {
			m["mrr"] = 1 / float64(i+1)
		}
		m.set("missed-as-none", got.Route == route.None)
	}
	if len(c.Evidence) > 0 {
		m["evidence"] = share(c.Evidence, func(text string) bool { return strings.Contains(got.Context, text) })
	}
	m.judgeRoute(c, got)
	m.judgeConflicts(c, got)
	m.set("leak", slices.ContainsFunc(got.Trace.Candidates, func(f retrieve.TracedCandidate) bool {
		return f.Outcome == retrieve.Quoted && f.Project != "" && f.Project != orEmpty(got.SelectedProjectID)
	}))
	m["tokens"] = float64(analysis.Size(got.Context)) / analysis.TokenSize
	m.set("over-budget", m["tokens"] > maxTokens)
	return m
}

func (m marks) judgeRoute(c *Case, got *retrieve.SearchResult) {
	if c.Route == "" {
		return
	}
	selected, wanted := orEmpty(got.SelectedProjectID), orEmpty(c.Project)
	m.set("routing", got.Route == c.Route && selected == wanted && got.DisambiguationRequired == c.Ambiguous)
	switch c.Route {
	case route.None:
		m.set("needless", got.Context != "")
	case route.ProjectMemory:
		m.set("wrong-project", selected != "" && selected != wanted)
	}
}

func (m marks) judgeConflicts(c *Case, got *retrieve.SearchResult) {
	named := func(newer, older string) bool {
		return slices.ContainsFunc(got.Conflicts, func(pair retrieve.Conflict) bool { return pair.Newer == newer && pair.Older == older })
	}
	switch {
	case c.Newer != "":
		newer, older := slices.Index(got.Refs.Files, c.Newer), slices.Index(got.Refs.Files, c.Older)
		m.set("newest-first", newer >= 0 && (older < 0 || newer < older))
		m.set("conflict-named", newer >= 0 && older >= 0 && named(c.Newer, c.Older) && !named(c.Older, c.Newer))
	case c.NoConflict:
		m.set("false-conflict", len(got.Conflicts) > 0)
	case len(c.Files) > 0:
		m.set("unlabelled-conflict", len(got.Conflicts) > 0)
	}
}

// short names the figures on which the case falls short.
func (m marks) short() (names []string) {
	for _, f := range figures {
		if value, marked := m[f.name]; marked && f.ideal >= 0 && value != f.ideal {
			names = append(names, f.name)
		}
	}
	return names
}

func orEmpty(id *string) string {
	if id == nil {
		return ""
	}
	return *id
}
