package snapshot

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/recall/recall/corpus"
	"github.com/recall/recall/internal/calendar"
	"github.com/recall/recall/internal/edit"
	"github.com/recall/recall/internal/edit/journal"
	"github.com/recall/recall/internal/markdown"
	"github.com/recall/recall/internal/notation"
)

// RoleDays is how many days of logs a role reads unless told otherwise.
const RoleDays = 3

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
	curated, recent := "Curated memory", fmt.Sprintf(recentHeading, r.Days)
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
		return Part{Section: curated, Text: WithoutTitle(f.BodyText(), "Memory index"), Rank: Core}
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
			return Part{Section: recent, Title: doc.Stem(), Text: WithoutTitle(f.BodyText(), "Daily log"), Rank: Recent, Log: true}
		})
	}
	if len(parts) > 0 && parts[0].Section != curated {
		parts = slices.Insert(parts, 0, Part{Section: curated, Text: "_No entries._", Rank: History})
	} else if len(parts) > 0 && parts[len(parts)-1].Section != recent {
		parts = append(parts, Part{Section: recent, Text: "_No lines._", Rank: History})
	}
	add(journal.TodoFile, func(f *edit.File, _ *corpus.Document) Part {
		open, _ := journal.SplitTodos(&f.Text)
		return Part{Section: "Todos", Text: open, Rank: Core, Log: true}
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
		text := Page{Title: r.Title(), MaxTokens: maxTokens}.Fit(parts).Context
		if text == "" {
			text = "# " + r.Title()
		}
		f.Set(text)
		return err
	})
}

const recentHeading = "Recent daily log (last %d days)"

// Refresh regenerates each snapshot.md that may repeat a file, over the days that it had, and returns those that changed.
func Refresh(ctx context.Context, tree edit.Tree, name string, maxTokens int, now time.Time) (changed []string, err error) {
	snapshots := []string{path.Join(tree.Scope(name), edit.SnapshotFile)}
	if name == journal.TodoFile {
		snapshots, _ = fs.Glob(os.DirFS(tree.Dir()), ".*/memory/*/"+edit.SnapshotFile) // the pattern is sound
		snapshots = append(snapshots, edit.SnapshotFile)
	}
	for _, snapshot := range snapshots {
		own, err := edit.HomeAt(tree.Path(path.Dir(snapshot)), "")
		if err != nil || own.Role == "" || !tree.Has(snapshot) {
			continue
		}
		before, err := tree.Read(snapshot)
		if err != nil {
			return nil, err
		}
		role := Role{edit.Home{Tree: tree, Role: own.Role, RoleDir: path.Dir(snapshot)}, RoleDays, now, path.Clean}
		for _, line := range before.Lines() {
			_, _ = fmt.Sscanf(line, "## "+recentHeading, &role.Days) // only the heading sets it
		}
		if _, err := role.Regenerate(ctx, maxTokens); err != nil {
			return nil, err
		}
		if after, err := tree.Read(snapshot); err == nil && after.String() != before.String() {
			changed = append(changed, snapshot)
		}
	}
	return changed, nil
}

// WithoutTitle drops a first heading that only repeats the frame.
func WithoutTitle(text, title string) string {
	if strings.HasPrefix(text, "# "+title) {
		_, text, _ = strings.Cut(text, "\n")
	}
	return text
}

// Content returns a file's body under its description, which may hold the only statement of a fact.
func Content(description string, t *edit.Text) string {
	body := t.BodyText()
	for at := strings.Index(body, notation.AboveOpening); at >= 0; at = strings.Index(body, notation.AboveOpening) {
		body = body[:at] + strings.TrimLeft(body[markdown.LineEnd(body, at):], "\n")
	}
	if body != "" && !slices.ContainsFunc(strings.Split(body, "\n"), saysSomething) {
		return "" // a template that nobody has filled in
	}
	if description = edit.OneLine(description); description == "" || strings.Contains(body, description) {
		return body
	}
	return strings.TrimSpace("_" + description + "_\n\n" + body)
}

func saysSomething(line string) bool {
	words := strings.Fields(line)
	return len(words) > 0 && (words[0] != "##" || len(words) > 2 || edit.IsChinese(line))
}

// Age says how old a timestamp is.
func Age(timestamp string, now time.Time) string {
	moment, err := calendar.ParseTime(timestamp, now.Location())
	day := journal.DayOf(moment.In(now.Location()))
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
