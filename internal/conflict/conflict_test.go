package conflict

import (
	"slices"
	"testing"

	"github.com/recall/recall/internal/lexicon"
)

// What conflicts and what does not is tested through whole searches, in package retrieve.

func TestSplit(t *testing.T) {
	got := Split("Dr. Wu pays 1.5% of\nthe rent. Really? Yes!\n房租5200元。每月付。")
	if want := []string{"Dr. Wu pays 1.5% of\nthe rent.", "房租5200元。", "每月付。"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzNoStatementContradictsItself(f *testing.F) {
	for _, seed := range []string{"- [09:00] We moved from MySQL to Postgres (was 30s) on 3 May 2026.", "| 端口 | 8443 |", "不再用飞鸽，借期改为30天。"} {
		f.Add(seed)
	}
	vocabulary := lexicon.NewVocabulary(nil)
	f.Fuzz(func(t *testing.T, passage string) {
		for _, sentence := range Split(passage) {
			s, statement := lexicon.Parse(sentence), Read(sentence, Setting{}, vocabulary)
			topic := NewTopic(s, vocabulary.Find(s), func(int) bool { return true }, nil, []*Statement{statement})
			if reason, conflicts := Compare(statement, statement, topic); conflicts {
				t.Errorf("%q %s", sentence, reason)
			}
		}
	})
}
