package meaning

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/recall/recall/internal/store"
)

func TestAChunkEchoesTheWordsThatItHolds(t *testing.T) {
	s := newSite(t)
	s.writeMany(20)
	s.write("a.md", "The invoice numbered 77 was paid on time, and "+cats)
	s.write("b.md", "The invoice numbered 78 was paid on time, and "+ships)
	x := s.open(false)
	s.fill(x)
	for question, holder := range map[string]string{cats: "a.md", ships: "b.md"} {
		c := s.ask(x, question)
		for _, other := range slices.DeleteFunc(nearest(c, 30), func(id string) bool { return id == holder }) {
			if held, lacking := c.Echo(holder, 0), c.Echo(other, 0); held <= lacking {
				t.Errorf("%q: %s has %v, and %s has %v", question, holder, held, other, lacking)
			}
		}
		if alone, both := c.Echo(holder, 0), s.ask(x, cats, ships).Echo(holder, 0); alone != both {
			t.Errorf("%q gives %v alone, and %v beside another text", question, alone, both)
		}
	}
}

func TestAFileThatIsFilteredOutChangesNoEcho(t *testing.T) {
	s := newSite(t)
	s.write("a.md", cats)
	x := s.open(false)
	echo := func(other string) float64 {
		s.write("b.md", other)
		c, err := s.try(t.Context(), x, &store.Filter{Only: &store.Subset{Under: []string{"a.md"}}}, cats)
		s.must(err)
		return c.Echo("a.md", 0)
	}
	if unlike, like := echo(ships), echo(cats+" all day"); unlike != like || like == 0 {
		t.Errorf("%v beside an unlike file, and %v beside a like one", unlike, like)
	}
}

func TestEveryChunkGetsItsTokensBack(t *testing.T) {
	const notes = 120
	for name, damage := range tokenDamage {
		s := newSite(t)
		s.writeMany(notes)
		s.fill(s.open(false))
		s.damageTokens(damage)
		for range 3 { // each is a new process, and computes a part of the backlog
			s.ask(s.open(false), "invoice").Echo("n0.md", 0)
		}
		s.fill(s.open(false)) // it sweeps last
		s.fill(s.open(false))
		c := s.ask(s.open(false), "invoice")
		for chunk := range notes {
			if len(c.layout.table.Tokens(c.row(chunk), nil)) == 0 {
				t.Fatalf("%s: chunk %d has no tokens", name, chunk)
			}
		}
	}
}

var tokenDamage = map[string]func(file string, data []byte) error{
	"deleted": func(file string, _ []byte) error { return os.Remove(file) },
	"cut":     func(file string, data []byte) error { return os.Truncate(file, int64(len(data)/3)) },
	"zeroed":  func(file string, data []byte) error { return os.WriteFile(file, make([]byte, len(data)), 0o600) },
}

func (s site) damageTokens(damage func(file string, data []byte) error) {
	files, _ := filepath.Glob(s.path("state/vectors/*/*.tokens"))
	data, err := os.ReadFile(files[0])
	s.must(err)
	s.must(damage(files[0], data))
}
