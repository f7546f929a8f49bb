package conflict

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/recall/recall/internal/lexicon"
)

// A unit is a multiple of the base unit of what it measures. Currencies measure one thing, and never convert.
type unit struct {
	measures, currency string
	scale              float64
}

const money, times, duration = "money", "times", "time"

var units = sync.OnceValue(func() map[string]unit {
	const day = 24 * 3600
	all := make(map[string]unit)
	for spellings, u := range map[string]unit{
		"ms millisecond 毫秒 мс":                          {duration, "", 0.001},
		"s sec second 秒 с сек секунд segundo":           {duration, "", 1},
		"min minute 分钟 分 мин минут minuto minuten":      {duration, "", 60},
		"h hr hour 小时 个小时 時間 ч часа часов hora stunden": {duration, "", 3600},
		"d day 天 日 дня дней día tage":                   {duration, "", day},
		"week wk 周 个星期 週間 semana wochen":                {duration, "", 7 * day},
		"month 个月 か月 ヶ月 meses monate":                   {duration, "", 365.25 / 12 * day},
		"year yr 年 año jahre":                           {duration, "", 365.25 * day},
		"byte 字节":                                       {"size", "", 1}, "kb kib кб": {"size", "", 1e3}, "mb mib mi мб": {"size", "", 1e6}, "gb gib gi гб": {"size", "", 1e9}, "tb tib": {"size", "", 1e12},
		"mm 毫米": {"length", "", 0.001}, "cm 厘米": {"length", "", 0.01}, "metre meter 米": {"length", "", 1}, "km 公里": {"length", "", 1000}, "mile": {"length", "", 1609},
		"mg 毫克": {"mass", "", 0.001}, "g gram 克": {"mass", "", 1}, "斤": {"mass", "", 500}, "kg kilo 公斤": {"mass", "", 1000}, "lb": {"mass", "", 454},
		"% percent ％": {"share", "", 1}, "px": {"pixels", "", 1}, "kbps": {"speed", "", 1e3}, "mbps": {"speed", "", 1e6}, "gbps": {"speed", "", 1e9},
		"$ usd dollar 美元": {money, "$", 1}, "€ eur euro 欧元": {money, "€", 1}, "港元 hkd": {money, "HK$", 1}, "£ gbp pound 英镑": {money, "£", 1}, "¥ ￥ cny rmb yuan 元 块 円": {money, "¥", 1},
		"k thousand 千": {times, "", 1e3}, "万": {times, "", 1e4}, "million": {times, "", 1e6}, "bn billion": {times, "", 1e9},
	} {
		for spelling := range strings.FieldsSeq(spellings) {
			all[spelling] = u
		}
	}
	return all
})

// unitIn reads the unit that opens text, and returns its length in bytes, or 0.
func unitIn(text string) (unit, int) {
	const longestWide = 3
	word := strings.TrimLeft(text, " -")
	gap, end := len(text)-len(word), strings.IndexFunc(word+" ", func(r rune) bool { return !unicode.In(r, unicode.Latin, unicode.Cyrillic) })
	if gap > 1 {
		return unit{}, 0
	}
	if spelling := strings.ToLower(word[:end]); end > 0 {
		for _, form := range []string{spelling, strings.TrimSuffix(spelling, "s")} {
			if u, known := units()[form]; known {
				return u, gap + end
			}
		}
		return unit{}, 0
	}
	for letters := []rune(word[:min(len(word), 3*longestWide)]); len(letters) > 0; letters = letters[:len(letters)-1] {
		if u, known := units()[string(letters)]; known {
			return u, gap + len(string(letters))
		}
	}
	return unit{}, 0
}

var (
	numberWords = strings.Fields("one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen")
	tensWords   = strings.Fields("twenty thirty forty fifty sixty seventy eighty ninety")
)

// numberWordIn reads an English number below a hundred. "One" alone is more often a pronoun.
func numberWordIn(text string) (float64, int) {
	word := latinWordIn(text)
	if n := slices.Index(numberWords, word); n > 0 {
		return float64(n + 1), len(word)
	}
	tens := slices.Index(tensWords, word)
	if tens < 0 {
		return 0, 0
	}
	amount, rest := float64(10*(tens+2)), text[len(word):]
	if strings.HasPrefix(rest, "-") || strings.HasPrefix(rest, " ") {
		if ones := slices.Index(numberWords[:9], latinWordIn(rest[1:])); ones >= 0 {
			return amount + float64(ones+1), len(word) + 1 + len(numberWords[ones])
		}
	}
	return amount, len(word)
}

func latinWordIn(text string) string {
	return strings.ToLower(text[:len(text)-len(strings.TrimLeft(text, letters))])
}

// numberIn reads the number that opens text, in digits or in English or Chinese words, and returns its length in bytes, or 0.
func numberIn(text string) (float64, int) {
	if digits := strings.TrimRight(text[:len(text)-len(strings.TrimLeft(text, "0123456789.,"))], ".,"); digits != "" {
		plain := strings.ReplaceAll(digits, ",", "")
		if comma := strings.LastIndexByte(digits, ','); comma >= 0 && len(digits)-comma <= len(",00") { // as in 1.200,50
			plain = strings.ReplaceAll(digits[:comma], ".", "") + "." + digits[comma+1:]
		}
		n, err := strconv.ParseFloat(plain, 64)
		if err != nil {
			return 0, 0
		}
		return n, len(digits)
	}
	if n, size := numberWordIn(text); size > 0 {
		return n, size
	}
	var sum, digit float64
	size := 0
	for _, r := range text {
		if n := strings.IndexRune("零一二三四五六七八九两", r); n >= 0 {
			digit = []float64{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 2}[n/3]
		} else if n := strings.IndexRune("十百千", r); n >= 0 {
			sum, digit = sum+max(digit, 1)*[]float64{10, 100, 1000}[n/3], 0
		} else {
			break
		}
		size += 3
	}
	return sum + digit, size
}

// amountAt reads a number, and takes its kind from what stands around it.
func amountAt(s *lexicon.Sentence, i int) value {
	w := &s.Words[i]
	amount, size := numberIn(s.Text[w.Start:])
	if size == 0 {
		return value{}
	}
	if before := s.Text[:w.Start]; strings.HasSuffix(before, " -") || strings.HasSuffix(before, "−") {
		amount = -amount
	}
	v, end := value{kind: number, amount: amount, scale: 1}, w.Start+size
	if minutes, size := clockIn(s.Text[:w.Start], amount, s.Text[end:]); size > 0 {
		return value{Range: s.Within(w.Start, end+size), kind: clock, amount: minutes, scale: 1}
	}
	currency := currencyBefore(s, i)
	u, size := unitIn(s.Text[end:])
	if currency.measures == money && startsWithM(s.Text[end:]) {
		u, size = units()["million"], 1
	}
	v.hasM = size == 0 && startsWithM(s.Text[end:])
	if u.measures == times {
		v.amount, end = v.amount*u.scale, end+size
		u, size = unitIn(s.Text[end:])
	}
	if size == 0 {
		u, v.text = currency, spellingOf(s, i, end)
	}
	if rest, more := smallerPart(u, s.Text[end+size:]); more > 0 {
		v.amount, size = v.amount+rest/u.scale, size+more
	}
	v.Range = s.Within(w.Start, end+size)
	switch follows := v.To < len(s.Words) && len(gapBefore(s, v.To)) <= 1 && strings.Trim(gapBefore(s, v.To), " -") == ""; {
	case u.measures != "" && u.measures != times:
		v.kind, v.unit, v.text, v.amount, v.scale = quantity, u.measures, u.currency, v.amount*u.scale, u.scale
	case w.Wide() && (amount < 2 || !follows || !strings.Contains("个次人台条位名份张层楼号月", s.Words[v.To].Text)):
		return value{} // a numeral within a word
	case follows && !s.Words[v.To].Stop:
		v.kind, v.unit = count, s.Words[v.To].Term
		end, size = s.Words[v.To].End, 0
	}
	v.per = periodIn(s.Text[end+size:])
	return v
}

// startsWithM reports a lone "m", whose unit only its setting can tell.
func startsWithM(text string) bool { return latinWordIn(text) == "m" }

// smallerPart reads the "30m" of "1h30m" in seconds, and its length in bytes, or 0.
func smallerPart(first unit, text string) (seconds float64, size int) {
	if first.measures != duration {
		return 0, 0
	}
	rest := strings.TrimPrefix(text, " ")
	amount, digits := numberIn(rest)
	u, length := unitIn(rest[digits:])
	if startsWithM(rest[digits:]) {
		u, length = units()["minute"], 1
	}
	if digits > 0 && u.measures == duration && amount*u.scale < first.scale {
		return amount * u.scale, len(text) - len(rest) + digits + length
	}
	return 0, 0
}

// periodIn reads the "per month", "a week" or "/s" that makes an amount a rate, in seconds, or 0.
func periodIn(text string) float64 {
	for _, per := range []string{" per ", " a ", " an ", "/", " / "} {
		if rest, found := strings.CutPrefix(text, per); found {
			if u, _ := unitIn(rest); u.measures == duration {
				return u.scale
			}
		}
	}
	return 0
}

// spellingOf returns what tells apart two bare numbers of one amount: the scale of a temperature, or the digits of "Python 3.10".
func spellingOf(s *lexicon.Sentence, i, end int) string {
	digits, after := s.Text[s.Words[i].Start:end], strings.TrimPrefix(s.Text[end:], " ")
	switch {
	case strings.HasPrefix(after, "°C"), strings.HasPrefix(after, "℃"):
		return "°C"
	case strings.HasPrefix(after, "°F"), strings.HasPrefix(after, "℉"):
		return "°F"
	case i > 0 && s.Words[i-1].Capital && gapBefore(s, i) == " " && strings.Contains(digits, "."):
		return strings.TrimSuffix(digits, ".0")
	}
	return ""
}

func currencyBefore(s *lexicon.Sentence, i int) unit {
	sign, _ := utf8.DecodeLastRuneInString(strings.TrimRight(s.Text[:s.Words[i].Start], " "))
	u := units()[string(sign)]
	if u.measures != money && i > 0 {
		u = units()[s.Words[i-1].Text]
	}
	if u.measures != money {
		return unit{}
	}
	return u
}

// clockIn reads a time of day whose hour stands between two texts. It returns the minutes since midnight, and the length of its end.
func clockIn(before string, hour float64, after string) (minutes float64, size int) {
	rest, marked := strings.CutPrefix(after, ":")
	if !marked {
		rest, marked = strings.CutPrefix(after, "点")
	}
	minute, digits := numberIn(rest)
	switch {
	case hour > 24 || strings.HasPrefix(after, ":") && digits != 2:
		return 0, 0
	case marked && strings.HasPrefix(rest, "半"):
		minutes, rest = 30, rest[len("半"):]
	case marked:
		minutes, rest = minute, rest[digits:]
	}
	late := slices.ContainsFunc([]string{"下午", "晚上", "傍晚", "晚"}, func(word string) bool { return strings.HasSuffix(before, word) })
	if half := strings.TrimPrefix(rest, " "); len(half) >= 2 && (len(half) == 2 || !unicode.IsLetter(rune(half[2]))) {
		if word := strings.ToLower(half[:2]); word == "am" || word == "pm" {
			minutes += math.Round(100 * (hour - math.Trunc(hour))) // as in 2.30pm
			late, rest, hour = word == "pm", half[2:], float64(int(hour)%12)
		}
	}
	if late && hour < 12 {
		hour += 12
	}
	return 60*hour + minutes, len(after) - len(rest)
}
