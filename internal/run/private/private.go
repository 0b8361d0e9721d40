// Package private runs a command so that it sees the user's files and cannot
// change them. Whatever it or its children write, append to, rename or remove
// happens to private copies, made one file at a time and only when needed.
// Its sockets, signals and System V objects reach only its own processes.
//
// It works on system calls, with seccomp and ptrace, so it needs no privileges
// and holds for any library or helper program. It guards against accidents and
// is no defence against a hostile program. Where a host denies those two, a
// library in front of libc shows it the same calls.
package private

import (
	"embed"
	"errors"
	"os"
)

// ErrNoPtrace is one of the answers of Denied.
var ErrNoPtrace = errors.New("ptrace is denied here, as on some clusters, and under a debugger or an emulator")

// PreloadSources holds the C sources of Command.Preload.
//
//go:embed preload
var PreloadSources embed.FS

// PreloadName is the name of the library's file, by which the meter takes it for a part of libc.
const PreloadName = "libc-private.so"

// Command is a program to run in private. It must call Confine before it touches any file.
type Command struct {
	Path string
	Args []string
	Env  []string
	Dir  string // the working folder, if it is not ours
	// Files are its standard input, output and error. Of the further
	// descriptors that it would inherit, it gets only the files open for reading.
	Files [3]*os.File
	// Store is an empty folder for the private copies.
	Store string
	// Shared is a folder that it may really change.
	Shared string
	// Preload is the library that is built from PreloadSources. If it is set, it serves in place of ptrace.
	Preload string
	// WantsInput is called each time that it is about to use its standard input.
	WantsInput func()
	// Started is given the process once there is one.
	Started func(*os.Process)
	// Written, if set, is told at the end of each file that it has written, and where the private copy is.
	Written func(path, private string)

	source *os.File // of the standard input
}
