// Package conflict decides whether two statements give different values for the
// same thing. It reads wording only; which is newer is for the caller's dates to
// say, unless one statement names what it replaces.
package conflict

import (
	"maps"
	"slices"
	"strings"

	"github.com/recall/recall/internal/lexicon"
)

const maxStatementBytes = 600

// Statement is one sentence, taken apart.
type Statement struct {
	Text string

	words    bag     // its content words and concepts, those of its values too
	under    bag     // those of what it stands under
	clauses  []bag   // those of each clause
	subject  bag     // those before a copula, if it has one
	object   bag     // those of the clause after it
	replaced bag     // the words and values that it says were replaced
	values   []value // without those
	present  bool    // it stresses that it holds now
	change   bool    // it says that something changed
	event    bool    // it records one occasion
	additive bool    // it adds to or confirms another
	spoken   bool    // it is a turn in a conversation, where little is said to settle a fact
	negative bool
	chinese  bool // so that no capital marks its names
}

// Setting is what a sentence's surroundings add to it.
type Setting struct {
	Header string // of its table
	Under  string // the heading or list item that it stands under
	Spoken bool   // it is a turn in a conversation
}

// Read takes a sentence apart.
func Read(text string, setting Setting, vocabulary *lexicon.Vocabulary) *Statement {
	body := withoutLogPrefix(text)
	s := lexicon.Parse(body)
	concepts := vocabulary.Find(s)
	st := &Statement{Text: text, chinese: s.Chinese(), spoken: setting.Spoken, present: s.Has(lexicon.Present), change: s.Has(lexicon.Change), additive: s.Has(lexicon.Additive)}
	values := readValues(s, concepts)
	function, light, changing := s.Mask(lexicon.Filler), s.Mask(lexicon.Light), s.Mask(lexicon.Change)
	st.change = markShifts(s, values, changing) || st.change
	old := replacedWords(s, st.change)
	for i, present := range s.Mask(lexicon.Present) {
		changing[i] = changing[i] || present && (light[i] || s.Words[i].Wide())
	}
	for _, v := range values {
		for i := v.From; i < v.To; i++ {
			function[i], light[i] = v.kind != kindName, false
		}
	}
	content := func(i int) bool { return !s.Words[i].Stop && !function[i] && !light[i] && !changing[i] }
	collect := func(from, to int, except lexicon.Range) bag {
		return newBag(s, concepts, func(i int) bool { return i >= from && i < to && content(i) && (i < except.From || i >= except.To) })
	}

	st.words = collect(0, len(s.Words), lexicon.Range{})
	maps.Copy(st.words, wordsOf(setting.Header, vocabulary))
	st.under = wordsOf(setting.Under, vocabulary)
	for _, m := range concepts {
		// In a bare "I moved to Lisbon" the words of change are all that say what changed.
		if slices.Contains(changing[m.From:m.To], true) && len(s.Words)-m.To <= 3 && m.From == 0 {
			st.words[conceptMark+m.Concept.Name] = 1
		}
	}
	for from, i := 0, 1; i <= len(s.Words); i++ {
		if i == len(s.Words) || opensClause(s, i) || s.Words[i].Text == "and" {
			st.clauses, from = append(st.clauses, collect(from, i, lexicon.Range{})), i
		}
	}
	st.replaced = newBag(s, nil, func(i int) bool { return old[i] && content(i) })
	for _, v := range values {
		if old[v.From] {
			st.replaced[v.text] = 1
			continue
		}
		from, to := clauseStart(s, v.From), clauseEnd(s, v.To-1)
		if v.clause = collect(from, to, v.Range); len(v.clause) == 0 && from > 0 {
			from = clauseStart(s, from-1)
			v.clause = collect(from, to, v.Range)
		}
		v.words = collect(v.From, v.To, lexicon.Range{})
		subjectEnd := v.From
		if i := slices.Index(changing[from:v.From], true); i > 0 {
			subjectEnd = from + i
		}
		if v.before = collect(from, subjectEnd, v.Range); v.class != nil {
			v.clause[conceptMark+v.class.Name] = 1
		}
		st.values = append(st.values, v)
	}
	st.change = st.change || len(st.replaced) > 0
	if link, ok := copula(s); ok {
		st.subject, st.object = collect(0, link.From, link), collect(link.To, clauseEnd(s, link.To), link)
	}
	st.event = !st.Changes() && isEvent(s, body, values)
	for _, w := range s.Words {
		st.negative = st.negative || w.Term == "not" || slices.Contains([]string{"no", "never", "不", "没", "禁"}, w.Text)
		if slices.Contains([]string{"you", "your", "你", "您"}, w.Text) && !st.change {
			st.event = true // said to someone, on one occasion
		}
	}
	return st
}

// copula finds the first "is", or the colon or cell border that stands for one.
func copula(s *lexicon.Sentence) (first lexicon.Range, ok bool) {
	for i := 1; i < len(s.Words) && !ok; i++ {
		first, ok = lexicon.Range{From: i, To: i}, strings.ContainsAny(gapBefore(s, i), ":：=|")
	}
	for _, r := range s.Matches(lexicon.Copula) {
		if r.From > 0 && r.To < len(s.Words) && (!ok || r.From < first.From) {
			first, ok = r, true
		}
	}
	return first, ok
}

// markShifts finds a change by its form, whatever its verb: "trimmed to four weeks", "has been resited to", 压到5分钟.
func markShifts(s *lexicon.Sentence, values []value, changing []bool) (found bool) {
	for i := 2; i < len(s.Words)-1; i++ {
		verb := s.Words[i-1]
		measured := slices.ContainsFunc(values, func(v value) bool { return v.From == i+1 && v.kind != kindName })
		ranged := slices.ContainsFunc(values, func(v value) bool { return v.To <= i && v.To >= i-1 })
		limit := slices.Contains([]string{"limited", "capped", "restricted", "fixed", "amounted", "达", "直", "截", "不", "收", "到"}, verb.Text)
		switch word := s.Words[i].Text; {
		case ranged || limit:
		case (word == "到" || word == "至") && measured && verb.Wide(),
			word == "to" && strings.HasSuffix(verb.Text, "ed") && (measured && s.Words[i-2].Text != "is" || s.Words[i-2].Text == "been"):
			changing[i-1], changing[i], found = true, true, true
		}
	}
	return found
}

// replacedWords marks the old value in "moved from X to Y", "Y (was X)" and 不再用X.
func replacedWords(s *lexicon.Sentence, changes bool) []bool {
	old, changing := make([]bool, len(s.Words)), s.Mask(lexicon.Change)
	for _, r := range s.Matches(lexicon.Replaced) {
		lead := s.Words[r.From]
		aside := strings.HasSuffix(s.Text[:lead.Start], "(") || strings.HasSuffix(s.Text[:lead.Start], "（")
		// "from", "was" and 从 have other uses, so they count only in a sentence about a change.
		switch {
		case lead.Text == "was" && (r.From == 0 || !opensClause(s, r.From)),
			lead.Text == "stop" && r.From > 0,
			!changes && !aside && lead.Text != "stop" && lead.Text != "was",
			r.From > 0 && lead.Text == "由" && changing[r.From-1], // 改由 brings in the new value
			r.To < len(s.Words) && slices.Contains([]string{"by", "to", "now"}, s.Words[r.To].Text):
			continue
		}
		for i, end := r.To, clauseEnd(s, r.To-1); i < end && i < r.To+8; i++ {
			if changing[i] || slices.Contains([]string{"to", "with", "for", "by", "and", "because", "as", "in", "on", "到", "至"}, s.Words[i].Text) {
				break
			}
			old[i] = true
		}
	}
	for _, r := range s.Matches(lexicon.Departed) {
		for i := clauseStart(s, r.From); i < r.From && r.From-i <= 4; i++ {
			old[i] = true
		}
	}
	return old
}

func isEvent(s *lexicon.Sentence, text string, values []value) bool {
	if len(s.Words) == 0 || s.Has(lexicon.Event) || len(values) > 0 && values[0].From == 0 && values[0].kind == kindDate {
		return true
	}
	// A date, a count and a past tense make a record of one day.
	if len(values) > 1 && slices.ContainsFunc(values, func(v value) bool { return v.kind == kindDate }) &&
		slices.ContainsFunc(values, func(v value) bool { return v.kind != kindDate && v.kind != kindName }) {
		for i := 1; i < len(s.Words)-1; i++ {
			if isPastAction(s, i) {
				return true
			}
		}
	}
	// English: the first verb is in the past, with no "is" to make it a state.
	for i, w := range s.Words[:min(len(s.Words)-1, 4)] {
		if slices.Contains([]string{"is", "are", "be"}, w.Text) {
			break
		}
		if isPastAction(s, i) {
			return true
		}
	}
	// Chinese: 了 in the clause that holds the first value.
	for from := 0; from < len(s.Words); {
		end := clauseEnd(s, from)
		if len(values) == 0 || values[len(values)-1].From < end {
			return strings.Contains(text[s.Words[from].Start:s.Words[end-1].End], "了")
		}
		from = end
	}
	return false
}

// isPastAction tells "billed 40 hours" and "Ada ran the demo" from "shared tracks" and "files stored on disk".
func isPastAction(s *lexicon.Sentence, i int) bool {
	w, next := s.Words[i], s.Words[i+1]
	irregular := !w.Wide() && w.Whole == "" && len(w.Text) < 7 && !strings.HasPrefix(w.Text, w.Term[:max(1, len(w.Term)-1)])
	settles := slices.Contains([]string{"decided", "agreed", "chose", "picked", "estimated", "preferred", "planned", "based", "kept"}, w.Text)
	if !irregular && !strings.HasSuffix(w.Text, "ed") && w.Text != "was" || settles || w.Term == "not" {
		return false
	}
	if i == 0 || strings.Contains(gapBefore(s, i), ":") {
		return next.Stop || next.Capital || isNumber(next.Text)
	}
	actor := s.Words[i-1]
	passive := slices.Contains([]string{"on", "in", "at", "by", "for", "with", "as", "via", "through"}, next.Text)
	return slices.Contains([]string{"i", "we", "he", "she", "they", "just"}, actor.Text) || !actor.Stop && !passive
}
