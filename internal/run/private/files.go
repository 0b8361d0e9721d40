package private

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"syscall"

	"github.com/swrun/swrun/internal/support/alike"
	"github.com/swrun/swrun/record"
)

// mostWritten is how many of a baseline's files have their contents compared.
const mostWritten = 900

// Files is what a run has written.
type Files struct {
	// Opened holds the paths that the program itself has opened to write, where that is known.
	Opened []string
	// left holds the files that a private run has left, in the order of their paths.
	left []writtenFile
}

// writtenFile is the private copy of a file, held open so that it outlasts its folder.
type writtenFile struct {
	path string   // as the program sees it
	copy *os.File // nil if it is not to be compared
}

// Keep is for Command.Written.
func (f *Files) Keep(path, private string) {
	file := writtenFile{path: path}
	if len(f.left) < mostWritten {
		file.copy, _ = os.Open(private) // the program may have made it unreadable
	}
	f.left = append(f.left, file)
}

// Close frees the copies.
func (f *Files) Close() (err error) {
	for _, file := range f.left {
		if file.copy != nil {
			err = errors.Join(err, file.copy.Close())
		}
	}
	return err
}

// Compare warns of the first file in which a baseline differs from the main run, which has just ended.
func (f *Files) Compare(baseline *Files, r *record.Record) {
	var differences, missing []string
	differs := func(path, how string) { differences = append(differences, shortPath(path)+": "+how) }
	unmatched, opened := setOf(f.Opened), setOf(baseline.Opened)
	for _, file := range baseline.left {
		delete(unmatched, file.path)
		_, err := os.Stat(file.path)
		if errors.Is(err, fs.ErrNotExist) && (opened[file.path] || hasFixedName(file.path)) {
			missing = append(missing, file.path)
		} else if how := file.difference(); how != "" {
			differs(file.path, how)
		}
	}
	extra := slices.DeleteFunc(slices.Sorted(maps.Keys(unmatched)), func(path string) bool { return !isFile(path) })
	for _, path := range withoutTwins(extra, missing) {
		differs(path, "the baseline has written no such file")
	}
	for _, path := range withoutTwins(missing, extra) {
		differs(path, "this run has left no such file")
	}
	if len(differences) == 0 {
		return
	}
	text := differences[0]
	if len(differences) > 1 {
		text += fmt.Sprintf(" (and to %d more)", len(differences)-1)
	}
	r.Warnings = append(r.Warnings, "The baseline writes something else to "+text+".")
}

// Len is how many files a private run has left.
func (f *Files) Len() int { return len(f.left) }

// Difference words how the files of one private run differ from those of another, or is "".
func (f *Files) Difference(other *Files) string {
	if f.Len() != other.Len() {
		return fmt.Sprintf("it writes %d files in place of %d", f.Len(), other.Len())
	}
	for i, before := range other.left[:min(other.Len(), mostWritten)] {
		// One whose name holds a time or random letters is known by its place in the order.
		if twin := slices.IndexFunc(f.left, func(w writtenFile) bool { return w.path == before.path }); twin >= 0 {
			i = twin
		}
		if before.copy == nil || f.left[i].copy == nil {
			continue
		}
		if text := alike.File(whole(before.copy), whole(f.left[i].copy)); text != "" {
			return fmt.Sprintf("it writes something else to %s: %s", shortPath(before.path), text)
		}
	}
	return ""
}

// withoutTwins leaves out each path for which the other run has one of the same pattern.
func withoutTwins(paths, others []string) (alone []string) {
	twins := map[string]int{}
	for _, other := range others {
		twins[pattern(other)]++
	}
	for _, path := range paths {
		twins[pattern(path)]--
		if twins[pattern(path)] < 0 && !isTemporary(path) {
			alone = append(alone, path)
		}
	}
	return alone
}

func setOf(paths []string) map[string]bool {
	set := map[string]bool{}
	for _, path := range paths {
		set[path] = true
	}
	return set
}

func isFile(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

func (w writtenFile) difference() string {
	if w.copy == nil || !isFile(w.path) {
		return ""
	}
	main, err := os.Open(w.path)
	if err != nil {
		return ""
	}
	defer main.Close()
	return alike.File(whole(w.copy), whole(main))
}

func whole(file *os.File) *io.SectionReader {
	size, _ := file.Seek(0, io.SeekEnd) // a regular file can always seek
	return io.NewSectionReader(file, 0, size)
}

var digits = regexp.MustCompile(`\d+`)

// pattern is the same for two names that differ only in a time or a process's number.
func pattern(path string) string { return digits.ReplaceAllString(path, "0") }

// hasFixedName is false if the name may hold a time, a process's number or random letters.
func hasFixedName(path string) bool {
	return filepath.IsLocal(shortPath(path)) && !digits.MatchString(shortPath(path))
}

// isTemporary reports whether a file lies where libraries keep their own, under names of chance.
func isTemporary(path string) bool {
	folder := filepath.Dir(path)
	return filepath.IsAbs(shortPath(path)) && (folder == filepath.Clean(os.TempDir()) || folder == "/dev/shm")
}

// shortPath is relative to the working folder, if the file lies in that.
func shortPath(path string) string {
	folder, _ := syscall.Getwd() // with its links resolved, as in the path
	short, err := filepath.Rel(folder, path)
	if err != nil || !filepath.IsLocal(short) {
		return path
	}
	return short
}
