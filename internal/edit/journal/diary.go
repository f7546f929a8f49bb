// Package journal keeps what is ordered by time: daily logs, conversation
// summaries, todos, and the weekly and monthly reviews of the pyramid.
package journal

import (
	"context"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/recall/recall/internal/calendar"
	"github.com/recall/recall/internal/edit"
)

const clock = "15:04"

// Log adds a line to the day's diary, and returns the diary's name. The project may be empty.
func Log(ctx context.Context, home edit.Home, text, project string, now time.Time) (string, error) {
	if strings.TrimSpace(text) == "" {
		return "", edit.Mistakef("the text is empty; give what is to be logged")
	}
	return updateDiary(ctx, home, now, func(f *edit.File) {
		if endsInSummary(f) {
			f.Append("## Log")
		}
		f.Append(edit.Item("["+now.Format(clock)+"] ", Mark(edit.Contain(text), project))...)
	})
}

// updateDiary goes on in a second file, 2026-03-04-b.md, if the day's first was forgotten.
func updateDiary(ctx context.Context, home edit.Home, now time.Time, add func(*edit.File)) (string, error) {
	day := now.Format(time.DateOnly)
	name := path.Join(home.DiaryDir(), day+".md")
	if f, err := home.Read(name); err == nil && f.CheckRecalled() != nil {
		name = path.Join(home.DiaryDir(), day+"-b.md")
	}
	return home.Update(ctx, name, func(f *edit.File) error {
		if f.IsBlank() {
			f.Append("# Daily log — " + day)
		}
		add(f)
		return f.CheckRecalled()
	})
}

// Diary is a daily log, under any dated name.
type Diary struct {
	Name string
	Day  time.Time // midnight in UTC, standing for the wall clock
}

// DayOf returns the day on t's wall clock, as Diary.Day has it.
func DayOf(t time.Time) time.Time {
	return time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, time.UTC)
}

// Dated returns the days that a file's name speaks of.
func Dated(name string) (first time.Time, days int) {
	date, ok := calendar.InPath(name)
	if !ok {
		return time.Time{}, 0
	}
	return DayOf(time.Unix(date.Unix, 0).UTC()), max(1, int(date.Days))
}

// Diaries lists the diaries in a folder, oldest first.
func Diaries(tree edit.Tree, dir string) (diaries []Diary, err error) {
	names, err := tree.List(dir, ".md")
	for _, name := range names {
		if day, days := Dated(path.Base(name)); days == 1 {
			diaries = append(diaries, Diary{name, day})
		}
	}
	slices.SortStableFunc(diaries, func(a, b Diary) int { return a.Day.Compare(b.Day) })
	return diaries, err
}

// IsRecent reports whether day is among the last days calendar days, today included.
func IsRecent(day, now time.Time, days int) bool {
	today := DayOf(now)
	return !day.After(today) && day.After(today.AddDate(0, 0, -days))
}

// Recent lists the caller's diaries of the last days calendar days, newest first.
func Recent(home edit.Home, days int, now time.Time) ([]Diary, error) {
	diaries, err := Diaries(home.Tree, home.DiaryDir())
	slices.Reverse(diaries)
	return slices.DeleteFunc(diaries, func(d Diary) bool { return !IsRecent(d.Day, now, days) }), err
}
