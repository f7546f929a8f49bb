package hook

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"github.com/recall/recall/internal/ops"
)

var errClaimed = errors.New("another process holds the claim")

// FinishIndex starts `recall index` with the given flags as a process that outlives
// the hook and its client, unless one that it started for the same roots still runs.
func FinishIndex(w *ops.Workspace, flags []string) error {
	program, err := os.Executable()
	if err != nil {
		return err
	}
	folder := stateFolder(w)
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	lock, err := claim(filepath.Join(folder, digest(fmt.Sprint(w.Roots))+".indexing"))
	if errors.Is(err, errClaimed) {
		return nil
	} else if err != nil {
		return err
	}
	defer lock.Close()
	indexer := exec.Command(program, append([]string{"index"}, flags...)...)
	// Words only: encoding a whole tree would take every core for a long time, unasked.
	indexer.Env = append(os.Environ(), "RECALL_MEANING=off")
	// As its input the claim lasts exactly as long as the indexer, however that ends.
	indexer.Stdin, indexer.SysProcAttr = lock, detached()
	if err := indexer.Start(); err != nil {
		return err
	}
	return indexer.Process.Release()
}
