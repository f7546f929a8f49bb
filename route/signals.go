package route

import "fmt"

// The weights of the signals. docs/quality.md says what each is worth.
const (
	silence         = -1.0 // with no sign either way, memory stays out of the prompt
	smallTalk       = -9.0
	generalForm     = -1.5
	timelessForm    = -0.8
	ownAffairs      = 1.1
	teamAffairs     = 1.1
	asksToRecall    = 1.2
	oneOccasion     = 0.4
	pointsToWork    = 1.4
	namesProject    = 1.55
	mayNameProject  = 0.55
	refersBack      = 0.3
	talkedOfProject = 0.5
	namesPerson     = 1.2
	namesPeriod     = 0.7
	namesFacet      = 0.6
	facetOnly       = 0.5
	knownProject    = 0.25
	manyWordsMatch  = 0.7
	longQuestion    = 7.0 // content words
	evidenceSlope   = 2.6
	evidenceFloor   = 0.2 // coverage that chance alone gives

	confirmsName         = 0.3  // coverage in a project that shows its name was meant as one
	ruleCoverage         = 0.34 // of an order, by one of the user's rules
	projectRuleCoverage  = 0.2  // a project's few rules are likelier to be meant
	unlistedRuleCoverage = 0.45
	factCoverage         = 0.7 // by a note that is no rule
)

func needSignals(p *Prompt, s *Selection, e Evidence, project Finding) (signals Signals) {
	signals.add("silence by default", silence, "")
	signals.cue("small talk", smallTalk, p.chat)
	// Textbook wording about someone or something that only this memory knows is still about memory.
	casual := s.casual && project.Coverage < confirmsName
	private := e.Person != "" || s.named != "" && !casual && s.Reason != Unknown || p.team != "" || p.thisProject != ""
	switch {
	case p.general != "" && private:
		signals.cue("general question", generalForm/3, p.general)
	case p.general != "":
		signals.cue("general question", generalForm, p.general)
	case p.self == "" && p.recall == "" && !private:
		signals.cue("timeless wording", timelessForm, p.impersonal)
	}
	signals.cue("own affairs", ownAffairs, p.self)
	signals.cue("our affairs", teamAffairs, p.team)
	signals.cue("asks to recall", asksToRecall, p.recall)
	signals.cue("one occasion", oneOccasion, p.past)
	signals.cue("names a person", namesPerson, e.Person)
	signals.cue("names a file", 2*asksToRecall, e.FileName)
	if e.InPeriod || p.self != "" {
		signals.cue("names a period", namesPeriod, e.Period)
	}
	if !p.hasSubject() && p.chat == "" {
		signals.cue("only a period", namesPeriod, e.Period)
	}
	if s.total > 0 {
		signals.cue("points to a project", pointsToWork, p.thisProject)
		if casual {
			signals.cue("may name a project", mayNameProject, s.named)
		} else {
			signals.cue("names a project", namesProject, s.named)
		}
		textbook := p.general != "" && !private && !p.asksHow()
		if !textbook {
			signals.cue("project facet", namesFacet, p.projectFacet)
		}
		if p.onlyFacets() && !textbook {
			signals.cue("nothing but facets", facetOnly, p.projectFacet)
		}
		if s.ID != "" && s.named == "" && s.Rule != ByOnlyProject {
			weight := talkedOfProject
			if s.Rule == ByDirectory {
				weight = knownProject
			}
			signals.add("project at hand", weight, s.Rule)
			signals.cue("refers back", refersBack, p.refers)
		}
	}
	best := e.Shared
	if project.strength(p) > best.strength(p) {
		best = project
	}
	if e.Words > 0 {
		detail := fmt.Sprintf("coverage %.2f, surprise %.2f", best.Coverage, best.Surprise)
		weight := evidenceSlope * (best.strength(p) - evidenceFloor)
		if signals.Sum() > 0 {
			weight = max(weight, 0) // a question that is plainly about memory keeps its route when nothing is found
		}
		signals.add("evidence", weight, detail)
	}
	// A long question about one occasion is mostly narration, which no note repeats, so its coverage stays low.
	if e.Words >= longQuestion && p.asks && best.Surprise == 1 && best.Coverage > evidenceFloor {
		signals.add("many rare words match", manyWordsMatch, "")
	}
	return signals
}

// strength discounts a match that a large tree would hold by chance. Bare keywords
// are exempt: whoever types them is searching.
func (f Finding) strength(p *Prompt) float64 {
	if p.keywords {
		return f.Coverage
	}
	return f.Coverage * (0.4 + 0.6*f.Surprise)
}

func scopeSignals(p *Prompt, s *Selection, e Evidence, project Finding) (signals Signals) {
	signals.cue("names a project", 3, s.named)
	signals.cue("points to a project", 2, p.thisProject)
	signals.cue("about the user", -2, p.aboutMe)
	signals.cue("own affairs", -0.55, p.self)
	signals.cue("our affairs", 0.25, p.team)
	signals.cue("names a period", -0.45, e.Period)
	if p.personFacet != "" && p.self != "" {
		signals.cue("personal facet", -0.3, p.personFacet)
	}
	if p.onlyFacets() {
		signals.cue("nothing but facets", 0.4, p.projectFacet)
	} else {
		signals.cue("project facet", 0.15, p.projectFacet)
	}
	switch {
	case s.Rule == ByArgument:
		signals.add("project at hand", 0.45, s.Rule)
	case s.ID != "" && s.Rule != ByOnlyProject, s.Reason == SharedName:
		signals.add("project at hand", 0.15, s.Rule)
	}
	if e.Words > 0 && (!p.onlyFacets() || p.overview == "" && (s.ID == "" || p.self != "")) {
		signals.add("project evidence", project.Coverage, "")
		signals.add("shared evidence", -e.Shared.Coverage, "")
	}
	return signals
}

// decideOrder gives a work order the rule that governs it or nothing. It never asks which project.
func (d *Decision) decideOrder(p *Prompt, e Evidence) {
	project := e.Projects[d.Selection.ID]
	governs := func(f Finding, needed float64) float64 {
		if p.standalone != "" {
			needed = factCoverage
		}
		return max(f.Rule-needed, f.Coverage*f.Surprise-factCoverage)
	}
	own, shared := governs(project, projectRuleCoverage), governs(e.Shared, ruleCoverage)
	if d.Selection.ID != "" && own >= 0.01 {
		d.Route = ProjectMemory
		d.Need.add("a project note governs the order", own, p.order)
		return
	}
	if shared >= 0.01 {
		d.Route = User
		d.Need.add("a standing rule governs the order", shared, p.order)
		return
	}
	d.Need.add("no rule governs the order", min(max(own, shared), -0.01), p.order)
}

// reconsiderAsOrder catches the order whose verb is on no list: a prompt that asks nothing and matches a rule.
func (d *Decision) reconsiderAsOrder(p *Prompt, e Evidence) {
	if p.asks || p.chat != "" || p.general != "" || e.Words < 2 || max(e.Shared.Rule, e.Projects[d.Selection.ID].Rule) < unlistedRuleCoverage {
		return
	}
	d.Order, d.Need = true, nil
	d.decideOrder(p, e)
}
