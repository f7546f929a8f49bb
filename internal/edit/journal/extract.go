package journal

import (
	"cmp"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/recall/recall/corpus"
	"github.com/recall/recall/internal/analysis"
	"github.com/recall/recall/internal/edit"
	"github.com/recall/recall/internal/notation"
)

// A review quotes the diaries and words nothing itself. A line is sorted by its
// checkbox, else by the heading above it, else by the words that it uses.

type category int

const (
	topics category = iota
	decisions
	preferences
	todos
	categories
)

const longestQuote = 100 * analysis.TokenSize

type reviewLabels struct {
	title    map[Cadence]string
	sections [categories]string
	sources  string
	more     string
}

func labelsFor(text string) reviewLabels {
	if edit.IsChinese(text) {
		return reviewLabels{map[Cadence]string{Weekly: "周回顾", Monthly: "月度回顾"}, [...]string{"主题", "决定", "偏好", "未完成的待办"}, "来源", "另有 %d 条"}
	}
	return reviewLabels{map[Cadence]string{Weekly: "Weekly review", Monthly: "Monthly review"}, [...]string{"Topics", "Decisions", "Preferences", "Open todos"}, "Sources", "and %d more"}
}

type patterns struct {
	headings, wordings [categories]*regexp.Regexp
	label, lead, link  *regexp.Regexp
}

var matchers = sync.OnceValue(func() (p patterns) {
	p.headings[decisions] = regexp.MustCompile(`(?i)^\PL*(key )?(decisions?( made)?|决定|决策|结论)\PL*$`)
	p.headings[preferences] = regexp.MustCompile(`(?i)^\PL*((the )?user('s)? )?(preferences?|corrections?|preferences (and|&) corrections|(用户)?(偏好|纠正).{0,3})\PL*$`)
	p.headings[todos] = regexp.MustCompile(`(?i)^\PL*(to-?dos?|action items|next steps|待办(事项)?|下一步)\PL*$`)
	p.wordings[decisions] = regexp.MustCompile(`(?i)\b(decided|decision|agreed|chose|settled on|going with|will use|(switched|moved|migrated) (to|from))\b|决定|决策|确定|敲定|选定|改为|改用|采用`)
	p.wordings[preferences] = regexp.MustCompile(`(?i)\b(prefers?|preferred|preference|likes|dislikes|hates|from now on|corrected|correction|(wants|asked) (me|us))\b|偏好|喜欢|讨厌|纠正|习惯|以后(都|不|别|请)`)
	p.label = regexp.MustCompile(`(?i)^\PL*(log|notes?|topic|summary|(core|key) points|reflections?|heartbeat|morning|afternoon|evening|主题|话题|(核心)?(要点|观点)|(自我)?反思|日志|对话摘要)?\PL*$`)
	p.lead = regexp.MustCompile(`^([-*+] +|\d+\. +)?(\[?\d\d?:\d\d(:\d\d)?\]?[ :：—-]*)?(\**(Topic|主题)\**[:：]\** *)?`)
	p.link = regexp.MustCompile(`^- \[[^\]]*\]\(\.\./([^)]+)\)$`)
	return p
})

type quote struct {
	text   string
	source origin
}

// An origin is where a line was written, and for which project.
type origin struct {
	Diary
	project string
}

// A digest is what a period's diaries come to.
type digest struct {
	quotes  [categories][]quote
	sources []Diary
	seen    map[string]bool
	ticked  map[string]bool
}

func extract(tree edit.Tree, due period, diaries []Diary) (d digest, skipped []error) {
	d.seen, d.ticked = make(map[string]bool), make(map[string]bool)
	for _, diary := range diaries {
		if !due.holds(diary.Day) {
			continue
		}
		var doc *corpus.Document
		f, err := tree.Read(diary.Name)
		if err == nil {
			doc, err = f.Document()
		}
		if err != nil {
			skipped = append(skipped, err)
		} else if doc.Hidden == "" && !f.IsBlank() {
			d.read(diary, doc)
		}
	}
	if list, err := tree.Read(TodoFile); err == nil { // without it, a todo only stays open
		for _, todo := range parseTodos(&list.Text) {
			d.ticked[keyOf(shorten(todo.Text))] = todo.Done
		}
	}
	d.quotes[todos] = slices.DeleteFunc(d.quotes[todos], func(q quote) bool { return d.ticked[keyOf(q.text)] })
	return d, skipped
}

func (d *digest) read(diary Diary, doc *corpus.Document) {
	m, marks := matchers(), marksOf(edit.Split(doc.Text))
	d.sources = append(d.sources, diary)
	for i, p := range doc.Passages {
		if p.Untrusted || p.Kind != corpus.Prose && p.Kind != corpus.Item {
			continue
		}
		under, hasTopic, from := categories, false, origin{Diary: diary}
		for n, heading := range doc.HeadingPath(p.Section) {
			title, project := notation.CutMark(m.lead.ReplaceAllString(heading, ""))
			from.project = cmp.Or(project, from.project)
			if kind := firstMatch(m.headings, title); kind != categories {
				under = kind
			} else if _, days := Dated(title); !m.label.MatchString(title) && (days == 0 || n > 0) && !hasTopic {
				d.add(topics, title, from)
				hasTopic = true
			}
		}
		if !strings.HasPrefix(doc.Quote(i), "#") {
			continued := p.Lead >= 0 && doc.Passages[p.Lead].Kind == p.Kind
			text, project := notation.CutMark(doc.Quote(i))
			from.project = cmp.Or(project, marks[p.Line-1], from.project)
			for _, statement := range statements(text) {
				d.sort(statement, under, hasTopic || continued, from)
			}
		}
	}
}

// statements cuts a passage at its nested items.
func statements(passage string) (found []string) {
	for line := range strings.Lines(passage) {
		if line = strings.TrimSpace(line); edit.IsItem(line) || len(found) == 0 {
			found = append(found, line)
		} else {
			found[len(found)-1] += " " + line
		}
	}
	return found
}

func (d *digest) sort(statement string, under category, hasTopic bool, from origin) {
	text, done, isTodo := cutCheckbox(matchers().lead.ReplaceAllString(statement, ""))
	switch worded := firstMatch(matchers().wordings, text); {
	case done:
		d.ticked[keyOf(shorten(text))] = true
	case isTodo:
		d.add(todos, text, from)
	case under != categories:
		d.add(under, text, from)
	case strings.HasPrefix(strings.ToLower(text), "todo:") || strings.HasPrefix(text, "待办："):
		d.add(todos, strings.TrimLeft(text[strings.IndexAny(text, ":："):], ":："), from)
	case worded != categories:
		d.add(worded, text, from)
	case !hasTopic:
		d.add(topics, text, from)
	}
}

func firstMatch(patterns [categories]*regexp.Regexp, text string) category {
	for kind, pattern := range patterns {
		if pattern != nil && pattern.MatchString(text) {
			return category(kind)
		}
	}
	return categories
}

func (d *digest) add(kind category, text string, from origin) {
	text = shorten(text)
	if key := fmt.Sprint(kind, keyOf(text), "\n", from.project); text != "" && !d.seen[key] {
		d.seen[key], d.quotes[kind] = true, append(d.quotes[kind], quote{text, from})
	}
}

func shorten(text string) string {
	text = edit.Defuse(edit.OneLine(strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", ""), "\uFFFD")))
	if head := analysis.Prefix(text, longestQuote); len(head) < len(text) {
		return head + "…"
	}
	return text
}

func keyOf(text string) string { return strings.ToLower(strings.TrimRight(text, ".。")) }

func (d *digest) render(due period) string {
	var all strings.Builder
	for _, q := range slices.Concat(d.quotes[:]...) {
		all.WriteString(q.text)
	}
	labels := labelsFor(all.String())
	lines := []string{"# " + labels.title[due.cadence] + " " + due.String()}
	for kind, quotes := range d.quotes {
		if len(quotes) == 0 {
			continue
		}
		lines = append(lines, "", "## "+labels.sections[kind], "")
		if category(kind) == topics {
			quotes = thin(quotes, due.cadence, labels.more)
		}
		for _, q := range quotes {
			lines = append(lines, "- "+Mark(q.text, q.source.project)+" ("+link(q.source.Diary)+")")
		}
	}
	lines = append(lines, "", "## "+labels.sources, "")
	for _, diary := range d.sources {
		lines = append(lines, "- "+link(diary))
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

// thin keeps the first topics of each diary and counts the rest: in a plain log, every line is one.
func thin(quotes []quote, cadence Cadence, more string) (kept []quote) {
	most := map[Cadence]int{Weekly: 8, Monthly: 4}[cadence]
	for len(quotes) > 0 {
		source := origin{Diary: quotes[0].source.Diary}
		count := slices.IndexFunc(quotes, func(q quote) bool { return q.source.Diary != source.Diary })
		if count < 0 {
			count = len(quotes)
		}
		if kept = append(kept, quotes[:min(count, most)]...); count > most {
			kept = append(kept, quote{fmt.Sprintf(more, count-most), source})
		}
		quotes = quotes[count:]
	}
	return kept
}

func link(diary Diary) string {
	return "[" + diary.Day.Format(time.DateOnly) + "](" + linkTo(diary.Name) + ")"
}

func linkTo(diary string) string { return "../" + edit.LinkTarget(path.Base(diary)) }

// sourcesOf returns the diaries that a sealed review lists.
func sourcesOf(review *edit.File) (names []string) {
	for _, line := range review.Lines() {
		if match := matchers().link.FindStringSubmatch(line); match != nil {
			if base, err := url.PathUnescape(match[1]); err == nil {
				names = append(names, path.Join(path.Dir(review.Name), "..", base))
			}
		}
	}
	return names
}
