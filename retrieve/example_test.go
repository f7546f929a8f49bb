package retrieve_test

import (
	"context"
	"fmt"
	"log"
	"os"

	"github.com/recall/recall/corpus"
	"github.com/recall/recall/retrieve"
)

func ExampleEngine_Search() {
	state, err := os.MkdirTemp("", "recall")
	if err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(state)
	engine, err := retrieve.Open(retrieve.Options{Roots: []corpus.Root{{Dir: "../testdata/example"}}, StateDir: state})
	if err != nil {
		log.Fatal(err)
	}
	defer engine.Close()

	result, err := engine.Search(context.Background(), retrieve.SearchArgs{Query: "which database does Atlas use?"})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(result.Route, *result.SelectedProjectID)
	for _, conflict := range result.Conflicts {
		fmt.Println(conflict.Newer, "replaces", conflict.Older)
	}
	// Output:
	// project_memory atlas
	// projects/atlas/Project/move-to-postgres.md replaces projects/atlas/Project/kickoff.md
}
