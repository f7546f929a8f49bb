package edit

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/recall/recall/corpus"
)

// The lock lets a folder do with one temporary name, so the next write clears what a killed writer left.
const tempFile = ".recall.tmp"

var errOvertaken = errors.New("another program changed it meanwhile")

// File is a text file as it was read, with any changes made since.
type File struct {
	Text
	Name string // with links resolved, so it is the name that a search gives

	original []byte
	info     fs.FileInfo // nil if it does not exist
}

// Exists reports whether the file was on disk when it was read.
func (f *File) Exists() bool { return f.info != nil }

// Document parses the file as a search would, but in no layout.
func (f *File) Document() (*corpus.Document, error) {
	modified := time.Now()
	if f.Exists() {
		modified = f.info.ModTime()
	}
	doc, err := corpus.Parse(f.Name, []byte(strings.ToValidUTF8(f.String(), "\uFFFD")), modified)
	if err != nil {
		return nil, fmt.Errorf("%s cannot be read: %w", f.Name, err)
	}
	return doc, nil
}

// Read returns a file without locking it. One that does not exist is empty.
func (t Tree) Read(name string) (*File, error) {
	name, err := t.resolve(name)
	if err != nil {
		return nil, err
	}
	f := &File{Name: name}
	info, err := os.Stat(t.Path(name))
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return f, nil
	case err != nil:
	case !info.Mode().IsRegular():
		err = errors.New("it is not a regular file")
	case info.Size() > corpus.MaxFileSize:
		err = fmt.Errorf("it is over the file size limit of %d MB", corpus.MaxFileSize>>20)
	default:
		if f.original, err = os.ReadFile(t.Path(name)); err == nil {
			f.Text, err = decode(f.original)
		}
	}
	if err != nil {
		return nil, fmt.Errorf("%s cannot be read (%w); mend it or move it away", name, cause(err))
	}
	f.info = info
	return f, nil
}

// Tx is a change in progress. It keeps every lock that it takes until it ends.
// Each Save is atomic on its own, so a caller saves first what must not be lost.
type Tx struct {
	Tree
	ctx   context.Context
	root  *os.Root
	locks map[string]*flock.Flock
	wrote bool
}

// Change runs change, making the tree if need be. If a program that takes no
// lock alters a file before anything is saved, change runs again.
func (t Tree) Change(ctx context.Context, change func(*Tx) error) error {
	err := os.MkdirAll(t.dir, 0o700)
	tx := &Tx{Tree: t, ctx: ctx, locks: make(map[string]*flock.Flock)}
	if err == nil {
		tx.root, err = os.OpenRoot(t.dir)
	}
	if err != nil {
		return fmt.Errorf("the memory root %s cannot be made or opened (%w); name a writable folder with --root", t.dir, cause(err))
	}
	defer func() {
		for _, lock := range tx.locks {
			lock.Close()
		}
		tx.root.Close()
	}()
	const attempts = 8
	for range attempts {
		if err = change(tx); tx.wrote || !errors.Is(err, errOvertaken) {
			break
		}
	}
	return err
}

// Update changes one Markdown file, and returns the name that it has on disk.
func (t Tree) Update(ctx context.Context, name string, change func(*File) error) (string, error) {
	if err := t.Writable(name); err != nil {
		return "", err
	}
	err := t.Change(ctx, func(tx *Tx) error {
		f, err := tx.Open(name)
		if err != nil {
			return err
		}
		if err := change(f); err != nil {
			return err
		}
		name = f.Name
		return tx.Save(f)
	})
	return name, err
}

// Lock takes the lock that guards a name.
func (tx *Tx) Lock(name string) error {
	name, err := tx.resolve(name)
	scope := Scope(name)
	if err != nil || tx.locks[scope] != nil {
		return err
	}
	if err := tx.root.MkdirAll(scope, 0o777); err != nil {
		return fmt.Errorf("the folder %s cannot be made (%w); make its place writable or choose another --root", tx.Path(scope), cause(err))
	}
	lock, err := lockFolder(tx.ctx, tx.Path(scope))
	if err == nil {
		tx.locks[scope] = lock
	}
	return err
}

// Open locks a file and reads it.
func (tx *Tx) Open(name string) (*File, error) {
	if err := tx.Lock(name); err != nil {
		return nil, err
	}
	return tx.Read(name)
}

// Save writes, in order, those of the files that changed. None is written unless all can be encoded.
func (tx *Tx) Save(files ...*File) error {
	contents := make([][]byte, len(files))
	for i, f := range files {
		var err error
		if contents[i] = f.original; !f.changed {
			continue
		}
		if contents[i], err = f.encode(); err != nil {
			return fmt.Errorf("%s was not changed: %w", f.Name, err)
		}
	}
	for i, f := range files {
		if bytes.Equal(contents[i], f.original) {
			continue
		}
		if err := tx.replace(f, contents[i]); err != nil {
			return fmt.Errorf("%s cannot be written (%w) and is as it was; check the free space and permissions, then try again", f.Name, cause(err))
		}
	}
	return nil
}

func (tx *Tx) replace(f *File, content []byte) error {
	dir := path.Dir(f.Name)
	temp := path.Join(dir, tempFile)
	if err := tx.root.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	_ = tx.root.Remove(temp) // if one stays, creating it fails
	err := tx.writeTemp(temp, f, content)
	if err == nil {
		err = tx.checkReplaceable(f)
	}
	if err == nil {
		err = tx.root.Rename(temp, f.Name)
	}
	if err != nil {
		_ = tx.root.Remove(temp)
		return err
	}
	tx.wrote, f.original = true, content
	f.info, _ = tx.root.Stat(f.Name)
	tx.syncFolder(dir)
	return nil
}

func (tx *Tx) writeTemp(temp string, f *File, content []byte) error {
	mode := fs.FileMode(0o666)
	if f.Exists() {
		mode = 0o600 // until it has the owner and the mode of the original
	}
	out, err := tx.root.OpenFile(temp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	if f.Exists() {
		keepOwner(out, f.info)
		_ = out.Chmod(f.info.Mode()) // some file systems have no modes
	}
	_, err = out.Write(content)
	return cmp.Or(err, out.Sync(), out.Close())
}

// checkReplaceable keeps a rename from overriding a read-only mode, or an edit made since the file was read.
func (tx *Tx) checkReplaceable(f *File) error {
	now, err := tx.root.Stat(f.Name)
	if (err == nil) != f.Exists() || err == nil && (now.Size() != f.info.Size() || !now.ModTime().Equal(f.info.ModTime())) {
		return errOvertaken
	}
	if !f.Exists() || now.Mode()&0o200 != 0 {
		return nil
	}
	probe, err := tx.root.OpenFile(f.Name, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	return probe.Close()
}

// syncFolder makes a rename durable where the system allows. The change is visible either way, so a failure is not the caller's.
func (tx *Tx) syncFolder(dir string) {
	if folder, err := tx.root.Open(dir); err == nil {
		_ = folder.Sync()
		folder.Close()
	}
}

// Remove deletes a file, and any copy that a killed writer left.
func (tx *Tx) Remove(f *File) error {
	if err := tx.root.Remove(f.Name); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("%s cannot be removed (%w); check the permissions of its folder", f.Name, cause(err))
	}
	_ = tx.root.Remove(path.Join(path.Dir(f.Name), tempFile))
	tx.wrote = true
	tx.syncFolder(path.Dir(f.Name))
	return nil
}
