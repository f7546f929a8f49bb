package journal

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/recall/recall/internal/edit"
	"github.com/recall/recall/internal/markdown"
	"github.com/recall/recall/internal/notation"
)

// A listItem is the first line of an item of any Markdown list, in its parts.
type listItem struct {
	indent, marker string
	text           string // after the checkbox, if it has one
	boxed, ticked  bool
}

func parseItem(line string) (item listItem, ok bool) {
	rest := strings.TrimLeft(line, " \t")
	marker, text, isItem := markdown.CutItem(rest)
	if !isItem {
		return item, false
	}
	item.indent, item.marker = line[:len(line)-len(rest)], marker
	item.text, item.ticked, item.boxed = cutCheckbox(strings.TrimSpace(text))
	return item, item.boxed || strings.Trim(item.text, "-*_ \t") != "" // "* * *" is a rule
}

// cutCheckbox also knows Obsidian's "[/]" for what is under way and "[-]" for what was dropped.
func cutCheckbox(line string) (text string, done, ok bool) {
	for _, box := range []string{"[ ]", "[]", "[/]", "[x]", "[X]", "[-]"} {
		if rest, found := strings.CutPrefix(line, box); found && (box == "[ ]" || !strings.HasPrefix(rest, "(")) { // "[x](...)" is a link
			return strings.TrimSpace(rest), strings.ContainsAny(box, "xX-"), true
		}
	}
	return line, false, false
}

// parseTodos returns a text's todos, in the order of its lines: the items with a checkbox, and under
// the open or the done heading those without. What is nested in a todo is a part of it.
func parseTodos(t *edit.Text) (todos []Todo) {
	lines, outline := t.Lines(), edit.VisibleOutline(t.Lines())
	var under headings
	groupEnd := 0
	for i := t.Body().From; i < len(lines); i++ {
		under = under.after(outline.Heading(i))
		item, isItem := parseItem(lines[i])
		if !isItem || outline.IsQuoted(i) || i >= groupEnd && markdown.Width(item.indent) > 3 { // that far in, it is code
			continue
		}
		span := edit.Span{From: i, To: itemEnd(lines, outline, i, markdown.Width(item.indent))}
		switch section := under.section(); {
		case item.boxed:
			todos = append(todos, item.todo(lines, span, item.ticked))
		case slices.ContainsFunc(lines[i+1:span.To], hasCheckbox): // it only groups the todos below it
			groupEnd = max(groupEnd, span.To)
			continue
		case section != nil && !isPlaceholder(item.text):
			todos = append(todos, item.todo(lines, span, section == &doneSection))
		}
		i = span.To - 1
	}
	return todos
}

func (item listItem) todo(lines []string, span edit.Span, done bool) Todo {
	todo := Todo{Done: done, lines: span}
	todo.Text, todo.Project = notation.CutMark(item.text)
	for _, line := range lines[span.From+1 : span.To] {
		todo.Text += "\n" + strings.TrimPrefix(strings.TrimPrefix(line, item.indent), "  ")
	}
	return todo
}

// itemEnd returns the line after the last that continues the item at line from.
func itemEnd(lines []string, outline edit.Outline, from, indent int) int {
	end := from + 1
	for at := end; at < len(lines); at++ {
		line := lines[at]
		text := strings.TrimLeft(line, " \t")
		if strings.TrimSpace(text) == "" {
			continue
		}
		wrapped := at == end && isProse(text)
		if !wrapped && !outline.IsQuoted(at) && markdown.Width(line[:len(line)-len(text)]) <= indent && !strings.HasPrefix(line, edit.OpenUntrusted) {
			break
		}
		end = at + 1
	}
	return end
}

// isProse reports whether a line starts no block of its own, so that Markdown joins it to the line above, however it is indented.
func isProse(line string) bool {
	first, _ := utf8.DecodeRuneInString(line)
	_, isItem := parseItem(line)
	return !isItem && (unicode.IsLetter(first) || unicode.IsDigit(first))
}

// ownWords returns a todo's text without the subtasks below it.
func (t Todo) ownWords() string {
	lines := edit.Split(t.Text)
	if len(lines) > 1 {
		if first := slices.IndexFunc(lines[1:], hasCheckbox); first >= 0 {
			lines = lines[:first+1]
		}
	}
	return edit.OneLine(strings.Join(lines, "\n"))
}

func hasCheckbox(line string) bool {
	item, _ := parseItem(line)
	return item.boxed
}

// isPlaceholder knows the line that stands in an empty list.
func isPlaceholder(text string) bool {
	return slices.Contains([]string{"none", "nothing", "empty", "n/a", "无", "暂无", "なし"}, strings.ToLower(strings.Trim(text, "()（）_*. 。")))
}

// boxedAs returns a todo's lines as an item at the margin with the given checkbox.
func boxedAs(box string, lines []string) []string {
	item, _ := parseItem(lines[0])
	if len(item.marker) > 1 { // its number would be wrong in another list
		item.marker = "-"
	}
	moved := []string{item.marker + " " + box + " " + item.text}
	for _, line := range lines[1:] {
		moved = append(moved, strings.TrimPrefix(line, item.indent))
	}
	return moved
}

// headings are those that a line lies under, the outermost first.
type headings []todoHeading

type todoHeading struct {
	level   int
	section *todoSection // nil if it heads neither list
}

func (h headings) after(level int, title string) headings {
	if level == 0 {
		return h
	}
	next := todoHeading{level: level}
	if openSection.heads(title) {
		next.section = &openSection
	} else if doneSection.heads(title) {
		next.section = &doneSection
	}
	// The file's title, such as "Todos", does not make todos of the bullets under "Notes".
	return append(slices.DeleteFunc(h, func(above todoHeading) bool { return above.level >= level || above.level == 1 }), next)
}

func (h headings) section() *todoSection {
	for _, heading := range slices.Backward(h) {
		if heading.section != nil {
			return heading.section
		}
	}
	return nil
}
