package hook

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/recall/recall/internal/atomicfile"
	"github.com/recall/recall/internal/state"
)

const (
	conversationVersion = 1

	maxHistory       = 12  // prompts; a search reads no more
	historyEnd       = 400 // bytes at each end of a prompt; likewise
	maxGiven         = 2000
	maxConversations = 200
	maxAge           = 7 * 24 * time.Hour
)

// A conversation is what the hook keeps between the events of one session.
// Losing it costs only a repeated passage, so a file that cannot be read counts as empty.
type conversation struct {
	Version int      `json:"version"`
	History []string `json:"history,omitempty"` // prompts that may name a project, oldest first
	Given   []string `json:"given,omitempty"`   // digests of what the model has been shown, oldest first
	Briefed bool     `json:"briefed,omitempty"` // a prompt has brought the snapshot; see Event.startsLate

	path   string // empty if the client named no session
	stored []byte
}

func openConversation(folder string, event Event) *conversation {
	c := &conversation{Version: conversationVersion}
	id := cmp.Or(event.SessionID, event.Transcript)
	if id == "" {
		return c
	}
	c.path = filepath.Join(folder, digest(id)+".json")
	c.stored, _ = os.ReadFile(c.path)
	var earlier conversation
	if json.Unmarshal(c.stored, &earlier) == nil && earlier.Version == conversationVersion {
		c.History, c.Given, c.Briefed = earlier.History, earlier.Given, earlier.Briefed
	}
	return c
}

func digest(texts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(texts, "\x00")))
	return hex.EncodeToString(sum[:10])
}

func (c *conversation) remember(prompt string) {
	c.History = newest(append(c.History, ends(prompt, historyEnd)), maxHistory)
}

// give records digests as shown, and reports whether any was new.
func (c *conversation) give(digests ...string) (isNew bool) {
	for _, d := range digests {
		if !slices.Contains(c.Given, d) {
			c.Given, isNew = newest(append(c.Given, d), maxGiven), true
		}
	}
	return isNew
}

func newest(list []string, n int) []string { return list[max(0, len(list)-n):] }

func (c *conversation) save() error {
	if c.path == "" || c.stored == nil && len(c.History)+len(c.Given) == 0 && !c.Briefed {
		return nil
	}
	data, err := json.Marshal(c)
	if err != nil || bytes.Equal(data, c.stored) {
		return err
	}
	if c.stored == nil {
		prune(filepath.Dir(c.path))
	}
	return atomicfile.WritePrivate(c.path, data, atomicfile.Unsynced)
}

// prune makes room for one more conversation. What it cannot remove now it will try again next time.
func prune(folder string) {
	entries, _ := os.ReadDir(folder)
	var files []os.FileInfo
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && state.Hook.Owns(entry.Name()) && slices.Contains([]string{".json", atomicfile.TempSuffix}, filepath.Ext(entry.Name())) {
			files = append(files, info)
		}
	}
	slices.SortFunc(files, func(a, b os.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	for i, file := range files {
		if i >= maxConversations-1 || time.Since(file.ModTime()) > maxAge {
			_ = os.Remove(filepath.Join(folder, file.Name()))
		}
	}
}
