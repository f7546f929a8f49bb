package corpus

import (
	"bytes"
	"errors"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/simplifiedchinese"
	"golang.org/x/text/encoding/unicode"
)

// Charset is the way a file's bytes spell its text.
type Charset struct {
	Name     string
	BOM      []byte
	Encoding encoding.Encoding // nil for UTF-8
}

var errBinary = errors.New("it holds binary data, not text; remove it or name it in .recallignore")

// DetectCharset guesses how data is encoded. Damaged UTF-8 is still UTF-8.
func DetectCharset(data []byte) Charset {
	little := Charset{"UTF-16LE", nil, unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM)}
	big := Charset{"UTF-16BE", nil, unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM)}
	plain := Charset{Name: "UTF-8"}
	switch {
	case bytes.HasPrefix(data, []byte("\xEF\xBB\xBF")):
		plain.BOM = data[:3]
		return plain
	case bytes.HasPrefix(data, []byte("\xFF\xFE")):
		little.BOM = data[:2]
		return little
	case bytes.HasPrefix(data, []byte("\xFE\xFF")):
		big.BOM = data[:2]
		return big
	}
	if even, odd := zeroBytes(data); odd > 4*even && odd > 1 && len(data)%2 == 0 {
		return little
	} else if even > 4*odd && even > 1 && len(data)%2 == 0 {
		return big
	}
	switch {
	case utf8.Valid(data) || mostlyUTF8(data):
		return plain
	case looksLikeGBK(data):
		return Charset{"GBK", nil, simplifiedchinese.GB18030}
	}
	return Charset{"Windows-1252", nil, charmap.Windows1252}
}

// zeroBytes counts NULs near the start by position: UTF-16 puts one beside every ASCII character.
func zeroBytes(data []byte) (even, odd int) {
	head := data[:min(len(data), 4096)]
	if bytes.IndexByte(head, 0) < 0 {
		return 0, 0
	}
	for i, b := range head {
		if b == 0 && i%2 == 0 {
			even++
		} else if b == 0 {
			odd++
		}
	}
	return even, odd
}

func mostlyUTF8(data []byte) bool {
	good, bad := 0, 0
	for len(data) > 0 {
		r, size := utf8.DecodeRune(data)
		switch {
		case r == utf8.RuneError && size == 1:
			bad++
		case r >= 'À' && r <= 'ÿ':
			good += 2
		case size > 1:
			good += size - 1 // GBK forms valid two-byte sequences by chance, and seldom longer ones
		}
		data = data[size:]
	}
	return good >= 2*bad
}

// looksLikeGBK asks for pairs of high bytes, which accented Latin text seldom has.
func looksLikeGBK(data []byte) bool {
	pairs, others := 0, 0
	for i := 0; i < len(data); i++ {
		switch {
		case data[i] < 0x80:
		case i+1 < len(data) && data[i] >= 0xA1 && data[i] <= 0xF7 && data[i+1] >= 0xA1 && data[i+1] != 0xFF:
			pairs++
			i++
		default:
			others++
			i++
		}
	}
	return pairs > 2*others
}

// appendedUTF16 finds where PowerShell's ">>" began to add UTF-16 lines to a UTF-8 file, or returns 0.
func appendedUTF16(data []byte) int {
	if !bytes.HasSuffix(data, []byte("\n\x00")) {
		return 0
	}
	zero := bytes.IndexByte(data, 0)
	start := bytes.LastIndexByte(data[:zero], '\n') + 1
	if start == zero || (len(data)-start)%2 != 0 || !utf8.Valid(data[:start]) {
		return 0
	}
	return start
}

func toUTF8(data []byte) ([]byte, error) {
	if start := appendedUTF16(data); start > 0 {
		tail, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewDecoder().Bytes(data[start:])
		return append(data[:start:start], tail...), err
	}
	charset := DetectCharset(data)
	if data = data[len(charset.BOM):]; charset.Encoding == nil {
		return data, nil
	}
	return charset.Encoding.NewDecoder().Bytes(data)
}

// decode returns data as valid UTF-8 with LF line ends.
func decode(data []byte) (string, error) {
	data, err := toUTF8(data)
	if err != nil {
		return "", err
	}
	text := strings.TrimRight(strings.ToValidUTF8(string(data), "\uFFFD"), "\x00\x1A")
	if strings.Count(text, "\x00") > 1+len(text)/1000 {
		return "", errBinary
	}
	if strings.Contains(text, "\r") {
		text = strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n").Replace(text)
	}
	// Files joined with cat keep their byte-order marks, which would hide a heading or a list marker.
	return strings.TrimLeft(strings.ReplaceAll(text, "\n\uFEFF", "\n"), "\uFEFF"), nil
}
