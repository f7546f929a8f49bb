package conflict

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/recall/recall/internal/analysis"
	"github.com/recall/recall/internal/lexicon"
)

// A value is something that a statement can get wrong. Only values of one kind can differ.
type value struct {
	lexicon.Range
	kind  string
	class *lexicon.Concept // the concept that a name is an instance of, if the vocabulary knows
	text  string           // in a form that can be compared
	terms []string         // of a name, as the index has them

	words  bag // its own
	clause bag // the other words of its clause
	before bag // those of them before it
}

func (v value) equals(other value) bool {
	return v.text == other.text || v.kind == kindName && slices.ContainsFunc(v.terms, func(term string) bool { return slices.Contains(other.terms, term) })
}

const (
	kindDate    = "date"
	kindClock   = "clock"
	kindWeekday = "weekday"
	kindName    = "name"
	kindNumber  = "number"
	kindSpan    = "duration"
	kindMoney   = "money"
)

var (
	months    = strings.Fields("january february march april may june july august september october november december")
	weekdays  = strings.Fields("monday tuesday wednesday thursday friday saturday sunday")
	numbers   = strings.Fields("zero one two three four five six seven eight nine ten eleven twelve")
	durations = map[string]float64{
		"ms": 0.001, "s": 1, "sec": 1, "second": 1, "秒": 1, "min": 60, "minut": 60, "分": 60, "h": 3600, "hr": 3600, "hour": 3600, "小": 3600,
		"d": 86400, "day": 86400, "天": 86400, "week": 604800, "周": 604800, "month": 2592000, "year": 31536000, "年": 31536000,
	}
	titles = strings.Fields("dr mr ms mrs prof")
	monies = strings.Fields("usd eur gbp cny rmb dollar euro pound yuan 元 块 万")
)

// readValues finds the values of a sentence. Capitalised words in a row are one name.
func readValues(s *lexicon.Sentence, concepts []lexicon.Mention) (values []value) {
	for i := 0; i < len(s.Words); {
		v := valueAt(s, i, concepts)
		last := len(values) - 1
		switch i = max(v.To, i+1); {
		case v.kind == "":
		case last >= 0 && v.kind == kindName && values[last].kind == kindName && values[last].To == v.From && gapBefore(s, v.From) == " ":
			name := &values[last]
			name.To, name.text, name.terms, name.class = v.To, name.text+v.text, append(name.terms, v.terms...), cmp.Or(name.class, v.class)
		default:
			values = append(values, v)
		}
	}
	return values
}

func valueAt(s *lexicon.Sentence, i int, concepts []lexicon.Mention) value {
	w := s.Words[i]
	text := func(i int) string {
		if i < 0 || i >= len(s.Words) {
			return ""
		}
		return s.Words[i].Text
	}
	span := func(kind string, n int) value {
		v := value{Range: lexicon.Range{From: i, To: i + n}, kind: kind}
		for _, w := range s.Words[i : i+n] {
			v.text += w.Term
		}
		if kind == kindName {
			v.terms = analysis.Terms(s.Quote(v.Range))
		}
		return v
	}
	for _, m := range concepts {
		if m.From == i && m.Wording.Instance && m.Concept.Facet != lexicon.Several {
			v := span(kindName, m.To-i)
			v.class, v.text = m.Concept, strings.TrimSuffix(v.text, "esql") // Postgres is PostgreSQL
			return v
		}
	}
	parts := 1
	for w.Whole != "" && i+parts < len(s.Words) && s.Words[i+parts].Whole == w.Whole {
		parts++
	}
	if date, n := dateAt(text, i); n > 0 {
		return value{Range: lexicon.Range{From: i, To: i + n}, kind: kindDate, text: date}
	}
	switch {
	case isNumber(w.Text) && strings.Contains(w.Text, ":"), isNumber(w.Text) && slices.Contains([]string{"am", "pm", "点"}, text(i+1)):
		return span(kindClock, 1)
	case slices.Contains(weekdays, strings.TrimSuffix(w.Text, "s")):
		return span(kindWeekday, 1)
	case (w.Text == "周" || w.Text == "期") && text(i+1) != "" && strings.Contains("一二三四五六日", text(i+1)):
		return span(kindWeekday, 2)
	case isNumber(w.Text), slices.Contains(numbers[2:], w.Text), isChineseCount(s, i):
		return quantityAt(s, i)
	case parts > 1 && strings.ContainsAny(s.Quote(lexicon.Range{From: i, To: i + parts}), "._0123456789"):
		return span(kindName, parts)
	case w.Capital && !w.Stop && (i > 0 || len(s.Words) > 1 && s.Words[1].Capital && !s.Words[1].Stop && gapBefore(s, 1) == " ") && !isAcronym(s, i), !w.Wide() && s.Chinese():
		if !slices.Contains(monies, w.Term) && !slices.Contains(titles, w.Text) {
			return span(kindName, parts)
		}
	}
	return value{}
}

func isNumber(word string) bool { return word != "" && word[0] >= '0' && word[0] <= '9' }

// isAcronym keeps API, GPS and PDFs in the frame: they name the subject far more often than its value.
func isAcronym(s *lexicon.Sentence, i int) bool {
	typed := strings.TrimSuffix(s.Quote(lexicon.Range{From: i, To: i + 1}), "s")
	return typed == strings.ToUpper(typed)
}

const chineseDigits = "二两三四五六七八九十百千"

func isChineseCount(s *lexicon.Sentence, i int) bool {
	return strings.Contains(chineseDigits, s.Words[i].Text) && s.Joined(i+1) &&
		strings.Contains(chineseDigits+"个天次人元块点分秒周年台条", s.Words[i+1].Text)
}

// dateAt reads "July 6", "6 July", 2026-07-06 and 7月6日, with any year, as month and day.
func dateAt(text func(int) string, i int) (date string, words int) {
	month := func(word string) int {
		return 1 + slices.IndexFunc(months, func(m string) bool { return word == m || len(word) == 3 && strings.HasPrefix(m, word) })
	}
	isYear := func(word string) bool { return len(word) == 4 && strings.HasPrefix(word, "20") }
	format := func(month, day string, n int) (string, int) {
		for slices.Contains([]string{"st", "nd", "rd", "th", "日", "号"}, text(i+n)) || isYear(text(i+n)) {
			n++
		}
		return strings.TrimLeft(month, "0") + "/" + strings.TrimLeft(day, "0"), n
	}
	switch {
	case isYear(text(i)) && text(i+1) == "年" && text(i+3) == "月" && isNumber(text(i+4)):
		return format(text(i+2), text(i+4), 5)
	case isYear(text(i)) && isNumber(text(i+1)) && isNumber(text(i+2)):
		return format(text(i+1), text(i+2), 3)
	case isNumber(text(i)) && text(i+1) == "月" && isNumber(text(i+2)):
		return format(text(i), text(i+2), 3)
	case month(text(i)) > 0 && isNumber(text(i+1)):
		return format(strconv.Itoa(month(text(i))), text(i+1), 2)
	case isNumber(text(i)) && month(text(i+1)) > 0:
		return format(strconv.Itoa(month(text(i+1))), text(i), 2)
	}
	return "", 0
}

// quantityAt reads a number and takes its kind from its unit.
func quantityAt(s *lexicon.Sentence, i int) value {
	w := s.Words[i]
	v := value{Range: lexicon.Range{From: i, To: i + 1}, kind: kindNumber, text: w.Term}
	if n := slices.Index(numbers, w.Text); n > 0 {
		v.text = strconv.Itoa(n)
	}
	for w.Wide() && s.Joined(v.To) && strings.Contains(chineseDigits, s.Words[v.To].Text) {
		v.text, v.To = v.text+s.Words[v.To].Text, v.To+1
	}
	unit, before := "", strings.TrimRight(s.Text[:w.Start], " ")
	if attached := strings.TrimLeft(w.Whole, "0123456789."); attached != w.Whole && durations[attached] > 0 && len(attached) == 1 {
		v.kind, v.text = kindSpan, inSeconds(v.text, attached) // one letter is no word of its own
		return v
	}
	if v.To < len(s.Words) {
		unit = s.Words[v.To].Term
	}
	switch {
	case strings.HasPrefix(s.Text[w.End:], "%"):
		v.kind = "percent"
	case slices.Contains(monies, unit), i > 0 && slices.Contains(monies, s.Words[i-1].Term),
		slices.ContainsFunc([]string{"$", "€", "£", "¥"}, func(sign string) bool { return strings.HasSuffix(before, sign) }):
		v.kind = kindMoney
	case durations[unit] > 0:
		v.kind, v.text, v.To = kindSpan, inSeconds(v.text, unit), v.To+1
	}
	return v
}

// inSeconds lets "60s" agree with "1 minute".
func inSeconds(count, unit string) string {
	n, err := strconv.ParseFloat(count, 64)
	if err != nil {
		return count + unit
	}
	return strconv.FormatFloat(n*durations[unit], 'f', -1, 64) + "s"
}
