// Command swrun simulates programs on a Sunway many-core chip, and reports what offloading gains.
package main

import (
	"github.com/spf13/cobra"

	"github.com/swrun/swrun/cli"
)

func main() {
	cli.App{
		Commands: []*cobra.Command{ccCommand(), toolchainCommand()},
	}.Main()
}
