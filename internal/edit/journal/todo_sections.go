package journal

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/recall/recall/internal/edit"
)

// A todoSection is one of the file's two lists.
type todoSection struct {
	english, chinese, japanese, korean string // as recall heads it
	titles                             string // how its heading may start, parted by commas
}

var (
	openSection = todoSection{
		"In progress", "进行中", "進行中", "진행 중",
		"in progress,in-progress,open,todo,to do,to-do,active,doing,pending,ongoing,current,进行中,進行中,待办,未完成,未完了,진행 중,할 일," +
			"offen,in arbeit,pendiente,pendente,en curso,en cours,à faire,в работе",
	}
	doneSection = todoSection{
		"Done", "已完成", "完了", "완료",
		"done,completed,complete,finished,closed,已完成,完成,完了,완료,erledigt,hecho,completado,concluído,terminé,fait,готово,сделано",
	}
)

// heads takes "Todos" and "Open items" for the open list, and not "OpenClaw".
func (s todoSection) heads(title string) bool {
	title = strings.TrimLeftFunc(strings.ToLower(title), isDecoration)
	for known := range strings.SplitSeq(s.titles, ",") {
		if rest, found := strings.CutPrefix(title, known); found {
			if next, _ := utf8.DecodeRuneInString(strings.TrimPrefix(strings.TrimPrefix(rest, "s"), "ly")); !unicode.IsLower(next) {
				return true
			}
		}
	}
	return false
}

// isDecoration is true of the emoji, numbers and marks that stand before a heading's words.
func isDecoration(r rune) bool { return !unicode.IsLetter(r) }

func (s todoSection) find(t *edit.Text) (edit.Span, bool) {
	return edit.VisibleOutline(t.Lines()).Section(func(level int, title string) bool { return level > 1 && s.heads(title) })
}

// heading is in the language of the file's other heading, or else of its first item.
func (s todoSection) heading(t *edit.Text, item string) string {
	for _, other := range []todoSection{openSection, doneSection} {
		if body, found := other.find(t); found {
			if item = t.Lines()[body.From-1]; strings.Contains(item, other.chinese+" ("+other.english+")") {
				return "## " + s.chinese + " (" + s.english + ")"
			}
		}
	}
	item = strings.TrimLeftFunc(item, isDecoration)
	first, _ := utf8.DecodeRuneInString(item)
	switch {
	case !unicode.In(first, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul) && !edit.IsChinese(item):
		return "## " + s.english
	case hasScript(item, unicode.Hangul):
		return "## " + s.korean
	case hasScript(item, unicode.Hiragana, unicode.Katakana) || strings.HasPrefix(item, doneSection.japanese):
		return "## " + s.japanese
	}
	return "## " + s.chinese
}

func hasScript(text string, scripts ...*unicode.RangeTable) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.In(r, scripts...) })
}

// insertOpen puts an item's lines after the open items.
func insertOpen(f *edit.File, text string, lines []string) {
	body, hasOpen := openSection.find(&f.Text)
	done, hasDone := doneSection.find(&f.Text)
	open := openOf(parseTodos(&f.Text))
	switch {
	case hasOpen && hasDone && done.From > body.From && done.From <= body.To: // the done list is nested in it
		f.InsertBlock(done.From-1, lines...)
	case hasOpen:
		f.InsertBlock(body.To, lines...)
	case len(open) > 0:
		f.InsertBlock(open[len(open)-1].lines.To, lines...)
	case hasDone:
		f.InsertBlock(done.From-1, slices.Concat([]string{openSection.heading(&f.Text, text), ""}, lines)...)
	default:
		above, below := openSection.heading(&f.Text, text), doneSection.heading(&f.Text, text)
		f.Append(above)
		f.Append(lines...)
		f.Append(below)
	}
}

// insertDone puts an item's lines after the finished items.
func insertDone(f *edit.File, text string, lines []string) {
	if _, found := doneSection.find(&f.Text); !found {
		f.Append(doneSection.heading(&f.Text, text))
	}
	done, _ := doneSection.find(&f.Text)
	f.InsertBlock(done.To, lines...)
}

// SplitTodos returns a list's text without what is finished, and then that.
func SplitTodos(t *edit.Text) (open, finished string) {
	lines := t.Lines()
	isFinished := make([]bool, len(lines))
	mark := func(span edit.Span, done bool) {
		for i := span.From; i < span.To; i++ {
			isFinished[i] = done
		}
	}
	if body, found := doneSection.find(t); found {
		mark(edit.Span{From: body.From - 1, To: body.To}, true)
	}
	for _, todo := range parseTodos(t) {
		mark(todo.lines, todo.Done)
	}
	var kept, rest strings.Builder
	for i := t.Body().From; i < len(lines); i++ {
		if isFinished[i] {
			rest.WriteString(lines[i] + "\n")
		} else {
			kept.WriteString(lines[i] + "\n")
		}
	}
	return kept.String(), rest.String()
}
