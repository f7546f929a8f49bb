package main

import (
	"encoding/json"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"
)

// A tree is a scratch copy of some memory, and questions to time on it.
type tree struct {
	dir       string
	source    string
	files     []string
	bytes     int64
	questions []question
}

type question struct {
	Query string `json:"query"`
	Route string `json:"forceRoute"` // so that no search ends early
}

// word is what one would grep for.
func (q question) word() string {
	words := strings.FieldsFunc(q.Query, func(r rune) bool { return !unicode.IsLetter(r) })
	return slices.MaxFunc(append(words, "a"), func(a, b string) int { return len(a) - len(b) })
}

func (t *tree) question(i int) question { return t.questions[i%len(t.questions)] }

// copyTree works on a copy because one row edits files.
func copyTree(dir, from string) (tree, error) {
	t := tree{dir: dir, source: "the tree " + filepath.Base(from)}
	cases, err := os.Open(filepath.Join(from, "cases.jsonl"))
	if err != nil {
		return t, err
	}
	defer cases.Close()
	for lines := json.NewDecoder(cases); lines.More(); {
		var q question
		if err := lines.Decode(&q); err != nil {
			return t, fmt.Errorf("%s: %w", cases.Name(), err)
		}
		t.questions = append(t.questions, q)
	}
	if err := os.CopyFS(dir, os.DirFS(filepath.Join(from, "tree"))); err != nil {
		return t, fmt.Errorf("%s: %w", filepath.Join(from, "tree"), err)
	}
	return t.listed()
}

func (t tree) listed() (tree, error) {
	err := filepath.Walk(t.dir, func(name string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().IsRegular() && filepath.Ext(name) == ".md" {
			t.files, t.bytes = append(t.files, name), t.bytes+info.Size()
		}
		return err
	})
	if err == nil && (len(t.files) == 0 || len(t.questions) == 0) {
		err = fmt.Errorf("%s needs at least one Markdown file and one question", t.source)
	}
	return t, err
}

const projects = 20

// growTree writes files of about 2 KB, half of them diaries and half in projects, one in five in Chinese characters.
func growTree(dir string, count int) (tree, error) {
	t, b := tree{dir: dir, source: "a seeded tree"}, newBabbler()
	for i := range 200 {
		q := question{"What about " + b.words(5, i%5 == 0) + "?", "user"}
		if i%2 == 1 {
			q = question{fmt.Sprintf("Venture K%d: %s", i%projects, q.Query), "project_memory"}
		}
		t.questions = append(t.questions, q)
	}
	for i := range count {
		day := time.Date(2023, 1, 1+b.IntN(1095), 0, 0, 0, 0, time.UTC)
		date := day.Format(time.DateOnly)
		var name, text string
		switch {
		case i < projects:
			name, text = fmt.Sprintf("projects/p%d/project.meta.md", i), fmt.Sprintf("---\nproject_id: p%d\nproject_name: Venture K%[1]d\n---\n", i)
		case i%2 == 1:
			name, text = fmt.Sprintf("memory/%s/%s-n%d.md", day.Format("2006/01"), date, i), "# "+date+"\n"+b.note()
		default:
			name = fmt.Sprintf("projects/p%d/Project/n%d.md", b.IntN(projects), i)
			text = fmt.Sprintf("---\nname: note %d\ntype: project\nupdated_at: %s\n---\n%s", i, date, b.note())
		}
		name = filepath.Join(dir, name)
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			return t, err
		}
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			return t, err
		}
	}
	return t.listed()
}

// A babbler invents words whose frequencies follow Zipf's law, as those of real text do.
type babbler struct {
	*rand.Rand
	ranks *rand.Zipf
}

func newBabbler() babbler {
	random := rand.New(rand.NewPCG(1, 1))
	return babbler{random, rand.NewZipf(random, 1.1, 8, 30000)}
}

func (b babbler) words(count int, chinese bool) string {
	const consonants, vowels, firstHan, hanCount = "bdfgklmnprstvz", "aeiou", 0x4E00, 2500
	var text strings.Builder
	for range count {
		rank := int(b.ranks.Uint64())
		if chinese {
			text.WriteString(string([]rune{rune(firstHan + rank%hanCount), rune(firstHan + rank/7%hanCount)}))
			continue
		}
		for rank += len(consonants) * len(vowels); rank > 0; rank /= len(consonants) * len(vowels) {
			text.Write([]byte{consonants[rank%len(consonants)], vowels[rank/len(consonants)%len(vowels)]})
		}
		text.WriteByte(' ')
	}
	return strings.TrimSpace(text.String())
}

func (b babbler) note() string {
	var text strings.Builder
	for chinese := b.IntN(5) == 0; text.Len() < 1800; {
		fmt.Fprintf(&text, "\n## OPS-%d\n\n", b.IntN(1e6))
		for range 3 {
			fmt.Fprintf(&text, "- %s.\n", b.words(10+b.IntN(25), chinese))
		}
	}
	return text.String()
}
