//go:build unix

package setup

import (
	"io/fs"
	"os"
	"syscall"
)

// keepOwner stops a run as root from taking a user's file away.
func keepOwner(replacement *os.File, original fs.FileInfo) error {
	if stat, ok := original.Sys().(*syscall.Stat_t); ok && os.Geteuid() == 0 {
		return replacement.Chown(int(stat.Uid), int(stat.Gid))
	}
	return nil
}
