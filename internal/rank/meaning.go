package rank

import (
	"cmp"
	"math"
	"slices"

	"github.com/recall/recall/internal/gate"
	"github.com/recall/recall/internal/store"
)

// The model's cosines of a question with texts on other subjects have about this mean and spread.
const usualCosine, usualSpread = 0.74, 0.03

// nearEnough is how far a passage has to stand out, in spreads, to be a candidate with no word of the question.
const nearEnough = 1.5

// faintEcho is added to an echo before its log is taken. Echoes count by their ratio, since some questions have far stronger ones than others.
const faintEcho = 0.2

// A vicinity is how near a passage's chunk lies to the question.
type vicinity struct {
	cosine     float64 // NaN if it has no vector yet
	lead       float64 // over the tree's mean, in spreads, and no less than 0
	centrality float64
	echo       float64 // 0 unless the chunk is among its file's nearest
}

// lead measures a cosine against the tree's, as if the tree had some more texts on other subjects.
func (r *Ranker) lead(cosine float64) float64 {
	const others = 10
	m, own := r.Meaning, float64(r.Meaning.Count)/float64(r.Meaning.Count+others)
	if math.IsNaN(cosine) {
		return 0
	}
	return max(0, (cosine-own*m.Mean-(1-own)*usualCosine)/(own*m.Spread+(1-own)*usualSpread))
}

// BestCosine returns how far the tree's best cosine lies above that of unrelated texts. It is 0 in a search by words.
func (r *Ranker) BestCosine() float64 {
	if r.Meaning == nil {
		return 0
	}
	return max(0, r.Meaning.Best-usualCosine)
}

// locate finds each passage's vicinity. A chunk that the filter hides whole lends nothing to its file.
func (r *Ranker) locate(c *Candidate) {
	cosines := r.Meaning.Cosines(c.Doc.ID)
	if len(cosines) == 0 {
		return
	}
	c.shared[fileSize] = math.Log(float64(len(cosines)))
	c.vicinities = make([]vicinity, len(c.Doc.Passages))
	centrality := r.Meaning.Centrality(c.Doc.ID)
	chunks := store.Chunks(&c.Doc.Document)
	echoed := c.nearestShown(chunks, cosines)
	for n, chunk := range chunks {
		near := vicinity{cosine: float64(cosines[n]), lead: r.lead(float64(cosines[n])), centrality: float64(centrality[n])}
		if slices.Contains(echoed, n) {
			near.echo = math.Log1p(r.Meaning.Echo(c.Doc.ID, n) / faintEcho)
		}
		for i := chunk.First; i <= chunk.Last; i++ {
			if c.vicinities[i] = near; !c.Hides(i) {
				c.shared[fileMeaning] = max(c.shared[fileMeaning], near.lead)
				c.shared[fileEcho] = max(c.shared[fileEcho], near.echo)
			}
		}
	}
	c.shared[wholeFileIfNear] = c.shared[wholeFile] * 10 * r.BestCosine()
	c.shared[fileMeaningIfStandsOut] = c.shared[fileMeaning] * r.lead(r.Meaning.Best)
}

// nearestShown returns the numbers of the chunks whose tokens are worth comparing.
func (c *Candidate) nearestShown(chunks []store.Chunk, cosines []float32) (shown []int) {
	const most = 16
	for n, chunk := range chunks {
		for i := chunk.First; i <= chunk.Last; i++ {
			if !c.Hides(i) {
				shown = append(shown, n)
				break
			}
		}
	}
	if len(shown) > most {
		slices.SortStableFunc(shown, func(a, b int) int { return cmp.Compare(cosines[b], cosines[a]) })
	}
	return shown[:min(len(shown), most)]
}

// measureMeaning follows measureWords, and reports whether the passage stands out by its meaning.
func (r *Ranker) measureMeaning(c *Candidate, i int, v *Vector) bool {
	const little = 0.02 // of cosines
	if c.vicinities == nil {
		return false
	}
	near := &c.vicinities[i]
	v[densityIfCovered], v[meaningIfCovered] = r.covered*v[density], r.covered*near.lead
	if math.IsNaN(near.cosine) {
		// Its words have to stand in for the vector.
		v[unencoded], v[unencodedWords] = 1, v[density]
		return false
	}
	v[standsOut], v[nearest], v[echo] = near.lead, math.Exp((near.cosine-r.Meaning.Best)/little), near.echo
	if !math.IsNaN(near.centrality) {
		v[central] = 10 * near.centrality
	}
	return near.lead >= nearEnough
}

// Near says how near a passage lies to the question. It is zero without a vector.
func (p Passage) Near() gate.Near {
	if p.vicinities == nil || math.IsNaN(p.vicinities[p.Index].cosine) {
		return gate.Near{}
	}
	near := &p.vicinities[p.Index]
	return gate.Near{Lead: near.lead, Cosine: max(0, near.cosine-usualCosine)}
}

// MatchesInMeaning reports whether the passage stands out by its meaning.
func (p Passage) MatchesInMeaning() bool { return p.Near().Lead >= nearEnough }
