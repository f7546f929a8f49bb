package eval

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// LoCoMo (Maharana et al., 2024) is a JSON list of long conversations with
// questions about them. Each becomes a tree with a diary file for every session and
// a list item for every turn.

type conversation struct {
	ID        string                     `json:"sample_id"`
	Sessions  map[string]json.RawMessage `json:"conversation"` // session_N and session_N_date_time
	Questions []struct {
		Question string
		Evidence []string
		Category int
	} `json:"qa"`
}

type turn struct {
	ID      string `json:"dia_id"`
	Speaker string
	Text    string
	Caption string `json:"blip_caption"`

	file string
}

// Category 5 holds questions that have no answer.
var locomoKinds = map[int]string{1: "multi-hop", 2: "temporal", 3: "inference", 4: "single-hop"}

func loadLoCoMo(data []byte, scratch string) (suites []Suite, err error) {
	var conversations []conversation
	if err := json.Unmarshal(data, &conversations); err != nil || len(conversations) == 0 || conversations[0].Sessions == nil {
		return nil, fmt.Errorf("the JSON list is not in LoCoMo's format; write your own cases as one JSON object a line")
	}
	for _, c := range conversations {
		suite := Suite{Name: c.ID}
		if suite.Tree, err = os.MkdirTemp(scratch, "locomo"); err != nil {
			return nil, err
		}
		turns, last, err := c.write(suite.Tree)
		if err != nil {
			return nil, fmt.Errorf("conversation %s: %w", c.ID, err)
		}
		suite.Cases = c.cases(turns, last.AddDate(0, 0, 1).Format(time.DateOnly))
		suites = append(suites, suite)
	}
	return suites, nil
}

func (c *conversation) write(tree string) (turns map[string]turn, last time.Time, err error) {
	turns = make(map[string]turn)
	if err := os.Mkdir(filepath.Join(tree, "memory"), 0o700); err != nil {
		return nil, last, err
	}
	for n := 1; c.Sessions[fmt.Sprint("session_", n)] != nil; n++ {
		var session []turn
		if err := json.Unmarshal(c.Sessions[fmt.Sprint("session_", n)], &session); err != nil {
			return nil, last, err
		}
		if last, err = time.Parse(`"3:04 pm on 2 January, 2006"`, string(c.Sessions[fmt.Sprintf("session_%d_date_time", n)])); err != nil {
			return nil, last, err
		}
		file := fmt.Sprintf("memory/%s-chat-%d.md", last.Format(time.DateOnly), n)
		lines := []string{last.Format("# 2006-01-02 15:04"), ""}
		for _, t := range session {
			t.file, t.Text = file, strings.Join(strings.Fields(t.Text), " ")
			line := fmt.Sprintf("- %s: %s", t.Speaker, t.Text)
			if t.Caption != "" {
				line += fmt.Sprintf(" (shares %s)", t.Caption)
			}
			turns[t.ID], lines = t, append(lines, line)
		}
		if err := os.WriteFile(filepath.Join(tree, file), []byte(strings.Join(lines, "\n")+"\n"), 0o600); err != nil {
			return nil, last, err
		}
	}
	return turns, last, nil
}

// cases keeps the questions whose evidence all exists. A turn counts as quoted if its opening is.
func (c *conversation) cases(turns map[string]turn, asOf string) (cases []Case) {
	const opening = 80
	for i, q := range c.Questions {
		missing := func(id string) bool { return turns[id].file == "" }
		if locomoKinds[q.Category] == "" || len(q.Evidence) == 0 || slices.ContainsFunc(q.Evidence, missing) {
			continue
		}
		labelled := Case{ID: fmt.Sprint("q", i), Kind: locomoKinds[q.Category], Query: q.Question, AsOf: asOf}
		for _, id := range q.Evidence {
			t := turns[id]
			if !slices.Contains(labelled.Files, t.file) {
				labelled.Files = append(labelled.Files, t.file)
			}
			labelled.Evidence = append(labelled.Evidence, fmt.Sprintf("%.*s", opening, t.Text))
		}
		cases = append(cases, labelled)
	}
	return cases
}
