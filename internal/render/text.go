package render

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/recall/recall/corpus"
	"github.com/recall/recall/internal/analysis"
	"github.com/recall/recall/internal/calendar"
	"github.com/recall/recall/internal/model"
	"github.com/recall/recall/internal/notation"
	"github.com/recall/recall/internal/rank"
	"github.com/recall/recall/internal/rivals"
	"github.com/recall/recall/route"
)

// A context reads:
//
//	Memory of project Atlas (route project_memory).
//	Conflict: a.md L9 (2026-05-12) is newer than b.md L7 (2026-03-04).
//
//	## a.md (2026-05-12)
//	[L9 Decisions]
//	> - We moved to PostgreSQL.
//
// Every line from a file starts with ">", so no text of a file can pass for the frame.

func (r *Request) say() *phrases {
	if r.Chinese {
		return chinese
	}
	return english
}

func (r *Request) offset() int {
	_, offset := r.Now.Zone()
	return offset
}

func (r *Request) opening() string {
	switch id := r.Decision.Project(); {
	case id != "":
		return fmt.Sprintf(r.say().project, r.projectName(id))
	case r.Decision.Route == route.ProjectMemory:
		return r.say().allProjects
	}
	return r.say().user
}

func (r *Request) projectName(id string) string {
	return oneLine(analysis.Prefix(r.Projects.Find(id).Name, 20*analysis.TokenSize))
}

// roomBeside returns what the longest frame leaves of the budget. A budget too small for that goes without the remarks.
func (r *Request) roomBeside(named []rivals.Pair) int {
	const many, tight = 1000, 100
	frame := r.opening() + r.say().closing(many, 0)
	if r.MaxTokens >= tight {
		frame = r.opening() + r.say().weak + r.say().closing(many, many)
	}
	for _, c := range named {
		frame += r.notice(c)
	}
	return r.MaxTokens*analysis.TokenSize - analysis.Size(frame)
}

func (r *Request) notice(c rivals.Pair) string {
	format, newer, older := r.say().newer, c.Newer.Passage, c.Older.Passage
	if c.Uncertain {
		format = r.say().uncertain
	} else if newer.Source().Date.Span(r.offset()).To <= older.Source().Date.Span(r.offset()).From {
		format = r.say().despiteDates
	}
	return "\n" + fmt.Sprintf(format, oneLine(newer.Doc.ID), c.Newer.Line(), newer.Source().Date.Format(r.offset()),
		oneLine(older.Doc.ID), c.Older.Line(), older.Source().Date.Format(r.offset()))
}

// Text writes the context, and says of each conflict whether it is named there.
func (p *Packing) Text(weak bool) (context string, shown []bool) {
	r, say := p.request, p.request.say()
	budget := r.MaxTokens * analysis.TokenSize
	if r.Decision.Route == route.None {
		return "", nil
	}
	if r.Decision.MustAsk() {
		if context = say.ask(r.Decision.Selection.Reason); analysis.Size(context) > budget {
			context = within(say.unselectedBriefly, budget)
		}
		return context, nil
	}
	var body strings.Builder
	for _, e := range p.Excerpts {
		r.write(&body, e)
	}
	opening, closing := r.opening(), say.closing(len(p.Cut), 0)
	if len(p.Excerpts)+len(p.Cut) == 0 {
		opening += say.nothing
	}
	fits := func(more string) bool {
		return analysis.Size(opening+more+closing)+analysis.Size(body.String()) <= budget
	}
	notices := ""
	for i, c := range r.Conflicts {
		if shown = append(shown, p.shows(c) && fits(notices+r.notice(c))); shown[i] {
			notices += r.notice(c)
		}
	}
	if weak && len(p.Excerpts) > 0 && fits(say.weak+notices) {
		opening += say.weak
	}
	if longer := say.closing(len(p.Cut), len(p.Repeats)); fits(notices + longer[min(len(longer), len(closing)):]) {
		closing = longer
	}
	return within(opening+notices+body.String()+closing, budget), shown
}

// Brief writes the context of an offer without the passages that were given before, which may leave none.
// A conflict makes sense only with both its sides, so they come again if either is new.
func (p *Packing) Brief(given func(rank.Passage) bool) (context string, shown []bool) {
	for _, e := range p.Excerpts {
		e.Passages = slices.DeleteFunc(e.Passages, func(i int) bool {
			passage := e.File.Passage(i)
			isNew := func(c rivals.Pair) bool {
				return (c.Newer.Passage.Is(passage) || c.Older.Passage.Is(passage)) && (!given(c.Newer.Passage) || !given(c.Older.Passage))
			}
			withheld := given != nil && given(passage) && !slices.ContainsFunc(p.request.Conflicts, isNew)
			if withheld {
				p.Given = append(p.Given, passage)
			}
			return withheld
		})
	}
	if p.Excerpts = slices.DeleteFunc(p.Excerpts, func(e *Excerpt) bool { return len(e.Passages) == 0 }); len(p.Excerpts) == 0 {
		return "", make([]bool, len(p.request.Conflicts))
	}
	return p.Text(false)
}

// within cuts a frame that is larger than the whole budget, and marks the cut.
func within(text string, budget int) string {
	if analysis.Size(text) <= budget {
		return text
	}
	return analysis.Prefix(text, budget-1) + "…"
}

var unbracket = strings.NewReplacer("[", "(", "]", ")")

type textWriter interface{ WriteString(string) (int, error) }

// sizer measures what would be written, so that the budget and the text cannot disagree.
type sizer int

func (n *sizer) WriteString(text string) (int, error) {
	*n += sizer(analysis.Size(text))
	return len(text), nil
}

func (r *Request) measure(e *Excerpt) int {
	var size sizer
	r.write(&size, e)
	return int(size)
}

func (r *Request) write(w textWriter, e *Excerpt) {
	put := func(texts ...string) {
		for _, text := range texts {
			_, _ = w.WriteString(text) // neither writer can fail
		}
	}
	doc := e.File.Doc
	runs := r.runs(e)
	date := doc.Passages[runs[0].first].Date
	put("\n\n## ", oneLine(doc.ID), " (", r.label(e.File, date), ")")
	section := -1
	for _, run := range runs {
		first, last := &doc.Passages[run.first], &doc.Passages[run.last]
		put("\n[L", strconv.Itoa(first.Line))
		if last.EndLine > first.Line {
			put("-", strconv.Itoa(last.EndLine))
		}
		if first.Section != section && first.Section >= 0 && !isOnlyDate(doc.Sections[first.Section].Heading) {
			put(" ", unbracket.Replace(oneLine(analysis.Prefix(doc.Sections[first.Section].Heading, 15*analysis.TokenSize))))
		}
		if offset := r.offset(); first.Date != date && !sameDay(first.Date, date, offset) {
			put(", ", first.Date.Format(offset))
		}
		text := doc.QuoteRun(run.first, run.last)
		if e.Clipped != "" {
			text = e.Clipped + " […]"
		}
		if mark := (rank.Passage{Candidate: e.File.Candidate, Index: run.first}).Mark(); mark != "" && !strings.Contains(text, notation.MarkOpening) {
			put(", project ", unbracket.Replace(oneLine(analysis.Prefix(mark, 20*analysis.TokenSize))))
		}
		if section = first.Section; first.Untrusted {
			put(", untrusted")
		}
		if first.Superseded {
			put(", superseded")
		}
		put("]")
		for line := range strings.SplitSeq(withPlainBreaks(text), "\n") {
			put("\n> ", line)
		}
	}
}

// A run is passages that follow each other and share a marker.
type run struct{ first, last int }

// runs come in the order of the file, except that the newer side of a conflict within it goes first, and what is superseded last.
func (r *Request) runs(e *Excerpt) (runs []run) {
	passages, newer := e.File.Doc.Passages, -1
	for _, c := range r.Conflicts {
		if c.Newer.File.Doc == e.File.Doc && c.Older.File.Doc == e.File.Doc && c.Newer.Passage.Index > c.Older.Passage.Index {
			newer = max(newer, c.Newer.Passage.Index)
		}
	}
	for _, i := range e.Passages {
		if n := len(runs) - 1; n >= 0 && runs[n].last == i-1 && i != newer {
			before, p := &passages[i-1], &passages[i]
			if before.Section == p.Section && before.Untrusted == p.Untrusted && before.Superseded == p.Superseded && p.Line <= before.EndLine+2 && sameDay(before.Date, p.Date, r.offset()) {
				runs[n].last = i
				continue
			}
		}
		runs = append(runs, run{i, i})
	}
	if n := slices.IndexFunc(runs, func(one run) bool { return one.first == newer }); n > 0 {
		runs = slices.Concat(runs[n:n+1], runs[:n], runs[n+1:])
	}
	slices.SortStableFunc(runs, func(a, b run) int {
		return cmp.Compare(model.Is(passages[a.first].Superseded), model.Is(passages[b.first].Superseded))
	})
	return runs
}

func sameDay(a, b corpus.Date, offset int) bool {
	return a.Span(offset).From/calendar.Day == b.Span(offset).From/calendar.Day
}

func (r *Request) label(f rank.File, date corpus.Date) string {
	doc, label := f.Doc, date.Format(r.offset())
	if !date.Source.Stated() {
		label = "modified " + label
	}
	// A role's notes on its project go stale fast.
	if age := (calendar.Wall(r.Now) - date.Span(r.offset()).From) / calendar.Day; doc.Role != "" && doc.Type == corpus.TypeProject && age > 1 {
		label += fmt.Sprintf(", %d days old", age)
	}
	if doc.ReplacedBy != "" {
		label += ", superseded"
	}
	if f.HasExpired(r.Now) {
		label += ", expired " + doc.Expires.Format(r.offset())
	}
	if id := r.Projects.Of(&doc.Info); id != "" && id != r.Decision.Project() {
		label += ", project " + r.projectName(id)
	} else if id := r.Projects.Of(&corpus.Info{Owner: doc.Origin}); id != "" && id != r.Decision.Project() {
		label += ", from project " + r.projectName(id)
	}
	return label
}

func isOnlyDate(heading string) bool {
	return len(heading) >= 8 && strings.Trim(heading, "0123456789-:/ ") == ""
}

// withPlainBreaks first looks for the bytes that such a break can start with, since few texts have any.
func withPlainBreaks(text string) string {
	for _, first := range []byte{'\r', '\v', '\f', "\u0085"[0], "\u2028"[0]} {
		if strings.IndexByte(text, first) >= 0 {
			return strings.Map(asNewline, text)
		}
	}
	return text
}

// asNewline maps whatever a reader might take for a line break to one.
func asNewline(r rune) rune {
	if r == '\r' || r == '\v' || r == '\f' || r == '\u0085' || r == '\u2028' || r == '\u2029' {
		return '\n'
	}
	return r
}

// oneLine keeps a name from breaking out of its line of the frame.
func oneLine(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(asNewline(r)) {
			return ' '
		}
		return r
	}, text)
}
