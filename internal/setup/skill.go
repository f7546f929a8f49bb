package setup

import (
	_ "embed"
	"errors"
	"fmt"
	"hash/crc32"
	"strings"
)

//go:embed SKILL.md
var skill string

// Instructions returns the essentials of the skill, for an MCP server that offers the tools that read, write or both.
func Instructions(reads, writes bool) string {
	var parts []string
	if reads {
		parts = append(parts, skillSection("Recalling"))
	}
	if writes {
		parts = append(parts, "To keep something:\n"+skillSection("Keeping"))
	}
	return strings.Join(parts, "\n\n")
}

func skillSection(heading string) string {
	_, rest, _ := strings.Cut(skill, "\n## "+heading+"\n")
	section, _, _ := strings.Cut(rest, "\n## ")
	return strings.TrimSpace(section)
}

const sealOpening = "\n<!-- Written by `recall setup`, which leaves this file alone once it is edited. Checksum "

// sealed ends a skill with a checksum, by which any later version of recall knows it for its own and unedited.
func sealed(text string) string {
	return fmt.Sprintf("%s%s%08x -->\n", text, sealOpening, crc32.ChecksumIEEE([]byte(text)))
}

var errEdited = errors.New("the skill is the user's own")

func writeSkill(text string, r Request) (string, error) {
	if body, _, _ := strings.Cut(text, sealOpening); text != "" && text != sealed(body) {
		return text, errEdited
	}
	if r.Remove {
		return "", nil
	}
	return sealed(skill), nil
}
