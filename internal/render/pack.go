// Package render spends a budget on admitted passages, and writes the context.
package render

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/recall/recall/corpus"
	"github.com/recall/recall/internal/analysis"
	"github.com/recall/recall/internal/policy"
	"github.com/recall/recall/internal/projects"
	"github.com/recall/recall/internal/rank"
	"github.com/recall/recall/internal/rivals"
	"github.com/recall/recall/route"
)

// Request is an answer to be written.
type Request struct {
	Decision   *route.Decision
	Projects   *projects.Set
	Files      []rank.File   // best first
	Conflicts  []rivals.Pair // the newest first
	Promotions []rivals.Pair // surest first
	Limit      int           // of files
	MaxTokens  int
	PassageGap float64 // for policy.Floor
	Chinese    bool    // the language of the frame
	Now        time.Time
}

// Excerpt is the passages quoted from one file.
type Excerpt struct {
	File     rank.File
	Passages []int  // in the order of the file
	Clipped  string // the start of a passage that does not fit whole, which is then the only one
	size     int    // as rendered
}

// Packing is how a budget was spent.
type Packing struct {
	Excerpts []*Excerpt
	Cut      []rank.Passage // worth quoting, and over the budget
	Repeats  []rank.Passage // worth quoting, and much like one that is
	Given    []rank.Passage // worth quoting, and shown to the model before

	request *Request
	room    int
	unnamed []rivals.Pair // those with no room for both sides
	copies  *copies
}

// Pack spends the budget on as many conflicts as fit whole, each with its notice. Of the
// others only the newer side is quoted: the older one alone would mislead.
func Pack(r *Request) *Packing {
	named := slices.Clone(r.Conflicts)
	var unnamed []rivals.Pair
	for {
		p := &Packing{request: r, room: r.roomBeside(named), unnamed: unnamed, copies: newCopies(r.Files)}
		p.fill()
		unfit := len(named) - 1
		for unfit >= 0 && p.shows(named[unfit]) {
			unfit--
		}
		if unfit < 0 {
			return p
		}
		unnamed, named = append(unnamed, named[unfit]), slices.Delete(named, unfit, unfit+1)
	}
}

// fill puts each file's best passage in first, then the rest by their odds for each token.
func (p *Packing) fill() {
	var rest []rank.Passage
	least := math.Inf(-1)
	for _, f := range p.request.ordered() {
		if len(p.Excerpts) == p.request.Limit {
			break
		}
		if p.open(f) && len(f.Passages) > 0 {
			rest, least = append(rest, f.Passages...), max(least, policy.Floor(f.Passages[0].Score, p.request.PassageGap))
		}
	}
	type offer struct {
		rank.Passage
		merit float64
	}
	var offers []offer
	for _, passage := range rest {
		const marker = 8 // tokens that a passage costs beside its text
		if passage.Score >= least && !isBystander(passage) {
			offers = append(offers, offer{passage, passage.Score - math.Log(float64(marker+passage.Doc.PassageLength(passage.Index)))})
		}
	}
	slices.SortStableFunc(offers, func(a, b offer) int { return cmp.Compare(b.merit, a.merit) })
	for _, o := range offers {
		switch e := p.Find(o.Doc.ID); {
		case slices.Contains(e.Passages, o.Index):
		case !p.mayFit(o.Passage):
			p.Cut = append(p.Cut, o.Passage)
		case p.copies.repeats(o.Passage):
			p.Repeats = append(p.Repeats, o.Passage)
		case !p.add(e, o.Passage):
			p.Cut = append(p.Cut, o.Passage)
		}
	}
	p.lowerLapsed()
}

// ordered returns the files best first, but each after those that were promoted over it.
// The sides of a conflict stand together at the place of the better one, newer before older.
func (r *Request) ordered() (files []rank.File) {
	seen, pairs := make(map[string]bool), slices.Concat(r.Conflicts, r.Promotions)
	var place func(f rank.File)
	place = func(f rank.File) {
		if seen[f.Doc.ID] {
			return
		}
		seen[f.Doc.ID] = true
		for _, c := range pairs {
			if c.Older.File.Doc.ID == f.Doc.ID {
				place(c.Newer.File)
			}
		}
		files = append(files, f)
	}
	for _, f := range r.Files {
		next := len(files)
		for place(f); next < len(files); next++ {
			for _, c := range r.Conflicts {
				if c.Newer.File.Doc.ID == files[next].Doc.ID {
					place(c.Older.File)
				}
			}
		}
	}
	return files
}

// lowerLapsed moves the files that say they no longer hold below those that do.
func (p *Packing) lowerLapsed() {
	place := func(e *Excerpt) int {
		if slices.ContainsFunc(e.Passages, func(i int) bool { return !e.File.Passage(i).HasLapsed(p.request.Now) }) {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(p.Excerpts, func(a, b *Excerpt) int { return place(a) - place(b) })
}

// isBystander reports a passage that scores only by what stands near it, and is no context for that:
// a description, which repeats its file, or the next item of a list that is no log or conversation.
func isBystander(p rank.Passage) bool {
	switch source := p.Source(); {
	case p.Matches() || p.MatchesInMeaning() && source.Kind != corpus.Field:
		return false
	case source.Kind == corpus.Field:
		return true
	case p.MatchesAbove() || p.Asked != rank.Asked{}:
		return false
	default:
		return source.Kind == corpus.Item && p.Doc.Type != corpus.TypeDiary && !p.IsTurn()
	}
}

// open starts a file's excerpt with its side of any conflict, or else its best passage that repeats none.
func (p *Packing) open(f rank.File) bool {
	var first []rank.Passage
	for _, c := range p.request.Conflicts {
		for _, side := range []rivals.Side{c.Newer, c.Older} {
			if side.File.Doc.ID == f.Doc.ID {
				first = append(first, side.Passage)
			}
		}
	}
	for _, c := range p.request.Promotions {
		if c.Newer.File.Doc.ID == f.Doc.ID {
			first = append(first, c.Newer.Passage)
		}
	}
	if len(first) == 0 {
		// A file whose best passage is a repeat owes its place to that passage, unless another is nearly as good.
		const nearly = 1
		for _, passage := range f.Passages {
			if passage.Score < f.Passages[0].Score-nearly {
				break
			}
			if !p.copies.repeats(passage) {
				first = append(first, passage)
				break
			}
		}
	}
	if len(first) == 0 {
		p.Repeats = append(p.Repeats, f.Passages[0])
	}
	e := &Excerpt{File: f}
	for _, passage := range first {
		if !p.add(e, passage) && !p.clip(e, passage) {
			p.Cut = append(p.Cut, passage)
		}
	}
	if len(e.Passages) == 0 {
		return false
	}
	if p.Excerpts = append(p.Excerpts, e); f.Doc.Type == corpus.TypeFeedback {
		p.addRule(e)
	}
	return true
}

// addRule quotes the rule itself when only its reason or its example matched.
func (p *Packing) addRule(e *Excerpt) {
	const shortFile, mostLines = 12, 4 // a longer file is a list of rules
	doc := e.File.Doc
	first := slices.IndexFunc(doc.Passages, func(source corpus.Passage) bool { return source.Kind != corpus.Field })
	if first < 0 || len(doc.Passages) > shortFile {
		return
	}
	for i := first; i < min(len(doc.Passages), first+mostLines) && doc.Passages[i].Section == doc.Passages[first].Section; i++ {
		if !e.File.Hides(i) {
			p.add(e, e.File.Passage(i))
		}
	}
}

// isOutdated reports the older side of a conflict that will not be named.
func (p *Packing) isOutdated(passage rank.Passage) bool {
	return slices.ContainsFunc(p.unnamed, func(c rivals.Pair) bool { return c.Older.Passage.Is(passage) })
}

// mayFit refuses most passages without measuring them: a character has at most four bytes, and a size of at least 1.
func (p *Packing) mayFit(passage rank.Passage) bool {
	text := passage.Text()
	return len(text) <= 4*p.room && analysis.Size(text) <= p.room
}

// add quotes a passage, with the lead that it needs, if the budget allows.
func (p *Packing) add(e *Excerpt, passage rank.Passage) bool {
	if e.Clipped != "" || p.isOutdated(passage) || !p.mayFit(passage) {
		return false
	}
	grown := *e
	grown.Passages = append(slices.Clone(e.Passages), passage.Index)
	if lead := passage.Source().Lead; lead >= 0 {
		grown.Passages = append(grown.Passages, lead)
	}
	slices.Sort(grown.Passages)
	grown.Passages = slices.Compact(grown.Passages)
	if grown.size = p.request.measure(&grown); grown.size-e.size > p.room {
		return false
	}
	p.room -= grown.size - e.size
	*e = grown
	p.copies.add(passage)
	return true
}

// clip quotes the start of a passage that is too long, if nothing else is quoted or it is long by any measure.
func (p *Packing) clip(e *Excerpt, passage rank.Passage) bool {
	const least, roomy = 8 * analysis.TokenSize, 200 * analysis.TokenSize
	allowed := p.room
	if len(p.Excerpts) > 0 {
		allowed /= 2
	}
	if len(e.Passages) > 0 || p.isOutdated(passage) || len(p.Excerpts) > 0 && allowed < roomy {
		return false
	}
	short := Excerpt{File: e.File, Passages: []int{passage.Index}}
	for size := allowed; size >= least; size -= max(short.size-allowed, 1) {
		short.Clipped = analysis.Prefix(passage.Text(), size)
		if short.size = p.request.measure(&short); short.size <= allowed {
			*e, p.room = short, p.room-short.size
			return true
		}
	}
	return false
}

func (p *Packing) place(id string) int {
	return slices.IndexFunc(p.Excerpts, func(e *Excerpt) bool { return e.File.Doc.ID == id })
}

// Find returns a file's excerpt, or nil.
func (p *Packing) Find(id string) *Excerpt {
	if i := p.place(id); i >= 0 {
		return p.Excerpts[i]
	}
	return nil
}

// Quotes reports whether a passage is quoted.
func (p *Packing) Quotes(passage rank.Passage) bool {
	e := p.Find(passage.Doc.ID)
	return e != nil && slices.Contains(e.Passages, passage.Index)
}

// shows reports whether both sides are quoted, the newer first.
func (p *Packing) shows(c rivals.Pair) bool {
	return p.Quotes(c.Newer.Passage) && p.Quotes(c.Older.Passage) && p.place(c.Newer.File.Doc.ID) <= p.place(c.Older.File.Doc.ID)
}
