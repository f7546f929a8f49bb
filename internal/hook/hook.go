// Package hook answers the hook events of Claude Code, Codex, Gemini CLI and Cursor with context from memory.
package hook

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"

	"github.com/recall/recall/internal/ops"
)

const (
	defaultTokens = 600
	mostTokens    = 2400 // Claude Code takes 10,000 characters, and Codex about 2,500 tokens
)

// Answer is the outcome of one event.
type Answer struct {
	Reply    *Reply // nil when there is nothing to say
	Warnings []string
}

// Handle answers an event within maxTokens, or the configured budget if that is 0.
// When ctx ends it returns at once and leaves w in use, so the process should exit without closing it.
func Handle(ctx context.Context, w *ops.Workspace, event Event, maxTokens int) (Answer, error) {
	t := turn{w: w, event: event, maxTokens: maxTokens, conversation: openConversation(stateFolder(w), event)}
	var text string
	var err error
	switch event.Name {
	case sessionStart:
		text, err = t.start(ctx)
	case cursorStart: // Cursor may run Claude Code's hook as well as its own
		text, err = t.snapshot(ctx)
	case promptSubmit, beforeAgent:
		text, err = t.prompt(ctx)
	default:
		if event.isTool() {
			text, err = t.offer(ctx, ends(event.act(), 2<<10), true)
		}
	}
	if err := t.conversation.save(); err != nil {
		t.answer.Warnings = append(t.answer.Warnings, fmt.Sprintf("passages may be given twice, as the conversation cannot be recorded (%v); choose a writable --state", err))
	}
	if text != "" {
		t.answer.Reply = event.reply(text)
	}
	return t.answer, err
}

func stateFolder(w *ops.Workspace) string { return filepath.Join(w.StateDir, "hook") }

// A turn is the handling of one event.
type turn struct {
	w            *ops.Workspace
	event        Event
	maxTokens    int
	conversation *conversation
	answer       Answer
}

func (t *turn) budget(configured int) int {
	return min(cmp.Or(t.maxTokens, configured, t.w.Config.Budgets.Hook, defaultTokens), mostTokens)
}
