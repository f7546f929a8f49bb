package ops

import (
	"sync"

	"github.com/recall/recall/internal/config"
	"github.com/recall/recall/retrieve"
)

// Workspace is what operations act on: the memory of one process, or of one tenant.
type Workspace struct {
	retrieve.Options
	Config    config.File
	Tenant    string // set when the index is a tenant's part of a cluster
	WriteRoot string // the directory that writes go to; it may not exist yet
	ReadOnly  bool
	Cwd       string // for a call that gives none

	mutex  sync.Mutex
	engine *retrieve.Engine
}

// Engine opens the engine on first use. A failure is not remembered: the root may yet be made.
func (w *Workspace) Engine() (engine *retrieve.Engine, err error) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.engine == nil {
		w.engine, err = retrieve.Open(w.Options)
	}
	return w.engine, err
}

// Close releases the engine, if it was opened.
func (w *Workspace) Close() error {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.engine == nil {
		return nil
	}
	return w.engine.Close()
}
