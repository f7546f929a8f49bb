package gate

import (
	"math"
	"slices"
	"strings"

	"github.com/recall/recall/internal/model"
)

// An Act is a tool call, as a passage speaks of it.
type Act struct {
	Mention      Mention
	Call, Remark Words // of the call, and of the passage's sentence that holds most of it
	IsPath       bool
}

// Words is some cues, and what they say for a passage being a warning about a call.
type Words struct {
	Cues    []string
	Leaning Leaning
}

func weighWords(table model.Table, cues []string) Words {
	cues = slices.Compact(slices.Sorted(slices.Values(cues)))
	return Words{cues, ReadWording(table, cues).Memory} // the table has only the first of Wording's columns
}

// ReadAct weighs a command or a path beside a passage.
func ReadAct(weights *model.Weights, call, passage string) Act {
	const most = 60 // words: what follows is a message or a file's content
	cutPaths := strings.NewReplacer("/", " ", ".", " ")
	words := func(text string) []string {
		all := shellWords(cutPaths.Replace(text))
		return all[:min(len(all), most)]
	}
	cues := words(call)
	for command := range strings.FieldsFuncSeq(call, endsCommand) {
		if len(cues) >= most {
			break
		}
		if opening := words(command); len(opening) > 1 {
			cues = append(cues, opening[0]+" "+opening[1])
		}
	}
	return Act{
		Mention: FindMention(call, passage), IsPath: strings.ContainsAny(call, "./") && !strings.ContainsAny(call, " \t"),
		Call: weighWords(weights.Acts, cues), Remark: weighWords(weights.Remarks, words(remarkOn(call, passage))),
	}
}

// FewNotes is the feature by which the guard speaks more readily in a small tree.
const FewNotes = "few notes"

// GuardFeatures describes whether an offer warns about a command or a path.
func (in *Input) GuardFeatures(o Offer) []model.Feature {
	const few, many = 64, 400 // passages
	small := min(max(math.Log(many/max(in.Passages, 1))/math.Log(many/float64(few)), 0), 1)
	f := features{{Name: "by default", Value: 1}}
	f.cite("wording", math.Tanh(o.Act.Call.Leaning.LogOdds/4), o.Act.Call.Leaning.Cues)
	f.cite("wording of the note", math.Tanh(o.Act.Remark.Leaning.LogOdds/4), o.Act.Remark.Leaning.Cues)
	f.add("the note is about it", o.Subject)
	f.add("the note dwells on a rare word of it", o.Dwelling)
	f.add("names the call", model.Is(o.Act.Mention.Text != "")) // not cited: a quoted command may hold a password
	f.add("lead over the next file", math.Log1p(o.Lead))
	f.share("named in a title or heading", o.Titled)
	f.add("a path, named there", model.Is(o.Act.IsPath)*o.Titled)
	f.share("unseen words", in.Asked.Unseen)
	f.add(FewNotes, small)
	f.share("reads as a warning", o.Warns)
	f.share("reads as a rule", o.Governs)
	f.add("reads as a warning, among few notes", small*o.Warns)
	f.add("names another form, among few notes", small*o.Act.Mention.Further)
	return f
}
