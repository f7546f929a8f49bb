// Package conflict decides whether two statements give different values for the
// same thing. It reads wording only; which is newer is for the caller's dates to
// say, unless one statement names what it replaces.
package conflict

import (
	"slices"
	"strings"

	"github.com/recall/recall/internal/calendar"
	"github.com/recall/recall/internal/lexicon"
)

const maxStatementBytes = 600

// Statement is one sentence, taken apart.
type Statement struct {
	Text string

	frame    bag     // its content words and concepts, without its values
	subject  bag     // those before a copula, if it has one
	opening  bag     // those before its first value
	object   bag     // those of the clause after it
	replaced bag     // the words and values that it says were replaced
	values   []value // without those
	change   bool    // it says that something changed
	event    bool    // it records one occasion
	additive bool    // it adds to or confirms another
	negative bool
}

// Split cuts a passage into sentences. Questions, which state nothing, are left out.
func Split(passage string) (sentences []string) {
	start := 0
	for i, r := range passage + "\n" {
		end := i + len(string(r))
		stops := r == '\n' && !isWrapped(passage, i) || strings.ContainsRune("。！？", r) ||
			strings.ContainsRune(".!?", r) && end < len(passage) && passage[end] == ' ' && !isAbbreviation(passage[start:i])
		if !stops {
			continue
		}
		sentence := strings.TrimSpace(passage[start:min(end, len(passage))])
		if asks := strings.HasSuffix(sentence, "?") || strings.HasSuffix(sentence, "？"); sentence != "" && !asks && len(sentence) <= maxStatementBytes {
			sentences = append(sentences, sentence)
		}
		start = min(end, len(passage))
	}
	return sentences
}

// isWrapped reports whether the line break at i only wraps a sentence.
func isWrapped(text string, i int) bool {
	next := strings.TrimLeft(text[min(i+1, len(text)):], " ")
	return i > 0 && next != "" && next[0] >= 'a' && next[0] <= 'z' && !strings.ContainsRune(".!?:", rune(text[i-1]))
}

func isAbbreviation(before string) bool {
	word := before[strings.LastIndexByte(before, ' ')+1:]
	return len(word) == 1 && word[0] > '9' || slices.Contains([]string{"Dr", "Mr", "Ms", "Mrs", "St", "vs", "e.g", "i.e"}, word)
}

// Read takes a sentence apart.
func Read(text string, vocabulary *lexicon.Vocabulary) *Statement {
	body := withoutLogPrefix(text)
	s := lexicon.Parse(body)
	concepts := vocabulary.Find(s)
	st := &Statement{Text: text, change: s.Has(lexicon.Change), additive: s.Has(lexicon.Additive)}
	old := replacedWords(s, st.change)
	values, isValue := readValues(s, concepts)
	function, light, changing := s.Mask(lexicon.Filler), s.Mask(lexicon.Light), s.Mask(lexicon.Change)
	content := func(i int) bool { return !s.Words[i].Stop && !function[i] && !light[i] && !changing[i] }
	collect := func(keep func(i int) bool) bag {
		return newBag(s, concepts, func(i int) bool { return content(i) && keep(i) })
	}

	st.frame = collect(func(i int) bool { return !isValue[i] })
	st.opening = collect(func(i int) bool { return len(values) > 0 && i < values[0].From })
	st.replaced = newBag(s, nil, func(i int) bool { return old[i] && content(i) })
	for _, v := range values {
		if old[v.From] {
			st.replaced[v.text] = 1
		} else {
			st.values = append(st.values, v)
		}
	}
	st.change = st.change || len(st.replaced) > 0
	if link, ok := copula(s); ok {
		end := clauseEnd(s, link.To)
		st.subject = collect(func(i int) bool { return i < link.From })
		st.object = collect(func(i int) bool { return i >= link.To && i < end })
	}
	st.event = !st.change && isEvent(s, body, values)
	st.negative = slices.ContainsFunc(s.Words, func(w lexicon.Word) bool {
		return w.Term == "not" || slices.Contains([]string{"no", "never", "不", "没", "禁"}, w.Text)
	})
	return st
}

// withoutLogPrefix drops the list marker and the stamp of a log line, which are no values.
func withoutLogPrefix(text string) string {
	text = strings.TrimLeft(text, "-*+> \t")
	if end := strings.IndexByte(text, ']'); strings.HasPrefix(text, "[") && end > 0 && end < 28 {
		return strings.TrimLeft(text[end+1:], "*: ")
	}
	if _, start, ok := calendar.Find(text[:min(len(text), 24)]); ok && start == 0 {
		if _, rest, labelled := strings.Cut(text, ": "); labelled && len(text)-len(rest) < 28 {
			return rest
		}
	}
	return text
}

// clauseEnd returns the first word after from that punctuation separates from it.
func clauseEnd(s *lexicon.Sentence, from int) int {
	for i := from + 1; i < len(s.Words); i++ {
		if gap := s.Text[min(s.Words[i-1].End, s.Words[i].Start):s.Words[i].Start]; strings.ContainsAny(gap, ",;:()，；：（）—") {
			return i
		}
	}
	return len(s.Words)
}

func copula(s *lexicon.Sentence) (first lexicon.Range, ok bool) {
	for _, r := range s.Matches(lexicon.Copula) {
		if r.From > 0 && r.To < len(s.Words) && (!ok || r.From < first.From) {
			first, ok = r, true
		}
	}
	return first, ok
}

// replacedWords marks the old value in "moved from X to Y", "Y (was X)" and 不再用X.
func replacedWords(s *lexicon.Sentence, changes bool) []bool {
	old, changing := make([]bool, len(s.Words)), s.Mask(lexicon.Change)
	for _, r := range s.Matches(lexicon.Replaced) {
		lead := s.Words[r.From]
		aside := strings.HasSuffix(s.Text[:lead.Start], "(") || strings.HasSuffix(s.Text[:lead.Start], "（")
		// "from", "was" and 从 have other uses, so they count only in a sentence about a change.
		switch {
		case lead.Text == "was" && !aside && clauseEnd(s, max(r.From-1, 0)) != r.From,
			lead.Text == "stop" && r.From > 0,
			!changes && !aside && lead.Text != "stop",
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
	return old
}

func isEvent(s *lexicon.Sentence, text string, values []value) bool {
	if len(s.Words) == 0 || s.Has(lexicon.Event) || len(values) > 0 && values[0].From == 0 && values[0].kind == kindDate {
		return true
	}
	// English: the first verb is in the past, with no "is" to make it a state.
	for i, w := range s.Words[:min(len(s.Words), 4)] {
		if slices.Contains([]string{"is", "are", "be"}, w.Text) {
			break
		}
		attributive := i > 0 && slices.Contains([]string{"a", "an", "the"}, s.Words[i-1].Text)
		irregular := !w.Wide() && w.Whole == "" && len(w.Text) < 7 && !strings.HasPrefix(w.Text, w.Term[:max(1, len(w.Term)-1)])
		settled := slices.Contains([]string{"decided", "agreed", "chose", "picked", "fixed", "estimated", "preferred", "planned"}, w.Text)
		if past := irregular || strings.HasSuffix(w.Text, "ed") || w.Text == "was"; past && !attributive && !settled && w.Term != "not" {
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
