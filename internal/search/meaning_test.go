package search

import (
	"testing"

	"github.com/recall/recall/route"
)

func TestOnlyTheProjectsNameIsLeftOut(t *testing.T) {
	names := route.NewCatalog([]route.Project{{ID: "post", Names: []string{"Post", "青禾"}}, {ID: "atlas", Names: []string{"Atlas"}}})
	for text, want := range map[string]string{
		"Post launch date":                        "launch date",
		"Which Postgres version does Post use?":   "Which Postgres version does  use?",
		"Is Post slow, and how is Post deployed?": "Is  slow, and how is  deployed?",
		"Does Post call Atlas?":                   "Does  call Atlas?",
		"青禾午餐几点截单":                                "午餐几点截单",
		"Which port?":                             "Which port?",
	} {
		if got := unnamed(text, names, "post"); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}
