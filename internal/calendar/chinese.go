package calendar

import (
	"slices"
	"strings"
	"time"
)

const (
	hanNumber = `(\d\d?|[一二两三四五六七八九十]{1,3})`
	hanYear   = `(?:((?:19|20)\d\d|今|去|前|明) ?年的? ?)`
	hanUnit   = `个?(天|周末|周|星期|礼拜|月|季度|年)`
	hanWeek   = `(?:周|星期|礼拜)`
)

var chineseForms = []form{
	{"月", lazy(hanYear + `?` + hanNumber + ` ?月 ?` + hanNumber + `(?: ?[日号]?[到至~-]` + hanNumber + `)? ?[日号]`), func(m []string, today time.Time) (Period, bool) {
		first := chineseCount(m[3])
		return daysIn(chineseYear(m[1], today), chineseCount(m[2]), first, max(first, chineseCount(m[4])), today)
	}},
	{"月", lazy(`(?:(上上|上|这|本|下)个?|` + hanYear + `?` + hanNumber + ` ?)月份?(上旬|中上旬|中下旬|中旬|下旬|初|中|底|末|上半月|下半月|的?第一周|的?最后一周|\d\d?[日号])?`), chineseMonth},
	{"周", lazy(hanYear + `?第 ?` + hanNumber + ` ?周`), func(m []string, today time.Time) (Period, bool) {
		return weekIn(chineseYear(m[1], today), chineseCount(m[2]), today)
	}},
	{"年 季 天", lazy(hanYear + `?(上半年|下半年|年初|年中|年底|年末|[春夏秋冬][天季]|第?[一二三四1-4]季度)|` + hanYear + `(初|底|末)`), chineseYearPart},
	{"前", lazy(hanNumber + hanUnit + `[之以]?前`), func(m []string, today time.Time) (Period, bool) {
		return shifted(today, chineseUnit(m[2]), -chineseCount(m[1])), true
	}},
	{"近 过去 这 前", lazy(`(?:最近|过去的?|近|这|前)(?:` + hanNumber + `|几)` + hanUnit), func(m []string, today time.Time) (Period, bool) {
		count := chineseCount(m[1])
		if count == 0 {
			count = 5
		}
		return trailing(today, chineseUnit(m[2]), count), true
	}},
	{"周 星期 礼拜", lazy(`(每个?|上上个?|上个?|这个?|本|下个?)?` + hanWeek + `([一二三四五六日天末])?`), chineseWeek},
	{"季度", lazy(`(上|这|本|下)个?季度`), func(m []string, today time.Time) (Period, bool) {
		return shifted(today, quarters, chineseShift(m[1])), true
	}},
	{"今 昨 前天 前晚 明 后天", lazy(`(大前|前|昨|今|明|后)(?:天|晚)(?:早上|上午|中午|下午|晚上)?|(昨|今|明)[日早夜]`), func(m []string, today time.Time) (Period, bool) {
		return shifted(today, days, slices.Index([]string{"大前", "前", "昨", "今", "明", "后"}, m[1]+m[2])-3), true
	}},
	{"年", lazy(hanYear), func(m []string, today time.Time) (Period, bool) {
		p, ok := monthsIn(chineseYear(m[1], today), 1, 12, today)
		p.Relative = !isDigit(m[1], 0)
		return p, ok
	}},
	{"近 这阵 这段 前阵 前段", lazy(`最近|近期|近来|近日|[这前](?:阵子|段时间)`), lately},
}

func chineseMonth(m []string, today time.Time) (Period, bool) {
	year, month := chineseYear(m[2], today), chineseCount(m[3])
	if m[1] != "" {
		first := midnight(today.Year(), int(today.Month())+chineseShift(m[1]), 1)
		year, month = first.Year(), int(first.Month())
	}
	first, last := 1, 31
	switch part := strings.TrimPrefix(m[4], "的"); part {
	case "":
	case "上旬", "初", "第一周":
		last = 10
	case "中旬", "中":
		first, last = 11, 20
	case "下旬", "底", "末", "最后一周":
		first = 21
	case "中上旬", "上半月":
		last = 18
	case "中下旬", "下半月":
		first = 13
	default:
		first = atoi(strings.TrimRight(part, "日号"))
		last = first
	}
	p, ok := daysIn(year, month, first, last, today)
	p.Relative = m[1] != ""
	return p, ok
}

func chineseYearPart(m []string, today time.Time) (Period, bool) {
	part, first, count := m[2]+m[4], 1, 3
	switch part {
	case "上半年":
		count = 6
	case "下半年":
		first, count = 7, 6
	case "年初", "初":
		count = 2
	case "年中":
		first, count = 6, 2
	case "年底", "年末", "底", "末":
		first, count = 11, 2
	default:
		if quarter, ok := strings.CutSuffix(part, "季度"); ok {
			first = 3*chineseCount(strings.TrimPrefix(quarter, "第")) - 2
		} else {
			first = 3 + 3*slices.Index([]rune("春夏秋冬"), []rune(part)[0])
		}
	}
	return monthsIn(chineseYear(m[1]+m[3], today), first, count, today)
}

func chineseWeek(m []string, today time.Time) (Period, bool) {
	lead, day := strings.TrimSuffix(m[1], "个"), m[2]
	number := chineseCount(day)
	if number == 0 {
		number = 7
	}
	switch {
	case lead == "每" || lead == "" && (day == "" || day == "末"):
		return Period{}, false // a habit, not a period
	case day == "":
		return shifted(today, weeks, chineseShift(lead)), true
	case day == "末":
		return shifted(today, weekends, chineseShift(lead)), true
	case lead == "":
		p := latestWeekday(today, number-1)
		p.Relative = false
		return p, true
	}
	return weekday(today, number-1, chineseShift(lead)), true
}

func chineseShift(word string) int {
	return strings.Count(word, "下") - strings.Count(word, "上")
}

func chineseYear(word string, today time.Time) int {
	if i := slices.Index([]string{"前", "去", "今", "明"}, word); i >= 0 {
		return today.Year() + i - 2
	}
	return atoi(word)
}

func chineseUnit(word string) unit {
	if word == "星期" || word == "礼拜" {
		return weeks
	}
	return unit(slices.Index([]string{"天", "周末", "周", "月", "季度", "年"}, word))
}

// chineseCount reads a number below 100 in digits or characters.
func chineseCount(word string) int {
	if isDigit(word, 0) {
		return atoi(word)
	}
	total, digit := 0, 0
	for _, r := range strings.ReplaceAll(word, "两", "二") {
		if r == '十' {
			total, digit = 10*max(digit, 1), 0
		} else {
			digit = 1 + slices.Index([]rune("一二三四五六七八九"), r)
		}
	}
	return total + digit
}
