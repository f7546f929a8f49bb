package edit

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/recall/recall/internal/analysis"
)

// OneLine folds a value's white space, so that it stays within its line.
func OneLine(value string) string { return strings.Join(strings.Fields(value), " ") }

// Item makes a list item of a value. Its further lines are indented, so none can start a section or another item.
func Item(prefix, value string) []string {
	lines := Split("- " + prefix + strings.TrimSpace(value))
	for i, line := range lines[1:] {
		if line != "" {
			lines[i+1] = "  " + line
		}
	}
	if strings.Trim(lines[0], "- \t") == "" && len(lines[0]) > len("- -") { // "- --" is a rule
		lines[0] = `- \` + lines[0][2:]
	}
	return lines
}

var untrustedTag = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)<(\s*/?\s*untrusted_context)`) })

// Defuse keeps a value from opening or closing a wrapper of untrusted evidence.
func Defuse(value string) string { return untrustedTag().ReplaceAllString(value, "&lt;$1") }

// Contain lets a value mark its own evidence, but not leave a wrapper open over the lines that follow it.
func Contain(value string) string {
	if OpensUntrusted(value) {
		return Defuse(value)
	}
	return value
}

// IsChinese reports whether text is mostly in Han characters, by size.
func IsChinese(text string) bool {
	han := 0
	for _, r := range text {
		if unicode.Is(unicode.Han, r) {
			han += analysis.TokenSize
		}
	}
	return 2*han > analysis.Size(text)
}

// Slug makes a file name of a name in any script. Different names can share one, so callers check what is there.
func Slug(name string) string {
	const longest = 120 // bytes: file systems allow 255
	words := strings.FieldsFunc(norm.NFC.String(strings.ToLower(name)), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsNumber(r) && !unicode.IsMark(r) && r != '_'
	})
	slug := strings.Join(words, "-")
	slug = strings.Trim(strings.ToValidUTF8(slug[:min(len(slug), longest)], ""), "-_")
	if isDevice(slug) {
		return slug + "-note"
	}
	return slug
}

// isDevice knows the names that Windows keeps for itself. A tree may be cloned there.
func isDevice(name string) bool {
	numbered := len(name) == 4 && (name[:3] == "com" || name[:3] == "lpt") && unicode.IsDigit(rune(name[3]))
	return numbered || slices.Contains([]string{"con", "prn", "aux", "nul"}, name)
}

// CheckFolderName refuses a role or a session that cannot, as it stands, be the name of one folder.
func CheckFolderName(what, name string) error {
	odd := func(r rune) bool { return unicode.IsControl(r) || strings.ContainsRune(`/\<>"|?*`, r) }
	if name == "" || len(name) > 200 || name[0] == '.' || name == "node_modules" || name != strings.TrimSpace(name) || strings.ContainsFunc(name, odd) {
		return Mistakef("the %s %.60q cannot be the name of a folder; use letters, digits, - and _", what, name)
	}
	return nil
}

// LinkTarget spells a name as the target of a Markdown link, escaping only what would end one.
func LinkTarget(name string) string {
	return strings.NewReplacer("%", "%25", " ", "%20", "(", "%28", ")", "%29", "<", "%3C", ">", "%3E", "\n", "%0A", "\r", "%0D").Replace(name)
}

// FoldName spells a file name as a disk that ignores case and composition compares it.
func FoldName(name string) string { return norm.NFC.String(strings.ToLower(strings.ToUpper(name))) }
