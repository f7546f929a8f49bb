// Package snapshot puts start-up context together and fits it to a budget.
package snapshot

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/recall/recall/internal/analysis"
	"github.com/recall/recall/internal/edit"
)

// Rank says in which order parts are given room. Within a rank, the newest goes first.
type Rank int

// The ranks.
const (
	Core    Rank = iota // cut if need be, but left out only if not a line fits
	Rules               // about the user, and standing feedback
	State               // of the current project
	Recent              // diaries
	Weekly              // reviews
	Monthly             // reviews
	History             // finished todos
)

// Part is one file, or a piece of one.
type Part struct {
	ID      string // empty for a remark that no file stands behind
	Section string // the heading that it shares with its neighbours
	Title   string // its own heading, if any
	Text    string
	Rank    Rank
	Date    string // any form that sorts by time
}

// Snapshot is the context, and what became of each file.
type Snapshot struct {
	Context string   `json:"context"`
	Files   []string `json:"files"`
	Cut     []string `json:"cut"` // those of Files that are not whole
	Omitted []string `json:"omitted"`
}

const (
	cutMark = "[cut]"
	// Less of a file than this is not worth its heading.
	smallestCut = 60 * analysis.TokenSize
)

// Fit renders parts in their order, within maxTokens if that is positive. No parts give no context.
func Fit(title string, parts []Part, maxTokens int) Snapshot {
	parts = slices.DeleteFunc(slices.Clone(parts), func(p Part) bool { return strings.TrimSpace(p.Text) == "" })
	whole := make([]string, len(parts))
	for i := range parts {
		parts[i].Text = nest(parts[i].Text)
		whole[i] = parts[i].Text
	}
	s, budget := render(title, parts, whole), maxTokens*analysis.TokenSize
	if maxTokens <= 0 || analysis.Size(s.Context) <= budget {
		return s
	}
	// The notice gets up to a fifth of the budget if the core can spare it, and then whatever the parts leave.
	const noticeLeast, noticeMost = 14 * analysis.TokenSize, 200 * analysis.TokenSize
	room := budget - analysis.Size(heading("#", title))
	spare := room
	for _, p := range parts {
		if p.Rank == Core {
			spare -= analysis.Size(heading("##", p.Section) + heading("###", p.Title) + p.Text + "\n\n")
		}
	}
	s = render(title, parts, allot(parts, room-max(min(budget/5, spare, noticeMost), noticeLeast)))
	if notice := s.notice(budget - analysis.Size(s.Context) - len("\n\n")); notice != "" {
		s.Context = strings.TrimLeft(s.Context+"\n\n"+notice, "\n")
	}
	return s
}

// allot returns the text that each part may show.
func allot(parts []Part, room int) []string {
	order := make([]int, len(parts))
	cores := 0
	for i, p := range parts {
		if order[i] = i; p.Rank == Core {
			cores++
		}
	}
	slices.SortStableFunc(order, func(i, j int) int {
		a, b := parts[i], parts[j]
		if a.Rank == Core && b.Rank == Core { // the short ones first, so that what they spare goes to the long
			return cmp.Compare(analysis.Size(a.Text), analysis.Size(b.Text))
		}
		return cmp.Or(cmp.Compare(a.Rank, b.Rank), cmp.Compare(b.Date, a.Date))
	})
	texts, opened := make([]string, len(parts)), make(map[string]bool)
	for n, i := range order {
		p, share, least := parts[i], room, smallestCut
		if p.Rank == Core {
			share, least, cores = room/cores, 1, cores-1
		} else if n < len(order)-1 && analysis.Size(p.Text) > room {
			share = room / 2 // one huge file must not shut out all the rest
		}
		frame := analysis.Size(heading("###", p.Title)) + len("\n\n")
		if !opened[p.Section] {
			frame += analysis.Size(heading("##", p.Section))
		}
		if texts[i] = p.Text; analysis.Size(p.Text) > share-frame {
			texts[i] = cut(p.Text, share-frame, least)
		}
		if texts[i] != "" {
			room, opened[p.Section] = room-frame-analysis.Size(texts[i]), true
		}
	}
	return texts
}

// cut returns the start of text and a mark within room, or "" if less than least would be left.
func cut(text string, room, least int) string {
	for limit := room - len("\n"+cutMark); limit >= least; {
		head := analysis.Prefix(text, limit)
		if end := strings.LastIndexByte(head, '\n'); end > len(head)/2 {
			head = head[:end]
		}
		if head == "" {
			break
		}
		marked := closeOff(strings.TrimRight(head, "\n")) + "\n" + cutMark
		over := analysis.Size(marked) - room
		if over <= 0 {
			return marked
		}
		limit -= over
	}
	return ""
}

// nest lowers a file's headings below the frame's, so that none can pass for it.
func nest(text string) string {
	lines := edit.Split(strings.Trim(text, "\n"))
	outline := edit.OutlineOf(lines)
	for i := range lines {
		if level, title := outline.Heading(i); level > 0 {
			lines[i] = strings.Repeat("#", min(max(level+2, 4), 6)) + " " + title
		}
	}
	return closeOff(strings.Join(lines, "\n"))
}

// closeOff ends a code block or untrusted evidence that would otherwise run on into the next part.
func closeOff(text string) string {
	fence := ""
	for line := range strings.SplitSeq(text, "\n") {
		if fence == "" {
			fence = edit.Fence(line)
		} else if edit.ClosesFence(line, fence) {
			fence = ""
		}
	}
	if fence != "" {
		text += "\n" + fence
	}
	if edit.OpensUntrusted(text) {
		text += "\n" + edit.CloseUntrusted
	}
	return text
}

func heading(marks, title string) string {
	if title == "" {
		return ""
	}
	return marks + " " + edit.OneLine(title) + "\n\n"
}

func render(title string, parts []Part, texts []string) Snapshot {
	s := Snapshot{Files: []string{}, Cut: []string{}, Omitted: []string{}}
	shown, short := make(map[string]bool), make(map[string]bool)
	var body strings.Builder
	section := ""
	for i, p := range parts {
		shown[p.ID], short[p.ID] = shown[p.ID] || texts[i] != "", short[p.ID] || texts[i] != p.Text
		if texts[i] == "" {
			continue
		}
		if p.Section != section {
			body.WriteString(heading("##", p.Section))
		}
		section = p.Section
		body.WriteString(heading("###", p.Title) + texts[i] + "\n\n")
	}
	for i, p := range parts {
		switch {
		case p.ID == "" || i > 0 && parts[i-1].ID == p.ID:
		case !shown[p.ID]:
			s.Omitted = append(s.Omitted, p.ID)
		case short[p.ID]:
			s.Files, s.Cut = append(s.Files, p.ID), append(s.Cut, p.ID)
		default:
			s.Files = append(s.Files, p.ID)
		}
	}
	if body.Len() > 0 {
		s.Context = heading("#", title) + strings.TrimSuffix(body.String(), "\n\n")
	}
	return s
}

// notice names as many of the missing files as room allows, and counts the rest.
func (s Snapshot) notice(room int) string {
	names := slices.Clone(s.Omitted)
	for _, id := range s.Cut {
		names = append(names, "part of "+id)
	}
	const opening = "Left out for the budget: "
	best, listed := fmt.Sprintf("%s%d files.", opening, len(names)), opening
	for i, name := range names {
		listed += edit.OneLine(name)
		notice := listed + "."
		if rest := len(names) - i - 1; rest > 0 {
			notice = fmt.Sprintf("%s and %d more.", listed, rest)
		}
		if analysis.Size(listed) > room {
			break
		}
		if listed += ", "; analysis.Size(notice) <= room {
			best = notice
		}
	}
	if analysis.Size(best) > room {
		return ""
	}
	return best
}
