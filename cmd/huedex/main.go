// Huedex searches pictures by color.
package main

import (
	"os"

	"github.com/huedex/huedex/internal/app/cli"
)

func main() { os.Exit(cli.Main()) }
