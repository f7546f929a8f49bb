package gate

import (
	"math"

	"github.com/recall/recall/internal/lexicon"
	"github.com/recall/recall/internal/model"
)

// Manner is how a passage reads, as chances.
type Manner struct {
	Warns   float64 // it tells of some harm that an act does
	Governs float64 // it is a warning or a standing rule
}

// RuleFile is the cue of a passage in a note whose type is that of a standing rule.
const RuleFile = "(in a rule's file)"

// MannerCues returns the cues of a passage, whose opening says enough.
func MannerCues(text string, inRuleFile bool) []string {
	const opening = 600 // bytes
	cues := Cues(lexicon.Parse(text[:min(len(text), opening)]), nil)
	if inRuleFile {
		cues = append(cues, RuleFile)
	}
	return cues
}

// ReadManner weighs a passage's cues.
func ReadManner(table model.Table, cues []string) Manner {
	read := ReadWording(table, cues) // the columns are read alike
	return Manner{model.Chance(read.Memory.LogOdds), model.Chance(read.Order.LogOdds)}
}

// Offer describes the best that memory could add to a prompt or a tool call that did not ask for it.
type Offer struct {
	Match
	Manner
	Lead       float64 // of its file over the next, in log odds
	BestCosine float64 // the Near.Cosine of the tree's nearest passage
	Titled     float64 // for a tool call: the share of it that the title, the headings and the lead hold
	Subject    float64 // for a tool call: how far the whole file is about it
	Dwelling   float64 // for a tool call: how often the file returns to one rare word of it
	Act        Act     // for a tool call
}

// OfferFeatures describes whether an offer matters enough to be made.
func (in *Input) OfferFeatures(o Offer) []model.Feature {
	const smallest = 0.6 // about 250 passages: real prompts were labelled on no smaller tree
	order := model.Chance(in.Wording.Order.LogOdds)
	f := features{{Name: "by default", Value: 1}}
	f.add("relevance", o.Score)
	f.add("lead over the next file", math.Log1p(o.Lead))
	f.cover(o.Cover)
	if f.meaning(in, o.Near); in.Sense != nil {
		f.add("sense of the prompt, for the hook", math.Tanh(in.Sense.Unasked/4))
		f.add("some note is near in meaning", 10*o.BestCosine)
	}
	f.words("one sentence of a long prompt", in.Part)
	f.add("length", math.Log1p(in.Asked.Words))
	f.share("unseen words", in.Asked.Unseen)
	f.add("foreign subject", math.Log1p(in.Asked.Strange))
	f.add("large tree", max(in.size(), smallest))
	f.cite("wording", math.Tanh(in.Wording.Memory.LogOdds/4), in.Wording.Memory.Cues)
	f.cite("work order", order, in.Wording.Order.Cues)
	f.share("reads as a warning", o.Warns)
	f.share("reads as a rule", o.Governs)
	f.add("a rule for the order", order*o.Governs)
	f.add("points at a file", o.Asked)
	f.add("entries in the period", model.Is(in.InPeriod))
	f.cite("names a project", model.Is(in.Known.Name != "" && !in.Known.Casual), in.Known.Name)
	return f
}
