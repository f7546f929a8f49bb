package journal

import (
	"context"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/recall/recall/internal/edit"
)

// MaxSummary is the most characters that the five parts of a summary may have together.
const MaxSummary = 2000

// Summary is what is kept of one conversation.
type Summary struct {
	Topic       string
	Points      []string
	Preferences []string
	Todos       []string
	Reflection  string
	Project     string
}

type summaryLabels struct{ topic, points, preferences, todos, reflection string }

var (
	englishSummary = summaryLabels{"Topic: ", "Core points", "Preferences and corrections", "Todos", "Reflection"}
	chineseSummary = summaryLabels{"主题：", "核心要点", "用户偏好与纠正", "待办", "反思"}
)

// Summarise adds a summary to the day's diary, and returns the diary's name.
func Summarise(ctx context.Context, home edit.Home, s Summary, now time.Time) (string, error) {
	whole := strings.Join(slices.Concat([]string{s.Topic, s.Reflection}, s.Points, s.Preferences, s.Todos), "")
	if strings.TrimSpace(s.Topic) == "" {
		return "", edit.Mistakef("the topic is empty; say what the conversation was about")
	}
	if length := utf8.RuneCountInString(whole); length > MaxSummary {
		return "", edit.Mistakef("the summary has %d characters and the limit is %d; shorten it by %d", length, MaxSummary, length-MaxSummary)
	}
	labels := englishSummary
	if edit.IsChinese(whole) {
		labels = chineseSummary
	}
	return updateDiary(ctx, home, now, func(f *edit.File) {
		part := func(title, marker string, values ...string) {
			var lines []string
			for _, value := range values {
				if strings.TrimSpace(value) != "" {
					lines = append(lines, edit.Item(marker, edit.Contain(value))...)
				}
			}
			if len(lines) > 0 {
				f.Append("### " + title)
				f.Append(lines...)
			}
		}
		f.Append("## " + now.Format(clock) + " " + labels.topic + Mark(edit.Contain(edit.OneLine(s.Topic)), s.Project))
		part(labels.points, "", s.Points...)
		part(labels.preferences, "", s.Preferences...)
		part(labels.todos, "[ ] ", s.Todos...)
		part(labels.reflection, "", s.Reflection)
	})
}

// endsInSummary reports whether a line added now would read as a part of the last summary.
func endsInSummary(f *edit.File) bool {
	outline := edit.OutlineOf(f.Lines())
	for i := f.Len() - 1; i >= 0; i-- {
		if level, title := outline.Heading(i); level == 1 || level == 2 {
			return strings.Contains(title, " "+englishSummary.topic) || strings.Contains(title, " "+chineseSummary.topic)
		}
	}
	return false
}
