package conflict

import (
	"slices"
	"strings"

	"github.com/recall/recall/internal/lexicon"
)

// Reason says how two statements were found to conflict.
type Reason string

// The reasons, surest first.
const (
	Replaces      Reason = "names what it replaces"
	Announces     Reason = "announces a change"
	DiffersInKind Reason = "gives another value"
)

// Topic is what a question asks about. Only statements that share it are compared.
type Topic struct{ words bag }

// NewTopic takes the words of a question for which keep holds.
func NewTopic(s *lexicon.Sentence, concepts []lexicon.Mention, keep func(word int) bool) Topic {
	return Topic{newBag(s, concepts, keep)}
}

// Share returns how much of the topic a statement touches, from 0 to 1.
func (t Topic) Share(s *Statement) float64 {
	return t.words.with(s.all()).size() / max(t.words.size(), pairSize)
}

func (s *Statement) all() bag {
	all := make(bag, len(s.frame)+len(s.values))
	for word, size := range s.frame {
		all[word] = size
	}
	for _, v := range s.values {
		all[v.text] = 1
	}
	return all
}

// Changes reports whether the statement says that something changed.
func (s *Statement) Changes() bool { return s.change }

// Keys returns the terms by which a later statement might refer back to this one.
func (s *Statement) Keys() (terms []string) {
	for _, v := range s.values {
		if v.kind == kindName || v.kind == kindAddress || strings.HasPrefix(v.kind, conceptMark) {
			terms = append(terms, v.text)
		}
	}
	terms = append(terms, s.object.words()...)
	slices.Sort(terms)
	return slices.Compact(terms)
}

// Replaces reports whether s names other's value as the one that it replaces.
func (s *Statement) Replaces(other *Statement, topic Topic) bool {
	if other.event {
		return false
	}
	held := other.all()
	for _, v := range s.values {
		if held[v.text] > 0 && topic.words[v.text] == 0 && !s.isFrameOf(v, other) {
			return false // the other one knows the new value already
		}
	}
	related := s.frame.with(other.frame).size() > s.replaced.with(other.frame).size()
	for word := range s.replaced.with(held) {
		isValue := slices.ContainsFunc(other.values, func(v value) bool { return v.text == word })
		switch {
		case other.replaced[word] > 0:
		case isValue && (related || !isNumber(word)), other.object[word] > 0 && topic.words[word] == 0:
			return true
		}
	}
	return false
}

// isFrameOf reports whether a shared name is what both statements are about, such as "Python", and not the new value.
func (s *Statement) isFrameOf(v value, other *Statement) bool {
	return v.kind == kindName && slices.ContainsFunc(s.values, func(o value) bool { return other.all()[o.text] == 0 })
}

// Compare reports whether newer contradicts older about the topic.
func Compare(older, newer *Statement, topic Topic) (Reason, bool) {
	if newer.Replaces(older, topic) {
		return Replaces, true
	}
	if older.event || newer.event || newer.additive && !newer.change {
		return "", false
	}
	shared := older.frame.with(newer.frame)
	asked := topic.words.with(older.all())
	common := asked.with(newer.all()).size()
	differ, agree := compareValues(older, newer, topic)
	if common == 0 || agree && !differ {
		return "", false
	}
	if newer.change {
		sameThing := common >= asked.size()/2 || shared.size() >= 2
		typed := slices.ContainsFunc(newer.values, value.isMeasure) && slices.ContainsFunc(older.values, value.isMeasure)
		brings := newer.all().size() > newer.all().with(older.all()).size()
		return Announces, sameThing && (differ || brings && !typed && common >= asked.size()*0.99)
	}
	smaller := min(older.frame.size(), newer.frame.size())
	if older.negative != newer.negative || common < topic.words.size()*0.4 {
		return "", false
	}
	if differ && shared.size() >= min(2, smaller) && (shared.size() >= 0.6*smaller || common >= 2 && common >= asked.size()*0.99) {
		return DiffersInKind, !older.isAboutAnother(newer)
	}
	return DiffersInKind, sameSubject(older, newer) && older.subject.with(topic.words).size() >= 0.6*topic.words.size() &&
		len(older.object) > 0 && len(newer.object) > 0 && older.object.with(newer.object).size() < 0.4*min(older.object.size(), newer.object.size())
}

func (v value) isMeasure() bool {
	return v.kind != kindName && v.kind != kindAddress && !strings.HasPrefix(v.kind, conceptMark)
}

func sameSubject(a, b *Statement) bool {
	both := a.subject.with(b.subject).size()
	return both > 0 && both >= 0.75*max(a.subject.size(), b.subject.size())
}

// isAboutAnother tells "staging port is 8443" from "production port is 443": each subject has a word of its own.
func (s *Statement) isAboutAnother(other *Statement) bool {
	mine, theirs := s.lead(), other.lead()
	return len(mine) > 0 && len(theirs) > 0 && mine.with(other.all()).size() < mine.size() && theirs.with(s.all()).size() < theirs.size()
}

// lead returns the words that say what the statement is about.
func (s *Statement) lead() bag {
	if len(s.subject) > 0 {
		return s.subject
	}
	return s.opening
}

// compareValues looks at each kind of value that both statements give.
func compareValues(older, newer *Statement, topic Topic) (differ, agree bool) {
	of := func(s *Statement, kind string) (texts []string) {
		for _, v := range s.values {
			// A product of a known kind may be replaced by one that the vocabulary lacks.
			if (v.kind == kind || !v.isMeasure() && kind == kindName) && topic.words[v.text] == 0 {
				texts = append(texts, v.text)
			}
		}
		return texts
	}
	for _, v := range newer.values {
		kind := v.kind
		if !v.isMeasure() {
			kind = kindName
		}
		old, fresh := of(older, kind), of(newer, kind)
		if len(old) == 0 || len(fresh) == 0 {
			continue
		}
		lacks := func(texts []string) func(string) bool {
			return func(text string) bool { return !slices.Contains(texts, text) }
		}
		if slices.ContainsFunc(fresh, lacks(old)) && slices.ContainsFunc(old, lacks(fresh)) && (kind == kindName || !slices.Contains(old, fresh[0])) {
			differ = true
		} else {
			agree = true
		}
	}
	return differ, agree
}

// Agree reports whether two statements give the same value for the topic.
func Agree(a, b *Statement, topic Topic) bool {
	differ, agree := compareValues(a, b, topic)
	return agree && !differ
}
