package setup

import (
	"encoding/json"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/recall/recall/internal/config"
)

var (
	install = Request{Program: "/opt/my tools/recall", Flags: []string{"--root", `/home/o'neil/"notes" $HOME`}}
	moved   = Request{Program: "/usr/bin/recall"}
	remove  = Request{Program: "/usr/bin/recall", Remove: true}
)

func serverAt(d dialect, path ...string) jsonServer { return jsonServer{dialect: d, path: path} }

func hooksFor(d dialect, events ...string) jsonHooks {
	return jsonHooks{dialect: d, events: events, unit: time.Second}
}

type failer interface {
	Fatalf(format string, values ...any)
}

func apply(t failer, e editor, text string, r Request) string {
	edited, err := e.edit(text, r)
	if err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return edited
}

// checkRoundTrip sets up, sets up again, moves the program and removes it.
func checkRoundTrip(t failer, e editor, original string) (installed string) {
	installed = apply(t, e, original, install)
	if again := apply(t, e, installed, install); again != installed || installed == original {
		t.Fatalf("from:\n%s\nthe first run made:\n%s\nand the second:\n%s", original, installed, again)
	}
	updated := apply(t, e, installed, moved)
	if strings.Contains(updated, "my tools") || !strings.Contains(updated, moved.Program) {
		t.Fatalf("the program did not move:\n%s", updated)
	}
	for _, text := range []string{installed, updated} {
		if restored := apply(t, e, text, remove); restored != original {
			t.Fatalf("removing from:\n%s\nleft %q, want %q", text, restored, original)
		}
	}
	return installed
}

// json5Text draws a config in any style. Its containers on the edited paths are never empty, since removal drops empty ones.
func json5Text(t *rapid.T) string {
	pick := func(choices ...string) string { return rapid.SampledFrom(choices).Draw(t, "choice") }
	newline := pick("\n", "\r\n")
	container := func(opening, closing string, items ...string) string {
		gap, remarks := " ", []string{"", " /* } */"}
		if pick("lines", "line") == "lines" {
			gap, remarks = newline+pick("  ", "\t", "    "), append(remarks, ` // "recall": {`)
		}
		text := opening
		for i, item := range items {
			comma := ","
			if i == len(items)-1 {
				comma = pick("", ",")
			}
			text += gap + item + comma + pick(remarks...)
		}
		return text + strings.TrimRight(gap, " \t") + closing
	}
	value := func() string {
		return pick(`1e400`, `12345678901234567890`, `0xFF`, `-.5`, `null`, `'it\'s'`, `"http://a/*b"`, `"\ud83d\ude00\\"`, `[]`, `{ }`, `"记忆"`)
	}
	members := []string{pick(`"theme"`, `theme`, `'theme'`) + ": " + value()}
	if pick("servers", "none") == "servers" {
		members = append(members, "mcp: "+container("{", "}", `"servers": `+container("{", "}", "other: "+value())))
	}
	if pick("hooks", "none") == "hooks" {
		members = append(members, `"hooks" : `+container("{", "}", `"Start": `+container("[", "]", `{"hooks": [{"command": "recall hook | tee log"}]}`, value())))
	}
	return pick("", byteOrderMark, "// mine"+newline) + container("{", "}", rapid.Permutation(members).Draw(t, "order")...) + pick("", newline)
}

func TestJSONEditsRestoreEveryByte(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		original := json5Text(t)
		root, _ := parseJSON(checkRoundTrip(t, serverAt(fullJSON5, "mcp", "servers"), original), fullJSON5)
		if got := serverWords(root.get("mcp", "servers", "recall")); !slices.Equal(got, install.server().words()) {
			t.Fatalf("the server runs %q", got)
		}
		checkRoundTrip(t, hooksFor(fullJSON5, "Start", "Prompt"), original)
	})
}

func TestPlainJSONStaysPlain(t *testing.T) {
	for _, original := range []string{"{}", "{}\n", `{"a":1}`, "{\n\t\"hooks\": {\"Stop\": [1]}\n}\n", "{\r\n \"a\": [\r\n  1\r\n ]\r\n}"} {
		for _, e := range []editor{serverAt(plainJSON, "mcpServers"), hooksFor(plainJSON, "Start", "Prompt"), hooksFor(plainJSON).guarding("Bash")} {
			installed := checkRoundTrip(t, e, original)
			if !json.Valid([]byte(installed)) || strings.Contains(original, "\r") && strings.Count(installed, "\r\n") != strings.Count(installed, "\n") {
				t.Errorf("%q became %q", original, installed)
			}
		}
	}
}

func TestRemovalKeepsNeighbours(t *testing.T) {
	const ours = `recall: {command: "recall", args: ["mcp"]}`
	for before, want := range map[string]string{
		"{s: {" + ours + ", b: 2}}":                  "{s: { b: 2}}",
		"{s: {a: 1, " + ours + ", b: 2}}":            "{s: {a: 1, b: 2}}",
		"{s: {a: 1, // why\n" + ours + "}}":          "{s: {a: 1 // why\n}}",
		"{s: {\n  " + ours + ",\n  b: 2\n}}":         "{s: {\n  b: 2\n}}",
		"{s: {\n  // why\n  " + ours + "\n}}":        "{s: {\n  // why\n}}",
		`{s: {recall: {command: "npx", args: []}}}`:  `{s: {recall: {command: "npx", args: []}}}`,
		`{s: {recall: {url: "http://localhost/m"}}}`: `{s: {recall: {url: "http://localhost/m"}}}`,
	} {
		if got := apply(t, serverAt(fullJSON5, "s"), before, remove); got != want {
			t.Errorf("%q became %q, want %q", before, got, want)
		}
	}
	shared := `{"hooks": {"Start": [{"matcher": "x", "hooks": [{"command": "a"}, {"command": "/old/recall hook"}]}, {"hooks": [{"command": "recall hook"}]}]}}`
	if got, want := apply(t, hooksFor(plainJSON, "Start"), shared, remove), `{"hooks": {"Start": [{"matcher": "x", "hooks": [{"command": "a"}]}]}}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestUpdateKeepsTheUsersAdditions(t *testing.T) {
	for _, c := range []struct {
		edit         editor
		before, want string
	}{
		{serverAt(plainJSON, "s"),
			`{"s": {"recall": {"env": {"A": "b"}, "command": "/old/recall", "args": ["mcp", "--read-only"]}}}`,
			`{"s": {"recall": {"env": {"A": "b"}, "command": "/usr/bin/recall", "args": ["mcp"]}}}`},
		{hooksFor(plainJSON, "Start"),
			`{"hooks": {"Start": [{"hooks": [{"command": "/old/recall hook", "timeout": 99}]}]}}`,
			`{"hooks": {"Start": [{"hooks": [{"command": "/usr/bin/recall hook", "timeout": 99}]}]}}`},
		{hooksFor(plainJSON, "Start"),
			`{"hooks": {"Start": [{"hooks": [{"command": "A=$HOME/x B='a b' recall hook"}]}]}}`,
			`{"hooks": {"Start": [{"hooks": [{"command": "A=$HOME/x B='a b' /usr/bin/recall hook"}]}]}}`},
		{tomlServer{},
			"[mcp_servers.\"recall\"]\ncommand = 'recall' # mine\nargs = [\n 'mcp',\n '-x',\n]\n[mcp_servers.recall.env]\nA = 'b'\n",
			"[mcp_servers.\"recall\"]\ncommand = \"/usr/bin/recall\" # mine\nargs = [\"mcp\"]\nenv_vars = " + tomlList(config.Variables()) + "\n[mcp_servers.recall.env]\nA = 'b'\n"},
	} {
		if got := apply(t, c.edit, c.before, moved); got != c.want {
			t.Errorf("got %s, want %s", got, c.want)
		}
	}
}

func TestTOMLEditsRestoreEveryByte(t *testing.T) {
	pieces := []string{"", "# [mcp_servers.recall]", "model = 'x' # why", "note = '''\n[mcp_servers.recall]\n'''", "[mcp_servers.other]\nargs = [\n  'a',\n]", "[[profiles]]\nname = \"记忆\""}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.Permutation(pieces).Draw(t, "order")[:rapid.IntRange(0, len(pieces)).Draw(t, "count")], "\n")
		text = strings.ReplaceAll(text+rapid.SampledFrom([]string{"", "\n"}).Draw(t, "end"), "\n", rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "newline"))
		checkRoundTrip(t, tomlServer{}, rapid.SampledFrom([]string{"", byteOrderMark}).Draw(t, "mark")+text)
	})
	for before, want := range map[string]string{
		"[mcp_servers.recall]\ncommand = 'recall'\nargs = ['mcp']\n# next\n[b]\nc = 1\n\n[mcp_servers.recall.env]\nA = 'b'\n": "# next\n[b]\nc = 1\n",
		"[mcp_servers]\nrecall = {command = 'recall', args = ['mcp']}\nb = {}\n":                                              "[mcp_servers]\nb = {}\n",
	} {
		if got := apply(t, tomlServer{}, before, remove); got != want {
			t.Errorf("%q became %q, want %q", before, got, want)
		}
	}
}

func TestWhatCannotBeUnderstoodIsRefused(t *testing.T) {
	refused := func(e editor, texts ...string) {
		for _, text := range texts {
			if edited, err := e.edit(text, install); err == nil {
				t.Errorf("%.60q became %.200q", text, edited)
			}
		}
	}
	refused(serverAt(fullJSON5, "s"), "{", `{"a": }`, `{"a": 1 "b": 2}`, `{"a": tru}`, `{,}`, `{} {}`, `[]`, `{"a": "b`, `{"a": "b\`, "{} /* open", "\xff\xfe{\x00}\x00",
		`{"s": []}`, `{"s": {"recall": {"command": "npx", "args": ["mcp"]}}}`, `{"a":`+strings.Repeat("[", 100000))
	refused(serverAt(plainJSON, "s"), `{"a": 1,}`, "// mine\n{}", `{a: 1}`)
	refused(serverAt(commentedJSON, "s"), `{a: 1}`, `{"a": 'b'}`)
	refused(hooksFor(plainJSON, "Start"), `{"hooks": 1}`, `{"hooks": {"Start": {}}}`)
	refused(tomlServer{}, "[a", "a = 1\na = 2", "mcp_servers = 1", "mcp_servers = {b = {}}", "[mcp_servers.recall]\nurl = 'http://localhost/mcp'")
}

func TestAnyTextIsEditedOrRefused(t *testing.T) {
	tokens := []string{"{", "}", "[", "]", ",", ":", "\n", " ", "//", "/*", "*/", `"`, `'`, `\`, "s", "1", `"s":`, "{}"}
	rapid.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(rapid.SampledFrom(tokens), 0, 8).Draw(t, "tokens"), "")
		for _, text := range []string{text, "{" + text + "}"} {
			if edited, err := serverAt(fullJSON5, "s").edit(text, install); err == nil {
				if root, err := parseJSON(edited, fullJSON5); err != nil || root.get("s", "recall") == nil {
					t.Fatalf("%q became %q", text, edited)
				}
			}
		}
	})
}

func TestTheShellReadsBackEveryWord(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("needs a POSIX shell")
	}
	words := []string{"plain", "two words", "o'neil", `"$HOME" ` + "`id`", `back\slash`, "a;b|c&d", "*", "~", "记忆", "line\nbreak", "#x"}
	printed, err := exec.Command("sh", "-c", `printf '%s\0' `+posix.join(words)).Output()
	if want := strings.Join(words, "\x00") + "\x00"; err != nil || string(printed) != want {
		t.Errorf("the shell read %q (%v)", printed, err)
	}
	if got := posix.split(posix.join(words)); !slices.Equal(got, words) {
		t.Errorf("posix.split read %q", got)
	}
}

func TestPowerShellIsToldToRunAQuotedPath(t *testing.T) {
	words := []string{"C:/Program Files/recall.exe", "hook", "--root", "C:/Users/o'neil/$notes"}
	const want = `& 'C:/Program Files/recall.exe' hook --root 'C:/Users/o''neil/$notes'`
	if got := powerShell.join(words); got != want || !slices.Equal(powerShell.split(got), words) {
		t.Errorf("got %s, which splits into %q", got, powerShell.split(got))
	}
	hooks := hooksFor(commentedJSON, "Start")
	hooks.shell = powerShell
	checkRoundTrip(t, hooks, "{}")
	earlier := `{"hooks": {"Start": [{"hooks": [{"command": "\"C:/Program Files/recall.exe\" hook"}]}]}}`
	if got := apply(t, hooks, earlier, moved); got != `{"hooks": {"Start": [{"hooks": [{"command": "& /usr/bin/recall hook"}]}]}}` {
		t.Errorf("an earlier entry became %s", got)
	}
}

func TestCodexPassesEveryVariableAndTheUsersOwn(t *testing.T) {
	const table = "[mcp_servers.recall]\ncommand = '/usr/bin/recall'\nargs = ['mcp'] # mine\n"
	for _, before := range []string{
		table, table + "env_vars = []", table + "env_vars = [\n 'MINE', # why\n {name = 'CODEX_HOME', source = 'local'},\n]\n",
		"mcp_servers.recall.command = '/usr/bin/recall'\r\nmcp_servers.recall.args = ['mcp']",
	} {
		after := apply(t, tomlServer{}, before, moved)
		found, err := tomlServer{}.find(after, moved)
		if err != nil || len(found[0].Lacks) > 0 || strings.Count(after, "CODEX_HOME") != 1 || apply(t, tomlServer{}, after, moved) != after ||
			strings.Contains(before, "MINE") != strings.Contains(after, "'MINE', # why") {
			t.Errorf("%q became %q (%v)", before, after, err)
		}
	}
}

func TestKeptFlagsStillExpand(t *testing.T) {
	const before = `{"hooks": {"Start": [{"hooks": [{"command": "/old/recall hook --root \"$HOME/notes\""}]}]}}`
	hooks := hooksFor(plainJSON, "Start")
	found, _ := hooks.find(before, moved)
	kept := Registration{Commands: map[Part][]Command{Hooks: found}}.Keep(moved)
	if got := apply(t, hooks, before, kept); got != strings.Replace(before, "/old/", "/usr/bin/", 1) {
		t.Errorf("got %s", got)
	}
}
