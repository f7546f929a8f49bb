package calendar

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"
)

// Period is a stretch of time that a question names.
type Period struct {
	Span
	Start, End int  // the bytes of the question that name it
	Relative   bool // counted from now, so its words will not be found in the notes
	Yearless   bool // the same days of earlier years may be meant
	Recent     bool // "lately": the newer the better, with no real start
}

// Read returns the periods named in a question, in the order they are named.
// The question must be folded to lower case and Simplified Chinese.
func Read(question string, now time.Time) []Period {
	today := midnight(now.Year(), int(now.Month()), now.Day())
	var found []Period
	for _, form := range slices.Concat(englishForms, chineseForms) {
		if !form.mayMatch(question) {
			continue
		}
		for _, at := range form.pattern().FindAllStringSubmatchIndex(question, 8) {
			taken := func(p Period) bool { return p.Start < at[1] && at[0] < p.End }
			if slices.ContainsFunc(found, taken) {
				continue
			}
			if period, ok := form.read(groups(question, at), today); ok {
				period.Start, period.End = at[0], at[1]
				found = append(found, period)
			}
		}
	}
	slices.SortFunc(found, func(a, b Period) int { return cmp.Compare(a.Start, b.Start) })
	return joinRanges(question, found, today)
}

// A form is one way to word a period. Earlier forms claim their words first.
type form struct {
	needs   string // one of these space-separated strings must occur, which spares compiling the rest
	pattern func() *regexp.Regexp
	read    func(m []string, today time.Time) (Period, bool)
}

func (f form) mayMatch(question string) bool {
	for need := range strings.FieldsSeq(f.needs) {
		if strings.Contains(question, need) {
			return true
		}
	}
	return false
}

func groups(text string, at []int) []string {
	m := make([]string, len(at)/2)
	for i := range m {
		if at[2*i] >= 0 {
			m[i] = text[at[2*i]:at[2*i+1]]
		}
	}
	return m
}

// joinRanges reads "from A to B" and "since A" as one period each.
func joinRanges(question string, found []Period, today time.Time) []Period {
	var joined []Period
	for _, p := range found {
		before := strings.TrimSpace(question[:p.Start])
		if n := len(joined); n > 0 && isRange(question[:joined[n-1].End], question[joined[n-1].End:p.End]) {
			first := &joined[n-1]
			switch {
			case first.Yearless && !p.Yearless:
				first.Span, first.Yearless = first.latestBy(p.To), false
			case p.Yearless:
				p.Span = p.latestBy(first.From + 365*Day)
			}
			first.Span, first.End = Span{min(first.From, p.From), max(first.To, p.To)}, p.End
			continue
		}
		if strings.HasSuffix(before, "since") || strings.HasPrefix(question[p.Start:], "since") || strings.HasPrefix(question[p.End:], "以来") {
			p.To, p.Yearless = max(p.To, today.Unix()+Day), false
		}
		joined = append(joined, p)
	}
	return joined
}

// isRange takes the question up to the end of one period, and from there to the end of the next.
func isRange(before, after string) bool {
	after = strings.TrimSpace(after)
	joins := func(word string) bool { return strings.HasPrefix(after, word) && len(after) < len(word)+24 }
	return slices.ContainsFunc([]string{"to ", "until ", "through ", "-", "–", "~", "到", "至"}, joins) || joins("and ") && strings.Contains(before, "between")
}

func (s Span) shiftYears(years int) Span {
	shift := func(wall int64) int64 { return time.Unix(wall, 0).UTC().AddDate(years, 0, 0).Unix() }
	return Span{shift(s.From), shift(s.To)}
}

// latestBy moves the span by whole years to its last occurrence that starts before limit.
func (s Span) latestBy(limit int64) Span {
	s = s.shiftYears(time.Unix(limit, 0).UTC().Year() - time.Unix(s.From, 0).UTC().Year())
	if s.From >= limit {
		s = s.shiftYears(-1)
	}
	return s
}

// Target is a span that a search leans towards, and how firmly.
type Target struct {
	Span
	Weight float64
	Early  float64 // days before the span over which nearness falls to 1/e
	Late   float64 // the same after it: longer, since events are written down later
}

// Targets turns periods into what ranking needs.
func Targets(periods []Period) []Target {
	const earlierYears, earlierWeight = 3, 0.5
	var targets []Target
	for _, p := range periods {
		target := Target{Span: p.Span, Weight: 1, Early: 1.5, Late: 4}
		if p.Recent {
			target.From, target.Early = p.To-2*Day, 14
		}
		targets = append(targets, target)
		for back := 1; p.Yearless && back <= earlierYears; back++ {
			target.Span, target.Weight = p.shiftYears(-back), earlierWeight
			targets = append(targets, target)
		}
	}
	return targets
}

// Nearness is 1 for a span inside a target and falls towards 0 with distance from them all.
func Nearness(targets []Target, s Span) float64 {
	const outside = 0.7 // the step down at the edge: a day that was named beats its neighbour
	best := 0.0
	for _, t := range targets {
		near := 1.0
		switch {
		case s.From >= t.To:
			near = outside * math.Exp(-float64(s.From-t.To)/Day/t.Late)
		case s.To <= t.From:
			near = outside * math.Exp(-float64(t.From-s.To)/Day/t.Early)
		}
		best = max(best, t.Weight*near)
	}
	return best
}
