//go:build unix

package scratch

import (
	"os"
	"os/exec"
	"syscall"
)

// lifelines are never closed, and must not be collected.
var lifelines []*os.File

// cleaner waits until a pipe from this process closes. It tries twice, since dying workers may still write.
// It is no child of ours, so that nothing here waits for it.
const cleaner = `(read line <&3; rm -rf "$0"* || { sleep 1; rm -rf "$0"*; }) &`

// removeAfterExit has a shell remove what starts with prefix. Without one, a killed process leaves its folders.
func removeAfterExit(prefix string) {
	end, lifeline, err := os.Pipe()
	if err != nil {
		return
	}
	defer end.Close()
	lifelines = append(lifelines, lifeline)
	cmd := exec.Command("/bin/sh", "-c", cleaner, prefix)
	cmd.Dir, cmd.ExtraFiles, cmd.SysProcAttr = "/", []*os.File{end}, &syscall.SysProcAttr{Setsid: true}
	_ = cmd.Run()
}
