package embedding

import (
	"context"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/recall/recall/internal/encoder"
)

func TestSoundModelIsNotFetchedAgain(t *testing.T) {
	r := newRig(t)
	r.install(Copy(r.published))
	for range 2 {
		if installed, err := r.folder.Install(t.Context(), r.release, r.hub(honestly), watch{}); installed || err != nil {
			t.Errorf("installing again gave %v, %v", installed, err)
		}
		r.wantRanges()
		r.wantFiles(modelName)
		r.write(filepath.Join(r.folder.staging(), weights), []byte("left by a process that was killed"))
	}
}

func TestBadCopy(t *testing.T) {
	r := newRig(t)
	file := filepath.Join(r.published, weights)
	r.write(file, flipped(r.read(file)))
	r.failToInstall(t.Context(), Copy(r.published), watch{}, file, "SHA-256 sum differs", "/test/tiny/resolve/r1/"+weights)
	r.write(file, []byte("version https://git-lfs"))
	r.failToInstall(t.Context(), Copy(r.published), watch{}, file, "it has 23 bytes")
	r.must(os.Remove(file))
	r.failToInstall(t.Context(), Copy(r.published), watch{}, file+" does not exist")
	r.wantFiles(modelName)
}

func TestInterruptWhilePacking(t *testing.T) {
	r := newRig(t)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	r.failToInstall(ctx, r.hub(honestly), watch{packing: interrupt}, "interrupted")
	r.install(r.hub(honestly))
	r.wantRanges()
}

func TestFullDisk(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("needs /dev/full")
	}
	for _, name := range []string{weights, modelName} {
		r := newRig(t)
		r.must(os.MkdirAll(r.folder.staging(), 0o700))
		r.must(os.Symlink("/dev/full", filepath.Join(r.folder.staging(), name)))
		r.failToInstall(t.Context(), r.hub(honestly), watch{}, "is full", "make room", "RECALL_MODEL_DIR")
		r.wantFiles(modelName)
	}
}

func TestReplacingSparesAMappedModel(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("a mapped file cannot be replaced")
	}
	r := newRig(t)
	r.write(r.folder.File(), flipped(r.packed))
	old, err := os.Stat(r.folder.File())
	r.must(err)
	model, err := encoder.Open(r.folder.File())
	r.must(err)
	defer model.Close()
	encode := func() []float32 {
		vectors, err := model.Encode(t.Context(), [][]int32{model.Tokens("some text", 16)}, 1)
		r.must(err)
		return vectors[0].Vector
	}
	before := encode()
	r.install(Copy(r.published))
	if now, err := os.Stat(r.folder.File()); err != nil || os.SameFile(old, now) {
		t.Errorf("the file was written in place (%v)", err)
	}
	_, _, err = r.folder.Remove(t.Context(), func() {})
	r.must(err)
	if !slices.Equal(encode(), before) {
		t.Error("the mapped model changed")
	}
}

func TestSecondInstallWaits(t *testing.T) {
	r := newRig(t)
	hub, waiting, second := r.hub(honestly), make(chan struct{}), make(chan bool)
	first, err := r.folder.Install(t.Context(), r.release, hub, watch{packing: func() {
		go func() {
			installed, err := r.folder.Install(t.Context(), r.release, hub, watch{waiting: func() { close(waiting) }})
			if err != nil {
				t.Error(err)
			}
			second <- installed
		}()
		<-waiting
	}})
	if <-second || !first || err != nil {
		t.Errorf("want only the first to install; it gave %v, %v", first, err)
	}
	r.wantRanges("")
	r.wantFiles(modelName)
}

func TestRemoveLeavesOtherFiles(t *testing.T) {
	r := newRig(t)
	r.folder = Folder(r.published)
	r.install(Copy(r.published))
	r.write(filepath.Join(r.folder.staging(), weights), []byte("part"))
	for _, want := range []int64{int64(len(r.packed)) + 4, 0} {
		if removed, bytes, err := r.folder.Remove(t.Context(), func() {}); removed != (want > 0) || bytes != want || err != nil {
			t.Errorf("Remove gave %v, %d, %v; want %d bytes", removed, bytes, err, want)
		}
		r.wantFiles("config.json", weights, "tokenizer.json")
	}
}

func TestGlanceAtAModelInstalledLater(t *testing.T) {
	r := newRig(t)
	settings := Settings{Folder: r.folder}
	given := settings.LocalModel()
	r.install(Copy(r.published))
	if before, after := settings.Glance(given), settings.Glance(settings.LocalModel()); before.State != needsRestart || after.State != inUse {
		t.Errorf("before a restart: %v; after it: %v", before, after)
	}
}
