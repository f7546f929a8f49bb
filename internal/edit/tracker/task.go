package tracker

import (
	"bytes"
	"encoding/json"
	"errors"
	"slices"
	"strings"
)

// Status is how far a task has come.
type Status string

// The statuses.
const (
	Open       Status = "open"
	InProgress Status = "in_progress"
	Blocked    Status = "blocked"
	Closed     Status = "closed"
)

// Task is what recall knows of a task's file. The file may hold more, which stays.
type Task struct {
	ID           string   `json:"id"`
	Title        string   `json:"title"`
	Description  string   `json:"description"`
	Type         string   `json:"type"`
	Status       Status   `json:"status"`
	ParentID     string   `json:"parentId,omitempty"`
	Dependencies []string `json:"dependencies"`
	CreatedAt    string   `json:"createdAt,omitempty"` // recall's own: ids are random, and say nothing of order
}

func parseTask(text, id string) (*Task, error) {
	var file struct {
		Task
		CreatedAt json.RawMessage `json:"createdAt"` // another tool may use the key for a number
	}
	if err := json.Unmarshal([]byte(text), &file); err != nil {
		return nil, err
	}
	task := &file.Task
	task.CreatedAt, task.Dependencies = strings.Trim(string(file.CreatedAt), `"`), append([]string{}, task.Dependencies...)
	if task.ID != id || task.Status == "" {
		return nil, errors.New("it lacks a status, or an id that is its name")
	}
	return task, nil
}

// marshal writes JSON as upstream does, where <, > and & stand for themselves.
func marshal[T any](value T, prefix, indent string) string {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent(prefix, indent)
	_ = encoder.Encode(value) // strings and lists of them always encode
	return strings.TrimSuffix(out.String(), "\n")
}

// revise splices what differs between two states of a task into the text of its file.
func revise(text string, before, after *Task) string {
	if after.Title != before.Title {
		text = setMember(text, "title", after.Title)
	}
	if after.Description != before.Description {
		text = setMember(text, "description", after.Description)
	}
	if after.Status != before.Status {
		text = setMember(text, "status", after.Status)
	}
	if !slices.Equal(after.Dependencies, before.Dependencies) {
		text = setMember(text, "dependencies", after.Dependencies)
	}
	return text
}

// setMember changes one member of a valid JSON object that has some, and leaves every other byte.
func setMember[T any](object, key string, value T) string {
	decoder := json.NewDecoder(strings.NewReader(object))
	_, _ = decoder.Token()
	start, end, last := -1, -1, 0
	for decoder.More() {
		name, _ := decoder.Token()
		var raw json.RawMessage
		if decoder.Decode(&raw) != nil {
			break
		}
		if last = int(decoder.InputOffset()); name == key {
			start, end = last-len(raw), last
		}
	}
	inside := object[strings.IndexByte(object, '{')+1:]
	gap := inside[:strings.IndexByte(inside, '"')]
	indent := ""
	if i := strings.LastIndexByte(gap, '\n'); i >= 0 {
		indent = gap[i+1:]
	}
	if start < 0 {
		return object[:last] + "," + gap + `"` + key + `": ` + marshal(value, indent, indent) + object[last:]
	}
	return object[:start] + marshal(value, indent, indent) + object[end:]
}
