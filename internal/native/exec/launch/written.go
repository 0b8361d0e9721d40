package launch

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"syscall"

	"github.com/swrun/swrun/internal/support/alike"
)

// mostWritten is how many of a baseline's files are compared.
const mostWritten = 900

// writtenFile is the private copy of a file, held open so that it outlasts its folder.
type writtenFile struct {
	path string // as the program sees it
	*os.File
}

// keepFile is told of each file that the baseline has written.
func (t *transcript) keepFile(path, private string) {
	if len(t.files) == mostWritten {
		return
	}
	file, err := os.Open(private)
	if err == nil { // one that the program has made unreadable is not compared
		t.files = append(t.files, writtenFile{path, file})
	}
}

// differingFiles words how the first of the baseline's files differs from what the main run has left, or is "".
func (t *transcript) differingFiles() string {
	first, more := "", 0
	for _, file := range t.files {
		how := file.difference()
		switch {
		case how == "":
		case first == "":
			first = fmt.Sprintf("%s: %s", file.shortPath(), how)
		default:
			more++
		}
	}
	if more > 0 {
		first += fmt.Sprintf(" (and to %d more)", more)
	}
	return first
}

func (w writtenFile) difference() string {
	info, err := os.Stat(w.path)
	if errors.Is(err, fs.ErrNotExist) && w.hasFixedName() {
		return "this run has left no such file"
	}
	own, ownErr := w.Stat()
	if err != nil || ownErr != nil || !info.Mode().IsRegular() {
		return ""
	}
	main, err := os.Open(w.path)
	if err != nil {
		return ""
	}
	defer main.Close()
	return alike.File(io.NewSectionReader(w, 0, own.Size()), io.NewSectionReader(main, 0, info.Size()))
}

// hasFixedName is false if the name may hold a time, a process's number or random letters.
func (w writtenFile) hasFixedName() bool {
	return filepath.IsLocal(w.shortPath()) && !strings.ContainsAny(w.shortPath(), "0123456789")
}

// shortPath is relative to the working folder, if the file lies in that.
func (w writtenFile) shortPath() string {
	folder, _ := syscall.Getwd() // with its links resolved, as in the path
	path, err := filepath.Rel(folder, w.path)
	if err != nil || !filepath.IsLocal(path) {
		return w.path
	}
	return path
}

// checkRoom refuses a private run that has filled the disk of its copies, since its writes will have failed.
func checkRoom(folder string) error {
	const spareBytes = 64 << 10
	probe := filepath.Join(folder, "room")
	defer os.Remove(probe)
	err := os.WriteFile(probe, make([]byte, spareBytes), 0o600)
	if errors.Is(err, syscall.ENOSPC) || errors.Is(err, syscall.EDQUOT) {
		return fmt.Errorf("%s is full, and a run that keeps private copies of its files there could not write them; "+
			"set TMPDIR to a folder with more room", os.TempDir())
	}
	return nil
}
