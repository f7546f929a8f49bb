package vectors

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"testing"
	"time"
)

const width = 64

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func random(key uint64, width int) []float32 {
	r, floats := rand.New(rand.NewPCG(key, 1)), make([]float32, width)
	for i := range floats {
		floats[i] = r.Float32() - 0.5
	}
	return floats
}

func itemOf(key uint64, width int) Item {
	item := Item{Key: key, Vector: Round(random(key, width))}
	for n := range 1 + key%3 {
		item.Tokens = append(item.Tokens, Bits{key, n})
	}
	return item
}

func open(t testing.TB, dir string, width int, keys ...uint64) *Store {
	s := Open(dir, width)
	t.Cleanup(s.Close)
	for some := range slices.Chunk(keys, 10_000) {
		var all []Item
		for _, key := range some {
			all = append(all, itemOf(key, width))
		}
		must(t, s.Add(all))
	}
	return s
}

func upTo(n uint64) (keys []uint64) {
	for key := range n {
		keys = append(keys, key)
	}
	return keys
}

// holds checks which of the keys below 10 are there, and that each is its own item.
func holds(t *testing.T, s *Store, want ...uint64) {
	t.Helper()
	for key := range uint64(10) {
		item, found := s.Get(key)
		if found != slices.Contains(want, key) || found && !reflect.DeepEqual(item, itemOf(key, width)) {
			t.Fatalf("key %d: found is %v, or its item is another's; want the keys %v", key, found, want)
		}
	}
}

func TestDotIsThePlainOne(t *testing.T) {
	for _, n := range []int{1, 31, 32, 64, 384, 1024} {
		a, b, most := Round(random(1, n)).values, Round(random(2, n)).values, slices.Repeat([]int8{-127}, n)
		if dot(a, b) != dotPlain(a, b) || dot(most, most) != int32(127*127*n) {
			t.Errorf("width %d: %d, want %d; at the extreme %d", n, dot(a, b), dotPlain(a, b), dot(most, most))
		}
	}
}

func TestScanGivesEachRowItsBestCosine(t *testing.T) {
	exact := func(a, b []float32) float64 {
		var ab, aa, bb float32
		for i := range a {
			ab, aa, bb = ab+a[i]*b[i], aa+a[i]*a[i], bb+b[i]*b[i]
		}
		return float64(ab) / math.Sqrt(float64(aa*bb))
	}
	table, err := open(t, t.TempDir(), width, upTo(20_000)...).Read()
	must(t, err)
	a, b := random(5, width), random(19_999, width)
	cosines, err := table.Scan(t.Context(), []Vector{Round(a), Round(b)})
	must(t, err)
	for _, key := range upTo(20_000) {
		v := random(key, width)
		if got, want := cosines[table.Row(key)], max(exact(a, v), exact(b, v)); math.Abs(float64(got)-want) > 0.005 {
			t.Fatalf("key %d: %v, want %v", key, got, want)
		}
	}
}

func TestDamageCostsOnlyWhatItTouched(t *testing.T) {
	const size = width + overhead
	dir := t.TempDir()
	path := open(t, dir, width).path(1, vectorFile)
	for at := range size {
		_ = os.Remove(path)
		open(t, dir, width, 0, 1, 2, 3).Close()
		data, err := os.ReadFile(path)
		must(t, err)
		data[size+at] ^= 0x10
		must(t, os.WriteFile(path, data[:3*size+at], 0o600))
		reader := open(t, dir, width)
		holds(t, reader, 0, 2)
		open(t, dir, width, 1, 3, 4).Close()
		holds(t, reader, 0, 1, 2, 3, 4)
		reader.Close()
	}
}

func TestLostTokensAreComputedAgain(t *testing.T) {
	second := bitsSize // where the tokens of key 1 start
	for name, c := range map[string]struct {
		harm func(path string, data []byte) error
		left []uint64
	}{
		"deleted": {func(path string, _ []byte) error { return os.Remove(path) }, nil},
		"cut":     {func(path string, data []byte) error { return os.WriteFile(path, data[:second+1], 0o600) }, []uint64{0}},
		"altered": {func(path string, data []byte) error { data[second]++; return os.WriteFile(path, data, 0o600) }, []uint64{0, 2}},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			s := open(t, dir, width, 0, 1, 2)
			s.Close()
			data, err := os.ReadFile(s.path(1, tokenFile))
			must(t, errors.Join(err, c.harm(s.path(1, tokenFile), data)))
			s = open(t, dir, width)
			holds(t, s, c.left...)
			w, err := s.TryLock()
			must(t, err)
			must(t, w.Sweep(t.Context(), upTo(3)))
			w.Unlock()
			if table, _ := s.Read(); table.Row(1) != Absent {
				t.Error("after a sweep it still counts as computed")
			}
			open(t, dir, width, 0, 1, 2).Close()
			holds(t, s, 0, 1, 2)
		})
	}
}

func TestNearestCountsAgreementUnderTheMask(t *testing.T) {
	for seed := range uint64(50) {
		floats := [][]float32{random(seed, BitsWidth), random(seed+100, BitsWidth), random(seed+200, BitsWidth), random(seed+300, BitsWidth)}
		var agree [2]float64
		counted := 0.0
		for i, asked := range floats[0] {
			if floats[1][i] <= 0.1 {
				continue
			}
			counted++
			for n := range agree {
				if (asked > 0) == (floats[2+n][i] > 0) {
					agree[n]++
				}
			}
		}
		b, mask := BitsAbove(floats[0], 0), BitsAbove(floats[1], 0.1)
		tokens := []Bits{BitsAbove(floats[2], 0), BitsAbove(floats[3], 0)}
		if fast, plain := fewestDifferences(&b, &mask, tokens), fewestDifferencesPlain(&b, &mask, tokens); fast != plain {
			t.Fatalf("seed %d: %d differences, and %d in plain Go", seed, fast, plain)
		}
		if got, want := b.Nearest(&mask, tokens), max(agree[0], agree[1])/counted; got != want {
			t.Fatalf("seed %d: %v, want %v", seed, got, want)
		}
	}
}

func TestFileCutOrDeletedUnderAReader(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows allows neither")
	}
	dir := t.TempDir()
	s := open(t, dir, width, 0, 1, 2)
	table, err := s.Read()
	must(t, err)
	must(t, os.Truncate(s.path(1, vectorFile), 0))
	if _, err := table.Scan(t.Context(), []Vector{Round(random(0, width))}); err == nil {
		t.Error("the scan did not fail")
	}
	open(t, dir, width, 3, 4, 5, 6) // the same file, longer than before
	holds(t, s, 3, 4, 5, 6)

	w, err := s.TryLock()
	must(t, err)
	defer w.Unlock()
	if _, err := open(t, dir, width).TryLock(); !errors.Is(err, ErrBusy) {
		t.Errorf("a second writer: %v", err)
	}
	must(t, os.RemoveAll(dir))
	holds(t, s)
	open(t, dir, width, 7)
	if w.Add([]Item{itemOf(8, width)}) == nil {
		t.Error("a writer went on without the lock")
	}
	holds(t, s, 7)
}

func TestSweepDropsWhatStayedUnwanted(t *testing.T) {
	dir := t.TempDir()
	s := open(t, dir, width, 0, 1, 2, 3)
	old, err := s.Read()
	must(t, err)
	sweep := func(age time.Duration, wanted ...uint64) {
		then := time.Now().Add(-age)
		_ = os.Chtimes(filepath.Join(dir, unusedFile), then, then)
		w, err := s.TryLock()
		must(t, err)
		defer w.Unlock()
		must(t, w.Sweep(t.Context(), wanted))
	}
	sweep(0, 0, 1)
	sweep(sweepInterval/2, 0, 1)
	holds(t, s, 0, 1, 2, 3)
	sweep(2*sweepInterval, 0, 2) // 1 has only just gone, and 2 is back
	holds(t, s, 0, 1, 2)
	if _, known := old.Vector(old.Row(3)); !known {
		t.Error("a reader lost its generation")
	}
	old.close()
	s.Close()
	must(t, Erase(t.Context(), dir, []uint64{2}))
	holds(t, open(t, dir, width), 2)
	if left, _ := os.ReadDir(dir); len(left) != 3 {
		t.Errorf("want a lock and one generation: %v", left)
	}
	if tokens, _ := os.ReadFile(s.path(3, tokenFile)); !slices.Equal(tokens, bytesOf(itemOf(2, width).Tokens)) {
		t.Error("the file of tokens holds more than was wanted")
	}
}

func BenchmarkScan(b *testing.B) {
	const width, rows = 384, 400_000
	dir := b.TempDir()
	table, err := open(b, dir, width, upTo(rows)...).Read()
	must(b, err)
	for _, texts := range []int{1, 4} {
		b.Run(fmt.Sprintf("texts=%d", texts), func(b *testing.B) {
			question := slices.Repeat([]Vector{Round(random(1, width))}, texts)
			for b.Loop() {
				_, err := table.Scan(b.Context(), question)
				must(b, err)
			}
		})
	}
	b.Run("open", func(b *testing.B) {
		for b.Loop() {
			s := Open(dir, width)
			_, err := s.Read()
			must(b, err)
			s.Close()
		}
	})
}
