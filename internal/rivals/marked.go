package rivals

import (
	"context"
	"slices"
	"strings"

	"github.com/recall/recall/corpus"
	"github.com/recall/recall/internal/analysis"
	"github.com/recall/recall/internal/conflict"
	"github.com/recall/recall/internal/gather"
	"github.com/recall/recall/internal/rank"
	"github.com/recall/recall/internal/store"
)

// marked pairs the seeds' files with those that are marked as replacing them, or as replaced by them.
func (s *finding) marked(ctx context.Context) (pairs []Pair, err error) {
	const mostAsked = 2 // of the files are searched for a successor that they do not know of
	marks := []string{analysis.Stem("supersedes"), analysis.Stem("replaces")}
	if err := s.count(ctx, slices.Clone(marks)); err != nil {
		return nil, err
	}
	anyMarks := s.Answer != nil && s.frequencies[marks[0]]+s.frequencies[marks[1]] > 0
	files := slices.Clone(s.seedFiles())
	for i, seeds := 0, len(files); i < min(len(files), seeds+longestChain); i++ {
		f := files[i]
		var entries []*store.Entry
		for _, name := range append([]string{f.Doc.ReplacedBy}, f.Doc.Replaces...) {
			entries = append(entries, s.called(name, f.Candidate)...)
		}
		if anyMarks && (i < mostAsked || i >= seeds) && f.Doc.Type != corpus.TypeDiary {
			successors, err := s.View.Candidates(ctx, s.successorQuery(f, marks))
			if err != nil {
				return nil, err
			}
			entries = append(entries, successors...)
		}
		linked, err := s.load(ctx, entries)
		if err != nil {
			return nil, err
		}
		for _, other := range linked {
			successor := s.markedPair(other, f)
			if pairs = slices.Concat(pairs, s.markedPair(f, other), successor); len(successor) > 0 {
				files = append(files, other) // it may have a successor of its own
			}
		}
	}
	return pairs, nil
}

// called returns the file that a name in another file stands for: the one of that very name, or else the newest that starts so.
func (s *finding) called(name string, from *rank.Candidate) []*store.Entry {
	if name == "" || name == "?" {
		return nil
	}
	find := func(matches func(*corpus.Info) bool) []*store.Entry {
		return gather.Newest(s.View.Catalog(), &s.Filter, 1, func(e *store.Entry) bool { return e.Owner == from.Doc.Owner && e.ID != from.Doc.ID && matches(&e.Info) })
	}
	if exact := find(func(file *corpus.Info) bool { return strings.EqualFold(file.Stem(), name) }); exact != nil {
		return exact
	}
	return find(func(file *corpus.Info) bool { return isCalled(file, name) })
}

// seedFiles returns the files that will be quoted or, with no question, those whose first passage is a seed.
func (s *finding) seedFiles() (files []rank.File) {
	if s.Answer != nil {
		return s.Answer.Files[:s.Answer.Limit]
	}
	for _, p := range s.Seeds {
		if p.Index == 0 {
			files = append(files, rank.File{Candidate: p.Candidate})
		}
	}
	return files
}

// successorQuery finds the files that say "supersedes" and name f, since f itself may not know of them.
func (s *finding) successorQuery(f rank.File, marks []string) store.Query {
	scope := store.Scope{Shared: f.Doc.Owner == "", Owners: []corpus.Owner{f.Doc.Owner}, Limit: 3}
	query := store.Query{Filter: s.Filter}
	for _, token := range analysis.Tokens(f.Doc.Stem()) {
		for _, mark := range marks {
			scope.Mentions = append(scope.Mentions, []string{mark, token.Term})
		}
		query.Terms = append(query.Terms, store.Term{Text: token.Term, Weight: 1})
	}
	query.Scopes = []store.Scope{scope}
	return query
}

// isCalled lets "ADR-2" name adr-2-sessions.md and 0002-sessions.md.
func isCalled(file *corpus.Info, name string) bool {
	stem, name := strings.ToLower(file.Stem()), strings.ToLower(name)
	number := strings.TrimLeft(strings.TrimPrefix(name, "adr"), "- 0")
	return name != "" && (stem == name || strings.HasPrefix(stem, name+"-")) ||
		strings.HasPrefix(name, "adr") && strings.HasPrefix(strings.TrimLeft(strings.TrimPrefix(stem, "adr"), "-0")+"-", number+"-")
}

// isMarked reports whether either file says that the one replaces the other.
func (s *finding) isMarked(newer, older *rank.Candidate) bool {
	names := func(from, to *rank.Candidate, names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool {
			return isCalled(&to.Doc.Info, name) && slices.ContainsFunc(s.called(name, from), func(e *store.Entry) bool { return e.ID == to.Doc.ID })
		})
	}
	return names(older, newer, older.Doc.ReplacedBy) || names(newer, older, newer.Doc.Replaces...)
}

func (s *finding) markedPair(newer, older rank.File) []Pair {
	if !s.isMarked(newer.Candidate, older.Candidate) {
		return nil
	}
	pair := Pair{Newer: s.leadingSide(newer), Older: s.leadingSide(older), Reason: Marked}
	if pair.Newer.Statement == nil || pair.Older.Statement == nil {
		return nil
	}
	return []Pair{pair}
}

// leadingSide returns a file's best passage or, if none matched, the first that may be quoted. It is the same each time.
func (s *finding) leadingSide(f rank.File) Side {
	if i := slices.IndexFunc(s.leading, func(side Side) bool { return side.File.Doc.ID == f.Doc.ID }); i >= 0 {
		return s.leading[i]
	}
	allowed, passages := s.allowed(f), slices.Clone(f.Passages)
	for i := range f.Doc.Passages {
		passages = append(passages, rank.Passage{Candidate: f.Candidate, Index: i})
	}
	for _, p := range passages {
		if p.Source().Kind != corpus.Field && allowed(p.Index) {
			s.leading = append(s.leading, Side{&conflict.Statement{Text: p.Text()}, f, p, nil})
			return s.leading[len(s.leading)-1]
		}
	}
	return Side{}
}
