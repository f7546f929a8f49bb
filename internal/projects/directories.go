package projects

import (
	"os"
	"path"
	"slices"
	"strings"

	"github.com/recall/recall/corpus"
	"github.com/recall/recall/route"
)

// Directories lists cwd and each directory above it. cwd need not exist on this machine.
func Directories(cwd string) (chain []route.Directory) {
	const deepest = 64
	if cwd == "" {
		return nil
	}
	dir := corpus.MainWorktree(cwd)
	repository := corpus.Repository(dir)
	for ; len(chain) < deepest && dir != "."; dir = path.Dir(dir) {
		step := route.Directory{Path: dir, Repository: dir == repository}
		if !hasLookalike(repository, dir) {
			step.Slug = corpus.MemorySlug(dir)
		}
		if chain = append(chain, step); dir == "/" {
			break
		}
	}
	return chain
}

// hasLookalike reports a folder within a repository whose slug is that of a folder beside it, as shop/docs has that of shop-docs.
func hasLookalike(repository, dir string) bool {
	below, inside := strings.CutPrefix(dir, repository+"/")
	return repository != "" && inside && slices.ContainsFunc([]string{"-", "_", ".", " "}, func(joint string) bool {
		return isDir(repository + joint + strings.ReplaceAll(below, "/", joint))
	})
}

// OwnDirectories is Directories for what is private to a repository. Neither what Claude Code noted in a folder above it,
// nor the memory of another repository that holds it, is its own. A submodule is a part of the one that holds it.
func OwnDirectories(cwd string) []route.Directory {
	chain := Directories(cwd)
	top := slices.IndexFunc(chain, func(dir route.Directory) bool { return dir.Repository })
	if top < 0 {
		return chain
	}
	outer, isClone := corpus.Repository(path.Dir(chain[top].Path)), isDir(chain[top].Path+"/.git")
	for i := top + 1; i < len(chain); i++ {
		if chain[i].Path != outer {
			chain[i].Slug = ""
		} else if isClone {
			return chain[:i]
		}
	}
	return chain
}

func isDir(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}
