package snapshot

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/recall/recall/corpus"
	"github.com/recall/recall/internal/edit"
	"github.com/recall/recall/internal/edit/journal"
)

// Role is the start-up context of one agent role.
type Role struct {
	Home edit.Home
	Days int
	Now  time.Time
	ID   func(name string) string // the id that a file has in a search
}

// Title returns the snapshot's first heading.
func (r Role) Title() string { return "Memory snapshot — " + r.Home.Role }

// Parts reads the role's index, entries and recent logs. A file that cannot be read costs only itself.
func (r Role) Parts() (parts []Part, skipped []error, err error) {
	curated, recent := "Curated memory", fmt.Sprintf("Recent daily log (last %d days)", r.Days)
	add := func(name string, describe func(*edit.File, *corpus.Document) Part) {
		var doc *corpus.Document
		f, err := r.Home.Read(name)
		if err == nil {
			doc, err = f.Document()
		}
		if err != nil {
			skipped = append(skipped, err)
		} else if doc.Hidden == "" && !f.IsBlank() {
			part := describe(f, doc)
			part.ID, part.Date = r.ID(name), doc.Date.Timestamp()
			parts = append(parts, part)
		}
	}
	names, err := r.Home.List(r.Home.RoleDir, ".md")
	if err != nil {
		return nil, nil, err
	}
	add(path.Join(r.Home.RoleDir, edit.IndexFile), func(f *edit.File, _ *corpus.Document) Part {
		return Part{Section: curated, Text: withoutTitle(f.BodyText(), "Memory index"), Rank: Core}
	})
	for _, name := range names {
		if base := path.Base(name); !strings.EqualFold(base, edit.IndexFile) && !strings.EqualFold(base, edit.SnapshotFile) {
			add(name, func(f *edit.File, doc *corpus.Document) Part {
				part := Part{Section: curated, Title: doc.Stem(), Text: Content(doc.Description, &f.Text), Rank: Rules}
				if doc.Type != corpus.TypeUser && doc.Type != corpus.TypeFeedback {
					part.Rank = State
				}
				if doc.Type == corpus.TypeProject {
					part.Text = "_Project note, " + Age(doc.Date.Timestamp(), r.Now) + "._\n\n" + part.Text
				}
				return part
			})
		}
	}
	diaries, err := journal.Recent(r.Home, r.Days, r.Now)
	for _, diary := range diaries {
		add(diary.Name, func(f *edit.File, doc *corpus.Document) Part {
			return Part{Section: recent, Title: doc.Stem(), Text: withoutTitle(f.BodyText(), "Daily log"), Rank: Recent}
		})
	}
	if len(parts) > 0 && parts[0].Section != curated {
		parts = slices.Insert(parts, 0, Part{Section: curated, Text: "_No entries._", Rank: History})
	} else if len(parts) > 0 && parts[len(parts)-1].Section != recent {
		parts = append(parts, Part{Section: recent, Text: "_No lines._", Rank: History})
	}
	add(journal.TodoFile, func(f *edit.File, _ *corpus.Document) Part {
		open, _ := journal.SplitTodos(&f.Text)
		return Part{Section: "Todos", Text: open, Rank: Core}
	})
	return parts, skipped, err
}

// Regenerate writes snapshot.md, within maxTokens if that is positive. It reads under
// the role's lock, so it cannot bring back what is being purged.
func (r Role) Regenerate(ctx context.Context, maxTokens int) (string, error) {
	return r.Home.Update(ctx, path.Join(r.Home.RoleDir, edit.SnapshotFile), func(f *edit.File) error {
		if !f.IsBlank() && !strings.HasPrefix(f.BodyText(), "# Memory snapshot") && f.Key("name") != "" {
			return fmt.Errorf("%s is an entry, not a generated snapshot; rename it", f.Name)
		}
		parts, _, err := r.Parts()
		text := Fit(r.Title(), parts, maxTokens).Context
		if text == "" {
			text = "# " + r.Title()
		}
		f.Set(text)
		return err
	})
}

// withoutTitle drops a first heading that only repeats the frame.
func withoutTitle(text, title string) string {
	if strings.HasPrefix(text, "# "+title) {
		_, text, _ = strings.Cut(text, "\n")
	}
	return text
}

// Content returns a file's body under its description, which may hold the only statement of a fact.
func Content(description string, t *edit.Text) string {
	body := t.BodyText()
	if description = edit.OneLine(description); description == "" || strings.Contains(body, description) {
		return body
	}
	return strings.TrimSpace("_" + description + "_\n\n" + body)
}

// Age says how old a timestamp is.
func Age(timestamp string, now time.Time) string {
	day, err := time.Parse(time.DateOnly, timestamp)
	if moment, momentErr := time.Parse(time.RFC3339, timestamp); momentErr == nil {
		day, err = journal.DayOf(moment.In(now.Location())), nil
	}
	switch days := int(journal.DayOf(now).Sub(day).Hours() / 24); {
	case err != nil:
		return "of unknown age"
	case days <= 0:
		return "written today"
	case days == 1:
		return "1 day old"
	default:
		return fmt.Sprintf("%d days old", days)
	}
}
