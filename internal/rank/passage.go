package rank

import (
	"slices"
	"strings"

	"github.com/recall/recall/corpus"
	"github.com/recall/recall/index"
	"github.com/recall/recall/internal/calendar"
)

func (r *Ranker) scorePassage(f *File, i int) Passage {
	p, source, m, t := Passage{File: f, Index: i}, &f.Doc.Passages[i], &f.matches, &r.tally
	defer t.reset()
	own := m.passages(i, i)
	for _, h := range own {
		t.add(h, 1, r.value(h))
	}
	relativeLength := float64(len(f.Doc.PassageTerms(i))) / r.averagePassage
	p.Score[Text] = t.bm25(1 + lengthWeight*(relativeLength-1))
	p.Score[Proximity] = proximityWeight * r.proximity(own)
	if q := r.Query; q.verbatim != "" && len(own) > 0 && strings.Contains(strings.ToLower(p.Text()), q.verbatim) {
		p.Score[Verbatim] = verbatimWeight * p.Score[Text]
	}
	// Each further source counts only for the clauses that nearer ones left unmatched.
	gain := func(hits []hit) (sum float64) {
		for _, h := range hits {
			if !t.has(h.clause) {
				t.add(h, 1, 0)
				sum += r.value(h)
			}
		}
		return sum
	}
	if source.Lead >= 0 && source.Kind == corpus.Row {
		p.Score[Heading] = headingWeight * gain(m.passages(source.Lead, source.Lead))
	}
	for section := source.Section; section >= 0; section = f.Doc.Sections[section].Parent {
		p.Score[Heading] += headingWeight * gain(m.heading(section))
	}
	p.Score[Title] = titleWeight * gain(m.title())
	for _, offset := range [...]int{-1, 1, -2, 2} {
		if j := i + offset; r.areNeighbours(f.Doc, i, j) {
			p.Score[Neighbours] += neighbourWorth(f.Doc, j, offset) * gain(m.passages(j, j))
		}
	}
	if len(own) > 0 && own[0].position == 0 && LabelOf(p.Text()) != "" {
		p.Score[Label] = labelWeight * p.Score.Total()
	}
	if source.Kind == corpus.Field {
		for part := range p.Score {
			p.Score[part] *= fieldWeight
		}
	}
	p.Score[Asked] = f.Asked
	if len(r.Targets) > 0 {
		if p.Nearness = r.nearness(f.Doc, source); p.Nearness == 1 && source.Date.Source != corpus.FromModTime {
			p.Score[Asked] += r.InPeriod
		}
		p.Score[Time] = p.Score.Total() * TimeBoost * p.Nearness
	}
	p.Total = p.Score.Total()
	return p
}

func isTableHeader(doc *index.Document, i int) bool {
	return doc.Passages[i].Kind == corpus.Row && i+1 < len(doc.Passages) && doc.Passages[i+1].Lead == i
}

// areNeighbours reports whether passage j is context for passage i. Rows and fields stand alone.
func (r *Ranker) areNeighbours(doc *index.Document, i, j int) bool {
	return j >= 0 && j < len(doc.Passages) && doc.Passages[j].Section == doc.Passages[i].Section &&
		doc.Passages[j].Kind != corpus.Row && doc.Passages[j].Kind != corpus.Field && !r.Filter.Hides(doc.Passages[j].Date)
}

func neighbourWorth(doc *index.Document, j, offset int) float64 {
	switch {
	case offset == 1:
		return afterWeight
	case offset != -1:
		return nearbyWeight
	case strings.Contains(doc.Quote(j), "?") || strings.Contains(doc.Quote(j), "？"):
		return questionWeight
	}
	return beforeWeight
}

// LabelOf returns the "Ada" of "- Ada: hello", or "".
func LabelOf(text string) string {
	const longest = 24
	text = strings.TrimLeft(text, "-*+ ")
	text = text[:min(len(text), longest)]
	if end := strings.IndexAny(text, ":："); end > 0 && strings.Count(text[:end], " ") <= 1 && !strings.ContainsAny(text[:1], "[0123456789") {
		return strings.TrimRight(text[:end], "*")
	}
	return ""
}

// nearness discounts a summary of more than the period asked about, and a mere modification time.
func (r *Ranker) nearness(doc *index.Document, p *corpus.Passage) float64 {
	span := p.Date.Span(r.Filter.Offset)
	if !doc.Covers.IsZero() && p.Date.Source >= corpus.FromFrontmatter {
		span = doc.Covers.Span(r.Filter.Offset)
	}
	near := calendar.Nearness(r.Targets, span)
	wider := span.Days() > 1 && !slices.ContainsFunc(r.Targets, func(t calendar.Target) bool { return t.Days() >= span.Days() })
	if wider || p.Date.Source == corpus.FromModTime {
		return near / 2
	}
	return near
}

// proximity rewards clauses that follow each other in the passage as they do in the question.
func (r *Ranker) proximity(hits []hit) (sum float64) {
	const reach = 3
	var rewarded [maxClauses]bool
	for i, h := range hits {
		follows := r.Query.clauses[h.clause].follows
		for j := i - 1; j >= 0 && follows >= 0 && !rewarded[h.clause] && h.position-hits[j].position <= reach; j-- {
			if int(hits[j].clause) == follows {
				sum += min(r.value(h), r.value(hits[j]))
				rewarded[h.clause] = true
			}
		}
	}
	return sum
}
