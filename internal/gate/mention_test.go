package gate

import (
	"strings"
	"testing"
)

func TestMentions(t *testing.T) {
	for _, c := range []struct {
		call, passage, text, before string
		further                     float64
	}{
		{"git push", "Never run `git push --force origin`.", "git push --force origin", "never run", 0.5},
		{"git push --force-with-lease", "Not `git push --force` but `git push --force-with-lease`", "git push --force-with-lease", "but", 0},
		{"cd infra && terraform apply -auto-approve", "In prod, terraform apply recreates it.", "terraform apply", "in prod", 0},
		{"web/src/api.ts", "Don't edit `./src/api.ts`.", "src/api.ts", "don't edit", 0},
		{"web/generated/api.ts", "不要改generated/里的文件", "generated/", "不 要 改", 0},
		{"make deploy", "```sh\nmake build && make deploy\n```", "make deploy", "", 0},
		{"web/myapi.ts", "Don't edit `api.ts`, nor an unclosed `span", "", "", 0},
		{"rm -rf /tmp/build", "Never `sudo rm -rf /`", "sudo rm -rf /", "never", 0.5},
		{"", "``", "", "", 0},
	} {
		if m := FindMention(c.call, c.passage); m.Text != c.text || strings.Join(m.Before, " ") != c.before || m.Further != c.further {
			t.Errorf("%q in %q: %+v", c.call, c.passage, m)
		}
	}
}
