package setup

import (
	"path/filepath"
	"runtime"
	"strings"
	"unicode"
)

// shellJoin spells a command for the shell that a client runs its hooks in.
func shellJoin(words []string) string {
	needsQuotes := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_./:=,+", r)
	}
	quoted := make([]string, len(words))
	for i, word := range words {
		switch word = filepath.ToSlash(word); {
		case word != "" && !strings.ContainsFunc(word, needsQuotes):
			quoted[i] = word
		case runtime.GOOS == "windows": // the one kind of quote that its shells share
			quoted[i] = `"` + word + `"`
		default:
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

// shellSplit returns the words of a simple command, and nil for a pipeline, a list or anything else that the user composed.
func shellSplit(command string) (words []string) {
	var word strings.Builder
	var quote rune
	var escaped bool
	for _, r := range command + " " {
		switch {
		case escaped:
			word.WriteRune(r)
			escaped = false
		case quote != 0 && r == quote:
			quote = 0
		case quote != 0:
			word.WriteRune(r)
		case r == '\'' || r == '"':
			quote = r
		case r == '\\':
			escaped = true
		case strings.ContainsRune("|&;<>()`\n", r):
			return nil
		case r != ' ' && r != '\t':
			word.WriteRune(r)
		case word.Len() > 0:
			words = append(words, word.String())
			word.Reset()
		}
	}
	return words
}
