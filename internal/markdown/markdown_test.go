package markdown_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/recall/recall/internal/markdown"
)

// A splice looks at single lines and a search at goldmark's blocks.
func TestLinesAndBlocksAgree(t *testing.T) {
	for _, line := range []string{
		"# a", "###### a", "####### a", "#a", "##\ta", "## a ##", "## C#", "- a", "-\ta", "-  a", "-a", "+ a", "**a**", "1. a", "12) a", "1.5 a", "1234567890. a", "```go", "``` `a`", "~~~ a",
	} {
		block := markdown.Blocks(line+"\n", 0)[0]
		level, title := markdown.Heading(line)
		_, _, item := markdown.CutItem(line)
		if level != block.Level || title != block.Title || item != (block.Kind == markdown.Item) || markdown.IsFence(line) != (block.Kind == markdown.Code) {
			t.Errorf("%q is %+v, but has level %d, title %q and item %v", line, block, level, title, item)
		}
	}
	for _, closer := range []string{"```", "````  ", "   ```", "    ```", "\t```", "> ```", "``", "``` x", "~~~"} {
		text := "```\ncode\n" + closer + "\nmore"
		if closed := len(markdown.Blocks(text, 0)) == 2; closed != (markdown.FenceLength(text) < len(text)) {
			t.Errorf("%q closes a block: %v", closer, closed)
		}
	}
}

func TestSentences(t *testing.T) {
	for _, want := range [][]string{
		{"it broke. ", "fix the port! ", "why?"},
		{"Ask Dr. Lee, e.g. at https://example.com/x?Id=1 if a != 1.5. ", "Done"},
		{"1. Run it\nand wait.\n", "2. Stop\n", "- Next"},
		{"上线了。", "真的？", "是"},
		{"यह ठीक है। ", "هل هذا صحيح؟ ", "ok"},
	} {
		if got := slices.Collect(markdown.Sentences(strings.Join(want, ""))); !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func FuzzRewrite(f *testing.F) {
	for _, seed := range []string{
		"---\na: 1 # c\nm: {a: 'x', b: [1]}\n---\nb", "---\nm:\n\ta: |\n\t  x\n  # c\n---\n", "+++\na = [\n1]\nm = {a = 1}\nx\n[t]\na = 2\n+++\nb", `{"a": 1, "m": {"a": 2}}` + "\nb", "- a:: 1\n  b:: 2\nb",
		"---\n  a: 1\n  m:\n    a: 2\n---\nb", "---\n{a: 1, m: {a: 2}, # c\n b}\n---\nb", "---\n{see\nhttp://x.y}\n---\nb", "---\n{a}\ntitle: {b}\n---\nb",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		text += "\n"
		front := markdown.ReadFrontmatter(text)
		changes := slices.Concat(front.Set("a", markdown.ParseValue("v")), front.Set("m.a", markdown.ParseValue("v")))
		if change, found := front.Delete("a"); found {
			changes = append(changes, change)
		}
		for _, c := range changes {
			if c.Start > c.End || c.End > front.End {
				t.Fatalf("%+v reaches into the body, which starts at %d", c, front.End)
			}
		}
	})
}
