package retrieve

import (
	"fmt"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/recall/recall/index"
	"github.com/recall/recall/internal/markdown"
	"github.com/recall/recall/internal/notation"
)

// The reader guesses its way past bad YAML and says only that it did. Here the lines
// are read again, to name the one at fault and a remedy that works.

// frontmatterFaults returns the faults of a file's frontmatter, and whether one of them is a date that cannot be read.
func frontmatterFaults(doc *index.Document) (faults []Finding, badDate bool) {
	front := markdown.ReadFrontmatter(doc.Text)
	report := func(fault Finding, start int) {
		fault.ID, fault.Line = doc.ID, strings.Count(doc.Text[:start], "\n")+1+fault.Line
		faults = append(faults, fault)
	}
	if len(front.Repairs) > 0 || front.Form == markdown.None {
		for _, entry := range front.Entries {
			if fault, found := yamlFault(strings.Split(doc.Text[entry.Start:entry.End], "\n")); found {
				report(fault, entry.Start)
			}
		}
	}
	if len(faults) == 0 {
		for _, repair := range doc.Repairs {
			if isAboutFrontmatter(repair) {
				faults = append(faults, Finding{ID: doc.ID, Problem: sentence(repair), Remedy: repairRemedy(repair)})
			}
		}
	}
	for _, field := range front.Fields {
		// In a note that has a date, "expires: never" is no mistake.
		if notation.IsUnreadDate(field) && (!doc.Date.Source.Stated() || strings.ContainsAny(field.Text(), "0123456789")) {
			badDate = true
			report(Finding{Problem: fmt.Sprintf("The value of %s, %.40q, is no date, so it was ignored.", field.Key, field.Text()), Remedy: "Write a day that exists, as YYYY-MM-DD."}, field.Start)
		}
	}
	return faults, badDate
}

func isAboutFrontmatter(repair string) bool { return strings.HasPrefix(repair, "the frontmatter") }

func repairRemedy(repair string) string {
	switch {
	case strings.Contains(repair, "closing"):
		return "End the frontmatter with a line like the one that opens it."
	case strings.Contains(repair, "limit"):
		return "Move the long values into the text of the note."
	}
	return "Correct it; other tools may reject the file as it is."
}

// isYAML reports whether the lines can follow an ordinary key of a frontmatter.
func isYAML(lines []string) bool {
	return yaml.Unmarshal([]byte("before: {}\n"+strings.Join(lines, "\n")+"\n"), new(yaml.Node)) == nil
}

// yamlFault checks a top-level key with the lines below it. Its Line counts from the entry's first, as 0.
func yamlFault(entry []string) (Finding, bool) {
	if isYAML(entry) {
		return Finding{}, false
	}
	at := len(entry) - 1 // the first line after which the entry is never valid again
	for at > 0 && !isYAML(entry[:at]) {
		at--
	}
	line := entry[at]
	text := strings.TrimLeft(line, " \t")
	indent := line[:len(line)-len(text)]
	key, value, hasColon := strings.Cut(text, ":")
	value = strings.TrimSpace(value)
	fault := func(remedy, format string, values ...any) (Finding, bool) {
		return Finding{Line: at, Problem: fmt.Sprintf(format, values...), Remedy: remedy}, true
	}
	rest := strings.Join(entry[at:], "\n")
	switch {
	case strings.Contains(indent, "\t"):
		return fault("Indent it with spaces.", "The line is indented with a tab, which YAML forbids.")
	case (indent != "" || strings.HasPrefix(text, "- ")) && isYAML([]string{"key:", " " + text}):
		return fault("Line it up with the lines that it belongs with. A key of its own starts at the margin.", "The line %.40q is indented wrongly.", text)
	case strings.HasPrefix(text, "- "):
		return fault("Put the item in single quotes.", "The item %.40q is not valid YAML.", text)
	case !hasColon:
		return fault("Write it as key: value. If the text of the note starts here, put a line of three dashes above it.", "The line %.40q has no colon.", text)
	case value != "" && !strings.HasPrefix(text[len(key):], ": "):
		return fault("Put a space after the colon.", "The key %s has no space after its colon.", key)
	case strings.HasPrefix(value, "[") && strings.Count(rest, "[") > strings.Count(rest, "]"):
		return fault("Close the list with ].", "The list of %s opens with [ and is never closed.", key)
	case strings.HasPrefix(value, "{") && strings.Count(rest, "{") > strings.Count(rest, "}"):
		return fault("Close it with }.", "The value of %s opens with { and is never closed.", key)
	case strings.IndexAny(value, `"'`) == 0 && strings.Count(rest, value[:1]) == 1:
		return fault("End the value with "+value[:1]+".", "The value of %s opens a quote and never closes it.", key)
	case strings.Contains(value, ": ") && !strings.ContainsAny(value, `"\`):
		return fault("Put the value in double quotes; other tools may reject the file as it is.", "The value of %s has an unquoted colon.", key)
	}
	return fault("Put the whole value in single quotes, and double each single quote within it.", "The value of %s is not valid YAML.", key)
}
