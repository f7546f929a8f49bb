package setup

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

const tomlServers = "mcp_servers"

// tomlServer registers the server in Codex's config. It splices lines, then reads the result back to see that it says what was meant.
func tomlServer(original string, r Request) (string, error) {
	text := strings.TrimPrefix(original, byteOrderMark)
	mark := original[:len(original)-len(text)]
	old, err := readTOMLServer(text)
	if err != nil {
		return "", err
	}
	want := r.server()
	switch ours := old != nil && r.runs(old.words(), "mcp"); {
	case r.Remove && ours:
		text = dropTOMLServer(text)
	case r.Remove || ours && slices.Equal(old.words(), want.words()):
		return original, nil
	case ours:
		text = setTOML(setTOML(text, "command", tomlString(want.Command)), "args", tomlList(want.Args))
	case old != nil:
		return "", errNameTaken
	default:
		text = appendTOMLServer(text, want)
	}
	now, err := readTOMLServer(text)
	if err != nil || r.Remove != (now == nil) || now != nil && !slices.Equal(now.words(), want.words()) {
		return "", errors.New("its servers are written as inline tables, which setup does not edit; write them as [mcp_servers.NAME] tables")
	}
	return mark + text, nil
}

func readTOMLServer(text string) (*serverEntry, error) {
	var config struct {
		Servers struct {
			Recall *serverEntry `toml:"recall"`
		} `toml:"mcp_servers"`
	}
	// Decoding into a struct skips the other tables without checking all of their rules.
	err := toml.Unmarshal([]byte(text), new(map[string]any))
	if err == nil {
		err = toml.Unmarshal([]byte(text), &config)
	}
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := syntax.Position()
		err = fmt.Errorf("line %d: %w", line, err)
	}
	return config.Servers.Recall, err
}

// A statement is a table's header, or a key with its value.
type statement struct {
	path       []string
	isHeader   bool
	keyEnd     int
	start, end int // of a header, these span only its key
}

// serverStatements returns what defines the server's entry, in a text that is known to parse.
func serverStatements(text string) (found []statement) {
	var p unstable.Parser
	var table []string
	for p.Reset([]byte(text)); p.NextExpression(); {
		expression := p.Expression()
		s := statement{isHeader: expression.Kind != unstable.KeyValue}
		if !s.isHeader {
			s.path = slices.Clone(table)
		}
		for keys := expression.Key(); keys.Next(); {
			key := keys.Node()
			s.path, s.start, s.keyEnd = append(s.path, string(key.Data)), int(key.Raw.Offset), int(key.Raw.Offset+key.Raw.Length)
		}
		if s.isHeader {
			table, s.end = s.path, s.keyEnd
		} else {
			s.end = int(expression.Raw.Offset + expression.Raw.Length)
		}
		if len(s.path) >= 2 && s.path[0] == tomlServers && s.path[1] == serverName {
			found = append(found, s)
		}
	}
	return found
}

func setTOML(text, key, value string) string {
	for _, s := range serverStatements(text) {
		if len(s.path) == 3 && s.path[2] == key && !s.isHeader {
			return text[:s.keyEnd] + " = " + value + text[s.end:]
		}
	}
	return text
}

func appendTOMLServer(text string, entry serverEntry) string {
	lines := []string{"[" + tomlServers + "." + serverName + "]", "command = " + tomlString(entry.Command), "args = " + tomlList(entry.Args)}
	newline := newlineOf(text)
	switch table := strings.Join(lines, newline); {
	case text == "":
		return table + newline
	case strings.HasSuffix(text, "\n"):
		return text + newline + table + newline
	default:
		return text + newline + newline + table
	}
}

// dropTOMLServer removes the entry's lines, and one blank line above each of its tables.
func dropTOMLServer(text string) string {
	newline := newlineOf(text)
	unterminated := !strings.HasSuffix(text, "\n")
	if unterminated {
		text += newline
	}
	for _, s := range slices.Backward(serverStatements(text)) {
		head := text[:strings.LastIndexByte(text[:s.start], '\n')+1]
		if s.isHeader && (head == newline || strings.HasSuffix(head, "\n"+newline)) {
			head = strings.TrimSuffix(head, newline)
		}
		_, tail, _ := strings.Cut(text[s.end:], "\n")
		text = head + tail
	}
	if unterminated {
		return strings.TrimSuffix(text, newline)
	}
	return text
}

// tomlString relies on TOML's having every escape that Go's JSON writes.
func tomlString(text string) string {
	quoted, _ := json.Marshal(text) // a string always marshals
	return strings.ReplaceAll(string(quoted), "\x7f", `\u007f`)
}

func tomlList(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = tomlString(text)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}
