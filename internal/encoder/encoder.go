// Package encoder turns text into a unit vector with a ModernBERT model that pools by its first
// token, such as ibm-granite/granite-embedding-97m-multilingual-r2. It needs no cgo.
//
// A hook is a new process for every prompt, and parsing the published files takes a second. So
// Pack rewrites them once in the form that the code reads, and Open only maps the result.
package encoder

import (
	"context"
	"encoding/hex"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
)

var (
	errDamaged = errors.New("the model file is damaged")
	errClosed  = errors.New("the model is closed")
)

// A Model is an open model file. It is safe for concurrent use.
type Model struct {
	contents
	file   string
	passes sync.Pool // of *pass, for their buffers
	rooms  sync.Pool // of *scratch

	mu    sync.RWMutex // held for reading while the mapping is in use
	unmap func() error // nil once closed
}

// Close waits for the calls under way, and unmaps the file.
func (m *Model) Close() error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.unmap == nil {
		return nil
	}
	unmap := m.unmap
	m.unmap = nil
	return unmap()
}

// ID names the model and the format it is packed in. Vectors of different IDs do not compare.
func (m *Model) ID() string { return hex.EncodeToString(m.head.Sum[:8]) }

// Width is the length of a vector.
func (m *Model) Width() int { return int(m.head.Width) }

// Tokens returns the first tokens of text between the two special ones: at most `most` in all,
// but never less than those two, nor more than the model can take. Where the file is closed or
// cannot be read it returns nil, which Encode refuses.
func (m *Model) Tokens(text string, most int) []int32 {
	var tokens []int32
	_ = m.use(func() error { // nil stands for the error
		room := max(min(most, int(m.head.Positions)), 2) - 2
		tokens = append(append([]int32{m.head.Opening}, m.leading(text, room)...), m.head.Closing)
		return nil
	})
	return tokens
}

// An Encoding is what the model makes of one text.
type Encoding struct {
	Vector []float32 // a unit vector
	// Tokens has each token's state two layers before the last, with a mean of 0 and a spread of 1.
	// There it still stands for its own word, as the text uses it. Later it takes on the whole text's sense.
	Tokens [][]float32
}

// Encode takes sequences of tokens, and uses up to `workers` goroutines, or all cores for 0.
// On one machine, an encoding depends on its sequence alone, to the last bit.
func (m *Model) Encode(ctx context.Context, texts [][]int32, workers int) ([]Encoding, error) {
	if cores := runtime.GOMAXPROCS(0); workers <= 0 || workers > cores {
		workers = cores
	}
	encodings := make([]Encoding, len(texts))
	err := m.use(func() error {
		for i, tokens := range texts {
			if err := m.accepts(tokens); err != nil {
				return fmt.Errorf("text %d: %w", i, err)
			}
		}
		return m.encode(ctx, texts, encodings, workers)
	})
	if err != nil {
		return nil, fmt.Errorf("encoding with %s: %w", m.file, err)
	}
	return encodings, nil
}

func (m *Model) accepts(tokens []int32) error {
	if len(tokens) == 0 {
		return errors.New("no tokens; the model file may be damaged")
	}
	if len(tokens) > int(m.head.Positions) {
		return fmt.Errorf("%d tokens, but the model takes %d", len(tokens), m.head.Positions)
	}
	for _, token := range tokens {
		if token < 0 || token >= m.head.Tokens {
			return fmt.Errorf("no token is numbered %d; the model file may be damaged", token)
		}
	}
	return nil
}

// use runs f with the mapping held open.
func (m *Model) use(f func() error) error {
	m.mu.RLock()
	defer m.mu.RUnlock()
	if m.unmap == nil {
		return errClosed
	}
	return guarded(f)
}

// guarded makes an error of what a damaged file does to f: a fault on a page that was cut off,
// or an index out of range. Every goroutine that reads the mapping needs its own.
func guarded(f func() error) (err error) {
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%w: %v", errDamaged, cause)
		}
	}()
	return f()
}
