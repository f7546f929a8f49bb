package setup

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// This parser reads JSON5, and so JSON with comments too. It records where each value
// lies, which no JSON5 library does, so that an edit can leave every other byte alone.

// A node is a value at text[start:end].
type node struct {
	kind       kind
	start, end int
	text       string // of a string
	items      []item // of an object or array
}

type kind int

const (
	literalKind kind = iota
	stringKind
	objectKind
	arrayKind
)

// An item is a member of an object or an element of an array.
type item struct {
	key   string
	start int
	value *node
	comma int // where the comma after it is, or 0
}

// find returns the place of a key in an object, or -1. As in the clients, the last of two wins.
func (n *node) find(key string) int {
	if n == nil || n.kind != objectKind {
		return -1
	}
	i := len(n.items) - 1
	for i >= 0 && n.items[i].key != key {
		i--
	}
	return i
}

// get follows keys down from n, and returns nil if one is missing.
func (n *node) get(keys ...string) *node {
	for _, key := range keys {
		i := n.find(key)
		if i < 0 {
			return nil
		}
		n = n.items[i].value
	}
	return n
}

// words returns the string that n is, or the strings that it holds.
func (n *node) words() (words []string) {
	if n == nil {
		return nil
	}
	if n.kind == stringKind {
		return []string{n.text}
	}
	for _, element := range n.items {
		words = append(words, element.value.text)
	}
	return words
}

type parser struct {
	text string
	at   int
}

func parseJSON5(text string) (*node, error) {
	p := &parser{text: text}
	root, err := p.value(0)
	if err == nil && p.next() != "" {
		err = p.expected("the end of the file")
	}
	return root, err
}

func (p *parser) expected(what string) error {
	return fmt.Errorf("line %d: expected %s", lineAt(p.text, p.at), what)
}

func lineAt(text string, at int) int { return 1 + strings.Count(text[:at], "\n") }

// next skips white space and comments, and returns what is left.
func (p *parser) next() string {
	for {
		rest := strings.TrimLeftFunc(p.text[p.at:], func(r rune) bool { return unicode.IsSpace(r) || r == '\uFEFF' })
		p.at = len(p.text) - len(rest)
		if strings.HasPrefix(rest, "//") {
			line, _, _ := strings.Cut(rest, "\n")
			p.at += len(line)
		} else if strings.HasPrefix(rest, "/*") && strings.Contains(rest[2:], "*/") {
			p.at += strings.Index(rest[2:], "*/") + len("/**/")
		} else {
			return rest
		}
	}
}

func (p *parser) accept(token string) bool {
	found := strings.HasPrefix(p.next(), token)
	if found {
		p.at += len(token)
	}
	return found
}

var literal = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(true|false|null|[+-]?(Infinity|NaN|0[xX][[:xdigit:]]+|((0|[1-9]\d*)(\.\d*)?|\.\d+)([eE][+-]?\d+)?))$`)
})

func (p *parser) value(depth int) (n *node, err error) {
	const deepest = 500
	p.next()
	n = &node{start: p.at}
	switch {
	case depth > deepest:
		err = p.expected("less nesting")
	case p.accept("{"):
		n.kind = objectKind
		err = p.items(n, "}", depth)
	case p.accept("["):
		n.kind = arrayKind
		err = p.items(n, "]", depth)
	case p.accept(`"`) || p.accept("'"):
		n.kind = stringKind
		n.text, err = p.quoted()
	case !literal().MatchString(p.word("+-.")):
		err = p.expected("a value")
	}
	n.end = p.at
	return n, err
}

func (p *parser) items(n *node, closing string, depth int) (err error) {
	for !p.accept(closing) {
		if len(n.items) > 0 && n.items[len(n.items)-1].comma == 0 {
			return p.expected("a comma or " + closing)
		}
		it := item{start: p.at}
		if n.kind == objectKind {
			if it.key, err = p.key(); err != nil {
				return err
			}
		}
		if it.value, err = p.value(depth + 1); err != nil {
			return err
		}
		if p.accept(",") {
			it.comma = p.at - 1
		}
		n.items = append(n.items, it)
	}
	return nil
}

func (p *parser) key() (key string, err error) {
	if p.accept(`"`) || p.accept("'") {
		key, err = p.quoted()
	} else if key = p.word("$_"); key == "" {
		err = p.expected("a key")
	}
	if err == nil && !p.accept(":") {
		err = p.expected("a colon")
	}
	return key, err
}

func (p *parser) word(marks string) string {
	rest := p.text[p.at:]
	after := strings.TrimLeftFunc(rest, func(r rune) bool {
		return unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark) || strings.ContainsRune(marks, r)
	})
	p.at += len(rest) - len(after)
	return rest[:len(rest)-len(after)]
}

// quoted reads a string whose opening quote has just been accepted.
func (p *parser) quoted() (string, error) {
	quote := p.text[p.at-1]
	var text strings.Builder
	for rest := p.text[p.at:]; rest != "" && rest[0] != '\n'; {
		r, size := utf8.DecodeRuneInString(rest)
		switch {
		case rest[0] == quote:
			p.at = len(p.text) - len(rest) + 1
			return text.String(), nil
		case strings.HasPrefix(rest, "\\\r\n"):
			rest = rest[3:]
			continue
		case r == '\\':
			if escaped, _, tail, err := strconv.UnquoteChar(rest, quote); err == nil {
				r, size = escaped, len(rest)-len(tail)
			} else { // any other character stands for itself
				r, size = utf8.DecodeRuneInString(rest[1:])
				size++
			}
		}
		text.WriteRune(r)
		rest = rest[size:]
	}
	return "", p.expected("a closing quote")
}
