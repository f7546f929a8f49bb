package setup

import (
	"path/filepath"
	"regexp"
	"runtime"
	"strings"
	"sync"
	"unicode"
)

// A shell is what a client runs its hooks in.
type shell int

const (
	posix shell = iota
	anyOnWindows
	powerShell
)

func systemShell() shell {
	if runtime.GOOS == "windows" {
		return anyOnWindows
	}
	return posix
}

func powerShellOnWindows() shell {
	if runtime.GOOS == "windows" {
		return powerShell
	}
	return posix
}

// callOperator makes PowerShell run a quoted path, which is otherwise only a string.
const callOperator = "& "

func (s shell) join(words []string) string {
	needsQuotes := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_./:=,+", r)
	}
	quoted := make([]string, len(words))
	for i, word := range words {
		switch word = filepath.ToSlash(word); {
		case word != "" && !strings.ContainsFunc(word, needsQuotes):
			quoted[i] = word
		case s == powerShell:
			quoted[i] = "'" + strings.ReplaceAll(word, "'", "''") + "'"
		case s == anyOnWindows: // the one kind of quote that its shells share
			quoted[i] = `"` + word + `"`
		default:
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	if s == powerShell {
		return callOperator + strings.Join(quoted, " ")
	}
	return strings.Join(quoted, " ")
}

var assignments = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^([A-Za-z_]\w*=("[^"]*"|'[^']*'|[^\s"'|&;])*\s+)+`) })

// cutVariables parts a command from the variables that are set before it.
func cutVariables(line string) (variables, command string) {
	variables = assignments().FindString(line)
	return variables, line[len(variables):]
}

// split returns the words of a simple command, and nil for a pipeline, a list or anything else that the user composed.
func (s shell) split(command string) (words []string) {
	if s == powerShell {
		command = strings.ReplaceAll(strings.TrimPrefix(command, callOperator), "''", `'"'"'`)
	}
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
		case r == '\\' && s == posix:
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
