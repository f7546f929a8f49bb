package retrieve

import (
	"slices"

	"github.com/recall/recall/index"
	"github.com/recall/recall/internal/analysis"
	"github.com/recall/recall/internal/lexicon"
	"github.com/recall/recall/route"
)

// mentionsProject returns a test of whether a passage of a shared file is about the selected project:
// it names it, or names no project and stands under a heading or title that does.
func (s *search) mentionsProject(doc *index.Document) func(passage int) bool {
	id := s.decision.Project()
	names := func(text string) (some, this bool) {
		mentions := s.projects.names.Mentions(lexicon.Parse(text))
		return len(mentions) > 0, slices.ContainsFunc(mentions, func(m route.Mention) bool { return slices.Contains(m.IDs, id) })
	}
	mayName := s.nameFilter(id)
	var under func(section int) bool
	under = func(section int) bool {
		if section < 0 {
			if !mayName(doc.TitleTerms()) {
				return false
			}
			_, this := names(doc.Name + "\n" + doc.Description)
			return this
		}
		if mayName(doc.HeadingTerms(section)) {
			_, this := names(doc.Sections[section].Heading)
			return this
		}
		return under(doc.Sections[section].Parent)
	}
	var about func(i int) bool
	about = func(i int) bool {
		p := &doc.Passages[i]
		inherited := under(p.Section) || p.Lead >= 0 && about(p.Lead)
		if !inherited && !mayName(doc.PassageTerms(i)) {
			return false
		}
		some, this := names(doc.Quote(i))
		return this || inherited && !some
	}
	return about
}

// nameFilter returns a quick test that passes every text with all the terms of one of a project's names.
func (s *search) nameFilter(id string) func(terms []uint32) bool {
	if s.nameHashes == nil {
		for _, name := range nameTerms(s.projects.find(id)) {
			hashes := make([]uint32, len(name))
			for i, term := range name {
				hashes[i] = analysis.Hash(term)
			}
			s.nameHashes = append(s.nameHashes, hashes)
		}
	}
	return func(terms []uint32) bool {
		return slices.ContainsFunc(s.nameHashes, func(name []uint32) bool {
			return len(name) > 0 && !slices.ContainsFunc(name, func(h uint32) bool { return !slices.Contains(terms, h) })
		})
	}
}
