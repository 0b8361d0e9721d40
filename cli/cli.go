// Package cli gives workloads the swrun command line: its flags, reports, run
// record and exit statuses. A program of one's own needs a single call:
//
//	func main() { cli.Main(heat) }
package cli

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/swrun/swrun/internal/command"
	"github.com/swrun/swrun/workload"
)

// Main runs the command line on the workloads, and exits. With a single
// workload TARGET may be left out, and with no command it gives the Amdahl report.
func Main(workloads ...workload.Workload) {
	name := strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe")
	command.App{Name: name, Workloads: workloads}.Main()
}
