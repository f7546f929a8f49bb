package cli

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/recall/recall/index"
	"github.com/recall/recall/internal/ops"
	"github.com/recall/recall/retrieve"
)

func (a *app) addIndex(root *cobra.Command) {
	var options index.SyncOptions
	command := &cobra.Command{
		Use: "index", GroupID: groupInspect, Args: cobra.NoArgs,
		Short:   "Bring the index up to date (searching never requires it)",
		Example: "  recall index\n  recall index --full --root ~/memory",
		RunE: a.withWorkspace(false, func(ctx context.Context, w *ops.Workspace, _ []string) error {
			return a.index(ctx, w, options)
		}),
	}
	command.Flags().BoolVar(&options.Full, "full", false, "read every file again and rebuild from nothing")
	root.AddCommand(command)
}

type indexResult struct {
	retrieve.Status
	Added     int   `json:"added"`
	Changed   int   `json:"changed"`
	Removed   int   `json:"removed"`
	Skipped   int   `json:"skipped"`
	Unchanged int   `json:"unchanged"`
	ElapsedMs int64 `json:"elapsedMs"`
}

func (r *indexResult) Text() string {
	return fmt.Sprintf("%d added, %d changed, %d removed, %d skipped, %d unchanged in %v",
		r.Added, r.Changed, r.Removed, r.Skipped, r.Unchanged, time.Duration(r.ElapsedMs)*time.Millisecond)
}

func (a *app) index(ctx context.Context, w *ops.Workspace, options index.SyncOptions) error {
	engine, err := w.Engine()
	if err != nil {
		return err
	}
	started := time.Now()
	if a.stderr.interactive {
		options.Progress = a.stderr.progress()
	}
	report, err := engine.Index(ctx, options)
	if a.stderr.interactive {
		_ = a.stderr.write(eraseLine)
	}
	if err != nil {
		return err
	}
	result := &indexResult{
		Status: retrieve.Status{OK: true}, ElapsedMs: time.Since(started).Milliseconds(),
		Added: report.Added, Changed: report.Changed, Removed: report.Removed, Skipped: len(report.Skipped), Unchanged: report.Unchanged,
	}
	for _, skipped := range report.Skipped {
		result.Warn(fmt.Sprintf("skipped %s: %s", skipped.ID, skipped.Reason))
	}
	return a.print(result)
}

const eraseLine = "\r\x1b[K"

func (t *terminal) progress() func(done, total int) {
	const width, interval = 30, 80 * time.Millisecond
	var drawn time.Time
	return func(done, total int) {
		if time.Since(drawn) < interval && done < total {
			return
		}
		drawn = time.Now()
		filled := width * done / total
		bar := t.paint(green, strings.Repeat("━", filled)) + t.paint(dim, strings.Repeat("─", width-filled))
		_ = t.write(fmt.Sprintf("%sindexing %s %d/%d", eraseLine, bar, done, total))
	}
}
