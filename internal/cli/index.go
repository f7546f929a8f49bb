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
	var watch bool
	command := &cobra.Command{
		Use: "index", GroupID: groupInspect, Args: cobra.NoArgs,
		Short: "Bring the index up to date (searching never requires it)",
		Example: `  recall index
  recall index --full --root ~/memory
  recall index --watch --root ~/memory --backend http://127.0.0.1:9200/memory --tenant ada`,
		RunE: func(command *cobra.Command, args []string) error {
			return a.withWorkspace(watch, func(ctx context.Context, w *ops.Workspace, _ []string) error {
				if w.Tenant != "" && len(w.Roots) == 0 {
					return badSetting("a push replaces the tenant's tree, so that tree has to be named; give --root")
				}
				if watch {
					return a.watchIndex(ctx, w, options)
				}
				result, err := a.index(ctx, w, options)
				if err != nil {
					return err
				}
				return a.print(result)
			})(command, args)
		},
	}
	command.Flags().BoolVar(&options.Full, "full", false, "read every file again and rebuild from nothing")
	command.Flags().BoolVar(&watch, "watch", false, "keep running, and index each change")
	root.AddCommand(command)
}

// watchIndex ends if the first pass fails, since that is likely a wrong setting. Later failures are retried.
func (a *app) watchIndex(ctx context.Context, w *ops.Workspace, options index.SyncOptions) error {
	const (
		interval = 500 * time.Millisecond
		retry    = 5 * time.Second
		recheck  = 5 * time.Minute // the index may be lost while the tree stays the same
	)
	var due time.Time
	var failure string
	for changed := range index.Follow(ctx, treeOf(w), interval) {
		first := due.IsZero()
		if (!changed || failure != "") && time.Now().Before(due) {
			continue
		}
		result, err := a.index(ctx, w, options)
		switch {
		case ctx.Err() != nil:
			return nil
		case err != nil && first:
			return err
		case err != nil:
			if err.Error() != failure {
				a.stderr.println(a.stderr.paint(yellow, "warning: ") + neutralise(err.Error()) + " (retrying)")
			}
			due, failure = time.Now().Add(retry), err.Error()
			continue
		case first || failure != "" || result.Added+result.Changed+result.Removed > 0:
			if err := a.print(result); err != nil {
				return err
			}
		}
		due, failure, options.Full = time.Now().Add(recheck), "", false
	}
	return nil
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

func (a *app) index(ctx context.Context, w *ops.Workspace, options index.SyncOptions) (*indexResult, error) {
	engine, err := w.Engine()
	if err != nil {
		return nil, err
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
		return nil, err
	}
	result := &indexResult{
		Status: retrieve.Status{OK: true}, ElapsedMs: time.Since(started).Milliseconds(),
		Added: report.Added, Changed: report.Changed, Removed: report.Removed, Skipped: len(report.Skipped), Unchanged: report.Unchanged,
	}
	for _, skipped := range report.Skipped {
		result.Warn(fmt.Sprintf("skipped %s: %s", skipped.ID, skipped.Reason))
	}
	return result, nil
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
