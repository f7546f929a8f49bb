package rivals

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/recall/recall/internal/analysis"
	"github.com/recall/recall/internal/gather"
	"github.com/recall/recall/internal/policy"
	"github.com/recall/recall/internal/projects"
	"github.com/recall/recall/internal/rank"
	"github.com/recall/recall/internal/store"
)

// Scopes returns where the rivals of a project's passages may lie, or with no project, those of shared ones.
func Scopes(all *projects.Set, id string) []store.Scope {
	const files = 6
	if id == "" {
		return []store.Scope{{Shared: true, Limit: files}}
	}
	return gather.ProjectScopes(all, id, files, files)
}

// count looks up in how many files each term is.
func (f *Finder) count(ctx context.Context, terms []string) error {
	terms = slices.DeleteFunc(terms, func(term string) bool { _, counted := f.frequencies[term]; return counted })
	if slices.Sort(terms); len(terms) == 0 {
		return nil
	}
	terms = slices.Compact(terms)
	frequencies, err := f.View.Frequencies(ctx, terms)
	for i, n := range frequencies {
		f.frequencies[terms[i]] = n
	}
	return err
}

// rarity is 1 for a term of two files, as any that a pair shares is at least, and 0 for one that was too common to be counted.
func (f *Finder) rarity(term string) float64 {
	const others = 30 // as if the tree had some more files, on other subjects
	files, counted := f.frequencies[term]
	if !counted {
		return 0
	}
	all := float64(f.View.Catalog().Searchable + others)
	return math.Log(all/float64(max(files, 2))) / math.Log(all/2)
}

// A key is a rare word of the anchors.
type key struct {
	hash   uint32
	weight float64
}

func meritOf(keys []key, terms []uint32) (merit float64) {
	for _, k := range keys {
		if slices.Contains(terms, k.hash) {
			merit += k.weight
		}
	}
	return merit
}

// gather meets the statements that share the anchors' rare words, since "we moved off MySQL" shares none with "which database".
func (s *finding) gather(ctx context.Context, anchors []Side) error {
	mostPassages := 4
	if s.Answer != nil {
		// The words of a long sentence lead to its whole topic, which the question has found already.
		mostPassages, anchors = 2, slices.DeleteFunc(slices.Clone(anchors[:min(len(anchors), 2)]), func(a Side) bool { return len(a.File.Doc.Text) > shortFile && !a.IsBare() })
	}
	query, keys, err := s.queryFor(ctx, anchors)
	if err != nil || len(keys) == 0 {
		return err
	}
	entries, err := s.View.Candidates(ctx, query)
	if err != nil {
		return err
	}
	files, err := s.load(ctx, entries)
	if err != nil {
		return err
	}
	type lead struct {
		rank.Passage
		merit float64
	}
	var leads []lead
	for _, f := range files {
		allowed := s.allowed(f)
		for i := range f.Doc.Passages {
			p := rank.Passage{Candidate: f.Candidate, Index: i}
			// A search asks only what came after its answers.
			isRival := func(a Side) bool {
				return a.Passage.Doc.ID != p.Doc.ID && (s.Answer == nil || s.order(a.Passage, p) < 0) || s.isLaterLine(a.Passage, p)
			}
			if merit := meritOf(keys, f.Doc.PassageTerms(i)); merit > 0 && slices.ContainsFunc(anchors, isRival) && allowed(i) {
				leads = append(leads, lead{f.Passage(i), merit / math.Log(8+float64(f.Doc.PassageLength(i)))})
			}
		}
	}
	slices.SortStableFunc(leads, func(a, b lead) int { return cmp.Compare(b.merit, a.merit) })
	for _, l := range leads[:min(len(leads), mostPassages)] {
		s.meet(s.readBest(l.Passage, func(terms []uint32) float64 { return meritOf(keys, terms) }, mostPassages/2))
	}
	return nil
}

// allowed returns a test of whether a passage of a file may be quoted.
func (s *finding) allowed(f rank.File) func(passage int) bool {
	about := func(int) bool { return true }
	if s.Rules != nil {
		about = s.Rules.About(f)
	}
	return func(i int) bool { return !s.Filter.Hides(f.Doc.Passages[i].Date) && about(i) }
}

// areApart reports passages of two projects.
func (s *finding) areApart(a, b rank.Passage) bool { return s.Rules != nil && s.Rules.Apart(a, b) }

// isLaterLine reports two passages of one file of which the second came later, by their own dates or as an update of the first.
func (s *finding) isLaterLine(a, b rank.Passage) bool {
	return a.Doc.ID == b.Doc.ID && (s.isCertain(a, b) && s.order(a, b) < 0 || updates(b, a))
}

func (s *finding) queryFor(ctx context.Context, anchors []Side) (query store.Query, keys []key, err error) {
	const mostKeys = 12
	var terms []string
	for _, anchor := range anchors {
		for _, k := range anchor.Keys() {
			terms, query.Terms = append(terms, k.Term), append(query.Terms, store.Term{Text: k.Term, Weight: k.Weight})
		}
	}
	if err := s.count(ctx, terms); err != nil {
		return query, nil, err
	}
	for i, t := range query.Terms {
		query.Terms[i].Weight *= s.rarity(t.Text) * s.rarity(t.Text)
	}
	// The anchor's own file has each of its words, but not the other products of their kind.
	alone := slices.DeleteFunc(slices.Clone(anchors), func(a Side) bool { return s.mayBeUpdated(a.Passage) })
	query.Terms = slices.DeleteFunc(query.Terms, func(t store.Term) bool {
		n := s.frequencies[t.Text]
		return n == 0 || n == 1 && slices.ContainsFunc(alone, func(a Side) bool { return a.Has(t.Text) }) || n > max(20, s.View.Catalog().Searchable/20)
	})
	slices.SortFunc(query.Terms, func(a, b store.Term) int { return cmp.Or(cmp.Compare(b.Weight, a.Weight), cmp.Compare(a.Text, b.Text)) })
	query.Terms = slices.Compact(query.Terms)
	query.Terms, query.Scopes, query.Filter = query.Terms[:min(len(query.Terms), mostKeys)], s.Scopes, s.Filter
	for _, t := range query.Terms {
		keys = append(keys, key{analysis.Hash(t.Text), t.Weight})
	}
	return query, keys, nil
}

// load returns the files of entries. For a search it scores those that it has not seen.
func (s *finding) load(ctx context.Context, entries []*store.Entry) (files []rank.File, err error) {
	docs, err := s.View.Documents(ctx, slices.DeleteFunc(slices.Clone(entries), func(e *store.Entry) bool { _, loaded := s.files[e.ID]; return loaded }))
	if err != nil {
		return nil, err
	}
	for _, doc := range docs {
		f := rank.File{Candidate: &rank.Candidate{Doc: doc}}
		if s.Answer != nil {
			var reason policy.Reason
			if f, reason = s.Rules.Restrict(s.Answer.Ranker.Score(doc, rank.Asked{})); reason != policy.Admitted {
				f.Passages, f.Score = nil, 0
			}
		}
		s.files[doc.ID] = f
	}
	for _, e := range entries {
		files = append(files, s.files[e.ID])
	}
	return files, nil
}
