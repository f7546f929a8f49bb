package retrieve

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/recall/recall/corpus"
	"github.com/recall/recall/index"
	"github.com/recall/recall/internal/policy"
	"github.com/recall/recall/internal/rank"
	"github.com/recall/recall/route"
)

// lostInIndex returns nil if the file could have been gathered.
func (s *searched) lostInIndex(id string, entry *index.Entry) *loss {
	switch filter := &s.request.Filter; {
	case entry == nil && slices.ContainsFunc(s.memory.View.Catalog().Entries, func(e *index.Entry) bool { return strings.HasPrefix(e.ID, id+"/") }):
		return lost(NotIndexed, "Name a file in it.", nil, "It is a folder.")
	case entry == nil:
		reason, remedy := whyNotIndexed(s.memory.View.Catalog().WhyAbsent(id))
		return lost(NotIndexed, remedy, nil, "%s", reason)
	case entry.Hidden != "":
		return lost(Hidden, remedyFor(entry.Hidden), nil, "%s Searches leave it out, though `recall get` opens it.", sentence(entry.Hidden))
	case !filter.Owns(entry) && entry.Session != "":
		return lost(OtherRole, "Search with --session "+entry.Session+".", nil, "It is a task of the session %q, and this search is in %q.", entry.Session, filter.Session)
	case !filter.Owns(entry):
		return lost(OtherRole, "Search with --role "+entry.Role+".", nil, "It belongs to the role %q, and this search is that of %q.", entry.Role, filter.Role)
	case !filter.Only.Holds(&entry.Info):
		return lost(Filtered, "Leave out --under and --tags.", func(a *SearchArgs) { a.Under, a.Tags = nil, nil }, "It lies in none of the folders, or has none of the tags, that the search was limited to.")
	case filter.Hides(entry.First):
		return s.tooLate(entry.First, entry.Last)
	}
	return nil
}

func (s *searched) tooLate(date, last corpus.Date) *loss {
	offset := s.request.Filter.Offset
	mend := func(a *SearchArgs) { a.AsOf = time.Unix(last.Span(offset).To, 0).UTC().Format(time.DateOnly) }
	return lost(TooLate, "Give a later --as-of or none, or correct the date.", mend,
		"It is dated %s (by its %s), and asOf %s hides what is dated later.", date.Format(offset), date.Source, s.answer.Trace.Args.AsOf)
}

// explain words what admission and packing recorded of a file.
func (s *searched) explain(w wanted, reason policy.Reason) *loss {
	f := w.File
	outcome, project := s.outcome(f, reason), s.memory.Projects.Of(&f.Doc.Info)
	switch {
	case outcome == Quoted && (w.passage == nil || s.Packing.Quotes(*w.passage)):
		return s.notLost(f)
	case s.request.Occasion != nil && (len(f.Passages) > 0 || outcome == Given):
		return s.lostInOffer(w, outcome)
	case s.Evidence.Part != "" && outcome != Quoted:
		return lost(Outranked, "Ask about it in a prompt of its own.", nil,
			"The hook went by the one sentence of the prompt that memory answers best, and it holds no word of that sentence.")
	case outcome == Quoted:
		return s.lostInFile(w)
	case s.request.Occasion != nil && len(f.Doc.Passages) > 0:
		return s.unmatched(w)
	case reason == policy.OffRoute || reason == policy.OtherProject:
		return s.lostInRouting(project)
	case len(f.Doc.Passages) == 0:
		return lost(NoTerm, "Write the fact into it.", nil, "It has nothing to quote: it is empty, or holds only the lines of an index.")
	}
	if hidden := s.hiddenBest(f); hidden != nil && reason != policy.Admitted {
		return s.tooLate(hidden.Date, hidden.Date)
	}
	switch reason {
	case policy.Unmatched:
		return s.unmatched(w)
	case policy.OffPeriod:
		mend := func(a *SearchArgs) { a.Route, a.Project = route.ProjectMemory, project }
		return lost(OffRoute, "Name its project.", mend, "The route user takes only those entries of a project's diary that lie in the period asked about.")
	case policy.Unrelated:
		return lost(Unrelated, "Mention the project in the passage or its heading, or set --route to user.", func(a *SearchArgs) { a.Route = route.User },
			"It is shared memory, and what matches in it does not mention %s, the selected project.", s.Decision.Project())
	default:
		return s.lostInRanking(w, outcome)
	}
}

func (s *searched) lostInRouting(project string) *loss {
	d := &s.Decision
	remedy, mend := "Set --route to user.", func(a *SearchArgs) { a.Route, a.AllProjects = route.User, false }
	if project != "" {
		remedy = "Name " + project + " in the query, or in --project with --route set to project_memory."
		mend = func(a *SearchArgs) {
			if a.Project, a.AllProjects = project, false; d.Route != route.ProjectMemory {
				a.Route = route.ProjectMemory
			}
		}
	}
	switch {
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
	return lost(OtherProject, "Name "+project+" in the query or in --project.", mend,
		"It belongs to the project %s, and %s was selected by the rule %q.", project, d.Project(), d.Selection.Rule)
}

// hiddenBest returns the passage that would be a file's best if asOf did not hide it, or nil.
func (s *searched) hiddenBest(f rank.File) *corpus.Passage {
	unfiltered := *s.Ranker
	unfiltered.Filter.Until = 0
	if whole := unfiltered.Score(f.Doc, f.Asked); len(whole.Passages) > 0 && f.Hides(whole.Passages[0].Index) {
		return whole.Passages[0].Source()
	}
	return nil
}

func (s *searched) unmatched(w wanted) *loss {
	var words []string
	for _, term := range s.answer.Trace.Terms {
		if term.For == "" && term.Kind != "character" {
			words = append(words, term.Text)
		}
	}
	reason := "It holds none of the query's terms: " + strings.Join(words[:min(len(words), 12)], ", ") + "."
	if len(words) == 0 {
		reason = "The query has no term that it holds."
	}
	return lost(NoTerm, wordingRemedy, w.inItsWords(), "%s", reason)
}

const wordingRemedy = "Put the note's own words in --also, or add the query's words to the note."

func (s *searched) lostInRanking(w wanted, outcome Outcome) (l *loss) {
	f, limit, budget := w.File, s.request.Limit, s.request.MaxTokens
	place := 1 + len(slices.DeleteFunc(slices.Clone(s.Admitted), func(other rank.File) bool { return other.Doc.ID == f.Doc.ID || other.Score < f.Score }))
	switch outcome {
	case Noise:
		l = lost(Noise, wordingRemedy, w.inItsWords(), "It scores %.2f, far below the best file's %.2f. Under %.2f a file counts as noise.",
			f.Score, s.Admitted[0].Score, policy.Floor(s.Admitted[0].Score, s.Gap))
	case OverBudget:
		needed := tokensOf(f.Passages[0].Text())
		l = lost(OverBudget, "Raise --max-tokens.", s.roomFor(needed), "It ranks in place %d, and its passage of %d tokens did not fit in what was left of %d.", place, needed, budget)
	case Duplicate:
		l = lost(Duplicate, "To see this one, name the file in the query or remove the other.", naming(f.Doc.ID),
			"What matches in it is quoted from another file, word for word or nearly so.")
	default:
		mend := w.inItsWords()
		if place <= maxLimit && limit < maxLimit {
			mend = func(a *SearchArgs) { a.Limit = max(place, limit+1) }
		}
		l = lost(Outranked, "Raise --limit, or ask in words that only this note has.", mend, "It scores %.2f and ranks in place %d, and the limit is %d.", f.Score, place, limit)
		if place <= limit && len(s.Conflicts) > 0 {
			c := s.Conflicts[0]
			l.Reason += fmt.Sprintf(" A conflict outweighs scores: %s goes first, as newer than %s.", c.Newer.File.Doc.ID, c.Older.File.Doc.ID)
		} else if place <= limit && len(s.Promotions) > 0 {
			c := s.Promotions[0]
			l.Reason += fmt.Sprintf(" %s took a place as newer than %s, which it answers much like.", c.Newer.File.Doc.ID, c.Older.File.Doc.ID)
		}
	}
	for _, e := range s.Packing.Excerpts {
		l.Ahead = append(l.Ahead, Rival{e.File.Doc.ID, rounded(e.File.Score)})
	}
	return l
}

// lostInFile is for a passage that was left out of a quoted file.
func (s *searched) lostInFile(w wanted) *loss {
	switch source := w.passage.Source(); {
	case s.request.Filter.Hides(source.Date):
		return s.tooLate(source.Date, source.Date)
	case slices.ContainsFunc(s.Packing.Cut, w.passage.Is):
		return lost(OverBudget, "Raise --max-tokens.", s.roomFor(tokensOf(w.passage.Text())), "The file is quoted, but L%d did not fit in the budget.", source.Line)
	case slices.ContainsFunc(s.Packing.Repeats, w.passage.Is):
		return lost(Duplicate, wordingRemedy, w.inItsWords(), "The file is quoted, but L%d is much like a passage that is quoted already.", source.Line)
	default:
		return lost(Outranked, wordingRemedy, w.inItsWords(), "The file is quoted, but not L%d: other passages of it match better.", source.Line)
	}
}

// lostInOffer is for a file that matches a prompt, and that the hook did not add. Its retry is a search, as an agent could make it.
func (s *searched) lostInOffer(w wanted, outcome Outcome) *loss {
	const reword = "Add the prompt's words to the note"
	ask := func(*SearchArgs) {}
	switch trace := s.answer.Trace; {
	case !s.Ranker.Filter.Only.Holds(&w.Doc.Info) || outcome == OtherProject:
		return lost(OtherProject, "Name its project in the prompt, or list it under hook.share in the config file.", ask,
			"It belongs to another project than the one that the prompt was typed in, and the hook keeps projects apart.")
	case outcome == Given || w.passage != nil && slices.ContainsFunc(s.Packing.Given, w.passage.Is):
		return lost(Given, "", nil, "The hook had added it earlier in the conversation, and gives nothing twice.")
	case s.Decision.Route == route.None && trace.Threshold > 0:
		return lost(OffRoute, reword+", or raise hook.eagerness in the config file.", ask,
			"The hook stayed silent: its confidence in its best passage was %.2f, and it speaks above %.2f.", trace.Confidence, trace.Threshold)
	case s.Decision.Route == route.None:
		return lost(OffRoute, reword+".", ask, "The hook stayed silent: it found no passage that it may add unasked.")
	case outcome == OverBudget:
		return lost(OverBudget, "Raise budgets.hook in the config file.", ask, "It did not fit in the hook's budget of %d tokens.", s.request.MaxTokens)
	}
	return lost(Outranked, reword+".", ask, "The hook adds only the best few passages, and others match better.")
}

func (s *searched) roomFor(tokens int) func(*SearchArgs) {
	return func(a *SearchArgs) { a.MaxTokens = (2*s.request.MaxTokens + tokens + 199) / 100 * 100 }
}

// inItsWords adds the wanted passage as another wording. With none to go by it names
// the file, which quotes all of it that fits, and only then tries the first passage.
func (w wanted) inItsWords() func(*SearchArgs) {
	passage := cmp.Or(w.passage, new(w.Passage(0)))
	words := strings.Fields(strings.TrimLeft(startOf(passage.Text()), "-*+># "))
	wording := cmp.Or(strings.TrimRight(strings.Join(words[:min(len(words), 10)], " "), "…"), w.Doc.Name)
	return func(a *SearchArgs) {
		if w.passage == nil && !strings.Contains(a.Query, w.Doc.ID) {
			naming(w.Doc.ID)(a)
		} else if !slices.Contains(a.Also, wording) {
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
