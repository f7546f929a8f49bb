package calendar

import (
	"slices"
	"strings"
	"time"
)

const (
	anyYear      = "19 20"
	anyMonth     = "jan feb mar apr may jun jul aug sep oct nov dec"
	yearDigits   = `((?:19|20)\d\d)`
	optionalYear = `(?:,? (?:of )?` + yearDigits + `\b)?`
	ordinalDay   = `(\d\d?)(?:st|nd|rd|th)?\b`
	countWords   = `(\d{1,3}|an?|one|two|three|four|five|six|seven|eight|nine|ten|(?:a )?couple(?: of)?|(?:a )?few|several)`
	unitWords    = `(day|weekend|week|month|quarter|year)s?\b`
)

var englishForms = []form{
	{anyYear, lazy(`\b` + yearDigits + `[-/.](\d\d?)[-/.](\d\d?)\b`), func(m []string, today time.Time) (Period, bool) {
		return daysIn(atoi(m[1]), atoi(m[2]), atoi(m[3]), atoi(m[3]), today)
	}},
	{"-w week", lazy(`\b(?:` + yearDigits + `-w|week )(\d\d?)\b` + optionalYear), func(m []string, today time.Time) (Period, bool) {
		return weekIn(atoi(m[1]+m[3]), atoi(m[2]), today)
	}},
	{anyYear, lazy(`\b` + yearDigits + `[-/](\d\d)\b`), func(m []string, today time.Time) (Period, bool) {
		return monthsIn(atoi(m[1]), atoi(m[2]), 1, today)
	}},
	{anyMonth, lazy(`\b(?:(?:the )?(week|weekend|day|\w+day) (before|after) )?(?:` + monthNames + ` ` + ordinalDay + `|` + ordinalDay + ` (?:of )?` + monthNames + `)` + optionalYear), englishDay},
	{anyMonth, lazy(`\b(?:(early|mid|late|beginning of|start of|middle of|end of|(?:first|second|third|last) (?:week|weekend|half) of)[ -]|(in|of|during|since|last|this|from|to|until|between|and|for) )?` + monthNames + optionalYear), englishMonth},
	{"spring summer autumn fall winter", lazy(`\b(?:(last|this|in|in the|during the|over the) )?(spring|summer|autumn|fall|winter)\b` + optionalYear), englishSeason},
	{"q1 q2 q3 q4", lazy(`\bq([1-4])\b` + optionalYear), func(m []string, today time.Time) (Period, bool) {
		return monthsIn(atoi(m[2]), 3*atoi(m[1])-2, 3, today)
	}},
	{"day night this tomorrow", lazy(`\b(?:(?:the )?(day before yesterday)|(yesterday|last night)(?: (?:morning|afternoon|evening))?|today|tonight|this (?:morning|afternoon|evening)|(tomorrow))\b`), func(m []string, today time.Time) (Period, bool) {
		switch {
		case m[1] != "":
			return shifted(today, days, -2), true
		case m[2] != "":
			return shifted(today, days, -1), true
		case m[3] != "":
			return shifted(today, days, 1), true
		}
		return shifted(today, days, 0), true
	}},
	{"ago back", lazy(`\b` + countWords + ` ` + unitWords + ` (?:ago|back)\b`), func(m []string, today time.Time) (Period, bool) {
		if strings.Contains(m[1], "few") || m[1] == "several" {
			return trailing(today, englishUnit(m[2]), 6), true
		}
		return shifted(today, englishUnit(m[2]), -englishCount(m[1])), true
	}},
	{"last past", lazy(`\b(?:(?:last|past) ` + countWords + `|past|the last) ` + unitWords + `( of| before)?`), func(m []string, today time.Time) (Period, bool) {
		return trailing(today, englishUnit(m[2]), englishCount(m[1])), m[3] == "" && m[2] != "weekend"
	}},
	{"day", lazy(`\b(?:(last|this|next|on|since|every) )?(mon|tues|wednes|thurs|fri|satur|sun)day\b( last week)?`), englishWeekday},
	{"week month quarter year", lazy(`\b(?:(last|previous|this|next|over the|on the) ` + unitWords + `|the (week|month|year) before last)`), func(m []string, today time.Time) (Period, bool) {
		switch {
		case m[3] != "":
			return shifted(today, englishUnit(m[3]), -2), true
		case m[1] == "this":
			return shifted(today, englishUnit(m[2]), 0), true
		case m[1] == "next":
			return shifted(today, englishUnit(m[2]), 1), true
		}
		return shifted(today, englishUnit(m[2]), -1), m[2] == "weekend" || !strings.HasSuffix(m[1], "the")
	}},
	{anyYear, lazy(`\b(?:in|during|of|since|from|throughout) ` + yearDigits + `\b`), func(m []string, today time.Time) (Period, bool) {
		return monthsIn(atoi(m[1]), 1, 12, today)
	}},
	{"late recent days other", lazy(`\b(?:lately|recent(?:ly)?|these days|the other day|latest)\b`), lately},
}

func englishDay(m []string, today time.Time) (Period, bool) {
	day := atoi(m[4] + m[5])
	p, ok := daysIn(atoi(m[7]), monthNumber(m[3]+m[6]), day, day, today)
	reach := int64(7 * Day)
	if m[1] == "day" {
		reach = Day
	}
	switch m[2] {
	case "before":
		p.From -= reach
	case "after":
		p.To += reach
	}
	return p, ok
}

func englishMonth(m []string, today time.Time) (Period, bool) {
	part, lead, month, year := m[1], m[2], monthNumber(m[3]), atoi(m[4])
	if part == "" {
		if lead == "last" && year == 0 {
			today = midnight(today.Year(), int(today.Month()), 0)
		}
		// Alone, "may", "march" and "jan" are more often a verb or a name.
		weakLead := lead == "" || lead == "and" || lead == "to" || lead == "for" || lead == "this"
		plain := len(m[3]) > 3 && m[3] != "march"
		p, ok := monthsIn(year, month, 1, today)
		return p, ok && (year != 0 || plain || !weakLead)
	}
	first, last := 1, 10
	switch word, _, _ := strings.Cut(part, " "); {
	case strings.Contains(part, "half"):
		if first, last = 1, 15; word != "first" {
			first, last = 16, 31
		}
	case word == "mid" || word == "middle":
		first, last = 11, 20
	case word == "late" || word == "end" || word == "last":
		first, last = 21, 31
	case word == "second":
		first, last = 7, 15
	case word == "third":
		first, last = 14, 22
	}
	return daysIn(year, month, first, last, today)
}

// englishSeason assumes the northern hemisphere.
func englishSeason(m []string, today time.Time) (Period, bool) {
	first := map[string]int{"spring": 3, "summer": 6, "autumn": 9, "fall": 9, "winter": 12}[m[2]]
	if m[1] == "last" {
		today = today.AddDate(0, -3, 0)
	}
	p, _ := monthsIn(atoi(m[3]), first, 3, today)
	return p, m[1] != "" || m[3] != ""
}

func englishWeekday(m []string, today time.Time) (Period, bool) {
	day := slices.Index([]string{"mon", "tues", "wednes", "thurs", "fri", "satur", "sun"}, m[2])
	switch {
	case m[3] != "":
		return weekday(today, day, -1), true
	case m[1] == "last":
		return latestWeekday(today.AddDate(0, 0, -1), day), true
	case m[1] == "this":
		return weekday(today, day, 0), true
	case m[1] == "next":
		return weekday(today, day, 1), true
	}
	p := latestWeekday(today, day)
	p.Relative = false // "on Friday" may be a habit, which the notes word the same way
	return p, m[1] != "every"
}

func englishUnit(word string) unit {
	return unit(slices.Index([]string{"day", "weekend", "week", "month", "quarter", "year"}, word))
}

func englishCount(word string) int {
	switch {
	case isDigit(word, 0):
		return atoi(word)
	case strings.Contains(word, "couple"):
		return 2
	case strings.Contains(word, "few") || word == "several":
		return 4
	}
	return max(1, 1+slices.Index(strings.Fields("one two three four five six seven eight nine ten"), word))
}
