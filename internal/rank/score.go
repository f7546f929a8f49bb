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
