package retrieve

import (
	"context"
	"slices"
	"strings"

	"github.com/recall/recall/corpus"
	"github.com/recall/recall/index"
	"github.com/recall/recall/internal/analysis"
	"github.com/recall/recall/internal/conflict"
	"github.com/recall/recall/internal/rank"
)

// A claim is a statement and where it stands.
type claim struct {
	*conflict.Statement
	passage *rank.Passage
}

// claims reads the sentences of a passage whose terms are wanted. Reading one costs more than scoring a file.
func (s *search) claims(p *rank.Passage, wanted func(terms []uint32) bool) (claims []claim) {
	if p.Source().Kind == corpus.Code || len(p.Text()) > maxPassage {
		return nil
	}
	setting := conflict.Setting{Spoken: isTurn(p)}
	if source := p.Source(); source.Kind == corpus.Row && source.Lead >= 0 {
		setting.Header = analysis.Prefix(p.File.Doc.Quote(source.Lead), maxPassage)
	}
	sentences := conflict.Split(p.Text())
	for _, sentence := range sentences {
		if len(sentences) == 1 || wanted(analysis.Hashes(sentence)) {
			setting.Under = standsUnder(p, sentence)
			claims = append(claims, claim{conflict.Read(sentence, setting, s.engine.vocabulary()), p})
		}
	}
	return claims
}

// standsUnder returns the first line of a nested item, or else the heading. A diary's headings only divide the day.
func standsUnder(p *rank.Passage, sentence string) string {
	parent, nested, _ := strings.Cut(p.Text(), "\n")
	switch source := p.Source(); {
	case source.Kind == corpus.Item && strings.Contains(nested, sentence):
		return parent
	case source.Section >= 0 && p.File.Doc.Type != corpus.TypeDiary:
		return p.File.Doc.Sections[source.Section].Heading
	}
	return ""
}

// isTurn reports whether a passage opens with a speaker: a label that others near it have too.
func isTurn(p *rank.Passage) bool {
	const reach, repeats = 6, 2
	doc, first := p.File.Doc, p.Index
	if lead := p.Source().Lead; lead >= 0 {
		first = lead
	}
	label, found := rank.LabelOf(doc.Quote(first)), 0
	for i := max(0, first-reach); label != "" && i < min(len(doc.Passages), first+reach+1); i++ {
		if i != first && rank.LabelOf(doc.Quote(i)) == label {
			found++
		}
	}
	return found >= repeats
}

// followUps searches for the values that the answers give, since "we moved off MySQL" shares no word with "which database".
func (s *search) followUps(ctx context.Context, anchors []claim) (found []claim, err error) {
	const mostKeys, mostFiles = 48, 6
	var keys []string
	for _, anchor := range anchors {
		keys = append(keys, anchor.Keys()...)
	}
	if keys = keys[:min(len(keys), mostKeys)]; len(keys) == 0 {
		return nil, nil
	}
	frequencies, err := s.view.Frequencies(ctx, keys)
	if err != nil {
		return nil, err
	}
	query := index.Query{Filter: s.ranker.Filter, Scopes: []index.Scope{{Shared: true, Limit: mostFiles}}}
	if id := s.decision.Project(); id != "" {
		query.Scopes = s.projectScopes(id)
		query.Scopes[0].Limit, query.Scopes[1].Limit = mostFiles, mostFiles
	}
	var hashes []uint32
	for i, key := range keys {
		if frequencies[i] > 0 && frequencies[i] <= max(12, s.view.Catalog().Searchable/50) {
			query.Terms, hashes = append(query.Terms, index.Term{Text: key, Weight: 1 / float64(frequencies[i])}), append(hashes, analysis.Hash(key))
		}
	}
	if len(hashes) == 0 {
		return nil, nil
	}
	entries, err := s.view.Candidates(ctx, query)
	if err != nil {
		return nil, err
	}
	files, err := s.loadLate(ctx, entries)
	if err != nil {
		return nil, err
	}
	refers := func(terms []uint32) bool {
		return slices.ContainsFunc(terms, func(h uint32) bool { return slices.Contains(hashes, h) })
	}
	for _, f := range files {
		allowed := func(int) bool { return true }
		if s.decision.Project() != "" && f.Doc.Owner == "" {
			allowed = s.mentionsProject(f.Doc)
		}
		for i := 0; i < len(f.Doc.Passages) && len(found) < maxRivals; i++ {
			if refers(f.Doc.PassageTerms(i)) && f.Doc.Passages[i].Kind != corpus.Field && !s.ranker.Filter.Hides(f.Doc.Passages[i].Date) && allowed(i) {
				found = append(found, slices.DeleteFunc(s.claims(passageOf(f, i), refers), func(c claim) bool { return !c.Changes() })...)
			}
		}
	}
	return found, nil
}

// passageOf returns a file's passage whether or not it matched.
func passageOf(f *rank.File, i int) *rank.Passage {
	if n := slices.IndexFunc(f.Passages, func(p *rank.Passage) bool { return p.Index == i }); n >= 0 {
		return f.Passages[n]
	}
	return &rank.Passage{File: f, Index: i}
}
