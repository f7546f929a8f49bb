package corpus

import (
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/recall/recall/internal/analysis"
	"github.com/recall/recall/internal/calendar"
	"github.com/recall/recall/internal/charset"
	"github.com/recall/recall/internal/markdown"
	"github.com/recall/recall/internal/notation"
)

// Version changes whenever the same file would parse differently, which rebuilds every index.
const Version = 6

// maxLines bounds a file's memory, since each line that is not blank can be a passage.
const maxLines = 2_000_000

// Keys that describe a file and say nothing worth quoting. Every other value is searchable.
var structuralKeys = append([]string{
	"name", "title", "type", "scope", "project", "project_id", "project_name", "deprecated", "deprecated_at",
	"permalink", "id", "tags", "aliases", "alias", "generated_by", "metadata.type", "metadata.node_type", "metadata.originsessionid",
}, notation.DateKeys...)

// parse reads one file that lies at a known place in its layout.
func parse(id string, data []byte, modified time.Time, at place) (*Document, error) {
	text, doubt, err := charset.Decode(data)
	if err != nil {
		return nil, err
	}
	if hasTooManyLines(text) {
		return nil, fmt.Errorf("it is over the limit of %d million lines; split it", maxLines/1_000_000)
	}
	doc := &Document{
		Info:     Info{ID: id, Type: at.Type, Owner: at.owner, Role: at.role, Session: at.session, Hidden: at.Hidden},
		Keywords: at.Keywords,
		Text:     text,
	}
	doc.Date = Date{calendar.At(modified), FromModTime}
	if doubt != "" {
		doc.Repairs = []string{doubt}
	}
	if at.Type == TypeTask {
		return doc, parseTask(doc)
	}
	front := markdown.ReadFrontmatter(text)
	doc.Omissions = findOmissions(text, front.End)
	visible := doc.visible(0, len(text))
	if len(doc.Omissions) > 0 && doc.Omissions[0].Start < front.End {
		front = markdown.ReadFrontmatter(visible)
	}
	blocks := splitBlocks(visible, front.End)
	describe(doc, &front, blocks)
	dateDocument(doc, &front, visible[front.End:], blocks)
	classify(doc, &front, at)
	doc.Tags, doc.Expires = tagsOf(&front, visible, blocks), notation.Expiry(&front)
	said := declaredStanding(&front)
	said.add(announcedStanding(visible, blocks))
	doc.Replaces, doc.ReplacedBy = said.replaces, said.replacedBy
	markSections(visible, blocks)

	c := cutter{doc: doc, text: visible, dropLinks: at.Index, observations: findObservations(doc, visible)}
	c.cutFile(&front, dropHollow(visible, blocks, strings.EqualFold(path.Ext(id), ".mdx")))
	restoreOffsets(doc.Passages, doc.Omissions)
	dateEarlierText(doc)
	locate(doc)
	return doc, nil
}

func hasTooManyLines(text string) bool {
	filled := 0
	if len(text) > 2*maxLines {
		for line := range strings.Lines(text) {
			if strings.TrimSpace(line) != "" {
				filled++
			}
		}
	}
	return filled > maxLines
}

func describe(doc *Document, front *markdown.Frontmatter, blocks []block) {
	doc.Name = front.Text("name", "title", "project_name")
	if doc.Name == "" && len(blocks) > 0 && blocks[0].level == 1 {
		doc.Name = analysis.Prefix(blocks[0].title, maxHeadingSize)
	}
	if doc.Name == "" {
		doc.Name = doc.Stem()
	}
	doc.Description = front.Text("description", "summary")
	doc.Keywords = strings.TrimSpace(doc.Keywords + " " + front.Text("tags") + " " + front.Text("aliases", "alias"))
	if projects := front.List("project"); len(projects) > 1 {
		doc.Keywords = strings.TrimSpace(doc.Keywords + " " + strings.Join(projects, ", "))
	}
	doc.Repairs = append(doc.Repairs, front.Repairs...)
}

func dateDocument(doc *Document, front *markdown.Frontmatter, body string, blocks []block) {
	if date, ok := dateInText(body, blocks); ok {
		doc.Date = date
	}
	if date, ok := calendar.InPath(doc.ID); ok {
		doc.Date = Date{date, FromPath}
		if own, _ := calendar.InPath(path.Base(doc.ID)); own.Days > 1 {
			doc.Covers = own
		}
	}
	if date, ok := notation.Date(front); ok {
		doc.Date = Date{date, FromFrontmatter}
	}
}

// The later a label stands here, the less it says of the text as it is now.
var dateLabels = []string{"last updated", "last modified", "updated", "modified", "最后更新", "更新", "date", "日期", "时间", "created", "创建"}

// dateInText finds a "Date:" line near either end of the body, or else a date in the title.
func dateInText(body string, blocks []block) (Date, bool) {
	const reach = 1200
	best, labels := Date{}, dateLabels
	for _, end := range []string{body[:min(len(body), reach)], body[max(0, len(body)-reach):]} {
		for line := range strings.Lines(end) {
			line = strings.TrimLeft(line, "*_->#| \t")
			rank := slices.IndexFunc(labels, func(label string) bool {
				return len(line) > len(label) && strings.EqualFold(line[:len(label)], label)
			})
			if rank < 0 {
				continue
			}
			// "Updated the schema on 2026-03-04" is a sentence, not a label.
			if date, start, ok := calendar.Find(line); ok && (start <= 16 || start <= 32 && strings.ContainsAny(line[:start], ":：")) {
				best, labels = Date{date, FromText}, labels[:rank]
			}
		}
	}
	if !best.IsZero() {
		return best, true
	}
	if len(blocks) > 0 && blocks[0].level == 1 {
		if date, _, ok := calendar.Find(analysis.Prefix(blocks[0].title, maxHeadingSize)); ok {
			return Date{date, FromHeading}, true
		}
	}
	return Date{}, false
}

// classify lets a file's own words refine what its place says.
func classify(doc *Document, front *markdown.Frontmatter, at place) {
	declared := Type(front.Word("metadata.type", "type"))
	switch {
	case at.Type == TypeMeta:
		doc.Project = declaredProject(front)
	case slices.Contains([]Type{TypeUser, TypeFeedback, TypeProject, TypeReference}, declared):
		doc.Type = Type(strings.Clone(string(declared))) // a catalogue keeps it, and must not keep the whole text with it
	case at.Type == TypeNote && doc.Covers.Days > 0:
		doc.Type = TypeSummary
	case at.Type == TypeNote:
		if date, ok := calendar.InPath(doc.ID); ok && date.Days <= 1 {
			doc.Type = TypeDiary
		}
	}
	if name := projectNamed(front); name != "" && doc.Owner == "" {
		doc.Owner = ownerNamed(name)
	}
	if doc.Type == TypeUser && !at.enclosed {
		doc.Owner, doc.Origin = "", at.owner
	}
	if front.IsSet("deprecated", "metadata.deprecated") {
		doc.Hidden = "it is deprecated"
	}
}

// projectNamed returns the one project that a note assigns itself to. A note about several is shared.
func projectNamed(front *markdown.Frontmatter) string {
	names := front.List("project", "project_id")
	if len(names) != 1 || front.Word("scope") == "global" || slices.Contains([]string{"none", "global", "n/a", "-", "?"}, strings.ToLower(names[0])) {
		return ""
	}
	if strings.HasPrefix(names[0], "[[") {
		return linkTarget(names[0])
	}
	return names[0]
}

func declaredProject(front *markdown.Frontmatter) *Project {
	project := &Project{
		Name:        front.Text("project_name", "name", "title"),
		Description: front.Text("description"),
		Status:      front.Word("status"),
		Path:        front.Text("path"),
	}
	for _, value := range slices.Concat(front.List("aliases"), front.List("project_id")) {
		for alias := range strings.FieldsFuncSeq(value, func(r rune) bool { return strings.ContainsRune("|,，、", r) }) {
			project.Aliases = append(project.Aliases, strings.Trim(alias, ` []"'`))
		}
	}
	return project
}

// parseTask reads a tracker task, which is quoted whole, as the JSON it is.
func parseTask(doc *Document) error {
	var task struct{ ID, Title, Description string }
	if err := json.Unmarshal([]byte(doc.Text), &task); err != nil {
		return fmt.Errorf("it is not a valid task (%w); mend its JSON or remove it", err)
	}
	doc.Name, doc.Description = task.Title, task.Description
	doc.Passages = []Passage{{End: len(strings.TrimRight(doc.Text, " \t\n")), Section: -1, Lead: -1, Kind: Code, Date: doc.Date}}
	locate(doc)
	return nil
}
