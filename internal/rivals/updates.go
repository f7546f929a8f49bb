package rivals

import (
	"github.com/recall/recall/corpus"
	"github.com/recall/recall/internal/notation"
	"github.com/recall/recall/internal/rank"
)

// isUpdate reports a passage that opens with "Update:" or the like. After "Create:" and "Read:" in a list, that is just one more label.
func isUpdate(p rank.Passage) bool {
	source := p.Source()
	date, labelled := notation.Update(p.Doc.Text[source.Start:source.End])
	if !labelled || !date.IsZero() || source.Kind != corpus.Item || p.Index == 0 {
		return labelled
	}
	above := rank.Passage{Candidate: p.Candidate, Index: p.Index - 1}
	_, afterUpdate := notation.Update(above.Text())
	return above.Source().Kind != corpus.Item || above.Label() == "" || afterUpdate
}

// updates reports an update below a passage of its file that has no later date of its own.
func updates(later, earlier rank.Passage) bool {
	return later.Doc.ID == earlier.Doc.ID && later.Index > earlier.Index &&
		(!hasOwnDate(earlier) || earlier.Source().Date.Unix <= later.Source().Date.Unix) && isUpdate(later)
}

// mayBeUpdated reports whether a rival of the passage can lie in its own file.
func (f *Finder) mayBeUpdated(p rank.Passage) bool {
	if hasOwnDate(p) {
		return true
	}
	last, known := f.lastUpdates[p.Doc.ID]
	if !known {
		for last = len(p.Doc.Passages) - 1; last > 0 && !isUpdate(rank.Passage{Candidate: p.Candidate, Index: last}); {
			last--
		}
		f.lastUpdates[p.Doc.ID] = last
	}
	return last > p.Index
}
