package meaning

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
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

func TestLostTokensAreComputedAgainAndAlteredOnesIgnored(t *testing.T) {
	for name, damage := range map[string]func(file string, data []byte) error{
		"deleted": func(file string, _ []byte) error { return os.Remove(file) },
		"zeroed":  func(file string, data []byte) error { return os.WriteFile(file, make([]byte, len(data)), 0o600) },
	} {
		s := newSite(t)
		s.write("a.md", cats)
		whole := s.ask(s.open(false), cats).Echo("a.md", 0)
		files, _ := filepath.Glob(s.path("state/vectors/*/*.tokens"))
		data, err := os.ReadFile(files[0])
		s.must(err)
		s.must(damage(files[0], data))
		want := map[string]float64{"deleted": whole}[name]
		if got := s.ask(s.open(false), cats).Echo("a.md", 0); got != want || whole == 0 {
			t.Errorf("%s: %v, want %v", name, got, want)
		}
	}
}
