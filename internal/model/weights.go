// Package model holds what cmd/fit learned from labelled cases, and applies it.
//
// Every model is linear, so a score is a list of named parts that a trace can show. The package
// knows no feature's meaning: rank and gate measure, and look their weights up by name.
package model

import (
	_ "embed"
	"fmt"
	"strconv"
	"strings"
	"sync"
)

// Weights is one fitted set of models.
type Weights struct {
	Relevance  Linear // how likely a passage is to answer, against the others
	Need       Linear // whether a call needs memory
	Order      Linear // the same for a work order
	Scope      Linear // whether that memory is a project's
	Single     Linear // whether the evidence singles out the project that leads
	Confidence Linear // whether a context holds what was asked for
	Offer      Linear // whether a passage matters to a prompt that did not ask for it
	Guard      Linear // whether a passage warns about a tool call
	Conflict   Linear // whether two statements give different answers to a question
	Stale      Linear // the same with no question
	Retired    Linear // whether a statement is stale because a later one does away with a name in it
	Promotion  Linear // whether the newer of two answers is the one wanted, though it scores lower
	Thresholds Linear
	Sense      Table // by number of a prompt's vector: what it says for memory, asked and unasked
	Wording    Table // by cue: what it says for memory, for a work order and for a project
	Manner     Table // by cue of a passage: what it says for a warning, and for a warning or a rule
	Acts       Table // by word of a tool call: what it says for a note that warns about the call
	Remarks    Table // the same by word of the note's sentence on the call
	Terms      Table // by term: a Term
}

// The thresholds, each as a share of the Span of the best score.
const (
	FileGap    = "file gap"    // a file that scores this much below the best is noise
	OrderGap   = "order gap"   // the same for a work order, which wants only what governs it
	PassageGap = "passage gap" // the same for a passage
)

// Eagerness names the thresholds of Offer, from the highest to the lowest.
var Eagerness = []string{"low", "normal", "high"}

// GuardThreshold names that of Guard.
const GuardThreshold = "tool call"

// Span is the range of scores below the best. A stray word scores about 0, but the best may too.
func Span(best float64) float64 { return max(best, 6) }

// Term is what is known of a term from other trees.
type Term struct {
	Worth  float64 // how often an answer repeats it from the question, as a multiple of the usual
	Spread float64 // the share of trees that use it
}

// Term looks a term up. One that is not listed is of the usual worth, and particular to its tree.
func (w *Weights) Term(term string) Term {
	values := [2]float64{1, 0}
	w.Terms.Read(term, values[:])
	return Term{values[0], values[1]}
}

// HasMeaning reports whether the weights are those for a search with the embedding model.
func (w *Weights) HasMeaning() bool { return w.Relevance.Of("meaning") != 0 }

var (
	//go:embed weights.txt
	fitted string
	//go:embed weights_meaning.txt
	fittedWithMeaning string
)

// Fitted returns the weights that are built in for a search by words.
var Fitted = sync.OnceValue(func() *Weights { return mustParse(fitted) })

// FittedWithMeaning returns those for a search with the embedding model. Their file leaves out what no vector changes.
var FittedWithMeaning = sync.OnceValue(func() *Weights {
	w, words := mustParse(fittedWithMeaning), Fitted()
	w.Wording, w.Manner, w.Terms = words.Wording, words.Manner, words.Terms
	return w
})

func mustParse(text string) *Weights {
	w, err := Parse(text)
	if err != nil {
		panic(err) // a test reads the same text
	}
	return w
}

const version = "recall weights 1"

// A section of the file is a linear model or a table.
type section struct {
	name, about string
	linear      *Linear
	table       *Table
}

func (w *Weights) sections() []section {
	return []section{
		{name: "relevance", about: "the log of a passage's odds of being the answer", linear: &w.Relevance},
		{name: "need", about: "above 0, a call needs memory", linear: &w.Need},
		{name: "order", about: "above 0, memory holds something that governs a work order", linear: &w.Order},
		{name: "scope", about: "above 0, that memory is a project's", linear: &w.Scope},
		{name: "single", about: "above 0, the evidence singles out the project that leads", linear: &w.Single},
		{name: "confidence", about: "the log of the odds that the context holds what was asked for", linear: &w.Confidence},
		{name: "offer", about: "the log of the odds that the best passage matters to a prompt", linear: &w.Offer},
		{name: "guard", about: "the log of the odds that it warns about a tool call", linear: &w.Guard},
		{name: "conflict", about: "above 0, two statements are named as different answers to a question", linear: &w.Conflict},
		{name: "stale", about: "the same with no question, for a write and for the doctor", linear: &w.Stale},
		{name: "retired", about: "above 0, a statement is stale because a later one does away with a name in it", linear: &w.Retired},
		{name: "promotion", about: "above 0, the newer of two answers goes first, though it scores lower", linear: &w.Promotion},
		{name: "thresholds", about: "gaps below the best score, as shares of it; and the log odds above which the hook speaks", linear: &w.Thresholds},
		{name: "sense", about: "number of a prompt's vector, and its weight for: a call needs memory, the hook has a note", table: &w.Sense},
		{name: "wording", about: "cue, and its weight for: needs memory, is a work order, is about a project", table: &w.Wording},
		{name: "manner", about: "cue of a passage, and its weight for: is a warning, is a warning or a rule", table: &w.Manner},
		{name: "acts", about: "word of a tool call, and its weight for: a note warns about the call", table: &w.Acts},
		{name: "remarks", about: "word of a note's sentence on a tool call, and its weight for: is a warning about the call", table: &w.Remarks},
		{name: "terms", about: "term, its worth in a question, and the share of trees that use it", table: &w.Terms},
	}
}

// Format writes the weights file, with a comment that says where it came from.
func (w *Weights) Format(source string) string {
	var text strings.Builder
	text.WriteString(version + "\n")
	for line := range strings.Lines(source) {
		text.WriteString("# " + strings.TrimSuffix(line, "\n") + "\n")
	}
	for _, s := range w.sections() {
		fmt.Fprintf(&text, "\n[%s] %s\n", s.name, s.about)
		if s.table != nil {
			text.WriteString(string(*s.table))
			continue
		}
		for _, weight := range *s.linear {
			text.WriteString(weight.Name + "\t" + format(weight.Value, 3) + "\n")
		}
	}
	return text.String()
}

// Parse reads what Format wrote.
func Parse(text string) (*Weights, error) {
	if !strings.HasPrefix(text, version+"\n") {
		return nil, fmt.Errorf("the weights file does not start with %q; write it again with cmd/fit", version)
	}
	w := new(Weights)
	for _, s := range w.sections() {
		_, rest, found := strings.Cut(text, "\n["+s.name+"] ")
		if !found {
			return nil, fmt.Errorf("the weights file has no section [%s]; write it again with cmd/fit", s.name)
		}
		body := rest[strings.IndexByte(rest, '\n')+1:]
		if end := strings.Index(rest, "\n\n"); end >= 0 {
			body = body[:end+1-(len(rest)-len(body))]
			text = rest[end:]
		}
		if s.table != nil {
			*s.table = Table(body)
			continue
		}
		for line := range strings.Lines(body) {
			name, number, _ := strings.Cut(strings.TrimSpace(line), "\t")
			value, err := strconv.ParseFloat(number, 64)
			if err != nil {
				return nil, fmt.Errorf("the weight of %q in [%s]: %w", name, s.name, err)
			}
			*s.linear = append(*s.linear, Weight{name, value})
		}
	}
	return w, nil
}
