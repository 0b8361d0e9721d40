// Package atomicfile replaces a file whole or not at all, on every platform.
package atomicfile

import (
	"cmp"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
)

// Write saves data at path. An existing file keeps its permissions, and a
// symbolic link keeps pointing at it. A pipe, a device or one of the process's
// own output streams cannot be replaced, so it is written in place.
func Write(path string, data []byte) error {
	return Stream(path, func(file io.Writer) error {
		_, err := file.Write(data)
		return describe(path, err)
	})
}

// Stream is Write for data that comes bit by bit. If fill fails, the file stays as it was.
func Stream(path string, fill func(io.Writer) error) error {
	if stream := ownStream(path); stream != nil {
		return fill(stream)
	}
	if isSpecial(path) {
		file, err := os.OpenFile(path, os.O_WRONLY, 0)
		if err != nil {
			return describe(path, err)
		}
		return cmp.Or(fill(file), describe(path, file.Close()))
	}
	draft, target, err := begin(path)
	if err != nil {
		return describe(path, err)
	}
	defer os.Remove(draft.Name())
	if err := cmp.Or(fill(draft), describe(path, errors.Join(draft.Sync(), draft.Close()))); err != nil {
		return err
	}
	return describe(path, os.Rename(draft.Name(), target))
}

// Check says whether Write is likely to succeed, and changes nothing.
func Check(path string) error {
	return describe(path, check(path))
}

// Is says whether path names the open file, as /dev/stdout does os.Stdout.
func Is(path string, open *os.File) bool {
	named, err := os.Stat(path)
	if err != nil {
		return false
	}
	opened, err := open.Stat()
	return err == nil && os.SameFile(named, opened)
}

func check(path string) error {
	if ownStream(path) != nil || isSpecial(path) {
		return nil // opening a pipe would wait for its reader, and closing it would end the reading
	}
	draft, _, err := begin(path)
	if err != nil {
		return err
	}
	return errors.Join(draft.Close(), os.Remove(draft.Name()))
}

func ownStream(path string) *os.File {
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if Is(path, stream) {
			return stream
		}
	}
	return nil
}

func isSpecial(path string) bool {
	info, err := os.Stat(path)
	return err == nil && !info.Mode().IsRegular() && !info.IsDir()
}

// begin creates the draft beside the file that it will replace.
func begin(path string) (draft *os.File, target string, err error) {
	if path == "" {
		return nil, "", errors.New("the name is empty")
	}
	mode, exists, err := writableMode(path)
	if err != nil {
		return nil, "", err
	}
	target = follow(path)
	dir, _ := filepath.Split(target)
	draft, err = os.OpenFile(dir+".swrun-"+rand.Text(), os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err == nil && exists {
		_ = draft.Chmod(mode) // undoes the umask, where the file system has modes at all
	}
	return draft, target, err
}

// writableMode refuses a folder, a read-only file and a loop of links.
func writableMode(path string) (mode fs.FileMode, exists bool, err error) {
	old, err := os.OpenFile(path, os.O_WRONLY, 0)
	if errors.Is(err, fs.ErrNotExist) {
		return 0o666, false, nil
	}
	if err != nil {
		return 0, false, err
	}
	defer old.Close()
	info, err := old.Stat()
	if err != nil {
		return 0, false, err
	}
	return info.Mode().Perm(), true, nil
}

// follow resolves links, even to a file that does not exist yet. It leaves ".."
// to the system, since the folder before it may itself be a link.
func follow(path string) string {
	for {
		next, err := os.Readlink(path)
		if err != nil {
			return path
		}
		if dir, _ := filepath.Split(path); !filepath.IsAbs(next) {
			next = dir + next
		}
		path = next
	}
}

// describe names the user's path in place of the draft's.
func describe(path string, err error) error {
	if err == nil {
		return nil
	}
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		err = cause.Err
	}
	return fmt.Errorf("cannot write %q: %w", path, err)
}
