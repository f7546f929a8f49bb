package journal

import (
	"slices"
	"strings"

	"github.com/recall/recall/internal/edit"
	"github.com/recall/recall/internal/notation"
)

var unbracket = strings.NewReplacer("[", "(", "]", ")", "<", "(", ">", ")")

// MarkName spells a project's name as a mark holds it.
func MarkName(project string) string { return edit.OneLine(unbracket.Replace(project)) }

// Mark adds a project to the first line of text, unless there is none or the text names one itself.
func Mark(text, project string) string {
	text = strings.TrimSpace(text)
	if _, named := notation.CutMark(text); named != "" || MarkName(project) == "" {
		return text
	}
	end := strings.IndexAny(text+"\n", "\r\n")
	return text[:end] + notation.MarkOpening + MarkName(project) + "]" + text[end:]
}

// marksOf returns the project of each line that lies in a marked list item.
func marksOf(lines []string) map[int]string {
	marks, outline := make(map[int]string), edit.OutlineOf(lines)
	for _, item := range outline.Items(outline.All()) {
		_, project := notation.CutMark(lines[item.From])
		for i := item.From; project != "" && i < item.To; i++ {
			marks[i] = project
		}
	}
	return marks
}

// Sift returns a text's body without the entries whose project is not wanted, and without the headings that this
// leaves empty. An entry with no project is offered as "". The marks of the project that is at hand are dropped.
func Sift(t *edit.Text, wanted, atHand func(project string) bool) string {
	lines := slices.Clone(t.Lines()[t.Body().From:])
	outline := edit.OutlineOf(lines)
	itemEnds := make(map[int]int)
	for _, item := range outline.Items(outline.All()) {
		itemEnds[item.From] = item.To
	}
	type heading struct {
		level   int
		line    string // "" once it is written
		project string
	}
	open, kept, changed := []heading{{}}, []string{""}, false
	for i := 0; i < len(lines); {
		text, project := notation.CutMark(lines[i])
		level, _ := outline.Heading(i)
		if project != "" && atHand(project) {
			lines[i] = text
		}
		for level > 0 && open[len(open)-1].level >= level {
			open = open[:len(open)-1]
		}
		if project == "" {
			project = open[len(open)-1].project
		}
		end := max(i+1, itemEnds[i])
		switch {
		case level > 0:
			open = append(open, heading{level, lines[i], project})
			changed = changed || !wanted(project)
			if level == 2 && project != "" && wanted(project) { // a summary may be its topic alone
				kept, open[len(open)-1].line = appendHeading(kept, lines[i]), ""
			}
		case strings.TrimSpace(lines[i]) == "" && !outline.IsQuoted(i):
			if kept[len(kept)-1] != "" {
				kept = append(kept, "")
			}
		case wanted(project):
			for n := range open {
				kept, open[n].line = appendHeading(kept, open[n].line), ""
			}
			kept = append(kept, lines[i:end]...)
		default:
			changed = true
		}
		i = end
	}
	if !changed && len(kept) > 1 {
		kept = lines
	}
	return strings.Trim(strings.Join(kept, "\n"), "\n")
}

func appendHeading(lines []string, heading string) []string {
	if heading == "" {
		return lines
	}
	if lines[len(lines)-1] != "" {
		lines = append(lines, "")
	}
	return append(lines, heading, "")
}
