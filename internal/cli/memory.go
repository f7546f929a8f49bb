package cli

import (
	"os"
	"runtime"
	"runtime/debug"
)

// tuneCollector trades memory for time, unless the user has tuned it. A one-shot search then ends
// before its first collection, and the soft limit keeps a full index to what its batches need.
func tuneCollector(longLived bool) {
	const perCore, least = 120 << 20, 240 << 20
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	if longLived {
		debug.SetGCPercent(200)
		return
	}
	debug.SetGCPercent(600)
	debug.SetMemoryLimit(max(least, perCore*int64(runtime.GOMAXPROCS(0))))
}
