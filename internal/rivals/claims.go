package rivals

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/recall/recall/corpus"
	"github.com/recall/recall/internal/analysis"
	"github.com/recall/recall/internal/conflict"
	"github.com/recall/recall/internal/notation"
	"github.com/recall/recall/internal/rank"
)

// A place is a passage of a file.
type place struct {
	id      string
	passage int
}

type sentence struct {
	text      string
	terms     []uint32
	merit     float64             // for the latest purpose
	statement *conflict.Statement // once it has been read
}

// read returns the statements of a passage that bear most on the question, or with none, all of them.
func (s *finding) read(p rank.Passage, most int) []Side {
	if s.Answer == nil {
		return slices.DeleteFunc(s.readBest(p, nil, 0), Side.IsLabel) // many notes have labels that are alike
	}
	const least = 0.2 // of the question
	query := s.Answer.Ranker.Query
	if query.Share(query.Held(p, p.Doc.PassageTerms(p.Index))) < least && !p.MatchesInMeaning() {
		return nil
	}
	return s.readBest(p, func(terms []uint32) float64 { return query.Share(query.Held(p, terms)) }, most)
}

// readBest reads only the sentences of most merit, since reading one costs more than scoring a file.
func (s *finding) readBest(p rank.Passage, merit func(terms []uint32) float64, most int) (sides []Side) {
	const nearly = 0.6
	if s.Rules != nil && !s.Rules.MayOffer(p) {
		return nil
	}
	sentences := slices.Clone(s.sentencesOf(p))
	if merit != nil && len(sentences) > 1 {
		for _, one := range sentences {
			one.merit = merit(one.terms)
		}
		slices.SortStableFunc(sentences, func(a, b *sentence) int { return cmp.Compare(b.merit, a.merit) })
		least := nearly * sentences[0].merit
		sentences = slices.DeleteFunc(sentences[:min(len(sentences), most)], func(one *sentence) bool { return one.merit < least })
	}
	file, loaded := s.files[p.Doc.ID]
	if !loaded {
		file = rank.File{Candidate: p.Candidate}
	}
	for _, one := range sentences {
		if one.statement == nil {
			one.statement = s.Read(one.text, s.settingOf(p, one.text))
		}
		sides = append(sides, Side{one.statement, file, p, one.terms})
	}
	return sides
}

// sentencesOf cuts prose into sentences, and code into lines.
func (f *Finder) sentencesOf(p rank.Passage) []*sentence {
	key := place{p.Doc.ID, p.Index}
	sentences, known := f.sentences[key]
	if known || p.Source().Kind == corpus.Field || p.IsTableHeader() {
		return sentences
	}
	var texts []string
	switch source := p.Source(); {
	case source.Kind == corpus.Code:
		texts = slices.DeleteFunc(strings.Split(p.Text(), "\n"), func(line string) bool { return !strings.ContainsFunc(line, unicode.IsLetter) })
	case source.Superseded:
		texts = conflict.Split(p.Text())
	default:
		texts = conflict.Split(notation.WithoutStruckSentences(p.Text()))
	}
	for _, text := range texts {
		one := &sentence{text: text, terms: p.Doc.PassageTerms(p.Index)}
		if len(texts) > 1 {
			one.terms = analysis.Hashes(text)
		}
		sentences = append(sentences, one)
	}
	f.sentences[key] = sentences
	return sentences
}

// settingOf says what a sentence stands under. A diary's headings only divide the day.
func (f *Finder) settingOf(p rank.Passage, sentence string) conflict.Setting {
	doc, source := p.Doc, p.Source()
	if f.terms[doc.ID] == nil {
		f.terms[doc.ID] = new(conflict.TermSet)
		for i := range doc.Passages {
			f.terms[doc.ID].Add(doc.PassageTerms(i))
		}
	}
	setting := conflict.Setting{File: f.terms[doc.ID], Title: doc.TitleTerms(), Around: doc.PassageTerms(p.Index), Label: p.Label(), Spoken: p.IsTurn(), Code: source.Kind == corpus.Code, Row: source.Kind == corpus.Row}
	setting.Update = isUpdate(p) && strings.HasPrefix(p.Text(), sentence)
	if source.Section >= 0 && doc.Type != corpus.TypeDiary {
		setting.Heading = doc.HeadingTerms(source.Section)
	}
	if parent, nested, _ := strings.Cut(p.Text(), "\n"); source.Kind == corpus.Item && strings.Contains(nested, sentence) {
		setting.Heading = slices.Concat(setting.Heading, analysis.Hashes(parent))
	} else if source.Lead >= 0 {
		setting.Heading = slices.Concat(setting.Heading, doc.PassageTerms(source.Lead))
	}
	return setting
}
