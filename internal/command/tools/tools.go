// Package tools has the commands that only swrun itself offers. They are apart
// from package command so that a user's Go workload does not link the compiled front end.
package tools

import "github.com/spf13/cobra"

// Commands returns them all.
func Commands() []*cobra.Command {
	return []*cobra.Command{
		validateCommand(), calibrateCommand(), ccCommand(), toolchainCommand(), bsubCommand(), learnCommand(),
		portCommand(), doctorCommand(), manualCommand(),
	}
}
