// Package briefing chooses what someone who returns to a project is told. Package snapshot fits that to a budget.
package briefing

import (
	"cmp"
	"context"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/recall/recall/corpus"
	"github.com/recall/recall/index"
	"github.com/recall/recall/internal/edit"
	"github.com/recall/recall/internal/edit/journal"
	"github.com/recall/recall/internal/edit/snapshot"
)

const (
	pyramidDays = 14
	// So many earlier diaries are searched for where a project was left, if the recent ones do not say.
	earlierDiaries = 120
)

// Request asks for the start-up context of a place. It reads one view of the
// index, so it serves every layout, root and back end for the price of one walk.
type Request struct {
	Place
	View      index.View
	Filter    index.Filter
	Share     []string // other projects whose rules and notes about the user are wanted
	Client    Client
	Cwd       string
	Days      int // of diaries; 0 means 14, and the project's latest entries however old
	MaxTokens int
	Now       time.Time
}

// A layer is the files of one type that a snapshot shows together.
type layer struct {
	section string
	home    string // a project's id, or "" for global memory
	kind    corpus.Type
	rank    snapshot.Rank
	wanted  func(first time.Time, days int) bool // by the dates in the id; nil takes all
}

type gatherer struct {
	Request
	loaded loaded
	unread []string
}

// Gather makes the snapshot.
func Gather(ctx context.Context, r Request) (snapshot.Snapshot, error) {
	g := gatherer{Request: r, loaded: r.Client.loadedIn(r.Cwd)}
	type shelf struct {
		home string
		kind corpus.Type
	}
	shelves := make(map[shelf][]*index.Entry)
	for _, e := range r.View.Catalog().Entries {
		if r.Filter.Admits(e) {
			at := shelf{r.home(e), e.Type}
			shelves[at] = append(shelves[at], e)
		}
	}
	var parts []snapshot.Part
	for _, l := range g.layers() {
		entries := shelves[shelf{l.home, l.kind}]
		slices.SortStableFunc(entries, func(a, b *index.Entry) int {
			return cmp.Compare(b.Date.Unix, a.Date.Unix)
		})
		found, err := g.read(ctx, l, entries)
		if err != nil {
			return snapshot.Snapshot{}, err
		}
		parts = append(parts, found...)
	}
	return snapshot.Page{Title: "Memory snapshot", MaxTokens: r.MaxTokens, Quoted: true, Unread: g.unread}.Fit(parts), nil
}

func (g *gatherer) layers() []layer {
	today, days := journal.DayOf(g.Now), cmp.Or(g.Days, pyramidDays)
	month := today.AddDate(0, 0, 1-today.Day())
	monthly := func(_ time.Time, days int) bool { return days > 7 || days == 0 }
	thisMonths := func(first time.Time, days int) bool {
		return !monthly(first, days) && first.AddDate(0, 0, days).After(month) && !first.After(today)
	}
	recent := func(first time.Time, _ int) bool { return journal.IsRecent(first, g.Now, days) }
	layers := []layer{
		{"Core memory", "", corpus.TypeCore, snapshot.Core, nil},
		{"The user", "", corpus.TypeUser, snapshot.Rules, nil},
		{"Standing rules", "", corpus.TypeFeedback, snapshot.Rules, nil},
	}
	seen := []string{""}
	if g.Project != nil {
		section, id := "Project "+g.Project.Name, g.Project.ID
		seen, layers = append(seen, id), append(layers,
			layer{section, id, corpus.TypeMeta, snapshot.Rules, nil},
			layer{section, id, corpus.TypeUser, snapshot.Rules, nil},
			layer{section, id, corpus.TypeFeedback, snapshot.Rules, nil},
			layer{section, id, corpus.TypeCore, snapshot.State, nil},
			layer{section, id, corpus.TypeProject, snapshot.State, nil},
			layer{section, id, corpus.TypeNote, snapshot.State, nil},
			layer{section, id, corpus.TypeDiary, snapshot.Recent, recent},
			layer{section, id, corpus.TypeTodo, snapshot.Core, nil},
		)
	}
	for _, name := range g.Share {
		for _, id := range g.all.Names.Lookup(name) {
			if section := "Shared by project " + g.all.Find(id).Name; !slices.Contains(seen, id) {
				seen, layers = append(seen, id), append(layers,
					layer{section, id, corpus.TypeUser, snapshot.Rules, nil}, layer{section, id, corpus.TypeFeedback, snapshot.Rules, nil})
			}
		}
	}
	return append(layers,
		layer{"Monthly reviews", "", corpus.TypeSummary, snapshot.Monthly, monthly},
		layer{"This month's weekly reviews", "", corpus.TypeSummary, snapshot.Weekly, thisMonths},
		layer{fmt.Sprintf("Diaries (last %d days)", days), "", corpus.TypeDiary, snapshot.Recent, recent},
		layer{"Todos", "", corpus.TypeTodo, snapshot.Core, nil},
	)
}

// read takes a layer's files, the newest first. Those that are dated come back oldest first, as a story is told.
func (g *gatherer) read(ctx context.Context, l layer, entries []*index.Entry) (parts []snapshot.Part, err error) {
	var wanted, earlier []*index.Entry
	most := max(g.MaxTokens/10, 20) // no more could have a heading and a line each
	for _, e := range entries {
		switch {
		case l.wanted != nil && !l.wanted(datesOf(e.ID)):
			if e.Date.Unix < g.Now.Unix() {
				earlier = append(earlier, e)
			}
		case l.kind == corpus.TypeNote && isRepositoryFile(e.ID):
		case len(wanted) < most, isState(e.ID):
			wanted = append(wanted, e)
		default:
			g.unread = append(g.unread, e.ID)
		}
	}
	if l.wanted != nil {
		slices.SortFunc(wanted, func(a, b *index.Entry) int {
			first, _ := journal.Dated(a.ID)
			second, _ := journal.Dated(b.ID)
			return cmp.Or(first.Compare(second), cmp.Compare(a.ID, b.ID))
		})
	}
	docs, err := g.View.Documents(ctx, wanted)
	if err != nil {
		return nil, err
	}
	for i, doc := range docs {
		if !slices.ContainsFunc(docs[:i], doc.IsCopyOf) {
			parts = append(parts, g.partsOf(&doc.Document, l)...)
		}
	}
	told := slices.ContainsFunc(parts, func(p snapshot.Part) bool { return p.Lead })
	if l.kind != corpus.TypeDiary || told || g.Days > 0 || g.Project == nil && g.Repository == "" {
		return parts, nil
	}
	last, err := g.lastEntries(ctx, l, earlier[:min(len(earlier), earlierDiaries)])
	return append(last, parts...), err
}

// lastEntries returns what the newest diary that speaks of this project says of it.
func (g *gatherer) lastEntries(ctx context.Context, l layer, diaries []*index.Entry) ([]snapshot.Part, error) {
	if l.home == "" {
		l.section = "Last log of project " + g.name()
	}
	for batch := range slices.Chunk(diaries, 20) {
		docs, err := g.View.Documents(ctx, batch)
		if err != nil {
			return nil, err
		}
		for _, doc := range docs {
			if parts := g.partsOf(&doc.Document, l); len(parts) > 0 && parts[0].Lead {
				return parts[:1], nil
			}
		}
	}
	return nil, nil
}

func (g *gatherer) partsOf(doc *corpus.Document, l layer) []snapshot.Part {
	rest := g.loaded.rest(g.View.Catalog().Path(doc.ID), doc.Text)
	if rest == "" {
		return nil
	}
	text, own := edit.TextOf(rest), g.Project != nil && l.home == g.Project.ID
	part := snapshot.Part{ID: doc.ID, Section: l.section, Title: doc.ID, Rank: l.rank, Date: doc.Date.Timestamp(), Lead: own && l.rank != snapshot.State}
	switch l.kind {
	case corpus.TypeTodo:
		open, finished := journal.SplitTodos(text)
		done := snapshot.Part{ID: doc.ID, Section: l.section, Rank: snapshot.History, Log: true, Text: g.sift(edit.TextOf(finished), g.admits)}
		return append(g.divide(part, edit.TextOf(open)), done)
	case corpus.TypeDiary:
		return g.divide(part, edit.TextOf(snapshot.WithoutTitle(text.BodyText(), "Daily log")))
	case corpus.TypeSummary:
		text = edit.TextOf(g.sift(text, g.admits))
	case corpus.TypeProject, corpus.TypeNote:
		part.Title, part.Lead = part.Title+" ("+snapshot.Age(part.Date, g.Now)+")", isState(doc.ID)
	case corpus.TypeUser, corpus.TypeFeedback, corpus.TypeMeta:
		part.Brief = edit.OneLine(doc.Description)
	case corpus.TypeCore:
		if own {
			return splitIndex(part, text)
		}
	default:
	}
	if name := strings.ToLower(path.Base(doc.ID)); (name == "user.md" || name == "user-profile.md") && (own || l.home == "") {
		part.Rank = snapshot.Core
	}
	part.Text = snapshot.Content(doc.Description, text)
	return []snapshot.Part{part}
}

// divide makes parts of a diary or a list of todos: this project's entries, and then those of no project.
func (g *gatherer) divide(part snapshot.Part, text *edit.Text) (parts []snapshot.Part) {
	if part.Log = true; part.Lead { // the whole file is the project's
		part.Text = text.BodyText()
		return []snapshot.Part{part}
	}
	ours := part
	if ours.Text, ours.Lead = g.sift(text, g.owns), true; ours.Text != "" {
		ours.Title += " (project " + g.name() + ")"
		parts = append(parts, ours)
	}
	part.Text = g.sift(text, func(mark string) bool { return g.admits(mark) && !g.owns(mark) })
	return append(parts, part)
}

func (g *gatherer) sift(text *edit.Text, wanted func(mark string) bool) string {
	return journal.Sift(text, wanted, g.owns)
}

// admits reports whether an entry with that mark may be shown here.
func (g *gatherer) admits(mark string) bool {
	return mark == "" || g.owns(mark) || slices.ContainsFunc(g.Share, func(name string) bool {
		return strings.EqualFold(journal.MarkName(name), mark) || slices.ContainsFunc(g.all.Names.Lookup(name), func(id string) bool { return g.all.Owns(id, "", mark) })
	})
}

// splitIndex gives a project's MEMORY.md room for what it says itself. Its links come last, as the notes are parts too.
func splitIndex(part snapshot.Part, text *edit.Text) []snapshot.Part {
	var said, links []string
	says := false
	for _, line := range edit.Split(text.BodyText()) {
		if strings.HasPrefix(line, "- [") && strings.Contains(line, ".md)") {
			links = append(links, line)
		} else {
			said, says = append(said, line), says || strings.TrimSpace(line) != "" && line[0] != '#'
		}
	}
	listing := part
	listing.Text, listing.Rank = strings.Join(links, "\n"), snapshot.History
	if !says {
		return []snapshot.Part{listing}
	}
	part.Text, part.Rank, listing.Title = strings.Join(said, "\n"), snapshot.Core, ""
	return []snapshot.Part{part, listing}
}

// datesOf reads a review's folder as well as its name, since upstream may name a monthly one after a day.
func datesOf(id string) (first time.Time, days int) {
	if first, days = journal.Dated(id); path.Base(path.Dir(id)) == "monthly" {
		days = 31
	}
	return first, days
}

// isState knows the two files of a Cline bank that say where the work stands.
func isState(id string) bool {
	return path.Base(id) == "activeContext.md" || path.Base(id) == "progress.md"
}

// isRepositoryFile knows the files that belong to a checkout, and say nothing of where the work stands.
func isRepositoryFile(id string) bool {
	stem, _, _ := strings.Cut(path.Base(id), ".")
	return slices.Contains([]string{"README", "CHANGELOG", "LICENSE", "CONTRIBUTING", "CODE_OF_CONDUCT", "SECURITY"}, stem)
}
