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

// The lock lets temporary names be fixed, so the next write clears what a killed writer left.
// A change saves at most two files: an entry and its index, or a ledger and its archive.
var tempFiles = [...]string{".recall-1.tmp", ".recall-2.tmp"}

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

// CheckRecalled refuses to add to a deprecated file, where no search would find the addition.
func (f *File) CheckRecalled() error {
	if flag := strings.ToLower(f.Key("deprecated")); flag == "true" || flag == "yes" {
		return fmt.Errorf("%s was forgotten, so nothing in it is recalled; bring it back with `recall forget --undo`, or move it away", f.Name)
	}
	return nil
}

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
// Each file changes atomically on its own, so a caller saves first what must not be lost.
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
	scope := tx.Scope(name)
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

// Save writes those of the files that changed. All are on disk under temporary names before
// the first is renamed, so a full disk changes none. They are renamed in the order given.
func (tx *Tx) Save(files ...*File) error {
	type staged struct {
		*File
		temp    string
		content []byte
	}
	var pending []staged
	for _, f := range files {
		if !f.changed {
			continue
		}
		content, err := f.encode()
		if err != nil {
			return fmt.Errorf("%s was not changed: %w", f.Name, err)
		}
		if !bytes.Equal(content, f.original) {
			pending = append(pending, staged{f, path.Join(path.Dir(f.Name), tempFiles[len(pending)]), content})
			tx.clearTemps(f)
			defer tx.clearTemps(f)
		}
	}
	failed := func(f *File, err error) error {
		return fmt.Errorf("%s cannot be written (%w) and is as it was; check the free space and permissions, then try again", f.Name, cause(err))
	}
	for _, s := range pending {
		if err := cmp.Or(tx.writeTemp(s.temp, s.File, s.content), tx.checkReplaceable(s.File)); err != nil {
			return failed(s.File, err)
		}
	}
	for _, s := range pending {
		if err := tx.root.Rename(s.temp, s.Name); err != nil {
			return failed(s.File, err)
		}
		tx.wrote = true
		tx.syncFolder(path.Dir(s.Name))
	}
	return nil
}

// clearTemps may fail silently: if a temporary file stays, creating it says so.
func (tx *Tx) clearTemps(beside *File) {
	for _, temp := range tempFiles {
		_ = tx.root.Remove(path.Join(path.Dir(beside.Name), temp))
	}
}

func (tx *Tx) writeTemp(temp string, f *File, content []byte) error {
	if err := tx.root.MkdirAll(path.Dir(temp), 0o777); err != nil {
		return err
	}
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
	tx.clearTemps(f)
	tx.wrote = true
	tx.syncFolder(path.Dir(f.Name))
	return nil
}
