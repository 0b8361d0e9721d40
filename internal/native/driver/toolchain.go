package driver

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/swrun/swrun/internal/atomicfile"
)

// wrapper is a familiar command, and the arguments of swrun that it stands for.
type wrapper struct {
	name string
	args string
}

var wrappers = []wrapper{
	{"xcc.py", "cc -fopenmp"},
	{"xcxx.py", "cc --as=g++ -fopenmp"},
	{"xfort.py", "cc --as=gfortran -fopenmp"},
}

const wrapperHeader = "#!/bin/sh\n# Written by swrun toolchain.\n"

func isWrapper(path string) bool { return startsWith(path, wrapperHeader) }

// Toolchain fills dir with the commands that Sunway projects call. It replaces
// only files that it wrote itself.
func (d Driver) Toolchain(dir string) error {
	d, err := d.withDefaults()
	if err != nil {
		return err
	}
	dir = resolve(d.Dir, dir)
	for _, w := range wrappers {
		path := filepath.Join(dir, w.name)
		if _, err := os.Lstat(path); err == nil && !isWrapper(path) {
			return fmt.Errorf("%s exists and is not ours; remove it or choose another folder", path)
		}
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for _, w := range wrappers {
		path := filepath.Join(dir, w.name)
		script := fmt.Sprintf("%sexec %s %s \"$@\"\n", wrapperHeader, shellQuoted(d.Self), w.args)
		if err := atomicfile.Write(path, []byte(script)); err != nil {
			return err
		}
		if err := os.Chmod(path, 0o755); err != nil {
			return err
		}
	}
	return nil
}

func shellQuoted(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }
