package route

import (
	"cmp"
	"slices"
	"strings"

	"github.com/recall/recall/internal/lexicon"
)

// Prompt is what a prompt's wording says, before the index is asked. Each string
// holds the words that gave the sign, and is empty if there was none.
type Prompt struct {
	sentence *lexicon.Sentence

	chat, general, impersonal string
	self, team, aboutMe       string
	recall, past, thisProject string
	projectFacet, personFacet string
	refers, overview          string
	onlyPerson                bool // it has no subject but facets of a person
	asks                      bool
	order, standalone         string
	subject                   []bool // by word: it is what the prompt is about, and no facet of a project
	keywords                  bool   // it is a few words and no sentence
}

// Read finds the signs in a prompt, given the concepts that it mentions.
func Read(s *lexicon.Sentence, concepts []lexicon.Mention) *Prompt {
	p := &Prompt{sentence: s}
	first := func(list lexicon.List, unless []bool) string {
		for _, r := range s.Matches(list) {
			if unless == nil || !unless[r.From] {
				return s.Quote(r)
			}
		}
		return ""
	}
	p.general, p.impersonal = generalWording(s), first(lexicon.Impersonal, nil)
	p.refers, p.overview = first(lexicon.Refers, nil), first(lexicon.Overview, nil)
	p.team, p.aboutMe = first(lexicon.Team, nil), first(lexicon.AboutMe, nil)
	p.recall, p.past = cmp.Or(p.aboutMe, first(lexicon.Recall, nil)), first(lexicon.Past, nil)
	p.thisProject, p.standalone = first(lexicon.ThisProject, nil), first(lexicon.Standalone, nil)
	p.self = cmp.Or(first(lexicon.Self, either(s.Mask(lexicon.NotPersonal), s.Mask(lexicon.Team), quoted(s))), first(lexicon.Kin, quoted(s)))

	function := s.Mask(lexicon.Filler)
	for i, w := range s.Words {
		function[i] = function[i] || w.Stop
	}
	asks := s.Has(lexicon.Question) || s.Has(lexicon.Request)
	p.asks = asks || strings.ContainsAny(s.Text, "?？")
	p.keywords = !asks && (!slices.Contains(function, true) || len(function) == 2 && s.Joined(1)) && !strings.ContainsAny(s.Text, "?？,，")
	if chat := s.Mask(lexicon.Chat); !slices.Contains(either(chat, function), false) && (!asks || p.self+p.team == "") && p.hasChatWord(chat) {
		p.chat = s.Text
	}
	p.readFacets(concepts, either(function, s.Mask(lexicon.Light), s.Mask(lexicon.Plain), s.Mask(lexicon.Overview)))
	if p.self == "" {
		p.projectFacet = cmp.Or(p.projectFacet, p.overview)
	}
	p.order = p.readOrder()
	return p
}

// generalWording passes over "how do I" where it goes on as "how do I like".
func generalWording(s *lexicon.Sentence) string {
	recalls := s.Mask(lexicon.Recall)
	for _, r := range s.Matches(lexicon.General) {
		if !recalls[r.To-1] {
			return s.Quote(r)
		}
	}
	return ""
}

// hasChatWord keeps "today" on its own a search for that day.
func (p *Prompt) hasChatWord(chat []bool) bool {
	for i, w := range p.sentence.Words {
		if chat[i] && w.Text != "today" && w.Text != "tomorrow" {
			return true
		}
	}
	return len(chat) == 0
}

func (p *Prompt) readFacets(concepts []lexicon.Mention, empty []bool) {
	personal := make([]bool, len(empty))
	for _, m := range concepts {
		switch {
		case m.Wording.Instance:
		case m.Concept.Facet == lexicon.OfProject:
			p.projectFacet = cmp.Or(p.projectFacet, p.sentence.Quote(m.Range))
			for i := m.From; i < m.To; i++ {
				empty[i] = true
			}
		case m.Concept.Facet == lexicon.OfPerson || m.Concept.Facet == lexicon.Several:
			p.personFacet = cmp.Or(p.personFacet, p.sentence.Quote(m.Range))
			for i := m.From; i < m.To; i++ {
				personal[i] = true
			}
		}
	}
	p.onlyPerson = !slices.Contains(either(empty, personal), false)
	for _, no := range empty {
		p.subject = append(p.subject, !no)
	}
}

// SetAside says that some words name the project or a period, and so are not the prompt's subject.
func (p *Prompt) SetAside(words lexicon.Range) { clear(p.subject[words.From:words.To]) }

// asksHow tells "how do I deploy", which a project may answer, from "what is a deployment".
func (p *Prompt) asksHow() bool {
	return slices.ContainsFunc([]string{"how", "怎么", "如何"}, func(how string) bool { return strings.Contains(strings.ToLower(p.general), how) })
}

func (p *Prompt) hasSubject() bool { return slices.Contains(p.subject, true) }

func (p *Prompt) onlyFacets() bool { return p.projectFacet != "" && !p.hasSubject() }

// readOrder returns the verb of a work order.
func (p *Prompt) readOrder() string {
	s := p.sentence
	polite, start := s.Mask(lexicon.Polite), 0
	for start < len(polite) && polite[start] {
		start++
	}
	if start == len(polite) || p.recall != "" || p.chat != "" {
		return ""
	}
	// Chinese marks a question at any place, English only at the start.
	wide := s.Words[start].Wide()
	if wide && (s.Has(lexicon.Question) || s.Has(lexicon.Request)) {
		return ""
	}
	for _, r := range s.Matches(lexicon.Verb) {
		if r.From == start && (!wide || start > 0 || len(s.Words) > 4) {
			return s.Quote(r)
		}
	}
	for _, r := range s.Matches(lexicon.NounOrVerb) {
		if r.From == start && (start > 0 || p.takesObject(r.To)) {
			return s.Quote(r)
		}
	}
	// In English, any word before an article opens an order.
	if w := s.Words[start]; !wide && !w.Stop && !p.asks && !strings.HasSuffix(w.Text, "ed") && !strings.HasSuffix(w.Text, "ing") &&
		oneOf(wordAt(s, start+1), "the a an this these my our") {
		return w.Text
	}
	if last := len(s.Words) - 1; s.Words[last].Text == "吧" && !s.Has(lexicon.Question) && p.team == "" {
		return s.Quote(lexicon.Range{From: start, To: last + 1})
	}
	return ""
}

// takesObject reports whether a word that follows orders, and never follows a noun, comes soon after a verb.
func (p *Prompt) takesObject(after int) bool {
	words := p.sentence.Words[after:]
	markers := strings.Fields("a an the this that these those it them my our some all every to up back me 一 个 到 这 那 下")
	return len(words) > 0 && slices.Contains(markers, words[0].Text) ||
		len(words) > 2 && !words[0].Wide() && slices.ContainsFunc(words[1:], func(w lexicon.Word) bool { return slices.Contains(markers, w.Text) })
}

// GenericVerbs returns the verbs of an order that any order may have, such as "add".
func (p *Prompt) GenericVerbs() []lexicon.Range {
	if p.order == "" {
		return nil
	}
	return p.sentence.Matches(lexicon.GenericVerb)
}

// AsksProfile reports whether the prompt asks for nothing but one of the things that a profile holds.
func (p *Prompt) AsksProfile() bool {
	return p.personFacet != "" && p.self != "" && p.order == "" && p.onlyPerson
}

// Broad reports whether the prompt asks for the user's whole profile.
func (p *Prompt) Broad() bool { return p.aboutMe != "" }

// quoted marks the words between double quotes, which are material and not the user's own.
func quoted(s *lexicon.Sentence) []bool {
	mask := make([]bool, len(s.Words))
	inside, at := false, 0
	for i, w := range s.Words {
		for _, r := range s.Text[min(at, w.Start):w.Start] {
			inside = r == '“' || r == '「' || r != '”' && r != '」' && inside != (r == '"')
		}
		mask[i], at = inside, w.End
	}
	return mask
}

func either(masks ...[]bool) []bool {
	union := make([]bool, len(masks[0]))
	for _, mask := range masks {
		for i, set := range mask {
			union[i] = union[i] || set
		}
	}
	return union
}
