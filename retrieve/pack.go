package retrieve

import (
	"cmp"
	"slices"
	"strings"

	"github.com/recall/recall/corpus"
	"github.com/recall/recall/internal/analysis"
	"github.com/recall/recall/internal/rank"
)

// Below these shares of the best score, the rest is noise and the budget is left unspent.
const (
	fileShare    = 0.2
	passageShare = 0.15
)

// An excerpt is the passages quoted from one file.
type excerpt struct {
	file     *rank.File
	passages []int  // in the order of the file
	clipped  string // the start of a passage that does not fit whole, which is then the only one
	size     int    // as rendered
}

// A packer spends the budget. Each file's best passage goes in first, then the rest by merit.
type packer struct {
	*search
	excerpts []*excerpt
	room     int
	unnamed  []conflictPair  // those with no room for both sides
	quoted   map[string]bool // texts, so that a copy is not quoted again
	cut      []*rank.Passage // worth quoting, and over the budget
}

// orderFiles returns the files worth quoting, best first. The sides of a conflict stand
// together at the place of the better one, newer before older.
func (s *search) orderFiles() (files []*rank.File) {
	seen := make(map[*rank.File]bool)
	var place func(f *rank.File)
	place = func(f *rank.File) {
		if seen[f] {
			return
		}
		seen[f] = true
		for _, c := range s.conflicts {
			if c.older.passage.File == f {
				place(c.newer.passage.File)
			}
		}
		files = append(files, f)
	}
	for _, f := range s.eligible {
		if f.Total < fileShare*s.eligible[0].Total {
			break
		}
		next := len(files)
		for place(f); next < len(files); next++ {
			for _, c := range s.conflicts {
				if c.newer.passage.File == files[next] {
					place(c.older.passage.File)
				}
			}
		}
	}
	return files
}

func (s *search) pack(room int, unnamed []conflictPair) *packer {
	p := &packer{search: s, room: room, unnamed: unnamed, quoted: make(map[string]bool)}
	var rest []*rank.Passage
	best := 0.0
	for _, f := range s.orderFiles() {
		if len(p.excerpts) == s.args.Limit {
			break
		}
		if p.open(f) {
			rest = append(rest, f.Passages...)
		}
		if len(f.Passages) > 0 {
			best = max(best, f.Passages[0].Total)
		}
	}
	merit := func(passage *rank.Passage) float64 {
		return passage.Total * passage.File.Total
	}
	rest = slices.DeleteFunc(rest, func(passage *rank.Passage) bool {
		return passage.Total < passageShare*best || isBystander(passage)
	})
	slices.SortStableFunc(rest, func(a, b *rank.Passage) int { return cmp.Compare(merit(b), merit(a)) })
	for _, passage := range rest {
		e := p.excerpts[slices.IndexFunc(p.excerpts, func(e *excerpt) bool { return e.file == passage.File })]
		if !slices.Contains(e.passages, passage.Index) && !p.isCopy(passage) && !p.add(e, passage) {
			p.cut = append(p.cut, passage)
		}
	}
	return p
}

// isBystander reports a passage that scores only by what stands near it, and is no context for that:
// a description, which repeats its file, or the next item of a list that is no log or conversation.
func isBystander(p *rank.Passage) bool {
	source := p.Source()
	if source.Kind == corpus.Field {
		return p.Score[rank.Text] == 0
	}
	own := p.Score[rank.Text] + p.Score[rank.Heading] + p.Score[rank.Title] + p.Score[rank.Asked]
	return own == 0 && source.Kind == corpus.Item && source.Lead < 0 && p.File.Doc.Type != corpus.TypeDiary && !isTurn(p)
}

// open starts a file's excerpt with its side of any conflict, or else its best passage that is no copy.
func (p *packer) open(f *rank.File) bool {
	var first []*rank.Passage
	for _, c := range p.conflicts {
		for _, side := range []claim{c.newer, c.older} {
			if side.passage.File == f {
				first = append(first, side.passage)
			}
		}
	}
	if len(first) == 0 {
		i := slices.IndexFunc(f.Passages, func(passage *rank.Passage) bool { return !p.isCopy(passage) })
		if i < 0 || f.Passages[i].Total < f.Passages[0].Total/2 {
			return false
		}
		first = f.Passages[i : i+1]
	}
	e := &excerpt{file: f}
	for _, passage := range first {
		if !p.add(e, passage) && !p.clip(e, passage) {
			p.cut = append(p.cut, passage)
		}
	}
	if len(e.passages) == 0 {
		return false
	}
	p.excerpts = append(p.excerpts, e)
	if f.Doc.Type == corpus.TypeFeedback {
		p.addRule(e)
	}
	return true
}

// addRule quotes the rule itself when only its reason or its example matched.
func (p *packer) addRule(e *excerpt) {
	const mostLines = 4
	doc := e.file.Doc
	first := slices.IndexFunc(doc.Passages, func(source corpus.Passage) bool { return source.Kind != corpus.Field })
	for i := first; i >= 0 && i < min(len(doc.Passages), first+mostLines) && doc.Passages[i].Section == doc.Passages[first].Section; i++ {
		if !p.ranker.Filter.Hides(doc.Passages[i].Date) {
			p.add(e, passageOf(e.file, i))
		}
	}
}

func copyKey(passage *rank.Passage) string {
	text := strings.TrimLeft(passage.Text(), "-*+ ")
	if lead := passage.Source().Lead; lead >= 0 {
		return passage.File.Doc.Quote(lead) + text
	}
	return text
}

// isOutdated reports the older side of a conflict that will not be named.
func (p *packer) isOutdated(passage *rank.Passage) bool {
	return slices.ContainsFunc(p.unnamed, func(c conflictPair) bool {
		return c.older.passage.File == passage.File && c.older.passage.Index == passage.Index
	})
}

func (p *packer) isCopy(passage *rank.Passage) bool { return p.quoted[copyKey(passage)] }

// add quotes a passage, with the lead that it needs, if the budget allows.
func (p *packer) add(e *excerpt, passage *rank.Passage) bool {
	if e.clipped != "" || p.isOutdated(passage) || analysis.Size(passage.Text()[:min(len(passage.Text()), 4*max(p.room, 0)+4)]) > p.room {
		return false
	}
	grown := *e
	grown.passages = append(slices.Clone(e.passages), passage.Index)
	if lead := passage.Source().Lead; lead >= 0 {
		grown.passages = append(grown.passages, lead)
	}
	slices.Sort(grown.passages)
	grown.passages = slices.Compact(grown.passages)
	grown.size = p.measure(&grown)
	if grown.size-e.size > p.room {
		return false
	}
	p.room -= grown.size - e.size
	*e, p.quoted[copyKey(passage)] = grown, true
	return true
}

// clip quotes the start of a passage that is too long, if nothing else is quoted or it is long by any measure.
func (p *packer) clip(e *excerpt, passage *rank.Passage) bool {
	const least, roomy = 8 * analysis.TokenSize, 200 * analysis.TokenSize
	allowed := p.room
	if len(p.excerpts) > 0 {
		allowed /= 2
	}
	if len(e.passages) > 0 || p.isOutdated(passage) || len(p.excerpts) > 0 && allowed < roomy {
		return false
	}
	short := excerpt{file: e.file, passages: []int{passage.Index}}
	for size := allowed; size >= least; size -= max(short.size-allowed, 1) {
		short.clipped = analysis.Prefix(passage.Text(), size)
		if short.size = p.measure(&short); short.size <= allowed {
			*e, p.room = short, p.room-short.size
			return true
		}
	}
	return false
}
