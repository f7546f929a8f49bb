package retrieve

import (
	"context"
	"slices"
	"strings"

	"github.com/recall/recall/corpus"
	"github.com/recall/recall/internal/rank"
	"github.com/recall/recall/route"
)

// route tells the router what the candidates hold, and lets it decide.
func (s *search) route(context.Context) error {
	const passagesWeighed = 3 // of each file: the best score is not always the best coverage
	evidence := route.Evidence{
		Projects: make(map[string]route.Finding), Words: s.ranker.Query.Words(), Person: s.personNamed(), Period: s.question.period,
	}
	for _, f := range s.ranker.Files {
		id := s.projects.byOwner[f.Doc.Owner]
		finding := evidence.Projects[id]
		for _, p := range f.Passages[:min(len(f.Passages), passagesWeighed)] {
			c := s.ranker.Coverage(p)
			if c.Share > finding.Coverage {
				finding.Coverage, finding.Surprise = c.Share, c.Surprise
			}
			finding.Distinctive, finding.Rule = max(finding.Distinctive, c.Distinctive), max(finding.Rule, s.ruleCoverage(p))
			evidence.InPeriod = evidence.InPeriod || p.Nearness == 1
		}
		if f.Asked == askedByName {
			evidence.FileName, finding = f.Doc.ID, route.Finding{Coverage: 2, Surprise: 1, Distinctive: 2}
		}
		evidence.Projects[id] = finding
	}
	evidence.Shared = evidence.Projects[""]
	delete(evidence.Projects, "")
	s.decision = route.Decide(s.question.prompt, s.question.selection, evidence, s.args.Route)
	s.trace.Decision = s.decision
	return nil
}

var ruleHeadings = []string{"rule", "constraint", "preference", "convention", "guideline", "规则", "规范", "约定", "约束", "偏好"}

// ruleCoverage is 0 unless the passage is a standing rule. A rule's own file is short, and counts as a whole.
func (s *search) ruleCoverage(p *rank.Passage) float64 {
	const shortFile = 12
	doc := p.File.Doc
	// The unknown words of an order are the particulars of its task. Outside a project they suggest a task that stands alone.
	measure := func(c rank.Coverage) float64 {
		if doc.Owner != "" {
			return c.Known
		}
		return c.Share
	}
	heading := ""
	if section := p.Source().Section; section >= 0 {
		heading = strings.ToLower(doc.Sections[section].Heading)
	}
	if doc.Type == corpus.TypeFeedback && len(doc.Passages) <= shortFile {
		share := (measure(s.ranker.FileCoverage(p.File)) + measure(s.ranker.Coverage(p))) / 2
		if heading == "why" && p.Score[rank.Title] == 0 {
			share = 0 // the story behind a rule is about other things than those it governs
		}
		return share
	}
	if doc.Type == corpus.TypeFeedback || slices.ContainsFunc(ruleHeadings, func(word string) bool { return strings.Contains(heading, word) }) {
		return measure(s.ranker.Coverage(p))
	}
	return 0
}
