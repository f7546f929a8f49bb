package retrieve

import (
	"slices"
	"strings"

	"github.com/recall/recall/corpus"
	"github.com/recall/recall/internal/lexicon"
	"github.com/recall/recall/internal/rank"
)

// personNamed returns a name in the query that memory knows. Third-person questions carry no other sign of being about memory.
func (s *search) personNamed() string {
	sentence, query := s.question.sentence, s.ranker.Query
	words := sentence.Words
	product := make([]bool, len(words))
	for _, m := range s.question.concepts {
		product[m.From] = true
	}
	for i, w := range words {
		switch {
		case !query.IsContent(i) || product[i] || w.Whole != "":
		case w.Wide():
			if name := s.chineseNameAt(i); name != "" {
				return name
			}
		case query.Frequency(w.Term) == 0:
		case isProperName(sentence, i, query) || s.isSpeaker(w.Text) || i == 0 && s.opensProfile(w.Text):
			return sentence.Quote(lexicon.Range{From: i, To: i + 1})
		}
	}
	return ""
}

// isProperName leaves out acronyms, and places and languages as in "in Rust" or "the Alps".
func isProperName(s *lexicon.Sentence, i int, query *rank.Query) bool {
	typed := s.Quote(lexicon.Range{From: i, To: i + 1})
	if i == 0 || !s.Words[i].Capital || typed == strings.ToUpper(typed) || s.Words[i-1].Capital && i > 1 && !s.Words[i-1].Stop || s.Chinese() {
		return false
	}
	if strings.HasSuffix(s.Words[i].Term, "day") {
		return false // a day of the week
	}
	strangerFollows := i+1 < len(s.Words) && s.Words[i+1].Capital && query.Frequency(s.Words[i+1].Term) == 0
	return !strangerFollows && !slices.Contains([]string{"in", "into", "the", "a", "an"}, s.Words[i-1].Text)
}

// isSpeaker reports whether lines of the best files open with "name:", as those of a conversation do.
func (s *search) isSpeaker(name string) bool {
	const files, lines = 3, 3
	found := 0
	for _, f := range s.ranker.Files[:min(len(s.ranker.Files), files)] {
		for _, p := range f.Passages {
			if strings.EqualFold(rank.LabelOf(p.Text()), name) {
				found++
			}
		}
	}
	return found > lines
}

// opensProfile reports whether a passage of the user's profile starts with name, as one does with the user's own.
func (s *search) opensProfile(name string) bool {
	return slices.ContainsFunc(s.ranker.Files, func(f *rank.File) bool {
		first := slices.IndexFunc(f.Doc.Passages, func(p corpus.Passage) bool { return p.Kind != corpus.Field })
		return f.Doc.Type == corpus.TypeUser && first >= 0 && strings.HasPrefix(strings.ToLower(strings.TrimLeft(f.Doc.Quote(first), "-* ")), name+" ")
	})
}

// chineseNameAt looks for a surname and two characters that the memory nearly always writes together.
func (s *search) chineseNameAt(i int) string {
	sentence, query := s.question.sentence, s.ranker.Query
	if !sentence.Joined(i+1) || !sentence.Joined(i+2) || !query.IsContent(i+1) || !query.IsContent(i+2) || !lexicon.Surname.Holds(sentence.Words[i].Text) {
		return ""
	}
	w := sentence.Words[i:]
	first, second := query.Frequency(w[0].Term+w[1].Term), query.Frequency(w[1].Term+w[2].Term)
	if first == 0 || second < first || second > 4*first {
		return ""
	}
	return sentence.Quote(lexicon.Range{From: i, To: i + 3})
}
