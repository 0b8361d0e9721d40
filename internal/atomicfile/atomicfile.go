// Package atomicfile replaces a file whole or not at all, on every platform.
package atomicfile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Write saves data at path. An existing file keeps its permissions, and a
// symbolic link keeps pointing at it. A pipe, a device or one of the process's
// own output streams cannot be replaced, so it is written in place.
func Write(path string, data []byte) error {
	return describe(path, write(path, data))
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

func write(path string, data []byte) error {
	if stream := ownStream(path); stream != nil {
		_, err := stream.Write(data)
		return err
	}
	if isSpecial(path) {
		return os.WriteFile(path, data, 0o666)
	}
	draft, target, err := begin(path)
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(data)
	if err := errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), target)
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
