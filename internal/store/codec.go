package store

import (
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/recall/recall/corpus"
	"github.com/recall/recall/internal/analysis"
)

// Documents and catalogues are stored as varints and strings, closed by a CRC.
// encoding/gob and JSON would spend longer on a catalogue than the rest of a
// one-shot search takes. One function describes each record in both directions,
// so a writer and its reader cannot drift apart.

// Format names everything that decides what an index holds. An index of another format is rebuilt.
var Format = fmt.Sprintf("recall-index 4 corpus %d analysis %d", corpus.Version, analysis.Version)

// A Codec writes or reads one record.
type Codec struct {
	writing bool
	out     []byte
	in      string // decoded strings are slices of it, so decoding allocates little
	broken  bool
}

// Encode returns the bytes of the record that a function describes.
func Encode(record func(*Codec)) []byte {
	c := Codec{writing: true, out: make([]byte, 0, 4096)}
	record(&c)
	return binary.LittleEndian.AppendUint32(c.out, crc32.ChecksumIEEE(c.out))
}

// Decode fills in a record. It fails with ErrDamaged.
func Decode(data []byte, record func(*Codec)) error {
	end := len(data) - crc32.Size
	if end < 0 || crc32.ChecksumIEEE(data[:end]) != binary.LittleEndian.Uint32(data[end:]) {
		return fmt.Errorf("%w: a checksum is wrong", ErrDamaged)
	}
	c := Codec{in: string(data[:end])}
	if record(&c); c.broken || c.in != "" {
		return fmt.Errorf("%w: a record has another format", ErrDamaged)
	}
	return nil
}

// EncodeDocument returns a document as it is stored.
func EncodeDocument(d *Document) []byte {
	return Encode(func(c *Codec) {
		c.out = slices.Grow(c.out, len(d.Text)+4*len(d.terms)+24*len(d.ends)+1024) // so that it is not copied as it grows
		codeDocument(c, d)
	})
}

// DecodeDocument is the reverse of EncodeDocument.
func DecodeDocument(data []byte) (*Document, error) {
	d := new(Document)
	return d, Decode(data, func(c *Codec) { codeDocument(c, d) })
}

// CodeFormat opens a record with Format, and reports whether the rest can be read.
func CodeFormat(c *Codec) bool {
	format := Format
	CodeText(c, &format)
	c.broken = c.broken || format != Format
	return !c.broken
}

type integer interface {
	~int | ~int16 | ~int64 | ~uint8 | ~uint32 | ~uint64
}

func CodeNumber[T integer](c *Codec, value *T) {
	if c.writing {
		c.out = binary.AppendVarint(c.out, int64(*value))
		return
	}
	*value = T(c.varint())
}

func (c *Codec) varint() int64 {
	var zigzag uint64
	for i := 0; i < len(c.in) && i < binary.MaxVarintLen64; i++ {
		if zigzag |= uint64(c.in[i]&0x7F) << (7 * i); c.in[i] < 0x80 {
			c.in = c.in[i+1:]
			return int64(zigzag>>1) ^ -int64(zigzag&1)
		}
	}
	c.broken = true
	return 0
}

// count codes the length of something whose elements take at least width bytes each.
func (c *Codec) count(n, width int) int {
	if CodeNumber(c, &n); !c.writing && (n < 0 || n > len(c.in)/width) {
		c.broken = true
		return 0
	}
	return n
}

func CodeText[T ~string](c *Codec, value *T) {
	n := c.count(len(*value), 1)
	if c.writing {
		c.out = append(c.out, *value...)
		return
	}
	*value, c.in = T(c.in[:n]), c.in[n:]
}

func codeFlag(c *Codec, value *bool) {
	var bit uint8
	if *value {
		bit = 1
	}
	if CodeNumber(c, &bit); !c.writing {
		*value = bit == 1
	}
}

func CodeList[T any](c *Codec, values *[]T, each func(*Codec, *T)) {
	if n := c.count(len(*values), 1); !c.writing && n > 0 {
		*values = make([]T, n)
	}
	for i := range *values {
		each(c, &(*values)[i])
	}
}

func codeHashes(c *Codec, values *[]uint32) {
	n := c.count(len(*values), 4)
	if c.writing {
		for _, h := range *values {
			c.out = binary.LittleEndian.AppendUint32(c.out, h)
		}
		return
	}
	decoded, in := make([]uint32, n), c.in
	for i := range decoded {
		decoded[i], in = uint32(in[0])|uint32(in[1])<<8|uint32(in[2])<<16|uint32(in[3])<<24, in[4:]
	}
	*values, c.in = decoded, in
}

func codeDate(c *Codec, d *corpus.Date) {
	CodeNumber(c, &d.Unix)
	CodeNumber(c, &d.Days)
	codeFlag(c, &d.Zoned)
	CodeNumber(c, &d.Source)
}

func CodeInfo(c *Codec, info *corpus.Info) {
	CodeText(c, &info.ID)
	CodeText(c, &info.Type)
	CodeText(c, &info.Owner)
	CodeText(c, &info.Origin)
	CodeText(c, &info.Role)
	CodeText(c, &info.Session)
	CodeText(c, &info.Hidden)
	CodeText(c, &info.Tags)
	codeDate(c, &info.Date)
	CodeNumber(c, &info.Covers.Unix)
	CodeNumber(c, &info.Covers.Days)
	declares := info.Project != nil
	if codeFlag(c, &declares); !declares {
		return
	}
	if !c.writing {
		info.Project = new(corpus.Project)
	}
	CodeText(c, &info.Project.Name)
	CodeList(c, &info.Project.Aliases, CodeText)
	CodeText(c, &info.Project.Description)
	CodeText(c, &info.Project.Status)
	CodeText(c, &info.Project.Path)
}

func codeEntry(c *Codec, e *Entry) {
	CodeInfo(c, &e.Info)
	codeDate(c, &e.First)
	codeDate(c, &e.Last)
	CodeNumber(c, &e.Length)
	CodeNumber(c, &e.Passages)
	CodeNumber(c, &e.Sum)
	CodeText(c, &e.keys)
	CodeNumber(c, &e.stamp.Size)
	CodeNumber(c, &e.stamp.Modified)
	CodeNumber(c, &e.stamp.Changed)
	CodeNumber(c, &e.stamp.Place)
	codeFlag(c, &e.unsettled)
	codeFlag(c, &e.hurried)
	CodeText(c, &e.problem)
	CodeNumber(c, &e.slot.Segment)
	CodeNumber(c, &e.slot.Number)
}

// CodeEntries decodes into one allocation.
func CodeEntries(c *Codec, entries *[]*Entry) {
	if n := c.count(len(*entries), 1); !c.writing {
		all := make([]Entry, n)
		clear(all) // a fresh page that is read before it is written faults twice, and the second time stops every core
		*entries = make([]*Entry, n)
		for i := range all {
			(*entries)[i] = &all[i]
		}
	}
	for _, e := range *entries {
		codeEntry(c, e)
	}
}

func codeDocument(c *Codec, d *Document) {
	CodeInfo(c, &d.Info)
	CodeText(c, &d.Name)
	CodeText(c, &d.Description)
	CodeText(c, &d.Keywords)
	CodeList(c, &d.Replaces, CodeText)
	CodeText(c, &d.ReplacedBy)
	CodeNumber(c, &d.Expires.Unix)
	CodeNumber(c, &d.Expires.Days)
	codeFlag(c, &d.Expires.Zoned)
	CodeList(c, &d.Repairs, CodeText)
	CodeText(c, &d.Text)
	CodeList(c, &d.Omissions, func(c *Codec, o *corpus.Omission) {
		CodeNumber(c, &o.Start)
		CodeNumber(c, &o.End)
		CodeText(c, &o.Mark)
	})
	CodeList(c, &d.Sections, func(c *Codec, s *corpus.Section) {
		CodeText(c, &s.Heading)
		CodeNumber(c, &s.Parent)
	})
	CodeList(c, &d.Passages, func(c *Codec, p *corpus.Passage) {
		CodeNumber(c, &p.Start)
		CodeNumber(c, &p.End)
		CodeNumber(c, &p.Line)
		CodeNumber(c, &p.EndLine)
		CodeNumber(c, &p.Section)
		CodeNumber(c, &p.Lead)
		CodeNumber(c, &p.Kind)
		codeFlag(c, &p.Untrusted)
		codeFlag(c, &p.Superseded)
		codeDate(c, &p.Date)
	})
	CodeList(c, &d.ends, CodeNumber)
	CodeList(c, &d.extras, CodeNumber)
	codeHashes(c, &d.terms)
}
