package learn

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// DefaultDir is where the lessons go unless the student says otherwise.
const DefaultDir = "swrun-lessons"

// Course is a student's folder of lessons.
type Course struct {
	Dir      string
	tools    Tools
	progress progress
}

// Tools is what the student's machine has.
type Tools struct {
	// Swrun is the program that simulates C and Fortran, and Compiles says that it can.
	Swrun    string
	Compiles bool
}

// Enclosing returns the course that holds dir, or "".
func Enclosing(dir string) string {
	for ; !isCourse(dir); dir = filepath.Dir(dir) {
		if dir == filepath.Dir(dir) {
			return ""
		}
	}
	return dir
}

func isCourse(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, progressFile))
	return err == nil
}

// Open unpacks whatever dir lacks of the course, and says how many files that was.
// It changes no file that is there.
func Open(dir string, tools Tools) (c *Course, unpacked int, err error) {
	c = &Course{tools: tools}
	c.Dir, err = filepath.Abs(dir)
	if err != nil {
		return nil, 0, err
	}
	if err := c.load(); err != nil {
		return nil, 0, err
	}
	unpacked, err = contents().writeMissing(c.Dir)
	return c, unpacked, err
}

// checkFolder refuses to scatter lessons among somebody's other files.
func (c *Course) checkFolder() error {
	entries, _ := os.ReadDir(c.Dir)
	foreign := slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return !strings.HasPrefix(e.Name(), ".") })
	if _, err := os.Stat(filepath.Join(c.Dir, Lessons[0].Folder())); foreign && err != nil {
		return fmt.Errorf("%s holds other files: give --dir a new or empty folder", c.Dir)
	}
	return os.MkdirAll(filepath.Join(c.Dir, path.Dir(progressFile)), 0o777)
}

func contents() files {
	all := moduleFiles(".")
	all.add(library())
	for _, locale := range []Locale{English, Chinese} {
		all[locale.readme()] = []byte(locale.text("README"))
		for _, l := range Lessons {
			page, _ := l.text(locale)
			all[l.Folder()+"/"+locale.readme()] = []byte(page)
		}
	}
	for _, e := range exercises() {
		all.add(e.Dir(), e.harness(false))
		all.add(e.Dir(), e.work(false))
	}
	return all
}

func (f files) add(dir string, more files) {
	for name, text := range more {
		f[path.Join(dir, name)] = text
	}
}

func (f files) writeMissing(dir string) (written int, err error) {
	for _, name := range f.names() {
		switch err := create(filepath.Join(dir, name), f[name]); {
		case err == nil:
			written++
		case !errors.Is(err, fs.ErrExist):
			return written, err
		}
	}
	return written, nil
}

// create writes a new file whole, or leaves none.
func create(name string, text []byte) error {
	if err := os.MkdirAll(filepath.Dir(name), 0o777); err != nil {
		return err
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = file.Write(text)
	err = errors.Join(err, file.Close())
	if err != nil {
		os.Remove(name)
	}
	return err
}

// read returns the sources in the student's folder for an exercise.
func (c *Course) read(e Exercise) (files, error) {
	dir := filepath.Join(c.Dir, e.Dir())
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, err
	}
	work := files{}
	for _, entry := range entries {
		name := entry.Name()
		if !strings.HasPrefix(name, ".") && slices.Contains([]string{".c", ".h", ".f90", ".go"}, path.Ext(name)) {
			work[name], err = os.ReadFile(filepath.Join(dir, name))
			if err != nil {
				return nil, err
			}
		}
	}
	return work, nil
}
