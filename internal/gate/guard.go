package gate

import (
	"math"
	"slices"
	"strings"

	"github.com/recall/recall/internal/model"
)

// An Act is a tool call, as a passage speaks of it.
type Act struct {
	Mention Mention
	Cues    []string // the call's words, and those around the mention
	Leaning Leaning  // what they say for the passage being a warning about it
}

// ReadAct weighs a command or a path beside a passage.
func ReadAct(table model.Table, call, passage string) Act {
	const most = 60 // words: what follows is a message or a file's content
	a := Act{Mention: FindMention(call, passage), Cues: shellWords(strings.NewReplacer("/", " ", ".", " ").Replace(call))}
	a.Cues = a.Cues[:min(len(a.Cues), most)]
	for _, word := range a.Mention.Before {
		a.Cues = append(a.Cues, word+" …")
	}
	for _, word := range a.Mention.After {
		a.Cues = append(a.Cues, "… "+word)
	}
	slices.Sort(a.Cues)
	a.Cues = slices.Compact(a.Cues)
	a.Leaning = ReadWording(table, a.Cues).Memory // the table has only the first of Wording's columns
	return a
}

// FewNotes is the feature by which the guard speaks more readily in a small tree.
const FewNotes = "few notes"

// GuardFeatures describes whether an offer warns about a command or a path.
func (in *Input) GuardFeatures(o Offer) []model.Feature {
	const few, many = 64, 400 // passages
	small := min(max(math.Log(many/max(in.Passages, 1))/math.Log(many/float64(few)), 0), 1)
	f := features{{Name: "by default", Value: 1}}
	f.cite("wording", math.Tanh(o.Act.Leaning.LogOdds/4), o.Act.Leaning.Cues)
	f.add("names the call", model.Is(o.Act.Mention.Text != "")) // not cited: a quoted command may hold a password
	f.share("names another form of it", o.Act.Mention.Further)
	f.add("relevance", o.Score)
	f.add("lead over the next file", math.Log1p(o.Lead))
	f.add("particular words match", o.Oddity)
	f.share("named in a title or heading", o.Titled)
	f.share("unseen words", in.Asked.Unseen)
	f.add("large tree", in.size())
	f.add(FewNotes, small)
	f.share("reads as a warning", o.Warns)
	f.share("reads as a rule", o.Governs)
	f.add("reads as a warning, among few notes", small*o.Warns)
	f.add("names another form, among few notes", small*o.Act.Mention.Further)
	return f
}
