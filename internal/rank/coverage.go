package rank

import "math"

// Coverage says how much of the question a passage answers.
type Coverage struct {
	Share       float64 // of the question's words, each weighted by its rarity
	Surprise    float64 // 0 if a tree of this size would hold such a match by chance, 1 if it hardly could
	Known       float64 // Share, making light of words that memory has never seen
	Distinctive float64 // Share among the words that could single out a project
}

const (
	unseenPlain = 0.3
	// A word that no project has cannot speak for another one. It only casts some doubt.
	unseenDistinctive   = 0.4
	everydayDistinctive = 0.5
)

// rateUnits gives each unit the rarity of its likeliest match. A word that memory never saw is as rare as can be.
func (q *Query) rateUnits(unseen float64) {
	for i := range q.units {
		q.units[i].rarity, q.units[i].unseen = 0, true
	}
	for _, exact := range []bool{true, false} {
		for _, a := range q.alternatives {
			c := &q.clauses[a.clause]
			for _, u := range c.covers {
				q.units[u].unseen = q.units[u].unseen && c.kind == "character"
				if unit := &q.units[u]; exact == (a.stands && c.kind != "character") && (unit.rarity == 0 || exact && a.rarity < unit.rarity) {
					if unit.rarity = a.rarity; c.kind == "character" {
						unit.rarity = (a.rarity + unseen) / 2
					}
				}
			}
		}
	}
	for i := range q.units {
		u := &q.units[i]
		if u.rarity == 0 {
			u.rarity = unseen
		}
		if u.unseen && u.plain {
			u.rarity *= unseenPlain
		}
	}
}

// Coverage measures a passage with its headings, its file's title and, at half worth, its neighbours.
func (r *Ranker) Coverage(p *Passage) Coverage {
	m, covered := &p.File.matches, make([]float64, len(r.Query.units))
	r.cover(covered, m.passages(p.Index, p.Index), 1)
	r.cover(covered, m.title(), 1)
	for _, j := range [...]int{p.Index - 1, p.Index + 1} {
		if r.areNeighbours(p.File.Doc, p.Index, j) {
			r.cover(covered, m.passages(j, j), 0.5)
		}
	}
	if lead := p.Source().Lead; lead >= 0 {
		r.cover(covered, m.passages(lead, lead), 1)
	}
	for section := p.Source().Section; section >= 0; section = p.File.Doc.Sections[section].Parent {
		r.cover(covered, m.heading(section), 1)
	}
	return r.coverage(covered)
}

// FileCoverage measures a file as a whole, which suits a short one.
func (r *Ranker) FileCoverage(f *File) Coverage {
	covered := make([]float64, len(r.Query.units))
	r.cover(covered, f.matches.hits, 1)
	return r.coverage(covered)
}

func (r *Ranker) cover(covered []float64, hits []hit, worth float64) {
	for _, h := range hits {
		c := &r.Query.clauses[h.clause]
		for _, u := range c.covers {
			covered[u] = max(covered[u], worth*c.coverage)
		}
	}
}

// coverage takes the best of the question's wordings.
func (r *Ranker) coverage(covered []float64) (best Coverage) {
	for wording := range r.Query.wordings {
		var asked, found, askedKnown, askedDistinctive, foundDistinctive float64
		for i, u := range r.Query.units {
			if u.wording != wording {
				continue
			}
			weight := u.size * u.rarity
			asked, found = asked+weight, found+weight*covered[i]
			if u.unseen {
				weight *= unseenDistinctive
			}
			if askedKnown += weight; u.everyday {
				weight *= everydayDistinctive
			}
			if !u.generic {
				askedDistinctive, foundDistinctive = askedDistinctive+weight, foundDistinctive+weight*covered[i]
			}
		}
		if found == 0 || found/asked <= best.Share {
			continue
		}
		best = Coverage{Share: found / asked, Known: min(found/askedKnown, 1), Surprise: r.surprise(found)}
		if askedDistinctive > 0 {
			best.Distinctive = foundDistinctive / askedDistinctive
		}
	}
	return best
}

// surprise takes the summed rarity of the matched words, which is minus the log of the chance that a
// passage holds them all. A tree of a few dozen passages holds hardly anything by chance.
func (r *Ranker) surprise(found float64) float64 {
	size := math.Log(r.passageCount)
	return min(max((found-size+3)/7, 1.2-size/5, 0), 1)
}
