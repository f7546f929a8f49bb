package conflict

import (
	"math"
	"slices"
	"strings"

	"github.com/recall/recall/internal/calendar"
	"github.com/recall/recall/internal/lexicon"
)

// A kind is a sort of value. Only values of one kind can differ.
type kind uint8

const (
	none      kind = iota
	quantity       // a number with a known unit
	count          // a number of things, such as "3 retries"
	number         // a bare one, such as a port
	day            // a date
	clock          // a time of day
	weekday        //
	version        // such as v2.1 or 1.26.3
	reference      // such as #412 or a commit's hash, which tells one occasion from another
	product        // a name that the vocabulary knows as one of a kind
	name           // any other capitalised one
	code           // an identifier or a path
	kinds
)

// A value is something that a statement can get wrong.
type value struct {
	lexicon.Range
	kind   kind
	amount float64          // in the base unit; a date as month and day
	scale  float64          // of the unit that it was written in
	per    float64          // the seconds in which it counts, if it is a rate
	unit   string           // what is measured or counted
	text   string           // of what has no amount; a currency; a date's year
	class  *lexicon.Concept // of a product
	hash   uint32           // of its first term
	hasM   bool             // an "m" follows it, which may stand for minutes, millions, metres or megabytes
	old    bool             // the statement says that it was replaced
}

func (v *value) isMeasured() bool { return v.kind < reference }

// rivals reports whether two values could answer one question, and differ.
func (v *value) rivals(other *value) bool {
	if v.kind+other.kind == count+number && (v.kind == count || v.kind == number) {
		return !v.equals(other)
	}
	return v.kind == other.kind && v.unit == other.unit && v.class == other.class && !v.equals(other)
}

// resembles reports two names that differ only in their middle or at one end, as two models of one make do.
func (v *value) resembles(other *value) bool {
	a, b, same := v.text, other.text, 0
	for ; a != "" && b != "" && a[0] == b[0]; same++ {
		a, b = a[1:], b[1:]
	}
	for ; a != "" && b != "" && a[len(a)-1] == b[len(b)-1]; same++ {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return same > max(len(a), len(b))
}

func (v *value) mayStandFor(other *value) bool {
	return v.hasM && !other.hasM && (other.unit == duration && other.amount == 60*v.amount || other.amount == 1e6*v.amount)
}

func (v *value) equals(other *value) bool {
	const rounding = 0.05 // a month is about 30 days, and a gigabyte about 1,024 megabytes
	switch {
	case v.isMeasured() != other.isMeasured():
		return false
	case v.kind == code && other.kind == code:
		return v.text == other.text
	case !v.isMeasured(): // Postgres is PostgreSQL, and Reyes is Omar Reyes
		return strings.HasPrefix(v.text, other.text) || strings.HasPrefix(other.text, v.text) || strings.HasSuffix(v.text, other.text) || strings.HasSuffix(other.text, v.text)
	case v.mayStandFor(other) || other.mayStandFor(v):
		return true
	case v.kind != other.kind && v.kind != number && other.kind != number, v.kind == quantity && other.kind == quantity && v.unit != other.unit:
		return false
	case v.text != other.text && v.text != "" && other.text != "":
		return false
	case v.per != other.per && v.per > 0 && other.per > 0:
		return math.Abs(v.amount/v.per-other.amount/other.per) <= rounding*v.amount/v.per
	case v.kind == quantity && other.kind == quantity && v.scale != other.scale:
		return math.Abs(v.amount-other.amount) <= rounding*v.amount
	case v.kind == quantity && other.kind == quantity:
		return v.amount == other.amount
	}
	return v.amount/v.scale == other.amount/other.scale
}

// readValues finds the values of a sentence, in its order.
func readValues(s *lexicon.Sentence, concepts []lexicon.Mention) (values []*value) {
	days, chinese := calendar.Spelled(s.Text), s.Chinese()
	const most = 16 // a list of more is no statement about any of them
	for i := 0; i < len(s.Words) && len(values) < most; {
		v := dayAt(s, i, days)
		for _, read := range []func(*lexicon.Sentence, int) value{labelAt, weekdayAt, amountAt} {
			if v.kind == none {
				v = read(s, i)
			}
		}
		if v.kind == none {
			v = nameAt(s, i, concepts, chinese)
		}
		last := len(values) - 1
		switch i = max(v.To, i+1); {
		case v.kind == none:
		case last >= 0 && v.kind == name && values[last].kind == name && values[last].To == v.From && gapBefore(s, v.From) == " ":
			values[last].To, values[last].text = v.To, values[last].text+v.text
		default:
			values = append(values, &v)
		}
	}
	return values
}

func dayAt(s *lexicon.Sentence, i int, days []calendar.Written) value {
	for _, d := range days {
		if start := s.Words[i].Start; d.From <= start && start < d.To {
			v := value{Range: lexicon.Range{From: i, To: s.Within(start, d.To).To}, kind: day, amount: float64(100*d.Month + d.Day), scale: 1}
			if d.Year > 0 {
				v.text = string(rune(d.Year))
			}
			return v
		}
	}
	return value{}
}

// wholeAt returns the words of the identifier that starts at word i, or that word alone.
func wholeAt(s *lexicon.Sentence, i int) lexicon.Range {
	end := i + 1
	for s.Words[i].Whole != "" && end < len(s.Words) && s.Words[end].Whole == s.Words[i].Whole && !strings.Contains(gapBefore(s, end), " ") {
		end++
	}
	return lexicon.Range{From: i, To: end}
}

// labelAt reads the numbers that are no amounts: versions, and references to tickets and commits.
func labelAt(s *lexicon.Sentence, i int) value {
	const shortestHash = 7
	whole := wholeAt(s, i)
	typed, before := strings.ToLower(s.Quote(whole)), s.Text[:s.Words[i].Start]
	digits := strings.TrimPrefix(typed, "v")
	switch {
	case !strings.ContainsAny(typed, "0123456789"):
	case strings.HasSuffix(before, "#"), len(typed) >= shortestHash && consistsOf(typed, "0123456789abcdef") && !consistsOf(typed, "0123456789"):
		return value{Range: whole, kind: reference, text: "#" + typed + "#"}
	case consistsOf(digits, "0123456789.") && (digits != typed || strings.HasSuffix(before, "v") || strings.Count(digits, ".") > 1):
		return value{Range: whole, kind: version, text: strings.TrimSuffix(digits, ".0"), scale: 1}
	}
	return value{}
}

func consistsOf(text, letters string) bool { return text != "" && strings.Trim(text, letters) == "" }

var (
	weekdays        = strings.Fields("monday tuesday wednesday thursday friday saturday sunday")
	chineseWeekdays = strings.Fields("一 二 三 四 五 六 日")
)

func weekdayAt(s *lexicon.Sentence, i int) value {
	text := s.Words[i].Text
	n, end := slices.Index(weekdays, strings.TrimSuffix(text, "s")), i+1
	if (text == "周" || text == "期") && s.Joined(i+1) {
		n, end = slices.Index(chineseWeekdays, s.Words[i+1].Text), i+2
	}
	if n < 0 {
		return value{}
	}
	return value{Range: lexicon.Range{From: i, To: end}, kind: weekday, amount: float64(n), scale: 1}
}

// nameAt reads a product, an identifier or a capitalised word. In Chinese any Latin word is a name.
func nameAt(s *lexicon.Sentence, i int, concepts []lexicon.Mention, chinese bool) value {
	w, v := &s.Words[i], value{Range: wholeAt(s, i)}
	typed := s.Quote(v.Range)
	opens := i == 0 && (len(s.Words) == 1 || !s.Words[1].Capital || s.Words[1].Stop)
	switch n := slices.IndexFunc(concepts, func(m lexicon.Mention) bool {
		return m.From == i && m.Wording.Instance && m.Concept.Facet != lexicon.Several
	}); {
	case n >= 0:
		v.Range, v.kind, v.class = concepts[n].Range, product, concepts[n].Concept
	case w.Whole != "" && strings.ContainsAny(typed, "._0123456789"), isInCode(s, i):
		v.kind = code
	// An acronym names the subject far more often than its value.
	case w.Capital && (!w.Stop || w.Whole != "") && !opens && strings.ToUpper(typed[:len(typed)-1]) != typed[:len(typed)-1], chinese && !w.Wide():
		v.kind = name
	default:
		return value{}
	}
	for _, part := range s.Words[v.From:v.To] {
		v.text += part.Text
	}
	return v
}
