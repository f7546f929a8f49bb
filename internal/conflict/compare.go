package conflict

import (
	"maps"
	"slices"

	"github.com/recall/recall/internal/lexicon"
)

// Reason says how two statements were found to conflict.
type Reason string

// The reasons, surest first.
const (
	Replaces  Reason = "names what it replaces"
	Announces Reason = "announces a change"
	Differs   Reason = "gives another value"
)

// Topic is what a question asks about. Only statements that share it are compared.
type Topic struct{ words bag }

// NewTopic takes the words of a question for which keep holds, and some more terms. Words
// that none of the statements has are left out: they can tell no two of them apart.
func NewTopic(s *lexicon.Sentence, concepts []lexicon.Mention, keep func(word int) bool, more []string, among []*Statement) Topic {
	words := newBag(s, concepts, keep)
	for _, term := range more {
		words[term] = 1
	}
	maps.DeleteFunc(words, func(word string, _ float64) bool {
		return !slices.ContainsFunc(among, func(st *Statement) bool { return st.words[word]+st.under[word] > 0 })
	})
	return Topic{words}
}

// Share returns how much of the topic a statement touches, from 0 to 1.
func (t Topic) Share(s *Statement) float64 {
	return min(t.words.overlap(s.words)+t.words.overlap(s.under), t.words.size()) / max(t.words.size(), pairSize)
}

// Changes reports whether the statement says that something changed.
func (s *Statement) Changes() bool { return s.change || s.present }

// Keys returns the terms by which a later statement might refer back to this one: its values, and their likes.
func (s *Statement) Keys() []string {
	terms := s.object.terms()
	for _, v := range s.values {
		if v.kind == kindName {
			terms = append(terms, v.terms...)
		}
	}
	slices.Sort(terms)
	for _, v := range s.values {
		for i := 0; v.class != nil && i < len(v.class.Wordings); i++ {
			if w := v.class.Wordings[i]; w.Instance && len(w.Terms()) == 1 {
				terms = append(terms, w.Terms()[0])
			}
		}
	}
	return slices.Compact(terms)
}

// Replaces reports whether s names other's value as the one that it replaces.
func (s *Statement) Replaces(other *Statement, topic Topic) bool {
	isNews := func(v value) bool { return !other.gives(v) }
	if len(s.values) > 0 && !slices.ContainsFunc(s.values, isNews) || other.replaced.overlap(s.replaced) > 0 {
		return false // the other one knows of the change already
	}
	related := s.words.overlap(other.words) > s.replaced.overlap(other.words)
	for _, v := range other.values {
		named := s.replaced[v.text] > 0 || slices.ContainsFunc(v.terms, func(term string) bool { return s.replaced[term] > 0 })
		if named && (related || v.kind == kindName && !other.event) {
			return true
		}
	}
	return !other.event && s.replaced.with(other.object).size() > s.replaced.with(other.object).overlap(topic.words)
}

// gives reports whether the statement has the same value, in full or by a part of a name.
func (s *Statement) gives(v value) bool { return slices.ContainsFunc(s.values, v.equals) }

// Compare reports whether newer contradicts older about the topic.
func Compare(older, newer *Statement, topic Topic) (Reason, bool) {
	asked := topic.words.with(older.words)
	switch common := asked.overlap(newer.words); {
	case newer.Replaces(older, topic):
		return Replaces, true
	case common > 0 && displaces(older, newer, topic):
		return Replaces, true
	case older.event || newer.event || newer.additive && !newer.change:
		return "", false
	case common == 0:
		return Announces, newer.Changes() && slices.ContainsFunc(rivalries(older, newer, topic), rivalry.areOneKind)
	case newer.Changes() && announces(older, newer, topic, common/asked.size()):
		return Announces, true
	case older.negative != newer.negative, older.standsApart(newer, topic), newer.standsApart(older, topic):
		return "", false
	}
	return Differs, slices.ContainsFunc(rivalries(older, newer, topic), func(r rivalry) bool { return r.fillOneSlot(topic) }) ||
		redefines(older, newer, topic)
}

// displaces recognises a change told as a story, with no set phrase: one clause speaks of
// the old answer, and another gives the topic a new one. "Kerrow let us down; Mossop does the transport."
func displaces(older, newer *Statement, topic Topic) bool {
	answer, named := older.answer(topic)
	if len(answer) == 0 || older.event || older.Changes() || older.spoken || newer.spoken || newer.additive || len(newer.clauses) > 3 {
		return false
	}
	asked := older.words.with(topic.words)
	recalls := func(clause bag) bool { return clause.overlap(answer) > 0 }
	answersAnew := func(clause bag) bool {
		newName := slices.ContainsFunc(newer.values, func(v value) bool {
			return v.kind == kindName && !older.gives(v) && clause.overlap(v.words) > 0
		})
		return !recalls(clause) && clause.overlap(asked) > 0 && clause.size()-clause.overlap(older.words) >= 1 && (newName || !named)
	}
	return slices.ContainsFunc(newer.clauses, recalls) && slices.ContainsFunc(newer.clauses, answersAnew)
}

// answer returns the name that a statement gives for the topic or, if it is a short Chinese one, its other words.
func (s *Statement) answer(topic Topic) (words bag, named bool) {
	const longest = 4
	words = make(bag)
	for _, v := range s.values {
		if v.kind != kindName {
			return nil, false
		}
		if !topic.names(v) {
			maps.Copy(words, v.words)
		}
	}
	if named = len(words) > 0; !named && s.chinese && s.words.size() <= longest+topic.words.overlap(s.words) {
		maps.Copy(words, s.words)
	}
	maps.DeleteFunc(words, func(word string, _ float64) bool { return topic.words[word] > 0 })
	return words, named
}

// standsApart reports whether s lies under a heading that was asked for, and other under one that lacks it:
// "Timeout" under Staging and under Production.
func (s *Statement) standsApart(other *Statement, topic Topic) bool {
	for word := range s.under.with(topic.words) {
		if len(other.under) > 0 && other.under[word]+other.words[word]+s.words[word] == 0 {
			return true
		}
	}
	return false
}

// announces takes the share of what the older statement has of the topic that the newer has too.
func announces(older, newer *Statement, topic Topic, share float64) bool {
	rivals := rivalries(older, newer, topic)
	if slices.ContainsFunc(rivals, func(r rivalry) bool {
		return !r.aboutTwoThings() && (r.older.kind != kindName || share >= 0.5) || older.words.overlap(newer.words) >= 2 && share >= 0.5
	}) {
		return true
	}
	// A value that is no number and no capitalised name, as most Chinese ones are.
	measured := func(v value) bool { return v.kind != kindName }
	return newer.change && !newer.spoken && len(rivals) == 0 && !Agree(older, newer, topic) && share >= 0.5 && newer.words.size() > newer.words.overlap(older.words) &&
		!slices.ContainsFunc(newer.values, measured) && (share == 1 || len(older.values)+len(newer.values) == 0 || older.words.overlap(newer.words) >= 2)
}

// redefines recognises "X is A" against "X is B", where X is what was asked.
func redefines(older, newer *Statement, topic Topic) bool {
	subject := older.subject.with(newer.subject)
	return subject.size() > 0 && subject.size() >= 0.75*max(older.subject.size(), newer.subject.size()) &&
		subject.overlap(topic.words) >= 0.6*topic.words.size() && !older.spoken && !newer.spoken && !Agree(older, newer, topic) &&
		len(older.object) > 0 && len(newer.object) > 0 && max(older.object.size(), newer.object.size()) <= 4 &&
		older.object.overlap(newer.object) < 0.5*min(older.object.size(), newer.object.size())
}

// A rivalry is two values of one kind, each of which the other statement lacks.
type rivalry struct{ older, newer value }

func rivalries(older, newer *Statement, topic Topic) (found []rivalry) {
	for _, n := range newer.values {
		for _, o := range older.values {
			// In conversation a name is mostly who is spoken to or of.
			if chatter := (older.spoken || newer.spoken) && o.kind == kindName && o.class == nil; o.kind == n.kind && !chatter && !older.gives(n) && !newer.gives(o) && (!topic.names(o) || !topic.names(n)) {
				found = append(found, rivalry{o, n})
			}
		}
	}
	return found
}

func (t Topic) names(v value) bool {
	return slices.ContainsFunc(v.terms, func(term string) bool { return t.words[term] > 0 })
}

// areOneKind reports two products that do the same job, where the newer statement says of nothing else that it has changed.
func (r rivalry) areOneKind() bool {
	return r.older.class != nil && r.older.class == r.newer.class && !r.aboutTwoThings()
}

// fillOneSlot reports whether the words around both values are nearly the same, and are what was asked.
func (r rivalry) fillOneSlot(topic Topic) bool {
	a, b := r.older.clause, r.newer.clause
	shared := a.with(b)
	if shared.overlap(topic.words) == 0 || r.aboutTwoThings() || topic.names(r.older) || topic.names(r.newer) {
		return false
	}
	smaller, larger := min(a.size(), b.size()), max(a.size(), b.size())
	if r.older.kind == kindName {
		return shared.size() >= 0.75*smaller && (shared.size() >= 2 || shared.size() >= 0.7*larger)
	}
	return shared.size() >= 0.5*smaller || shared.overlap(topic.words) >= 2
}

// aboutTwoThings tells "staging port is 8443" from "production port is 443": each has a word of its own before its value.
func (r rivalry) aboutTwoThings() bool {
	own := func(v, other value) bool { return v.before.size()-v.before.overlap(other.clause) >= 1 }
	return own(r.older, r.newer) && own(r.newer, r.older)
}

// Agree reports whether two statements give the same value for the topic.
func Agree(a, b *Statement, topic Topic) bool {
	return len(rivalries(a, b, topic)) == 0 && slices.ContainsFunc(a.values, func(v value) bool { return b.gives(v) && !topic.names(v) })
}
