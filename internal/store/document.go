package store

import (
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"syscall"
	"time"

	"github.com/recall/recall/corpus"
	"github.com/recall/recall/internal/analysis"
)

// TitleWeight is how many occurrences in the body one in the title is worth.
const TitleWeight = 2

// Document is a parsed file with its terms, as analysis.Hash values in the order
// of the text. Keeping them makes scoring a passage a scan of integers.
type Document struct {
	corpus.Document
	terms  []uint32
	ends   []int // in terms: of the title, then of each heading, then of each passage
	extras []int // how many terms before each end are extra ones; it stops after the last that has any
}

// NewDocument analyses a parsed file.
func NewDocument(parsed *corpus.Document) *Document { return new(Reader).analyse(parsed, nil) }

// CountTerms returns how often a document holds each term, weighed as the back ends count it.
func CountTerms(doc *Document) map[string]int {
	counts := make(map[string]int)
	new(Reader).analyse(&doc.Document, func(term string, weight int) { counts[term] += weight })
	return counts
}

// TitleTerms returns the terms of the file's name, description, keywords and path.
func (d *Document) TitleTerms() []uint32 { return d.terms[:d.ends[0]] }

// HeadingTerms returns the terms of a section's own heading.
func (d *Document) HeadingTerms(section int) []uint32 { return d.run(1 + section) }

// PassageTerms returns the terms of a passage.
func (d *Document) PassageTerms(passage int) []uint32 { return d.run(1 + len(d.Sections) + passage) }

func (d *Document) run(i int) []uint32 { return d.terms[d.ends[i-1]:d.ends[i]] }

// A Reader turns files into documents. It is not safe for concurrent use.
type Reader struct {
	Dates *CommitDates // if nil, an undated file keeps its modification time

	analyzer analysis.Analyzer
	tokens   []analysis.Token
	forms    []string
}

// Read returns a file's entry and, unless it is unreadable, its document; neither if it has
// gone. It passes each term and its weight to count, if that is not nil.
func (r *Reader) Read(file corpus.File, count func(term string, weight int)) (*Entry, *Document) {
	entry := &Entry{Info: corpus.Info{ID: file.ID}, stamp: file.Stamp, unsettled: !file.Stamp.Settled(time.Now())}
	parsed, err := r.parse(file, entry)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		var errno syscall.Errno
		passing := errors.As(err, &errno) && !errors.Is(err, fs.ErrPermission)
		entry.problem, entry.unsettled = err.Error(), entry.unsettled || passing
		return entry, nil
	}
	doc := r.analyse(parsed, count)
	entry.describe(doc)
	return entry, doc
}

// parse keeps a fault in a parser to the one file: it runs on goroutines that no caller could guard.
func (r *Reader) parse(file corpus.File, entry *Entry) (doc *corpus.Document, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("recall failed to parse it (%v); please report this", cause)
		}
	}()
	if r.Dates == nil {
		return file.Read()
	}
	return file.ReadDated(func(content []byte) time.Time { return r.Dates.lastCommit(file, content, entry) })
}

func (r *Reader) analyse(parsed *corpus.Document, count func(term string, weight int)) *Document {
	doc := &Document{Document: *parsed, ends: make([]int, 0, 1+len(parsed.Sections)+len(parsed.Passages))}
	doc.terms = make([]uint32, 0, len(doc.Text)/6)
	var languages analysis.Languages
	if doc.Hidden == "" {
		languages = analysis.Detect(doc.Text)
	}
	if languages != 0 && count != nil {
		count(analysis.FormsMark, 1)
	}
	add := func(text string, weight int) {
		if doc.Hidden == "" {
			r.tokens = r.analyzer.Append(r.tokens[:0], text)
			for i := range r.tokens {
				if t := &r.tokens[i]; !t.Stop {
					doc.terms = append(doc.terms, analysis.Hash(t.Term))
					if count != nil {
						count(t.Term, weight)
					}
				}
			}
		}
		doc.ends = append(doc.ends, len(doc.terms))
		if languages != 0 {
			r.forms = r.analyzer.AppendForms(r.forms[:0], text, r.tokens, languages)
			doc.addExtras(r.forms, weight, count)
		}
	}
	add(title(parsed), TitleWeight)
	for _, section := range doc.Sections {
		add(section.Heading, 1)
	}
	for i := range doc.Passages {
		add(doc.Quote(i), 1)
		doc.addExtras(doc.dayTerms(i), 1, count)
	}
	return doc
}

// Folders that a layout puts there, which say nothing of a file's subject.
const structuralFolders = " . projects project global memory memories daily feedback reference user notes "

func title(doc *corpus.Document) string {
	parts := []string{doc.Name, doc.Description, doc.Keywords}
	if stem := doc.Stem(); stem != doc.Name {
		parts = append(parts, stem)
	}
	folder := path.Base(path.Dir(doc.ID))
	if doc.Type != corpus.TypeMeta && doc.Role == "" && !strings.Contains(structuralFolders, " "+strings.ToLower(folder)+" ") {
		parts = append(parts, folder)
	}
	return analysis.Prefix(strings.Join(parts, "\n"), 500*analysis.TokenSize)
}

// IsCopyOf reports one file under two roots, as what is committed is in a worktree and its main checkout.
func (d *Document) IsCopyOf(other *Document) bool {
	return d.Text == other.Text && d.Stem() == other.Stem()
}
