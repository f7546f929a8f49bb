package rank

import (
	"cmp"
	"slices"
	"strings"

	"github.com/recall/recall/corpus"
	"github.com/recall/recall/index"
	"github.com/recall/recall/internal/calendar"
)

// The weights of the evidence. docs/quality.md says what each is worth.
const (
	fileWeight      = 0.7
	headingWeight   = 0.7
	titleWeight     = 0.5
	beforeWeight    = 0.7 // the passage before, which this one often continues
	questionWeight  = 0.9 // the same if it asks a question, which this one answers
	afterWeight     = 0.6
	nearbyWeight    = 0.35 // two passages away
	labelWeight     = 0.3
	proximityWeight = 0.3
	verbatimWeight  = 0.3
	fieldWeight     = 0.7 // a frontmatter value is a poorer quote than the text it sums up
	copyPenalty     = 0.1
	lengthWeight    = 0.6
	// TimeBoost is how much more a passage scores inside the period asked about.
	TimeBoost = 1.5
)

// Part is one source of a score.
type Part uint8

// The parts of a score. A passage has all but WholeFile; a file has that and those of its best passage.
const (
	Text Part = iota
	Heading
	Title
	Neighbours
	Proximity
	Verbatim
	Label // the question names the speaker or key that it opens with
	Asked // the question points at it without sharing a word: by its period, its name or its kind
	WholeFile
	Time
	Copy
	parts
)

func (p Part) String() string {
	return [...]string{"text", "heading", "title", "neighbours", "proximity", "verbatim", "label", "asked for", "whole file", "time", "copy"}[p]
}

// Score is kept as its parts and nothing else, so an explanation cannot drift from the ranking.
type Score [parts]float64

// Total adds the parts.
func (s *Score) Total() (total float64) {
	for _, part := range s {
		total += part
	}
	return total
}

// Passage is a passage that matches.
type Passage struct {
	File     *File
	Index    int // in File.Doc.Passages
	Score    Score
	Total    float64
	Nearness float64 // to the period asked about
}

// Source returns the passage as it was parsed.
func (p *Passage) Source() *corpus.Passage { return &p.File.Doc.Passages[p.Index] }

// Text returns the passage's text.
func (p *Passage) Text() string { return p.File.Doc.Quote(p.Index) }

// File is a candidate.
type File struct {
	Doc      *index.Document
	Passages []*Passage // those that match, best first
	Score    Score
	Total    float64
	// Asked is a score that every passage gets, because the question points at the file as a whole.
	Asked float64

	matches matches
	whole   float64
}

// Ranker scores candidates for one search.
type Ranker struct {
	Query   *Query
	Targets []calendar.Target
	Filter  index.Filter
	// InPeriod is the Asked score of each passage inside a target.
	InPeriod float64
	Files    []*File

	averageFile    float64
	averagePassage float64
	passageCount   float64 // in the tree, estimated
	tally          tally
}

// Add takes a candidate. Call Score after the last.
func (r *Ranker) Add(doc *index.Document) *File {
	f := &File{Doc: doc, matches: r.Query.match(doc)}
	r.Files = append(r.Files, f)
	return f
}

// Find returns the candidate with the given id, or nil.
func (r *Ranker) Find(id string) *File {
	if i := slices.IndexFunc(r.Files, func(f *File) bool { return f.Doc.ID == id }); i >= 0 {
		return r.Files[i]
	}
	return nil
}

// Score scores every candidate and sorts them, best first.
func (r *Ranker) Score(catalog *index.Catalog) {
	r.averageFile = catalog.AverageLength
	r.tally = tally{count: make([]float64, len(r.Query.clauses)), value: make([]float64, len(r.Query.clauses))}
	r.measure()
	for _, f := range r.Files {
		r.ScoreFile(f)
	}
	Sort(r.Files)
}

// Sort orders files best first; equals by date, then the plainer path.
func Sort(files []*File) {
	slices.SortFunc(files, func(a, b *File) int {
		return cmp.Or(cmp.Compare(b.Total, a.Total), cmp.Compare(b.Doc.Date.Unix, a.Doc.Date.Unix),
			cmp.Compare(len(a.Doc.ID), len(b.Doc.ID)), cmp.Compare(a.Doc.ID, b.Doc.ID))
	})
}

// measure estimates how rare each term is among passages. The index counts files, and in a tree of
// long files every word is in most of them; the candidates show how many passages that stands for.
func (r *Ranker) measure() {
	q := r.Query
	inFiles, inPassages := make([]int, len(q.clauses)), make([]int, len(q.clauses))
	lastFile, lastPassage := make([]int, len(q.clauses)), make([]int, len(q.clauses))
	passages, terms := 0, 0
	for n, f := range r.Files {
		terms += f.Doc.Length()
		for i := range f.Doc.Passages {
			passages++
			for _, h := range f.matches.passages(i, i) {
				if lastFile[h.clause] != n+1 {
					lastFile[h.clause], inFiles[h.clause] = n+1, inFiles[h.clause]+1
				}
				if lastPassage[h.clause] != passages {
					lastPassage[h.clause], inPassages[h.clause] = passages, inPassages[h.clause]+1
				}
			}
		}
	}
	r.averagePassage = float64(terms+1) / float64(passages+1)
	r.passageCount = float64(q.files) * max(1, r.averageFile/r.averagePassage)
	for _, a := range q.alternatives {
		perFile := float64(inPassages[a.clause]+1) / float64(inFiles[a.clause]+1)
		a.rarity = rarity(float64(a.frequency)*perFile, r.passageCount)
	}
	q.rateUnits(rarity(0, r.passageCount))
}

func (r *Ranker) value(h hit) float64 {
	a := r.Query.alternatives[h.alternative]
	return r.Query.clauses[h.clause].weight * a.strength * a.rarity
}

// ScoreFile scores one candidate by the statistics of the last Score.
func (r *Ranker) ScoreFile(f *File) {
	for i, h := range f.matches.hits {
		count := 1.0
		if i < len(f.matches.title()) {
			count = index.TitleWeight
		}
		r.tally.add(h, count, r.Query.alternatives[h.alternative].fileValue)
	}
	f.whole = fileWeight * r.tally.bm25(float64(f.Doc.Length())/r.averageFile)
	r.tally.reset()

	scored := make([]Passage, 0, min(len(f.Doc.Passages), 32))
	for i := range f.Doc.Passages {
		if source := &f.Doc.Passages[i]; !r.Filter.Hides(source.Date) && !isTableHeader(f.Doc, i) {
			if p := r.scorePassage(f, i); p.Total > 0 {
				scored = append(scored, p)
			}
		}
	}
	f.Passages = make([]*Passage, len(scored))
	for i := range scored {
		f.Passages[i] = &scored[i]
	}
	slices.SortFunc(f.Passages, func(a, b *Passage) int { return cmp.Or(cmp.Compare(b.Total, a.Total), cmp.Compare(a.Index, b.Index)) })
	f.Keep(func(*Passage) bool { return true })
}

func isTableHeader(doc *index.Document, i int) bool {
	return doc.Passages[i].Kind == corpus.Row && i+1 < len(doc.Passages) && doc.Passages[i+1].Lead == i
}

// Keep drops the passages for which keep is false, and scores the file by the best one left.
func (f *File) Keep(keep func(*Passage) bool) {
	f.Passages = slices.DeleteFunc(f.Passages, func(p *Passage) bool { return !keep(p) })
	if f.Score, f.Total = (Score{}), 0; len(f.Passages) == 0 {
		return
	}
	best := f.Passages[0]
	f.Score = best.Score
	f.Score[WholeFile] = f.whole
	f.Score[Time] += f.whole * TimeBoost * best.Nearness
	if looksCopied(f.Doc.ID) {
		f.Score[Copy] = -copyPenalty * f.Score.Total()
	}
	f.Total = f.Score.Total()
}

func looksCopied(id string) bool {
	id = strings.ToLower(id)
	return slices.ContainsFunc([]string{"backup/", "backups/", "bak/", ".bak", "-bak", " copy", "-copy", "_copy", "backup.md", "(1)", "备份/", "副本", "conflict"},
		func(mark string) bool { return strings.Contains(id, mark) })
}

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
