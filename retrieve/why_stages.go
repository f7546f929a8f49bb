package retrieve

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/recall/recall/corpus"
	"github.com/recall/recall/index"
	"github.com/recall/recall/internal/analysis"
	"github.com/recall/recall/internal/rank"
	"github.com/recall/recall/route"
)

// Each lostIn method returns nil if its stage let the file through.

func (s *search) lostInIndex(id string, entry *index.Entry) *loss {
	switch filter := &s.ranker.Filter; {
	case entry == nil && slices.ContainsFunc(s.view.Catalog().Entries, func(e *index.Entry) bool { return strings.HasPrefix(e.ID, id+"/") }):
		return lost(NotIndexed, "Name a file in it.", nil, "It is a folder.")
	case entry == nil:
		reason, remedy := whyNotIndexed(s.view.Catalog().WhyAbsent(id))
		return lost(NotIndexed, remedy, nil, "%s", reason)
	case entry.Hidden != "":
		return lost(Hidden, remedyFor(entry.Hidden), nil, "%s Searches leave it out, though `recall get` opens it.", sentence(entry.Hidden))
	case !filter.Owns(entry) && entry.Session != "":
		return lost(OtherRole, "Search with --session "+entry.Session+".", nil, "It is a task of the session %q, and this search is in %q.", entry.Session, filter.Session)
	case !filter.Owns(entry):
		return lost(OtherRole, "Search with --role "+entry.Role+".", nil, "It belongs to the role %q, and this search is that of %q.", entry.Role, filter.Role)
	case filter.Hides(entry.First):
		return s.tooLate(entry.First, entry.Last)
	}
	return nil
}

func (s *search) tooLate(date, last corpus.Date) *loss {
	offset := s.ranker.Filter.Offset
	mend := func(a *SearchArgs) { a.AsOf = time.Unix(last.Span(offset).To, 0).UTC().Format(time.DateOnly) }
	return lost(TooLate, "Give a later --as-of or none, or correct the date.", mend,
		"It is dated %s (by its %s), and asOf %s hides what is dated later.", date.Format(offset), date.Source, s.args.AsOf)
}

func (s *search) lostInRouting(f *rank.File) *loss {
	d, project := &s.decision, s.projects.byOwner[f.Doc.Owner]
	remedy, mend := "Add --route user.", func(a *SearchArgs) { a.Route = route.User }
	if project != "" {
		remedy = "Name " + project + " in the query, or add --project and --route project_memory."
		mend = func(a *SearchArgs) {
			if a.Project = project; d.Route != route.ProjectMemory {
				a.Route = route.ProjectMemory
			}
		}
	}
	switch {
	case s.inRoute(&f.Doc.Info):
		return nil
	case d.Route == route.None:
		return lost(OffRoute, remedy, mend, "The query was routed none, as not needing memory: %s.", summarise(d.Need))
	case d.MustAsk():
		return lost(OffRoute, remedy, mend, "The query is about a project, but none was singled out (%s), so nothing is quoted until the user says which.", d.Selection.Reason)
	case d.Route == route.User:
		signals := d.Scope
		if len(signals) == 0 {
			signals = d.Need
		}
		return lost(OffRoute, remedy, mend, "It belongs to the project %s, and the query was routed user: %s.", project, summarise(signals))
	}
	return lost(OtherProject, "Name "+project+" in the query, or with --project.", mend,
		"It belongs to the project %s, and %s was selected by the rule %q.", project, d.Project(), d.Selection.Rule)
}

func (s *search) lostInMatching(f *rank.File) *loss {
	if slices.Contains(s.eligible, f) {
		return nil
	}
	if len(f.Doc.Passages) == 0 {
		return lost(NoTerm, "Write the fact into it.", nil, "It has nothing to quote: it is empty, or holds only the lines of an index.")
	}
	if hidden := s.hiddenBest(f); hidden != nil {
		return s.tooLate(hidden.Date, hidden.Date)
	}
	if len(f.Passages) == 0 {
		return s.unmatched(f)
	}
	if !s.restrict(f) {
		if f.Doc.Owner != "" {
			mend := func(a *SearchArgs) { a.Route, a.Project = route.ProjectMemory, s.projects.byOwner[f.Doc.Owner] }
			return lost(OffRoute, "Name its project.", mend, "The route user takes only those entries of a project's diary that lie in the period asked about.")
		}
		return lost(Unrelated, "Mention the project in the passage or its heading, or add --route user.", func(a *SearchArgs) { a.Route = route.User },
			"It is shared memory, and what matches in it does not mention %s, the selected project.", s.decision.Project())
	}
	if s.decision.Order {
		return lost(Unrelated, "Force a route, which makes it a plain search, or save the note as feedback that names the act.", func(a *SearchArgs) { a.Route = s.decision.Route },
			"The query is a work order, which gets only the rules that govern that very act.")
	}
	return nil
}

// hiddenBest returns the passage that would be a file's best if asOf did not hide it, or nil.
func (s *search) hiddenBest(f *rank.File) *corpus.Passage {
	unfiltered, twin := s.ranker, *f
	unfiltered.Filter.Until = 0
	if unfiltered.ScoreFile(&twin); len(twin.Passages) == 0 || !s.ranker.Filter.Hides(twin.Passages[0].Source().Date) {
		return nil
	}
	return twin.Passages[0].Source()
}

func (s *search) unmatched(f *rank.File) *loss {
	var words []string
	for _, term := range s.trace.Terms {
		if term.For == "" && term.Kind != "character" {
			words = append(words, term.Text)
		}
	}
	reason := "It holds none of the query's terms: " + strings.Join(words[:min(len(words), 12)], ", ") + "."
	if len(words) == 0 {
		reason = "The query has no term that it holds."
	}
	return lost(NoTerm, wordingRemedy, inItsWords(f), "%s", reason)
}

const wordingRemedy = "Ask in the note's own words with --also, or add the query's words to the note."

func (s *search) lostInRanking(f *rank.File) (l *loss) {
	p := s.packer
	if len(s.eligible) == 0 {
		return lost(Noise, wordingRemedy, inItsWords(f), "It shares no more than a stray word with the query, as does every other file.")
	}
	place := 1 + len(slices.DeleteFunc(slices.Clone(s.eligible), func(other *rank.File) bool { return other == f || other.Total < f.Total }))
	switch best := s.eligible[0].Total; {
	case f.Total < fileShare*best:
		l = lost(Noise, wordingRemedy, inItsWords(f), "It scores %.2f, under %.0f%% of the best file's %.2f, so it counts as noise.", f.Total, 100*fileShare, best)
	case slices.ContainsFunc(p.cut, func(cut *rank.Passage) bool { return cut.File == f }):
		needed := (analysis.Size(f.Passages[0].Text()) + analysis.TokenSize - 1) / analysis.TokenSize
		mend := func(a *SearchArgs) { a.MaxTokens = (2*s.args.MaxTokens + needed + 199) / 100 * 100 }
		l = lost(OverBudget, "Raise --max-tokens.", mend, "It ranks in place %d, and its passage of %d tokens did not fit in what was left of %d.", place, needed, s.args.MaxTokens)
	case p.isCopy(f.Passages[0]):
		l = lost(Duplicate, "No fact is lost. To see this copy, name the file in the query or remove the other.", func(a *SearchArgs) { a.Query += " " + f.Doc.ID },
			"What matches in it is quoted, word for word, from another file.")
	default:
		mend := inItsWords(f)
		if place <= maxLimit && s.args.Limit < maxLimit {
			mend = func(a *SearchArgs) { a.Limit = max(place, s.args.Limit+1) }
		}
		l = lost(Outranked, "Raise --limit, or ask in words that only this note has.", mend, "It scores %.2f and ranks in place %d, and the limit is %d.", f.Total, place, s.args.Limit)
		if place <= s.args.Limit && len(s.conflicts) > 0 {
			c := s.describe(s.conflicts[0])
			l.Reason += fmt.Sprintf(" A conflict outweighs scores: %s goes first, as newer than %s.", c.Newer, c.Older)
		}
	}
	for _, e := range p.excerpts {
		l.Ahead = append(l.Ahead, Rival{e.file.Doc.ID, rounded(e.file.Total)})
	}
	return l
}

// inItsWords adds the file's best passage as another wording, or else its description or its first passage.
func inItsWords(f *rank.File) func(*SearchArgs) {
	first := max(0, slices.IndexFunc(f.Doc.Passages, func(p corpus.Passage) bool { return p.Kind != corpus.Field }))
	text := f.Doc.Quote(first)
	if len(f.Passages) > 0 {
		text = f.Passages[0].Text()
	} else if len(analysis.Terms(f.Doc.Description)) > 1 {
		text = f.Doc.Description
	}
	words := strings.Fields(strings.TrimLeft(startOf(text), "-*+># "))
	wording := cmp.Or(strings.TrimRight(strings.Join(words[:min(len(words), 10)], " "), "…"), f.Doc.Name)
	return func(a *SearchArgs) {
		if !slices.Contains(a.Also, wording) {
			a.Also = append([]string{wording}, a.Also...)
		}
	}
}

func summarise(signals route.Signals) string {
	parts := make([]string, len(signals))
	for i, signal := range signals {
		parts[i] = fmt.Sprintf("%s %+.2f", signal.Name, signal.Weight)
	}
	return strings.Join(parts, ", ")
}
