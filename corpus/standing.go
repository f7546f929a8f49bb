package corpus

import (
	"cmp"
	"slices"
	"strings"

	"github.com/recall/recall/internal/markdown"
)

// unnamed stands for the successor of a note that says only that it no longer holds.
const unnamed = "?"

// A standing is what a note says of its place among others.
type standing struct {
	replaces   []string
	replacedBy string
}

func (s *standing) add(other standing) {
	for _, name := range other.replaces {
		if !slices.Contains(s.replaces, name) {
			s.replaces = append(s.replaces, name)
		}
	}
	if s.replacedBy == "" || s.replacedBy == unnamed {
		s.replacedBy = cmp.Or(other.replacedBy, s.replacedBy)
	}
}

func replacedBy(names []string) standing {
	if len(names) == 0 {
		return standing{replacedBy: unnamed}
	}
	return standing{replacedBy: names[0]}
}

func declaredStanding(front *markdown.Frontmatter) (s standing) {
	for _, f := range front.Fields {
		switch f.PlainKey() {
		case "supersedes", "supercedes", "replaces", "obsoletes":
			s.replaces = append(s.replaces, namesIn(f.Values)...)
		case "supersededby", "supercededby", "replacedby", "obsoletedby":
			if names := namesIn(f.Values); len(names) > 0 {
				s.add(replacedBy(names))
			}
		case "superseded", "obsolete", "outdated":
			if front.IsSet(f.Key) {
				s.add(replacedBy(nil))
			}
		case "status":
			status, _, _ := strings.Cut(strings.Join(f.Values, " "), " #")
			s.add(statusStanding(status))
		}
	}
	return s
}

var (
	lapsedStatus = lazy(`(?i)^[^\pL\pN]*(?:` + lapsedStatuses + `)` + verdictEnd)
	successor    = lazy(`(?i)(?:\bby|\bsee|见)[:：\s]*`)
)

// statusStanding reads a value such as "Superseded by ADR-9".
func statusStanding(status string) standing {
	if !mentionsLapse(status) || !lapsedStatus().MatchString(status) || isPartial(status) {
		return standing{}
	}
	for _, at := range successor().FindAllStringIndex(status, 2) {
		if names := leadingReferences(status[at[1]:]); len(names) > 0 {
			return replacedBy(names)
		}
	}
	return replacedBy(nil)
}
