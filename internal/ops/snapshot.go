package ops

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/recall/recall/corpus"
	"github.com/recall/recall/internal/edit"
	"github.com/recall/recall/internal/edit/journal"
	"github.com/recall/recall/internal/edit/snapshot"
	"github.com/recall/recall/retrieve"
)

const (
	pyramidDays    = 14
	snapshotTokens = 8000
)

type snapshotArgs struct {
	Days      int    `json:"days,omitempty" min:"1" max:"36500" help:"calendar days of diaries (default 14; for a role 3)"`
	MaxTokens int    `json:"maxTokens,omitempty" min:"1" help:"budget (default 8000)"`
	Project   string `json:"project,omitempty" alias:"projectId" help:"the project's id, name or alias"`
	Cwd       string `json:"cwd,omitempty" help:"the working directory, which can tell the project"`
}

type snapshotResult struct {
	retrieve.Status
	snapshot.Snapshot
	File              string  `json:"file,omitempty"` // a role's snapshot.md, if it was regenerated
	SelectedProjectID *string `json:"selectedProjectId"`
}

func (r *snapshotResult) Text() string { return r.Context }

func startUp(ctx context.Context, w *Workspace, args snapshotArgs) (*snapshotResult, error) {
	result := &snapshotResult{Status: retrieve.Status{OK: true}}
	args.MaxTokens = min(cmp.Or(args.MaxTokens, w.Config.Budgets.Snapshot), 1<<24)
	if w.WriteRoot != "" {
		home, err := w.Home()
		if err != nil {
			return nil, err
		}
		if home.Role != "" && home.Has(home.RoleDir) {
			return result, keeper{w, home, time.Now()}.roleSnapshot(ctx, args, result)
		}
	}
	engine, err := w.Engine()
	if err != nil {
		return nil, err
	}
	project, err := engine.Project(ctx, args.Project, cmp.Or(args.Cwd, w.Cwd))
	if err != nil {
		return nil, err
	}
	g := gatherer{engine: engine, now: time.Now(), days: cmp.Or(args.Days, pyramidDays), result: result}
	if project != nil {
		g.project, result.SelectedProjectID = project, &project.ID
	}
	parts, err := g.parts(ctx)
	result.Snapshot = snapshot.Fit("Memory snapshot", parts, cmp.Or(args.MaxTokens, snapshotTokens))
	return result, err
}

// roleSnapshot bounds snapshot.md only by a budget that was asked for. The default bounds what is printed.
func (k keeper) roleSnapshot(ctx context.Context, args snapshotArgs, result *snapshotResult) error {
	role := snapshot.Role{Home: k.home, Days: cmp.Or(args.Days, snapshot.RoleDays), Now: k.now, ID: k.id}
	if !k.ReadOnly {
		name, err := role.Regenerate(ctx, args.MaxTokens)
		if err != nil {
			return err
		}
		result.File = k.id(name)
	}
	parts, skipped, err := role.Parts()
	warnOf(result, skipped)
	result.Snapshot = snapshot.Fit(role.Title(), parts, cmp.Or(args.MaxTokens, snapshotTokens))
	return err
}

// A gatherer reads start-up context through the engine, so that it serves every layout, root and back end.
type gatherer struct {
	engine  *retrieve.Engine
	project *corpus.Project // nil if none is current
	now     time.Time
	days    int
	result  *snapshotResult
}

// A layer is the files of one type that a snapshot shows together.
type layer struct {
	section string
	kind    corpus.Type
	own     bool // the current project's files, not the shared ones
	rank    snapshot.Rank
	wanted  func(first time.Time, days int) bool // by the dates in the id; nil takes all
}

func (g gatherer) layers() []layer {
	today := journal.DayOf(g.now)
	month := today.AddDate(0, 0, 1-today.Day())
	monthly := func(_ time.Time, days int) bool { return days > 7 || days == 0 }
	thisMonths := func(first time.Time, days int) bool {
		return !monthly(first, days) && first.AddDate(0, 0, days).After(month) && !first.After(today)
	}
	recent := func(first time.Time, _ int) bool { return journal.IsRecent(first, g.now, g.days) }
	layers := []layer{
		{"Core memory", corpus.TypeCore, false, snapshot.Core, nil},
		{"The user", corpus.TypeUser, false, snapshot.Rules, nil},
		{"Standing rules", corpus.TypeFeedback, false, snapshot.Rules, nil},
	}
	if g.project != nil {
		section := "Project " + g.project.Name
		layers = append(layers,
			layer{section, corpus.TypeMeta, true, snapshot.Rules, nil},
			layer{section, corpus.TypeCore, true, snapshot.Rules, nil},
			layer{section, corpus.TypeUser, true, snapshot.Rules, nil},
			layer{section, corpus.TypeFeedback, true, snapshot.Rules, nil},
			layer{section, corpus.TypeProject, true, snapshot.State, nil},
			layer{section, corpus.TypeTodo, true, snapshot.Core, nil},
		)
	}
	return append(layers,
		layer{"Monthly reviews", corpus.TypeSummary, false, snapshot.Monthly, monthly},
		layer{"This month's weekly reviews", corpus.TypeSummary, false, snapshot.Weekly, thisMonths},
		layer{fmt.Sprintf("Diaries (last %d days)", g.days), corpus.TypeDiary, false, snapshot.Recent, recent},
		layer{"Todos", corpus.TypeTodo, false, snapshot.Core, nil},
	)
}

func (g gatherer) parts(ctx context.Context) (parts []snapshot.Part, err error) {
	for _, l := range g.layers() {
		ids, err := g.ids(ctx, l)
		if err != nil {
			return nil, err
		}
		const mostAtOnce = 50
		for batch := range slices.Chunk(ids, mostAtOnce) {
			files, err := g.engine.Get(ctx, retrieve.GetArgs{IDs: batch, Lines: math.MaxInt32})
			if _, gone := errors.AsType[*retrieve.NotFoundError](err); gone {
				continue
			} else if err != nil {
				return nil, err
			}
			for _, record := range files.Records {
				parts = append(parts, g.partsOf(record, l)...)
			}
		}
	}
	return parts, nil
}

// ids lists a layer's files: by date if it is dated, oldest first as a story is told, and otherwise newest first.
func (g gatherer) ids(ctx context.Context, l layer) (ids []string, err error) {
	const pageSize = 100
	args := retrieve.ListArgs{Kind: string(l.kind), Limit: pageSize}
	if l.own {
		args.ProjectID = g.project.ID
	}
	horizon := g.now.AddDate(0, 0, -g.days-1).Format(time.DateOnly)
	for more := true; more; args.Offset += pageSize {
		page, err := g.engine.List(ctx, args)
		if err != nil {
			return nil, err
		}
		g.result.Warnings = page.Warnings
		more = args.Offset+pageSize < page.Total
		for _, item := range page.Items {
			if l.own == (item.Scope == "project") && (l.wanted == nil || l.wanted(datesOf(item))) {
				ids = append(ids, item.ID)
			}
			more = more && (l.kind != corpus.TypeDiary || item.UpdatedAt >= horizon)
		}
	}
	if l.wanted != nil {
		slices.SortFunc(ids, func(a, b string) int {
			first, _ := journal.Dated(a)
			second, _ := journal.Dated(b)
			return cmp.Or(first.Compare(second), cmp.Compare(a, b))
		})
	}
	return ids, nil
}

// datesOf reads a review's folder as well as its name, since upstream may name a monthly one after a day.
func datesOf(item retrieve.Item) (first time.Time, days int) {
	if first, days = journal.Dated(item.ID); path.Base(path.Dir(item.ID)) == "monthly" {
		days = 31
	}
	return first, days
}

func (g gatherer) partsOf(record retrieve.Record, l layer) []snapshot.Part {
	text := edit.TextOf(record.Content)
	part := snapshot.Part{ID: record.ID, Section: l.section, Title: record.ID, Text: snapshot.Content(record.Description, text), Rank: l.rank, Date: record.UpdatedAt}
	switch name := strings.ToLower(path.Base(record.ID)); {
	case l.kind == corpus.TypeTodo:
		finished := part
		part.Text, finished.Text = journal.SplitTodos(text)
		finished.Title, finished.Rank = "", snapshot.History
		return []snapshot.Part{part, finished}
	case l.kind == corpus.TypeProject:
		part.Title += " (" + snapshot.Age(record.UpdatedAt, g.now) + ")"
	case name == "user.md" || name == "user-profile.md":
		part.Rank = snapshot.Core
	}
	return []snapshot.Part{part}
}
