package atomicfile

import (
	"cmp"
	"os"
	"path/filepath"
)

// TempSuffix ends the name of a file that WritePrivate had not finished.
const TempSuffix = ".tmp"

// Durability says whether a file must outlast a loss of power.
type Durability bool

// The choices. Waiting for the disk can take longer than a whole search.
const (
	Synced   Durability = true
	Unsynced Durability = false
)

// WritePrivate replaces a file of recall's own, whatever it held, with one that only the user can read.
func WritePrivate(name string, content []byte, durability Durability) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
		return err
	}
	file, err := os.CreateTemp(filepath.Dir(name), "*"+TempSuffix)
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	if _, err = file.Write(content); err == nil && durability == Synced {
		err = file.Sync()
	}
	if err := cmp.Or(err, file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), name)
}
