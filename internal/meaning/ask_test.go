package meaning

import (
	"context"
	"errors"
	"math"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/recall/recall/internal/store"
	"github.com/recall/recall/internal/vectors"
)

const (
	cats  = "the cat sleeps on the warm windowsill"
	ships = "container ships queue outside rotterdam"
)

func TestANoteIsFoundAtOnceAndGoesWithItsText(t *testing.T) {
	s := newSite(t)
	x := s.open(false)
	s.write("a.md", cats)
	s.write("b.md", "## One\n\nbudget review for july\n\n## Two\n\n"+ships)
	s.write("hidden.md", "---\ndeprecated: true\n---\n"+ships)
	c := s.ask(x, ships)
	b := c.Cosines("b.md")
	if !slices.Equal(nearest(c, 5), []string{"b.md", "a.md"}) || c.Count != 3 || c.Missing != 0 || b[1] <= b[0] || c.Best != float64(b[1]) {
		t.Fatalf("%v %v %+v", nearest(c, 5), b, c)
	}
	if mean := float64(b[0]+b[1]+c.Cosines("a.md")[0]) / 3; math.Abs(c.Mean-mean) > 1e-6 || c.Spread == 0 || c.Cosines("none.md") != nil {
		t.Errorf("%+v, want the mean %v", c, mean)
	}
	if both := s.ask(x, ships, cats); both.Cosines("a.md")[0] != s.ask(x, cats).Cosines("a.md")[0] || both.Cosines("b.md")[1] != b[1] || !slices.Equal(both.Question, c.Question) {
		t.Error("a chunk's cosine is not its best over the texts")
	}
	only, err := s.try(t.Context(), x, &store.Filter{Only: &store.Subset{Under: []string{"a.md"}}}, ships)
	s.must(err)
	if !slices.Equal(nearest(only, 5), []string{"a.md"}) || only.Count != 1 || only.Best >= c.Best || len(c.Nearest(&store.Scope{Limit: 5})) != 0 {
		t.Errorf("a filter or a scope did not bind: %+v", only)
	}
	s.must(os.Remove(s.path("tree/b.md")))
	if c = s.ask(x, ships); !slices.Equal(nearest(c, 5), []string{"a.md"}) || c.Count != 1 {
		t.Errorf("after a deletion: %+v", c)
	}
}

func TestCommandsWearDownALargeBacklogNewestFirst(t *testing.T) {
	s := newSite(t)
	s.writeMany(100)
	c := s.ask(s.open(false), cats)
	if c.Missing < 0.5 || math.IsNaN(float64(c.Cosines("n0.md")[0])) || !math.IsNaN(float64(c.Cosines("n99.md")[0])) {
		t.Fatalf("%+v", c)
	}
	x := s.open(false)
	space, err := x.open()
	s.must(err)
	other, err := space.vectors.TryLock()
	s.must(err)
	if locked := s.ask(x, cats); locked.Count != c.Count {
		t.Errorf("under another's lock: %d compared, want %d", locked.Count, c.Count)
	}
	other.Unlock()
	if next := s.ask(x, cats); next.Count <= c.Count {
		t.Errorf("the backlog did not shrink: %d", next.Count)
	}
}

func TestAQuestionIsBounded(t *testing.T) {
	s := newSite(t)
	x := s.open(false)
	space, err := x.open()
	s.must(err)
	long := strings.Repeat(" "+ships, 3000)
	if _, tokens, spent := space.tokenize([]string{long, long, "", "a" + long, cats, "b" + long, "c" + long, "d" + long, "e" + long}); len(tokens) != 6 || len(tokens[0]) != textTokens || spent != questionTokens {
		t.Errorf("%d texts of %d tokens", len(tokens), spent)
	}
	if _, err := s.try(due{t.Context()}, x, nil, long); !errors.Is(err, ErrSlow) {
		t.Errorf("at the deadline: %v", err)
	}
}

// due has no time left, but has not ended yet.
type due struct{ context.Context }

func (due) Deadline() (time.Time, bool) { return time.Now(), true }

func TestMemoChangesNothingAndMissingWithholds(t *testing.T) {
	s := newSite(t)
	s.writeMany(100)
	x := s.open(false)
	s.fill(x)
	want := s.ask(x, cats, ships)
	memo := vectors.Open(s.path("memo"), len(want.Question))
	defer memo.Close()
	for range 2 {
		got, err := s.try(WithMemo(t.Context(), memo), x, nil, cats, ships)
		s.must(err)
		if table, _ := memo.Read(); table.Len() != 2 || !slices.Equal(got.Question, want.Question) || !slices.Equal(got.cosines, want.cosines) {
			t.Fatalf("the memo of %d changed a result", table.Len())
		}
	}
	half, err := s.try(WithMissing(t.Context(), 0.5), x, nil, cats)
	s.must(err)
	if math.Abs(half.Missing-0.5) > 0.15 || len(nearest(half, 100)) != half.Count {
		t.Errorf("%+v", half)
	}
}

func TestAStateThatCannotBeWrittenIsAMissingShare(t *testing.T) {
	s := newSite(t)
	s.write("a.md", cats)
	s.must(os.WriteFile(s.path("state"), nil, 0o600))
	x := s.open(false)
	if c := s.ask(x, cats); c.Missing != 1 || c.Count != 0 || c.Best != 0 || nearest(c, 5) != nil {
		t.Errorf("%+v", c)
	}
	if _, err := x.Fill(t.Context(), nil); err == nil {
		t.Error("Fill did not fail")
	}
}

func TestTheModelChangesUnderAServer(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows keeps a mapped file in place")
	}
	s := newSite(t)
	s.write("a.md", cats)
	x := s.open(true)
	want := s.ask(x, cats)
	s.must(os.Truncate(s.path("model"), 1000))
	if _, err := s.try(t.Context(), x, nil, cats); err == nil || errors.Is(err, ErrNoModel) {
		t.Errorf("damaged: %v", err)
	}
	want.Centrality("a.md") // must not fault
	s.must(os.Remove(s.path("model")))
	if _, err := s.try(t.Context(), x, nil, cats); !errors.Is(err, ErrNoModel) || s.fill(x) != 0 {
		t.Errorf("removed: %v", err)
	}
	s.install()
	if got := s.ask(x, cats); got.Best != want.Best || got.Count != 1 || s.stored(x) != 1 {
		t.Errorf("installed again: %+v", got)
	}
}

func TestAPartIsComparedAsIfAskedAlone(t *testing.T) {
	s := newSite(t)
	s.write("a.md", cats)
	s.write("b.md", ships)
	x := s.open(false)
	both := s.ask(x, ships, cats)
	for _, text := range []string{ships, cats} {
		part, alone := both.Part(t.Context(), text), s.ask(x, text)
		if part.Mean != alone.Mean || !slices.Equal(part.Question, alone.Question) || !slices.Equal(nearest(part, 2), nearest(alone, 2)) {
			t.Errorf("%s: %+v, alone %+v", text, part, alone)
		}
	}
	if both.Part(t.Context(), "never asked") != nil {
		t.Error("a text that was not encoded has a comparison")
	}
}

func TestWhatATreeRepeatsIsCentral(t *testing.T) {
	s := newSite(t)
	s.writeMany(8)
	s.write("odd.md", cats)
	c := s.ask(s.open(false), ships)
	if usual, odd := c.Centrality("n3.md"), c.Centrality("odd.md"); usual[0] <= 0 || odd[0] >= 0 || len(c.Centrality("none.md")) > 0 {
		t.Errorf("a usual note has %v, and an odd one %v", usual, odd)
	}
}
