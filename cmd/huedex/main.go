// Huedex searches pictures by color.
package main

import (
	"os"

	"github.com/huedex/huedex/internal/cli"
)

func main() { os.Exit(cli.Main()) }
