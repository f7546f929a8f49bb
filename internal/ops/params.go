package ops

import (
	"bytes"
	"encoding/json"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// Kind is the type of a parameter.
type Kind string

// The kinds, named as in JSON Schema.
const (
	String  Kind = "string"
	Integer Kind = "integer"
	Boolean Kind = "boolean"
	Strings Kind = "array"
)

// Param is one argument, read from the tags of a struct field:
//
//	json:"name,omitempty"  without omitempty it is required
//	help:"..."             for people and models
//	arg:"NAME"             the CLI takes it by position; the last one takes all that is left
//	stdin:"true"           the CLI reads it from standard input if it is not given
//	alias:"a,b"            other names that are accepted
//	enum:"a,b" min:"1" max:"9"
//
// A pointer field tells an absent argument from an empty one.
type Param struct {
	Name     string
	Kind     Kind
	Help     string
	Required bool
	Arg      string
	Stdin    bool
	Aliases  []string
	Enum     []string
	Min, Max *int
}

func paramsOf(args reflect.Type) (params []Param) {
	split := func(list string) []string { return strings.FieldsFunc(list, func(r rune) bool { return r == ',' }) }
	bound := func(text string) *int {
		if n, err := strconv.Atoi(text); err == nil {
			return &n
		}
		return nil
	}
	kinds := map[reflect.Kind]Kind{reflect.String: String, reflect.Int: Integer, reflect.Bool: Boolean, reflect.Slice: Strings}
	for _, field := range reflect.VisibleFields(args) {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" || name == "-" {
			continue
		}
		tag, of := field.Tag, field.Type
		if of.Kind() == reflect.Pointer {
			of = of.Elem()
		}
		params = append(params, Param{
			Name: name, Kind: kinds[of.Kind()], Help: tag.Get("help"), Required: options == "", Arg: tag.Get("arg"), Stdin: tag.Get("stdin") != "",
			Aliases: split(tag.Get("alias")), Enum: split(tag.Get("enum")), Min: bound(tag.Get("min")), Max: bound(tag.Get("max")),
		})
	}
	return params
}

// normalise checks arguments, puts them under their own names and returns the names that mean nothing.
func normalise(params []Param, arguments json.RawMessage) (args []byte, unknown []string, err error) {
	var given map[string]json.RawMessage
	if len(bytes.TrimSpace(arguments)) > 0 && json.Unmarshal(arguments, &given) != nil {
		return nil, nil, wrongArgument("the arguments are not a JSON object; send one such as {\"name\": \"value\"}")
	}
	known := make(map[string]json.RawMessage, len(given))
	for _, p := range params {
		for _, name := range append([]string{p.Name}, p.Aliases...) {
			if value, ok := given[name]; ok && string(value) != "null" && known[p.Name] == nil {
				if known[p.Name], err = p.coerce(value); err != nil {
					return nil, nil, err
				}
			}
			delete(given, name)
		}
		if p.Required && known[p.Name] == nil {
			return nil, nil, wrongArgument("%s is missing; give %s", p.Name, p.Help)
		}
	}
	args, err = json.Marshal(known)
	return args, slices.Sorted(maps.Keys(given)), err
}

// coerce forgives what models often send: a number in quotes, or one string for a list.
func (p Param) coerce(value json.RawMessage) (json.RawMessage, error) {
	var text string
	quoted := json.Unmarshal(value, &text) == nil
	if !quoted {
		text = string(value)
	}
	switch p.Kind {
	case Integer:
		n, err := strconv.ParseFloat(text, 64)
		if err != nil || n != math.Trunc(n) || math.Abs(n) > math.MaxInt32 || p.Min != nil && int(n) < *p.Min || p.Max != nil && int(n) > *p.Max {
			return nil, wrongArgument("%s is %.40s; give %s", p.Name, text, p.allowed())
		}
		return strconv.AppendInt(nil, int64(n), 10), nil
	case Boolean:
		if text == "true" || text == "false" {
			return json.RawMessage(text), nil
		}
	case Strings:
		if quoted {
			return json.Marshal([]string{text})
		}
		if json.Unmarshal(value, new([]string)) == nil {
			return value, nil
		}
	case String:
		scalar := quoted || !strings.ContainsAny(text[:1], "[{")
		if scalar && (len(p.Enum) == 0 || slices.Contains(p.Enum, text) || text == "" && !p.Required) {
			return json.Marshal(text)
		}
	}
	return nil, wrongArgument("%s is %.40s; give %s", p.Name, string(value), p.allowed())
}

func (p Param) allowed() string {
	switch {
	case len(p.Enum) > 0:
		return "one of " + strings.Join(p.Enum, ", ")
	case p.Min != nil && p.Max != nil:
		return "a whole number from " + strconv.Itoa(*p.Min) + " to " + strconv.Itoa(*p.Max)
	case p.Min != nil:
		return "a whole number of at least " + strconv.Itoa(*p.Min)
	}
	return map[Kind]string{String: "a string", Integer: "a whole number", Boolean: "true or false", Strings: "a list of strings"}[p.Kind]
}
