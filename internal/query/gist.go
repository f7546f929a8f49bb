package query

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/recall/recall/internal/lexicon"
	"github.com/recall/recall/internal/markdown"
)

// pieceBytes bounds the text that is read at a time, which keeps reading linear in a prompt's length.
const pieceBytes = 400

// divide returns the gist of a prompt, and the rest of it in pieces. A request stands before or after
// what was pasted, so the gist is both ends, and from between them the sentences that ask or name a project.
func (r Reader) divide(text string) (gist string, rest []string) {
	if len(text) <= 2*pieceBytes {
		return text, nil
	}
	var kept, piece strings.Builder
	at, room := 0, 2*pieceBytes
	for _, sentence := range sentences(text) {
		atEnd := at < pieceBytes/2 || at+len(sentence) > len(text)-pieceBytes/2
		at += len(sentence)
		switch {
		case atEnd:
			kept.WriteString(sentence)
		case len(sentence) <= room && (markdown.IsQuestion(sentence) || len(r.Names.Mentions(lexicon.Parse(sentence))) > 0):
			kept.WriteString(sentence)
			room -= len(sentence)
		default:
			if piece.WriteString(sentence); piece.Len() > pieceBytes {
				rest = append(rest, piece.String())
				piece.Reset()
			}
		}
	}
	return kept.String(), append(rest, piece.String())
}

// Gist returns as much of a message as says what it is about.
func (r Reader) Gist(text string) *lexicon.Sentence {
	gist, _ := r.divide(text)
	return lexicon.Parse(gist)
}

// Parts returns the sentences of a long prompt that are worth a search of their own, those of the gist first.
// Of a prompt that is mostly pasted text, it returns only those.
func (q *Question) Parts() (parts []string) {
	const long, pasted, short, most = 240, 4000, 30, 32 // bytes, and sentences
	if len(q.Text) <= long {
		return nil
	}
	all := sentences(q.Gist.Text)
	if len(q.Text) < pasted {
		all = append(all, sentences(q.Text)...)
	}
	for _, part := range all {
		// The gist can join two distant pieces into what is no sentence of the prompt.
		part = strings.TrimSpace(part)
		if len(part) >= short && len(parts) < most && part != q.Text && !slices.Contains(parts, part) && strings.Contains(q.Text, part) {
			parts = append(parts, part)
		}
	}
	return parts
}

func pieces(text string) []string {
	if len(text) <= 2*pieceBytes {
		return []string{text}
	}
	return sentences(text)
}

// sentences cuts text after each line and each full stop, and wherever neither comes for too long. It loses no byte.
func sentences(text string) (found []string) {
	for text != "" {
		end := sentenceEnd(text)
		found, text = append(found, text[:end]), text[end:]
	}
	return found
}

func sentenceEnd(text string) int {
	reach := min(len(text), pieceBytes)
	for reach < len(text) && !utf8.RuneStart(text[reach]) {
		reach++
	}
	sentence := markdown.FirstSentence(text[:markdown.LineEnd(text[:reach], 0)])
	if space := strings.LastIndexByte(sentence, ' '); len(sentence) == reach && reach < len(text) && space > 0 {
		return space + 1
	}
	return len(sentence)
}
