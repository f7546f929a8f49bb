package gate

import "testing"

func TestMentions(t *testing.T) {
	for _, c := range []struct {
		call, passage, text string
		further             float64
	}{
		{"git push", "Never run `git push --force origin`.", "git push --force origin", 0.5},
		{"git push --force-with-lease", "Not `git push --force` but `git push --force-with-lease`", "git push --force-with-lease", 0},
		{"cd infra && terraform apply -auto-approve", "In prod, terraform apply recreates it.", "terraform apply", 0},
		{"web/src/api.ts", "Don't edit `./src/api.ts`.", "src/api.ts", 0},
		{"web/generated/api.ts", "不要改generated/里的文件", "generated/", 0},
		{"make deploy", "```sh\nmake build && make deploy\n```", "make deploy", 0},
		{"web/myapi.ts", "Don't edit `api.ts`, nor an unclosed `span", "", 0},
		{"rm -rf /tmp/build", "Never `sudo rm -rf /`", "sudo rm -rf /", 0.5},
		{"", "``", "", 0},
	} {
		if m := FindMention(c.call, c.passage); m.Text != c.text || m.Further != c.further {
			t.Errorf("%q in %q: %+v", c.call, c.passage, m)
		}
	}
}

func TestTheRemarkIsTheSentenceThatHoldsMostOfTheCall(t *testing.T) {
	const passage = "We use git, git and more git. Never run `git push --force` here. It loses work."
	for call, want := range map[string]string{"git push --force origin": "Never run `git push --force` here. ", "make test": ""} {
		if got := remarkOn(call, passage); got != want {
			t.Errorf("%q: %q", call, got)
		}
	}
}
