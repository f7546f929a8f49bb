// Package route decides whether a prompt needs memory, and whose. It weighs how
// the prompt is worded against what the index holds, and calls no model. It has
// no disk, index or clock: everything it knows is passed in.
package route

import (
	"math"
	"slices"
)

// Route says which memory a prompt depends on.
type Route string

// The routes.
const (
	None          Route = "none"
	User          Route = "user"
	ProjectMemory Route = "project_memory"
)

// Evidence is what the index holds for a prompt. A coverage is the share of the
// prompt, by the rarity of its words, that the best passage matches.
type Evidence struct {
	Shared   Finding            // in memory that belongs to no project
	Projects map[string]Finding // by project id
	Words    float64            // how many content words the prompt has
	Person   string             // a person that both the prompt and the memory name
	FileName string             // a file that the prompt names
	Period   string             // a period that the prompt names
	InPeriod bool               // the memory has entries from that period
}

// Finding is the evidence in one part of the memory.
type Finding struct {
	Coverage    float64
	Surprise    float64 // from 0 to 1: how unlikely that match is by chance in a tree of this size
	Distinctive float64 // coverage of the words that could single out a project
	Rule        float64 // how well a standing rule matches, as coverage
}

// Signal is one reason for or against a decision.
type Signal struct {
	Name   string  `json:"name"`
	Weight float64 `json:"weight"`
	Detail string  `json:"detail,omitempty"`
}

// Signals decide by the sign of their sum.
type Signals []Signal

// Sum adds the weights.
func (s Signals) Sum() (sum float64) {
	for _, signal := range s {
		sum += signal.Weight
	}
	return sum
}

func (s *Signals) add(name string, weight float64, detail string) {
	if weight = math.Round(weight*100) / 100; weight != 0 {
		*s = append(*s, Signal{name, weight, detail})
	}
}

// cue adds a signal if words were found for it.
func (s *Signals) cue(name string, weight float64, words string) {
	if words != "" {
		s.add(name, weight, words)
	}
}

// Decision is a route and the reasons for it.
type Decision struct {
	Route     Route     `json:"route"`
	Order     bool      `json:"order"`           // the prompt is a work order, which gets only what governs it
	Need      Signals   `json:"need"`            // above zero, the prompt needs memory
	Scope     Signals   `json:"scope,omitempty"` // above zero, that memory is a project's
	Selection Selection `json:"selection"`
}

// Project returns the id of the project whose memory to use, or "".
func (d *Decision) Project() string {
	if d.Route != ProjectMemory {
		return ""
	}
	return d.Selection.ID
}

// MustAsk reports whether the user has to say which project they mean.
func (d *Decision) MustAsk() bool { return d.Route == ProjectMemory && d.Selection.ID == "" }

// Decide routes a prompt. A forced route, if not empty, overrides the signals.
func Decide(p *Prompt, selection Selection, evidence Evidence, forced Route) Decision {
	d := Decision{Route: None, Selection: selection, Order: p.order != "" && forced == ""}
	project := selection.finding(evidence)
	switch {
	case forced != "":
		d.Route = forced
		d.Need.add("forced", 1, string(forced))
	case d.Order:
		d.decideOrder(p, evidence)
	default:
		if d.Need = needSignals(p, &selection, evidence, project); d.Need.Sum() <= 0 {
			d.reconsiderAsOrder(p, evidence)
			break
		}
		d.Route = User
		if selection.total > 0 {
			if d.Scope = scopeSignals(p, &selection, evidence, project); d.Scope.Sum() > 0 {
				d.Route = ProjectMemory
			}
		}
	}
	if d.Route == ProjectMemory && selection.total == 0 {
		d.Route = User
	}
	if d.MustAsk() {
		d.Selection.byEvidence(p, evidence)
	}
	return d
}

// finding returns the evidence of the selected project, or the best among those still possible.
func (s *Selection) finding(evidence Evidence) (best Finding) {
	if s.ID != "" {
		return evidence.Projects[s.ID]
	}
	for id, f := range evidence.Projects {
		better := f.Coverage > best.Coverage || f.Coverage == best.Coverage && f.Surprise > best.Surprise
		if better && (len(s.Candidates) == 0 || slices.Contains(s.Candidates, id)) {
			best = f
		}
	}
	return best
}
