package vectors

import (
	"encoding/binary"
	"hash/crc32"
	"math"
	"unsafe"
)

// An Item is what is kept of one text.
type Item struct {
	Key    uint64
	Vector Vector
	Tokens []Bits
}

// A record is an item in a file, little-endian:
//
//	key      uint64
//	tokens   uint64, where they start in the file of tokens; uint32, their number; uint32, their CRC-32C
//	scale    float32
//	values   [width]int8
//	checksum uint32, CRC-32C of the rest
const (
	tokensAt = 8
	scaleAt  = tokensAt + 16
	valuesAt = scaleAt + 4
	overhead = valuesAt + crc32.Size
)

type record []byte

// A span is the place of an item's tokens.
type span struct {
	start    int64
	count    int
	checksum uint32
}

func (s span) end() int64 { return s.start + int64(s.count)*bitsSize }

// A batch is items as they are written to the two files.
type batch struct {
	records, tokens []byte
	start           int64 // of tokens, in their file
}

func (b *batch) add(item Item) {
	order, first, tokens := binary.LittleEndian, len(b.records), bytesOf(item.Tokens)
	r := order.AppendUint64(b.records, item.Key)
	r = order.AppendUint64(r, uint64(b.start)+uint64(len(b.tokens)))
	r = order.AppendUint32(r, uint32(len(item.Tokens)))
	r = order.AppendUint32(r, checksum(tokens))
	r = order.AppendUint32(r, math.Float32bits(item.Vector.scale))
	for _, value := range item.Vector.values {
		r = append(r, byte(value))
	}
	b.records, b.tokens = order.AppendUint32(r, checksum(r[first:])), append(b.tokens, tokens...)
}

func checksum(data []byte) uint32 { return crc32.Checksum(data, crc32.MakeTable(crc32.Castagnoli)) }

func (r record) key() uint64 { return binary.LittleEndian.Uint64(r) }

func (r record) seal() uint32 { return binary.LittleEndian.Uint32(r[len(r)-crc32.Size:]) }

func (r record) intact() bool { return checksum(r[:len(r)-crc32.Size]) == r.seal() }

func (r record) tokens() span {
	order, s := binary.LittleEndian, r[tokensAt:]
	return span{int64(order.Uint64(s)), int(order.Uint32(s[8:])), order.Uint32(s[12:])}
}

// vector shares the record's memory.
func (r record) vector() Vector {
	return Vector{
		values: unsafe.Slice((*int8)(unsafe.Pointer(&r[valuesAt])), len(r)-overhead),
		scale:  math.Float32frombits(binary.LittleEndian.Uint32(r[scaleAt:])),
	}
}
