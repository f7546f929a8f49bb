package encoder

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// fromCI returns a setting that .ci/encoder makes, or skips the test.
func fromCI(t testing.TB, name string) string {
	t.Helper()
	value := os.Getenv(name)
	if value == "" {
		t.Skipf("%s is not set; see .ci/encoder", name)
	}
	return value
}

func packedReal(t testing.TB) string {
	t.Helper()
	dir := fromCI(t, "RECALL_TEST_MODEL")
	f, err := os.Create(filepath.Join(t.TempDir(), "model"))
	must(t, err)
	must(t, Pack(dir, f))
	must(t, f.Close())
	return f.Name()
}

// TestReference compares with what testdata/reference.py printed.
func TestReference(t *testing.T) {
	cases, err := os.Open(fromCI(t, "RECALL_TEST_REFERENCE"))
	must(t, err)
	defer cases.Close()
	m := opened(t, packedReal(t))

	var texts [][]int32
	var want [][]float32
	tokenized, longest := 0, 0
	for lines := json.NewDecoder(cases); lines.More(); tokenized++ {
		var c struct {
			Text   string
			Most   int
			Tokens []int32
			Vector []float32
		}
		must(t, lines.Decode(&c))
		if got := m.Tokens(c.Text, c.Most); !slices.Equal(got, c.Tokens) {
			same := 0
			for same < min(len(got), len(c.Tokens)) && got[same] == c.Tokens[same] {
				same++
			}
			t.Errorf("%+.80q, cut to %d: the tokens differ from number %d on", c.Text, c.Most, same)
		}
		if c.Vector != nil {
			texts, want, longest = append(texts, c.Tokens), append(want, c.Vector), max(longest, len(c.Tokens))
		}
	}
	if len(texts) < 300 {
		t.Fatalf("the reference has only %d vectors", len(texts))
	}

	got, err := m.Encode(t.Context(), texts, 0)
	must(t, err)
	worst := 1.0
	for i := range got {
		// Stricter than the 0.999 that is promised, since rounding explains far less than either.
		cosine := dot(got[i].Vector, want[i])
		if worst = min(worst, cosine); cosine < 0.99999 {
			t.Errorf("text %d, of %d tokens: cosine %.6f", i, len(texts[i]), cosine)
		}
	}
	t.Logf("%d tokenizations; %d vectors of up to %d tokens, least cosine %.7f", tokenized, len(texts), longest, worst)
}
