// Recall searches and keeps the Markdown memory of AI agents. Run `recall --help`.
package main

import (
	"os"

	"github.com/recall/recall/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
