//go:build !linux && !darwin

package corpus

import (
	"os"
	"path/filepath"
)

const noWait = 0

func openDir(name string) (*os.File, error) { return os.Open(name) }

func stampIn(dir *os.File, name string) (stamp Stamp, hardLinked bool, err error) {
	info, err := os.Stat(filepath.Join(dir.Name(), name))
	if err != nil {
		return Stamp{}, false, err
	}
	return Stamp{Size: info.Size(), Modified: info.ModTime().UnixNano()}, false, nil
}
