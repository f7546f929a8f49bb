package marks

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/recall/recall/internal/atomicfile"
	"github.com/recall/recall/internal/traces"
	"github.com/recall/recall/retrieve"
)

// The bounds of a folder. A mark beyond them is refused.
const (
	mostMarks = 2000
	mostBytes = 128 << 10 // of one mark
)

const extension = ".json"

// Store is the marks of one memory, in a folder that holds those of all the user's memories.
// Each is a file named after its trace and replaced whole, so processes need no lock.
type Store struct {
	Dir    string
	Tenant string
	Origin traces.Origin // a mark belongs here if it shares a root with this, and has its role if it has one
}

func (s Store) holds(m *Mark) bool {
	return m.Tenant == s.Tenant && (s.Tenant != "" || s.Origin.SharesRoot(m.Origin)) && (s.Origin.Role == "" || s.Origin.Role == m.Role)
}

func (s Store) path(trace string) (string, error) {
	if s.Dir == "" {
		return "", errors.New("marks are kept in the user's data directory, and there is none; set HOME or XDG_DATA_HOME")
	}
	if trace == "" || strings.Trim(trace, "abcdefghijklmnopqrstuvwxyz0123456789") != "" {
		return "", &retrieve.ArgumentError{Message: fmt.Sprintf("%.40q is not the id of a trace; `recall trace list` shows those", trace)}
	}
	return filepath.Join(s.Dir, trace+extension), nil
}

// Put stores a mark in place of any earlier one on its trace. Missing files add up.
func (s Store) Put(m *Mark) error {
	path, err := s.path(m.Trace)
	if err != nil {
		return err
	}
	m.Tenant = s.Tenant
	switch earlier, err := read(path); {
	case errors.Is(err, fs.ErrNotExist):
		if all, _ := files(s.Dir, extension); len(all) >= mostMarks {
			return fmt.Errorf("there are %d marks, which is the limit; download them as cases, and remove some on the Review page or from %s", len(all), s.Dir)
		}
	case err != nil:
		return err
	case earlier.Verdict == Missing && m.Verdict == Missing:
		earlier.add(m.Files...)
		m.Files = earlier.Files
	}
	data, err := json.Marshal(m)
	if err == nil && len(data) > mostBytes {
		return &retrieve.ArgumentError{Message: fmt.Sprintf("the mark would be over the limit of %d KB; mark a search with shorter arguments", mostBytes>>10)}
	}
	if err == nil {
		err = atomicfile.WritePrivate(path, append(data, '\n'), atomicfile.Synced)
	}
	if err != nil {
		return fmt.Errorf("the mark cannot be stored (%w); make %s writable", err, s.Dir)
	}
	return nil
}

func read(path string) (*Mark, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	m := new(Mark)
	switch err := json.Unmarshal(data, m); {
	case m.Version > Version:
		return nil, fmt.Errorf("the mark %s has version %d, and this recall reads version %d; upgrade recall", path, m.Version, Version)
	case err != nil || m.Version < 1 || m.Trace+extension != filepath.Base(path):
		return nil, fmt.Errorf("%s is not a mark; mend or delete it", path)
	}
	return m, nil
}

// files returns the paths of a folder's files with one of the endings. The folder need not exist.
func files(dir string, endings ...string) (paths []string, err error) {
	entries, err := os.ReadDir(dir)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	for _, entry := range entries {
		if entry.Type().IsRegular() && slices.Contains(endings, filepath.Ext(entry.Name())) {
			paths = append(paths, filepath.Join(dir, entry.Name()))
		}
	}
	return paths, err
}

// Find returns the mark on a trace, or nil if it has none that can be read.
func (s Store) Find(trace string) *Mark {
	if path, err := s.path(trace); err == nil {
		if m, err := read(path); err == nil && s.holds(m) {
			return m
		}
	}
	return nil
}

// List returns the marks, newest first, and a warning for each file that is none.
func (s Store) List() (found []*Mark, warnings []string, err error) {
	paths, err := files(s.Dir, extension)
	if err != nil {
		return nil, nil, fmt.Errorf("the marks cannot be read (%w); make %s readable", err, s.Dir)
	}
	for _, path := range paths {
		if m, err := read(path); err == nil && s.holds(m) {
			found = append(found, m)
		} else if err != nil && !errors.Is(err, fs.ErrNotExist) && s.Tenant == "" {
			warnings = append(warnings, err.Error())
		}
	}
	slices.SortStableFunc(found, func(a, b *Mark) int { return b.Time.Compare(a.Time) })
	return found, warnings, nil
}

// Remove deletes the mark on a trace, if it has one.
func (s Store) Remove(trace string) error {
	path, err := s.path(trace)
	if err != nil || s.Find(trace) == nil {
		return err
	}
	return remove(path)
}

func remove(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}
