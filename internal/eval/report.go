package eval

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/recall/recall/retrieve"
	"github.com/recall/recall/route"
)

// Report gathers the figures of any number of suites.
type Report struct {
	All    Tally             `json:"all"`
	Kinds  map[string]*Tally `json:"kinds,omitempty"`
	Misses []Miss            `json:"misses,omitempty"`
}

// Tally is the figures of some cases.
type Tally struct {
	Cases   int                `json:"cases"`
	Figures map[string]float64 `json:"figures"`
	counts  map[string]int
	sums    marks
}

// Miss is a case that falls short, and what it got.
type Miss struct {
	ID      string      `json:"id"`
	Query   string      `json:"query"`
	Short   []string    `json:"short"`
	Route   route.Route `json:"route"`
	Project string      `json:"project,omitempty"`
	Files   []string    `json:"files"`
}

// Run searches for each case of a suite and adds it to the report.
func (r *Report) Run(ctx context.Context, engine *retrieve.Engine, suite Suite) error {
	for _, c := range suite.Cases {
		got, err := engine.Search(ctx, retrieve.SearchArgs{
			Query: c.Query, History: c.History, Cwd: c.Cwd, AsOf: c.AsOf, Route: c.ForceRoute, Limit: limit, MaxTokens: maxTokens,
		})
		if err != nil {
			return fmt.Errorf("case %s/%s: %w", suite.Name, c.ID, err)
		}
		if r.Kinds == nil {
			r.Kinds = make(map[string]*Tally)
		}
		if r.Kinds[c.Kind] == nil {
			r.Kinds[c.Kind] = new(Tally)
		}
		m := judge(&c, got)
		r.All.add(m)
		r.Kinds[c.Kind].add(m)
		if short := m.short(); len(short) > 0 {
			r.Misses = append(r.Misses, Miss{suite.Name + "/" + c.ID, c.Query, short, got.Route, orEmpty(got.SelectedProjectID), got.Refs.Files})
		}
	}
	return nil
}

func (t *Tally) add(m marks) {
	if t.Cases++; t.Figures == nil {
		t.Figures, t.counts, t.sums = make(map[string]float64), make(map[string]int), make(marks)
	}
	for name, value := range m {
		t.counts[name]++
		t.sums[name] += value
		t.Figures[name] = t.sums[name] / float64(t.counts[name])
	}
}

func (t *Tally) String() string {
	text := fmt.Sprintf("n=%d", t.Cases)
	for _, f := range figures {
		if value, ok := t.Figures[f.name]; ok && f.name == "tokens" {
			text += fmt.Sprintf(" %s=%.0f", f.name, value)
		} else if ok {
			text += fmt.Sprintf(" %s=%.3f", f.name, value)
		}
	}
	return text
}

// Text lists the misses, a line for each kind, and the figures of all cases.
func (r *Report) Text() string {
	var text strings.Builder
	for _, m := range r.Misses {
		fmt.Fprintf(&text, "%s %q falls short on %s\n    got %s %s %v\n", m.ID, m.Query, strings.Join(m.Short, ", "), m.Route, m.Project, m.Files)
	}
	for _, kind := range slices.Sorted(maps.Keys(r.Kinds)) {
		fmt.Fprintf(&text, "  %s %v\n", kind, r.Kinds[kind])
	}
	return text.String() + "all " + r.All.String()
}

// Need is a bound on a figure, such as recall@5>=0.9.
type Need struct {
	figure  string
	bound   float64
	atLeast bool
}

// ParseNeed reads FIGURE>=X or FIGURE<=X.
func ParseNeed(text string) (Need, error) {
	name, bound, atLeast := strings.Cut(text, ">=")
	if !atLeast {
		name, bound, _ = strings.Cut(text, "<=")
	}
	value, err := strconv.ParseFloat(bound, 64)
	if err != nil || !slices.ContainsFunc(figures, func(f figure) bool { return f.name == name }) {
		return Need{}, fmt.Errorf("%q is not a bound on a figure; write one such as 'recall@5>=0.9' or 'needless<=0.05'", text)
	}
	return Need{name, value, atLeast}, nil
}

// Check reports a need that is not met.
func (r *Report) Check(need Need) error {
	const rounding = 1e-9
	switch value, ok := r.All.Figures[need.figure]; {
	case !ok:
		return fmt.Errorf("no case carries the label for %s", need.figure)
	case need.atLeast && value < need.bound-rounding, !need.atLeast && value > need.bound+rounding:
		return fmt.Errorf("%s is %.3f, which misses its bound of %v", need.figure, value, need.bound)
	}
	return nil
}
