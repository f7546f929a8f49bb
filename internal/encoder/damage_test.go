package encoder

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/recall/recall/internal/encoder/encodertest"
)

func TestOpenRefusesOtherFiles(t *testing.T) {
	whole := tinyBytes(t)
	flipped := func(at int) []byte {
		data := bytes.Clone(whole)
		data[at] ^= 2
		return data
	}
	for _, c := range []struct {
		data []byte
		want string
	}{
		{nil, "not a model file"},
		{bytes.Repeat([]byte("# Notes\n"), 99), "not a model file"},
		{whole[:40], "ends within its header"},
		{whole[:len(whole)-1], "bytes in place of"},
		{append(bytes.Clone(whole), 0), "bytes in place of"},
		{flipped(len(magic)), "this program reads format"},
		{flipped(len(magic) + 4), "header is altered"},
		{flipped(binary.Size(header{}) - 8), "header is altered"},
	} {
		file := written(t, c.data)
		_, err := Open(file)
		for _, err := range []error{err, Verify(file)} {
			if err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("got %v, want %q", err, c.want)
			}
		}
	}
}

// Only Verify can notice every change. The rest must give an error or a unit vector, and return.
func TestAlteredFile(t *testing.T) {
	must(t, Verify(written(t, tinyBytes(t))))
	random, start := rand.New(rand.NewPCG(7, 7)), binary.Size(header{})
	for round := range 24 {
		data := tinyBytes(t)
		span := []int{2 << 10, 500 << 10, len(data) - start}[round%3] // the small tables, the vocabulary, all
		for range 1 << (round / 2) {
			data[start+random.IntN(span)] ^= byte(1 + random.IntN(255))
		}
		file := written(t, data)
		if err := Verify(file); !errors.Is(err, errDamaged) {
			t.Errorf("round %d: Verify gave %v", round, err)
		}
		m := opened(t, file)
		tokens := m.Tokens("The quick brown fox <|return|> jumps över 13 lazy dogs.", 64)
		if vectors, err := m.Encode(t.Context(), [][]int32{tokens}, 0); err == nil && !(math.Abs(dot(vectors[0].Vector, vectors[0].Vector)-1) < 1e-6) {
			t.Errorf("round %d: no error, and no unit vector", round)
		}
	}
}

func TestWeightThatIsNoNumber(t *testing.T) {
	data := tinyBytes(t)
	c, _ := layOut(tiny(t).head, data)
	c.layers[1].up.pairs[0] = math.MaxUint32
	if _, err := opened(t, written(t, data)).Encode(t.Context(), [][]int32{{1, 2, 3}}, 0); !errors.Is(err, errDamaged) {
		t.Errorf("got %v", err)
	}
}

func TestFileCutWhileMapped(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows refuses to cut a mapped file")
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(4))
	data := tinyBytes(t)
	file := written(t, data)
	m := opened(t, file)
	texts := randomTexts(m, 200, 200, 30)
	for _, size := range []int{len(data) - 70<<10, len(data) - 200<<10, len(data) / 2, 0} {
		must(t, os.Truncate(file, int64(size)))
		for workers := range 4 {
			if _, err := m.Encode(t.Context(), texts[workers%3:], workers); !errors.Is(err, errDamaged) {
				t.Errorf("cut to %d, with %d workers: %v", size, workers, err)
			}
		}
	}
	if tokens := m.Tokens("word", 9); tokens != nil {
		t.Errorf("an empty file has the tokens %v", tokens)
	}
}

func TestPack(t *testing.T) {
	dir := t.TempDir()
	must(t, encodertest.WriteTiny(dir))
	pack := func(name, old, replacement string, w io.Writer) error {
		file := filepath.Join(dir, name)
		original, err := os.ReadFile(file)
		must(t, err)
		must(t, os.WriteFile(file, bytes.Replace(original, []byte(old), []byte(replacement), 1), 0o644))
		defer func() { must(t, os.WriteFile(file, original, 0o644)) }()
		return Pack(dir, w)
	}

	var same, other bytes.Buffer
	must(t, Pack(dir, &same))
	must(t, pack("config.json", `"local_attention": 16`, `"local_attention": 32`, &other))
	if !bytes.Equal(same.Bytes(), tinyBytes(t)) {
		t.Error("the same model was packed differently")
	}
	if opened(t, written(t, other.Bytes())).ID() == tiny(t).ID() {
		t.Error("another model has the same ID")
	}

	for _, c := range [][4]string{
		{"config.json", "silu", "gelu", "only ModernBERT with SiLU"},
		{"config.json", `heads": 3`, `heads": 0`, "out of range"},
		{"config.json", `heads": 3`, `heads": 4`, "multiple of 16"},
		{"config.json", `layers": 3`, `layers": 200`, "smaller model"},
		{"config.json", `vocab_size": 1`, `vocab_size": `, "but the model has"},
		{"tokenizer.json", `"normalizer": null`, `"normalizer": {"type": "NFC"}`, "normalizer"},
		{"tokenizer.json", "{1,3}", "+", "pre-tokenizer"},
		{"tokenizer.json", `["a","b"]`, `["a","B"]`, "unknown token"},
		{"model.safetensors", "BF16", "BF32", "no bfloat16 tensor"},
		{"model.safetensors", "", "<html>", "not a safetensors file"},
	} {
		if err := pack(c[0], c[1], c[2], io.Discard); err == nil || !strings.Contains(err.Error(), c[3]) {
			t.Errorf("with %s in %s: got %v, want %q", c[2], c[0], err, c[3])
		}
	}
}
