package workdir

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
)

const (
	mostFiles = 100_000
	mostBytes = 4 << 30
	// levelsAbove is how far a path can climb out of the copy and still find what is there.
	levelsAbove = 4
)

var errTooLarge = errors.New("that has over 100,000 files or 4 GB; run in a smaller folder, " +
	"or write only with Host.WriteFile")

// entry is a file or folder to copy, by its path within the working folder.
type entry struct {
	path string
	fs.FileInfo
}

// survey is what the working folder holds, each folder before its contents.
type survey struct {
	home    string
	root    fs.FileInfo // of the copy, which may lie inside
	entries []entry
	bytes   int64
}

// mirror makes a folder below root hold what home does, and returns it.
func mirror(home, root string) (string, error) {
	home, err := filepath.EvalSymlinks(home)
	if err != nil {
		return "", err
	}
	s := survey{home: home}
	s.root, err = os.Stat(root)
	if err == nil {
		err = s.add(".", nil)
	}
	if err != nil {
		return "", err
	}
	target, err := linkSurroundings(home, root, levelsAbove)
	if err != nil {
		return "", err
	}
	return target, s.copyTo(target)
}

// add follows links, since a write would. It leaves out what the run could not read either.
func (s *survey) add(path string, above []fs.FileInfo) error {
	info, err := os.Stat(filepath.Join(s.home, path))
	if err != nil || !info.IsDir() && !info.Mode().IsRegular() {
		return nil
	}
	isSame := func(other fs.FileInfo) bool { return os.SameFile(info, other) }
	if info.IsDir() && (isSame(s.root) || info.Name() == ".git" || slices.ContainsFunc(above, isSame)) {
		return nil
	}
	s.entries, s.bytes = append(s.entries, entry{path, info}), s.bytes+info.Size()
	if len(s.entries) > mostFiles || s.bytes > mostBytes {
		return errTooLarge
	}
	if !info.IsDir() {
		return nil
	}
	children, _ := os.ReadDir(filepath.Join(s.home, path))
	for _, child := range children {
		if err := s.add(filepath.Join(path, child.Name()), append(above, info)); err != nil {
			return err
		}
	}
	return nil
}

// linkSurroundings makes the folder that stands for path, among links to what lies beside and above it.
func linkSurroundings(path, root string, levels int) (string, error) {
	parent := filepath.Dir(path)
	if levels == 0 || parent == path {
		return root, nil
	}
	above, err := linkSurroundings(parent, root, levels-1)
	if err != nil {
		return "", err
	}
	own := filepath.Join(above, filepath.Base(path))
	if info, err := os.Lstat(own); err == nil && !info.IsDir() { // a link, from a run in another folder
		if err := os.Remove(own); err != nil {
			return "", err
		}
	}
	if err := os.MkdirAll(own, 0o700); err != nil {
		return "", err
	}
	siblings, _ := os.ReadDir(parent)
	for _, sibling := range siblings {
		// It may be there already, and Windows may allow no links.
		_ = os.Symlink(filepath.Join(parent, sibling.Name()), filepath.Join(above, sibling.Name()))
	}
	return own, nil
}

// copyTo removes what an earlier run has made or changed, and copies what is then missing.
func (s *survey) copyTo(target string) error {
	missing := map[string]entry{}
	for _, e := range s.entries[min(1, len(s.entries)):] {
		missing[filepath.Join(target, e.path)] = e
	}
	err := filepath.Walk(target, func(path string, info fs.FileInfo, err error) error {
		if err != nil || path == target {
			return err
		}
		if e, wanted := missing[path]; wanted && e.isCopiedAs(info) {
			delete(missing, path)
			return nil
		}
		err = os.RemoveAll(path)
		if err == nil && info.IsDir() {
			return filepath.SkipDir
		}
		return err
	})
	for _, e := range s.entries {
		path := filepath.Join(target, e.path)
		if _, needed := missing[path]; needed && err == nil {
			err = e.copy(filepath.Join(s.home, e.path), path)
		}
	}
	return err
}

func (e entry) isCopiedAs(info fs.FileInfo) bool {
	return e.IsDir() && info.IsDir() ||
		e.Mode() == info.Mode() && e.Size() == info.Size() && e.ModTime().Equal(info.ModTime())
}

func (e entry) copy(from, to string) error {
	if e.IsDir() {
		return os.Mkdir(to, 0o700)
	}
	in, err := os.Open(from)
	if err != nil {
		return nil // the run could not read it either
	}
	defer in.Close()
	out, err := os.Create(to)
	if err != nil {
		return err
	}
	_, err = io.Copy(out, in)
	return errors.Join(err, out.Close(), os.Chtimes(to, e.ModTime(), e.ModTime()), os.Chmod(to, e.Mode()))
}
