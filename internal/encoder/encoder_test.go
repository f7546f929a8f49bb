package encoder

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/recall/recall/internal/encoder/encodertest"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

var packedTiny = sync.OnceValues(func() ([]byte, error) {
	dir, err := os.MkdirTemp("", "tiny")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(dir)
	var packed bytes.Buffer
	err = errors.Join(encodertest.WriteTiny(dir), Pack(dir, &packed))
	return packed.Bytes(), err
})

func tinyBytes(t testing.TB) []byte {
	t.Helper()
	data, err := packedTiny()
	must(t, err)
	return slices.Clone(data)
}

func written(t testing.TB, data []byte) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), "model")
	must(t, os.WriteFile(file, data, 0o644))
	return file
}

func opened(t testing.TB, file string) *Model {
	t.Helper()
	m, err := Open(file)
	must(t, err)
	t.Cleanup(func() { must(t, m.Close()) })
	return m
}

func tiny(t testing.TB) *Model { return opened(t, written(t, tinyBytes(t))) }

func randomTexts(m *Model, lengths ...int) [][]int32 {
	random := rand.New(rand.NewPCG(3, 4))
	texts := make([][]int32, len(lengths))
	for i, length := range lengths {
		for range length {
			texts[i] = append(texts[i], random.Int32N(m.head.Tokens))
		}
	}
	return texts
}

func dot(a, b []float32) (sum float64) {
	for i := range a {
		sum += float64(a[i]) * float64(b[i])
	}
	return sum
}

func TestTinyModelPutsSharedWordsNear(t *testing.T) {
	m := tiny(t)
	pairs := [][2]string{
		{"The staging database listens on port 5433.", "which port has the staging database"},
		{"Maria prefers green tea without sugar", "does Maria take sugar with green tea?"},
		{"backups run nightly from cron", "nightly backups"},
		{"会议改到星期四下午", "星期四的会议"},
	}
	var texts [][]int32
	for _, pair := range pairs {
		texts = append(texts, m.Tokens(pair[0], 256), m.Tokens(pair[1], 256))
	}
	vectors, err := m.Encode(t.Context(), texts, 0)
	must(t, err)
	for i := range vectors {
		a := vectors[i].Vector
		if len(a) != m.Width() || math.Abs(dot(a, a)-1) > 1e-6 {
			t.Errorf("vector %d is no unit vector", i)
		}
		for j, b := range vectors[:i] {
			if cosine, near := dot(a, b.Vector), i/2 == j/2; near && cosine < 0.5 || !near && cosine > 0.35 {
				t.Errorf("%q and %q have a cosine of %.2f", pairs[i/2][i%2], pairs[j/2][j%2], cosine)
			}
		}
	}
}

func TestVectorDependsOnItsTextAlone(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(5))
	m := tiny(t)
	texts := randomTexts(m, 1, 2, 300, 5, 6, 7, 16, 17, 18, 33, 130, 9, 64, 257)
	var alone []Encoding
	for i := range texts {
		vectors, err := m.Encode(t.Context(), texts[i:i+1], 1)
		must(t, err)
		alone = append(alone, vectors[0])
	}
	var callers sync.WaitGroup
	for workers := range 6 {
		callers.Go(func() {
			chosen := rand.New(rand.NewPCG(5, uint64(workers))).Perm(len(texts))[2*workers:]
			var batch [][]int32
			for _, i := range chosen {
				batch = append(batch, texts[i])
			}
			vectors, err := m.Encode(t.Context(), batch, workers)
			if err != nil {
				t.Error(err)
			}
			for j, vector := range vectors {
				if !reflect.DeepEqual(vector, alone[chosen[j]]) {
					t.Errorf("with %d workers, the text of %d tokens has another vector", workers, len(batch[j]))
				}
			}
		})
	}
	callers.Wait()
}

func TestEncodeStopsWithItsContext(t *testing.T) {
	m := tiny(t)
	short := randomTexts(m, 40)
	before, err := m.Encode(t.Context(), short, 0)
	must(t, err)
	texts := slices.Repeat(randomTexts(m, 8000), 1000) // minutes of work
	for _, wait := range []time.Duration{0, 50 * time.Millisecond} {
		ctx, cancel := context.WithTimeout(t.Context(), wait)
		start := time.Now()
		_, err := m.Encode(ctx, texts, 0)
		cancel()
		if took := time.Since(start); !errors.Is(err, context.DeadlineExceeded) || took > 10*time.Second {
			t.Errorf("after %v: %v", took, err)
		}
	}
	after, err := m.Encode(t.Context(), short, 0)
	must(t, err)
	if !reflect.DeepEqual(before, after) {
		t.Error("a stopped call changed the next one's vector")
	}
}

func TestEncodeRefusesWhatIsNoText(t *testing.T) {
	m := tiny(t)
	for _, tokens := range [][]int32{nil, {-1}, {m.head.Tokens}, make([]int32, m.head.Positions+1)} {
		if _, err := m.Encode(t.Context(), [][]int32{{1}, tokens}, 0); err == nil {
			t.Errorf("%.20s was encoded", fmt.Sprint(tokens))
		}
	}
	if vectors, err := m.Encode(t.Context(), nil, 0); err != nil || len(vectors) != 0 {
		t.Errorf("no texts gave %v, %v", vectors, err)
	}
}

func TestClosedModel(t *testing.T) {
	m := tiny(t)
	id := m.ID()
	must(t, m.Close())
	if _, err := m.Encode(t.Context(), [][]int32{{1}}, 0); !errors.Is(err, errClosed) {
		t.Errorf("Encode: %v", err)
	}
	if m.Tokens("word", 9) != nil || m.ID() != id {
		t.Error("a closed model has tokens, or has lost its ID")
	}
}
