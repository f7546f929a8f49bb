package edit_test

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"github.com/pelletier/go-toml/v2"
	"go.yaml.in/yaml/v3"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/japanese"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/recall/recall/corpus"
	"github.com/recall/recall/internal/edit"
	"github.com/recall/recall/internal/edit/edittest"
)

// The tops of notes: frontmatter of every form, and text that only looks like it.
var tops = []string{
	"", "\n\n", "---\n\n# Locker\n\n---\n", "---\n# Locker\n---\n", "---\nname: never closed\n\n", "---\nProse between rules.\n---\n",
	"+++\nAn ornament.\n+++\n", "+++\ntitle = 'never closed'\n", "{{template}}\n", "std::vector is fine\n",
	"---\nname: a\n---\n", "\n  ---\n# theirs\nDescription: >\n  old\n\n  text\ntags:\n- a\n\n...\n", "---\ndescription: Stage: design # soon\nname：a\nloose line\n---\n",
	"---\ndescription:\ndescription: twice\n---\n", "---yaml\ndescription: ~\n---\n",
	"---\n  name: a\n  # theirs\n  description: >\n    old\n\n    text\n  tags:\n  - a\n---\n", "---\n name: a\ntags: b\n---\n",
	"---\n{name: a, description: 'old, text', tags: [b]}\n---\n", "---\n{\n  description: old, # why\n  metadata: {type: user},\n}\n---\n", "---\n{name: a # why\n}\n---\n",
	"+++\n+++\n", "+++\n# theirs\ntitle = 'a' # why\ndescription = '''\nold\n'''\n\n[extra]\ndescription = 'theirs'\n+++\n", "+++\n[extra]\nb = 1\n+++\n",
	"+++\ndescription = not quoted\nloose line\n+++\n", "---toml\ntitle = \"a\"\n---\n",
	"{}\n", `{"title":"a","description":{"b":1}}` + "\n", "{\n  \"description\": null,\n  \"tags\": [\n    \"a\"\n  ]\n}\n", "---\n{\n\t\"title\": \"a\"\n}\n---\n", ";;;\n{ \"title\": \"a\" }\n;;;\n",
	"title:: a\n", "description:: old\ntags:: a, [[b c]]\n", "- title:: a\n  description::\n",
}

func TestWriterAndReaderAgree(t *testing.T) {
	encodings := []struct {
		encoding.Encoding
		body string
	}{
		{unicode.UTF8, "The code is 猫."}, {unicode.UTF8BOM, "- The code is 4711."}, {unicode.UTF16(unicode.LittleEndian, unicode.UseBOM), "上线 at nine"},
		{unicode.UTF16(unicode.BigEndian, unicode.UseBOM), "The code."}, {charmap.Windows1252, "Migração feita"}, {japanese.ShiftJIS, "倉庫の鍵は受付にあります"},
	}
	for _, top := range tops {
		rapid.Check(t, func(r *rapid.T) {
			saved := rapid.SampledFrom(encodings).Draw(r, "encoding")
			ending := rapid.SampledFrom([]string{"\n", "\r\n", "\r"}).Draw(r, "ending")
			text := top + rapid.SampledFrom([]string{"", "\n"}).Draw(r, "gap") + saved.body + rapid.SampledFrom([]string{"", "\n"}).Draw(r, "end")
			original, err := saved.NewEncoder().String(strings.ReplaceAll(text, "\n", ending))
			if err != nil {
				r.Skip("the encoding cannot spell it")
			}
			data := []byte(original)
			change := func(how func(*edit.Text)) *corpus.Document {
				var body string
				data, err = edit.Rewritten(data, func(f *edit.Text) {
					body = f.BodyText()
					how(f)
				})
				edittest.Must(r, err)
				doc, err := corpus.Parse("a.md", data, time.Now())
				edittest.Must(r, err)
				if got := edit.TextOf(doc.Text).BodyText(); got != body || !strings.HasSuffix(got, saved.body) {
					r.Fatalf("the body was %q, and is %q", body, got)
				}
				return doc
			}
			if doc := change(func(f *edit.Text) { f.SetKey("deprecated", "true") }); doc.Hidden == "" {
				r.Fatalf("%q is still recalled", doc.Text)
			}
			if doc := change(func(f *edit.Text) { f.DeleteKey("deprecated") }); string(data) != original {
				r.Fatalf("%q came back as %q", text, doc.Text)
			}
			value := strings.TrimSpace(edittest.Awkward().Draw(r, "value"))
			if doc := change(func(f *edit.Text) { f.SetKey("description", edit.Scalar(value)) }); doc.Description != value {
				r.Fatalf("%q has the description %q", doc.Text, doc.Description)
			}
			if doc := change(func(f *edit.Text) { f.DeleteKey("description") }); doc.Description != "" {
				r.Fatalf("%q still has a description", doc.Text)
			}
		})
	}
}

func TestAKeyIsSetInPlace(t *testing.T) {
	for _, top := range []string{
		"---\nDeprecated:   true # since May\nb: 1\n---",
		"---\nmetadata:\n  deprecated: true # since May\n  # note\n  b: 1\n---",
		"---\nmetadata:\n\tb: 1\n\tdeprecated: true\n---",
		"---\nmetadata: {é: 1, deprecated: true, b: 2}\n---",
		"---\nmetadata: { deprecated: true }\n---",
		"---\nmetadata:\n  note: fix: retry\n  deprecated: true # since May\n---",
		"---\nmetadata.deprecated: true\n---",
		"---\nmetadata: {\n  deprecated: true, # since May\n  b: 'a #1'\n}\n---",
		"---\n{b: 1}\ndeprecated: true\n---",
		"---\n  b: 1\n  deprecated: true\n---",
		"---\n  metadata:\n    b: 1\n    deprecated: true\n---",
		"---\n{é: 1, deprecated: true, b: 2}\n---",
		"---\n{é: 1, metadata: {b: 2, deprecated: true}}\n---",
		"+++\ndeprecated=true # since May\n+++",
		"+++\n[metadata]\n  deprecated = true\n+++",
		"+++\nmetadata = { b = 1, deprecated = true }\n+++",
		"+++\nmetadata.deprecated = true\n+++",
		`{"metadata": {"b": [1], "deprecated" : true}, "c": 2}`,
		"- title:: a\n  deprecated:: true",
	} {
		f := edit.File{Name: "a.md", Text: *edit.TextOf(top + "\nbody\n")}
		doc, err := f.Document()
		edittest.Must(t, err)
		if f.SetNestedKey("metadata", "deprecated", "false"); f.Key("deprecated") != "" {
			f.SetKey("deprecated", "false")
		}
		if doc.Hidden == "" || f.String() != strings.Replace(top, "true", "false", 1)+"\nbody\n" {
			t.Errorf("%q (%s) became %q", top, doc.Hidden, f.String())
		}
	}
}

func TestTOMLAndJSONStayValid(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		value := edittest.Awkward().Draw(r, "value") + "\x7f\U000E0001"
		for top, unmarshal := range map[string]func([]byte, any) error{"+++\n[extra]\n+++\n": toml.Unmarshal, "{}\n": json.Unmarshal} {
			text := edit.TextOf(top + "body\n")
			text.SetKey("name", edit.Scalar(value))
			text.SetKey("deprecated", "true")
			text.SetKey("aliases", `["a", b]`)
			text.SetKey("updated", "2026-03-04T09:00:00+08:00")
			var strict struct {
				Name       string
				Deprecated bool
				Aliases    []string
				Updated    time.Time
			}
			edittest.Must(r, unmarshal([]byte(strings.Trim(strings.TrimSuffix(text.String(), "\nbody\n"), "+")), &strict))
			if strict.Name != value || !strict.Deprecated || len(strict.Aliases) != 2 || strict.Updated.Day() != 4 {
				r.Fatalf("%q reads as %+v", text.String(), strict)
			}
		}
	})
}

func TestYAMLOffTheMarginStaysValid(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		value := edittest.Awkward().Draw(r, "value")
		for _, top := range []string{"  title: a\n  name: b", "{title: a}", "{name: b, title: a,}", "{\n  title: a # why\n}"} {
			text := edit.TextOf("---\n" + top + "\n---\nbody\n")
			text.SetKey("name", edit.Scalar(value))
			text.SetKey("aliases", `["a", b]`)
			var strict struct {
				Title, Name string
				Aliases     []string
			}
			edittest.Must(r, yaml.Unmarshal([]byte(text.String()), &strict))
			if strict.Title != "a" || strict.Name != value || len(strict.Aliases) != 2 {
				r.Fatalf("%q reads as %+v", text.String(), strict)
			}
		}
	})
}

func TestAKeyThatWouldNotBeReadIsRefused(t *testing.T) {
	nearlyFull := "---\n" + strings.Repeat("k: "+strings.Repeat("v ", 510)+"\n", 255) + "---\nbody\n"
	tree := edittest.Home(t, "", "a.md", nearlyFull).Tree
	_, err := tree.Update(t.Context(), "a.md", func(f *edit.File) error {
		f.SetKey("description", strings.Repeat("long", 500))
		return nil
	})
	if err == nil || !strings.Contains(err.Error(), "would not be read back") || edittest.Read(t, tree, "a.md") != nearlyFull {
		t.Errorf("got %v", err)
	}
}

func TestWhatOlderYAMLWouldRetypeIsQuoted(t *testing.T) {
	for _, text := range strings.Split("yes|No|ON|off|y|N|12:30|1:02:03.5|1_000|1,000|017|0o17|0b11|0x1F|1e3|.5|-.inf|.NaN|~|Null|=|<<|2026-03-04|2026-3-4 9:00:00 -5|:name", "|") {
		if got := edit.Scalar(text); got != `"`+text+`"` {
			t.Errorf("%s is written as %s", text, got)
		}
	}
	for _, text := range []string{"yesterday", "no way", "12 monkeys", "v1.2", "2026-03-04 review", "C#", "灯笼"} {
		if got := edit.Scalar(text); got != text {
			t.Errorf("%s is written as %s", text, got)
		}
	}
}
