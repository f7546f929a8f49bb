package conflict

import (
	"slices"
	"strings"

	"github.com/recall/recall/internal/lexicon"
)

// A value is something that a statement can get wrong. Only values of one kind can differ.
type value struct {
	lexicon.Range
	kind string
	text string
}

const (
	kindDate    = "date"
	kindClock   = "clock"
	kindWeekday = "weekday"
	kindName    = "name"
	kindNumber  = "number"
	kindSpan    = "duration"
	kindMoney   = "money"
	kindAddress = "address"
)

var (
	months   = strings.Fields("january february march april may june july august september october november december")
	weekdays = strings.Fields("monday tuesday wednesday thursday friday saturday sunday")
	numbers  = strings.Fields("zero one two three four five six seven eight nine ten eleven twelve")
	// The units whose values can be compared with one another.
	durations = strings.Fields("ms s sec second m min minut h hr hour d day week month year 秒 分 小 天 周 年")
	monies    = strings.Fields("usd eur gbp cny rmb dollar euro pound yuan 元 块 万")
)

// readValues finds the values of a sentence, and marks their words.
func readValues(s *lexicon.Sentence, concepts []lexicon.Mention) (values []value, taken []bool) {
	taken = make([]bool, len(s.Words))
	for i := 0; i < len(s.Words); {
		v := valueAt(s, i, concepts)
		if v.kind == "" {
			i++
			continue
		}
		values = append(values, v)
		for ; i < v.To; i++ {
			taken[i] = true
		}
	}
	return values, taken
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
		return v
	}
	for _, m := range concepts {
		if m.From == i && m.Wording.Instance && m.Concept.Name != "family" {
			v := span(conceptMark+m.Concept.Name, m.To-i)
			v.text = strings.TrimSuffix(v.text, "esql") // Postgres is PostgreSQL
			return v
		}
	}
	parts := 1
	for w.Whole != "" && i+parts < len(s.Words) && s.Words[i+parts].Whole == w.Whole {
		parts++
	}
	if date, n := dateAt(text, i); n > 0 {
		return value{lexicon.Range{From: i, To: i + n}, kindDate, date}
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
		return span(kindAddress, parts)
	case w.Capital && !w.Stop && (i > 0 || len(s.Words) > 1 && s.Words[1].Capital && !s.Words[1].Stop) && !isAcronym(s, i), !w.Wide() && s.Chinese():
		if !slices.Contains(monies, w.Term) {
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
	number := func(month int) string { return strings.Fields("0 1 2 3 4 5 6 7 8 9 10 11 12")[month] }
	switch {
	case isYear(text(i)) && text(i+1) == "年" && text(i+3) == "月" && isNumber(text(i+4)):
		return format(text(i+2), text(i+4), 5)
	case isYear(text(i)) && isNumber(text(i+1)) && isNumber(text(i+2)):
		return format(text(i+1), text(i+2), 3)
	case isNumber(text(i)) && text(i+1) == "月" && isNumber(text(i+2)):
		return format(text(i), text(i+2), 3)
	case month(text(i)) > 0 && isNumber(text(i+1)):
		return format(number(month(text(i))), text(i+1), 2)
	case isNumber(text(i)) && month(text(i+1)) > 0:
		return format(number(month(text(i+1))), text(i), 2)
	}
	return "", 0
}

// quantityAt reads a number and takes its kind from its unit.
func quantityAt(s *lexicon.Sentence, i int) value {
	w := s.Words[i]
	v := value{Range: lexicon.Range{From: i, To: i + 1}, kind: kindNumber, text: w.Term}
	if n := slices.Index(numbers, w.Text); n > 0 {
		v.text = strings.Fields("0 1 2 3 4 5 6 7 8 9 10 11 12")[n]
	}
	for w.Wide() && s.Joined(v.To) && strings.Contains(chineseDigits, s.Words[v.To].Text) {
		v.text, v.To = v.text+s.Words[v.To].Text, v.To+1
	}
	unit, before := "", strings.TrimRight(s.Text[:w.Start], " ")
	if v.To < len(s.Words) {
		unit = s.Words[v.To].Term
	}
	switch {
	case strings.HasPrefix(s.Text[w.End:], "%"):
		v.kind = "percent"
	case slices.Contains(monies, unit), i > 0 && slices.Contains(monies, s.Words[i-1].Term),
		slices.ContainsFunc([]string{"$", "€", "£", "¥"}, func(sign string) bool { return strings.HasSuffix(before, sign) }):
		v.kind = kindMoney
	case slices.Contains(durations, unit):
		v.kind, v.text, v.To = kindSpan, v.text+string([]rune(unit)[:1]), v.To+1
	}
	return v
}
