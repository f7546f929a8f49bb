package meaning

import (
	"context"
	"encoding/binary"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/recall/recall/internal/store"
	"github.com/recall/recall/internal/vectors"
)

// What one search may encode. Two cores do two to six tokens a millisecond.
const (
	textTokens     = 128 // of one text of a question
	questionTokens = 640 // of all of them
	mostTexts      = 33  // each one lengthens the scan

	smallBacklog = 32   // chunks
	smallTokens  = 1024 // of the question and a small backlog together
	largeTokens  = 320  // of the question and a bite of a large one, where no server will come to it

	largestFile = 2 << 20 // bytes; merely loading a larger one would use up the time
)

// Ask encodes the texts of one question, the whole first, then parts or other wordings, as far as
// its tokens go. A chunk's cosine is its best over them. Ask also computes a small backlog. It uses
// at most half of the time that ctx has left, and then fails with ErrSlow. A nil filter admits all.
func (x *Index) Ask(ctx context.Context, view store.View, filter *store.Filter, texts []string) (*Comparison, error) {
	if len(texts) == 0 {
		return nil, errors.New("there is no question")
	}
	bounded, cancel := WithShare(ctx, 2)
	defer cancel()
	c, err := x.ask(bounded, view, filter, texts)
	if err != nil && bounded.Err() != nil && ctx.Err() == nil {
		return nil, ErrSlow
	}
	return c, err
}

func (x *Index) ask(ctx context.Context, view store.View, filter *store.Filter, texts []string) (*Comparison, error) {
	defer x.Yield()()
	spare, cancel := WithShare(ctx, 4) // the backlog gets what the question leaves of this
	defer cancel()
	s, err := x.open()
	if err != nil {
		return nil, err
	}
	texts, tokens, spent := s.tokenize(texts)
	question, err := s.encodeQuestion(ctx, tokens)
	if err != nil {
		return nil, err
	}
	l, err := x.catchUp(spare, s, view, spent)
	if err != nil {
		return nil, err
	}
	c := newComparison(ctx, l)
	c.texts, c.filter = texts, filter
	sample := sync.OnceValue(c.sample)
	for _, item := range question {
		c.vectors, c.probes = append(c.vectors, item.Vector), append(c.probes, newProbe(item.Tokens, sample))
	}
	if err := c.scan(ctx); err != nil {
		return nil, err
	}
	return c, nil
}

// WithShare ends after one of so many parts of the time that ctx has left.
func WithShare(ctx context.Context, parts time.Duration) (context.Context, context.CancelFunc) {
	if deadline, limited := ctx.Deadline(); limited {
		return context.WithTimeout(ctx, time.Until(deadline)/parts)
	}
	return ctx, func() {}
}

// tokenize returns the distinct texts that the budget allows, with their tokens.
func (s *space) tokenize(texts []string) (kept []string, tokens [][]int32, spent int) {
	const fewest = 8 // what is cut shorter says nothing
	for i, text := range texts {
		if questionTokens-spent < fewest || len(tokens) == mostTexts {
			break
		}
		if i > 0 && strings.TrimSpace(text) == "" {
			continue
		}
		own := s.model.Tokens(text, min(textTokens, questionTokens-spent))
		if !slices.ContainsFunc(tokens, func(other []int32) bool { return slices.Equal(own, other) }) {
			kept, tokens, spent = append(kept, text), append(tokens, own), spent+len(own)
		}
	}
	return kept, tokens, spent
}

type memoKey struct{}

// WithMemo has Ask keep the vectors of questions in memo, which has the model's width, and look there first. No result changes by it.
func WithMemo(ctx context.Context, memo *vectors.Store) context.Context {
	return context.WithValue(ctx, memoKey{}, memo)
}

// encodeQuestion rounds a question as stored vectors are rounded, so that a memo loses nothing.
func (s *space) encodeQuestion(ctx context.Context, tokens [][]int32) ([]vectors.Item, error) {
	memo, _ := ctx.Value(memoKey{}).(*vectors.Store)
	question := make([]vectors.Item, len(tokens))
	var places []int
	var keys []uint64
	var unknown [][]int32
	for i, own := range tokens {
		name, _ := binary.Append([]byte(s.model.ID()), binary.LittleEndian, own) // integers cannot fail
		key, found := store.KeyOf(string(name)), false
		if memo != nil {
			question[i], found = memo.Get(key)
		}
		if !found {
			places, keys, unknown = append(places, i), append(keys, key), append(unknown, own)
		}
	}
	if len(unknown) == 0 {
		return question, nil
	}
	encoded, err := s.model.Encode(ctx, unknown, 0)
	if err != nil {
		return nil, err
	}
	items := make([]vectors.Item, len(places))
	for i, place := range places {
		items[i] = questionItem(keys[i], encoded[i])
		question[place] = items[i]
	}
	if memo != nil {
		_ = memo.Add(items) // then they are encoded again
	}
	return question, nil
}

// catchUp computes as much of the backlog as a search can afford, and returns the layout after that.
func (x *Index) catchUp(ctx context.Context, s *space, view store.View, spent int) (*layout, error) {
	l, err := s.lay(view.Catalog())
	if err != nil || l.missing == 0 {
		return l, err
	}
	x.worker.wake()
	budget := smallTokens - spent
	if l.missing > smallBacklog {
		if budget = largeTokens - spent; x.worker != nil {
			return l, nil
		}
	}
	if budget <= 0 || ctx.Err() != nil {
		return l, nil
	}
	b := newBacklog(x, s, view, l, largestFile)
	// Whatever goes wrong here shows as a missing share.
	_ = x.write(ctx, s.vectors.TryLock, func(w *vectors.Writer) error {
		const quickSweep = 1000 // rows, of about 5 KB
		if err := b.encode(ctx, w, batch{chunks: smallBacklog, tokens: budget, together: 1}); err != nil || x.worker != nil || l.length > quickSweep {
			return err
		}
		return sweep(ctx, w, l)
	})
	return s.lay(view.Catalog())
}
