package conflict

import (
	"math"
	"slices"
	"strings"

	"github.com/recall/recall/internal/model"
)

// Pair is two statements, of which the newer may have replaced the older.
type Pair struct {
	Older, Newer *Statement
	// Rarity rates a term in the tree from 0 to 1.
	Rarity func(term string) float64
	// Asked reports a term of the question, if there is one.
	Asked func(term uint32) bool
	// Answers says how much of it the lesser of the two holds, from 0 to 1.
	Answers float64
}

// Shared returns the terms of the index that both statements hold, which Rarity will be asked about.
func (p Pair) Shared() (terms []string) {
	for i := range p.Older.words {
		if w := &p.Older.words[i]; !w.made && !w.common && p.Newer.holds(w) > 0 {
			terms = append(terms, w.term)
		}
	}
	return terms
}

// IsBare reports a statement of a few words, with no code.
func (s *Statement) IsBare() bool {
	const few = 4
	return s.size < few && !s.Code && !strings.Contains(s.Text, "`")
}

// IsLabel reports a few words that only lead to what follows, such as "Steps (3):".
func (s *Statement) IsLabel() bool {
	text := strings.TrimRight(s.Text, "*_")
	return s.IsBare() && s.subject == 0 && (strings.HasSuffix(text, ":") || strings.HasSuffix(text, "："))
}

// Features is a list that leaves out what is 0.
type Features []model.Feature

// Add appends a feature.
func (f *Features) Add(name string, value float64) {
	if value != 0 {
		*f = append(*f, model.Feature{Name: name, Value: value})
	}
}

// A side is a statement, and how far the other holds each of its words.
type side struct {
	*Statement
	held [mostWords]float64
}

func sideOf(s, other *Statement) *side {
	one := &side{Statement: s}
	for i := range s.words {
		one.held[i] = other.holds(&s.words[i])
	}
	return one
}

// share returns how much of the wanted words the other holds, and how much they weigh.
func (s *side) share(wanted func(*word) bool) (share, size float64) {
	for i := range s.words {
		if w := &s.words[i]; wanted(w) {
			share, size = share+w.weight*s.held[i], size+w.weight
		}
	}
	return share / max(size, 0.1), size
}

// Describe measures whether the two speak of one thing, whether they give it different values, and how each is put.
func (p Pair) Describe(f *Features) {
	older, newer, is := sideOf(p.Older, p.Newer), sideOf(p.Newer, p.Older), model.Is
	alike := p.addSubject(f, older, newer)
	differ := p.addValues(f, older, newer, alike)
	addNews(f, older, newer)
	replaced := p.Replaced()
	f.Add("names the old value", replaced)
	f.Add("names the old value, in like words", replaced*alike)
	f.Add("the older tells of the change", Pair{Older: p.Newer, Newer: p.Older}.Replaced())
	f.Add("announces a change", is(newer.change))
	f.Add("announces a change, in like words", is(newer.change)*alike)
	f.Add("announces another value", is(newer.Changes())*differ)
	f.Add("says now", is(newer.present))
	f.Add("both answer, and one announces a change", is(newer.Changes() && !older.Changes())*p.Answers)
	f.Add("the older announces a change", is(older.Changes()))
	f.Add("adds or confirms", is(newer.additive))
	f.Add("the older is a record", is(older.event))
	f.Add("the newer is a record", is(newer.event && !newer.change))
	f.Add("two records", is(older.event && newer.event))
	f.Add("two records with other amounts", is(older.event && newer.event && !newer.change)*differ)
	f.Add("one is negated", is(older.negative != newer.negative))
	f.Add("one is negated, in like words", is(older.negative != newer.negative)*alike*alike)
	f.Add("spoken", is(older.Spoken || newer.Spoken))
	f.Add("other labels", is(older.Label != "" && newer.Label != "" && older.Label != newer.Label))
	f.Add("points to a note", is(strings.Contains(older.Text, ".md"))+is(strings.Contains(newer.Text, ".md")))
	f.Add("holds a link", is(strings.Contains(older.Text, "]("))+is(strings.Contains(newer.Text, "](")))
	f.Add("code", is(older.Code)+is(newer.Code))
	f.Add("two rows", is(older.Row && newer.Row))
	f.Add("length of the older", math.Log1p(older.size))
	f.Add("length of the newer", math.Log1p(newer.size))
}

func (p Pair) isAsked(w *word) bool { return p.Asked != nil && p.Asked(w.hash) }

// addSubject measures what the two have in common, and returns how alike their words are, from 0 to 1.
func (p Pair) addSubject(f *Features, older, newer *side) (alike float64) {
	all := func(*word) bool { return true }
	ofOlder, _ := older.share(all)
	ofNewer, _ := newer.share(all)
	alike = math.Sqrt(ofOlder * ofNewer)
	var rare, rarest float64
	for i := range older.words {
		if w := &older.words[i]; !w.made && !w.common && older.held[i] > 0 {
			rarity := w.weight * older.held[i] * p.Rarity(w.term)
			rare, rarest = rare+rarity, max(rarest, rarity)
		}
	}
	f.Add("words of the older", ofOlder)
	f.Add("words of the newer", ofNewer)
	f.Add("rare words in common", math.Log1p(rare))
	f.Add("rarest word in common", rarest)
	f.Add("nearly the same words", max(0, min(ofOlder, ofNewer)-0.7)/0.3)

	halves := func(s *side) (subject, rest float64) {
		subject, _ = s.share(func(w *word) bool { return w.at < s.subject })
		rest, _ = s.share(func(w *word) bool { return w.at >= s.subject })
		return subject, rest
	}
	olderSubject, olderRest := halves(older)
	newerSubject, newerRest := halves(newer)
	f.Add("same subject", olderSubject*newerSubject)
	f.Add("same subject, other end", olderSubject*newerSubject*(1-max(olderRest, newerRest)))
	f.Add("either subject is shared", max(olderSubject, newerSubject))
	f.Add("other subjects", model.Is(older.subject > 0 && newer.subject > 0 && olderSubject+newerSubject == 0))
	f.Add("subjects that differ in a word", min(olderSubject, newerSubject)*(1-max(olderSubject, newerSubject)))
	sameHeading := len(older.Heading) > 0 && slices.Equal(older.Heading, newer.Heading)
	f.Add("same heading", model.Is(sameHeading))
	f.Add("like words under other headings", model.Is(len(older.Heading) > 0 && len(newer.Heading) > 0 && !sameHeading)*alike*alike)
	f.Add("bare values under one heading", model.Is(sameHeading)/(1+max(older.size, newer.size)/2))
	return alike
}

// addNews measures what each says that the other does not: where it stands, and whether the other's file knows of it.
func addNews(f *Features, older, newer *side) {
	olderQualifier, olderEnd, olderKnown := older.own(newer.File)
	newerQualifier, newerEnd, newerKnown := newer.own(older.File)
	f.Add("each has a qualifier of its own", min(olderQualifier, newerQualifier))
	f.Add("each has an end of its own", min(olderEnd, newerEnd))
	f.Add("only their ends differ", min(olderEnd, newerEnd)*(1-max(olderQualifier, newerQualifier)))
	f.Add("the older's file knows the new words", newerKnown)
	f.Add("the newer's file has the old words", olderKnown)
	isKnown := func(s, other *side) bool {
		return slices.ContainsFunc(s.values, func(v *value) bool { return !v.old && v.isMeasured() && other.File.has(v.hash) && !other.gives(v) })
	}
	f.Add("the older's file has the new amount", model.Is(isKnown(newer, older)))
	f.Add("the newer's file has the old amount", model.Is(isKnown(older, newer)))
}

// own weighs the words that the other's text lacks: those before a shared one and those after all, each up to 1, and the share that a file has.
func (s *side) own(file *TermSet) (qualifier, end, known float64) {
	for i := range s.words {
		switch w := &s.words[i]; {
		case w.made || w.old:
		case s.held[i] == 1:
			qualifier, end = qualifier+end, 0
		default:
			end, known = end+w.weight, known+w.weight*model.Is(file.has(w.hash))
		}
	}
	return min(qualifier, 1), min(end, 1), known / max(qualifier+end, 0.1)
}
