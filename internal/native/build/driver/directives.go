package driver

import (
	"cmp"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/swrun/swrun/internal/native/build/directive"
)

const byteOrderMark = "\ufeff"

var (
	includeLine    = regexp.MustCompile(`(?m)^[ \t]*#[ \t]*include[ \t]*("[^"\n]+"|<[^>\n]+>)`)
	fixedFormNames = strings.Fields(".f .for .ftn .fpp")
)

// rewriting makes copies of a source file and its own headers in which GCC finds no directive that it lacks.
type rewriting struct {
	*invocation
	flags   []string
	fortran bool
	fixed   bool
	copies  map[string]string // by the original's whole path; "" if it needs none
	names   map[string]string // the originals as the compiler would name them, by their copies
}

// withDirectives returns the file to compile in place of the source, and the flags that it needs.
func (inv *invocation) withDirectives(source input, flags []string) (*rewriting, input, []string, error) {
	r := &rewriting{
		invocation: inv, flags: flags, fortran: source.language == langFortran,
		copies: map[string]string{}, names: map[string]string{},
	}
	if !slices.Contains(flags, "-fopenmp") || inv.line.stage > assembling || source.language == langOther {
		return r, source, nil, nil
	}
	r.fixed = slices.Contains(flags, "-ffixed-form") || !slices.Contains(flags, "-ffree-form") &&
		slices.Contains(fixedFormNames, strings.ToLower(filepath.Ext(source.word)))
	path, err := r.copyOf(source.word)
	if path == "" {
		return r, source, nil, err
	}
	more := []string{"-include", directive.Header}
	if r.fortran {
		more = []string{"-I" + filepath.Dir(source.word)}
	}
	for _, name := range slices.Sorted(maps.Values(r.names)) {
		more = append(more, "-iquote", filepath.Dir(name))
	}
	more = append(more, "-fdebug-prefix-map="+path+"="+source.word)
	source.word = path
	return r, source, more, nil
}

// copyOf returns the rewritten copy of a file, or "" if neither it nor a header that it includes needs one.
func (r *rewriting) copyOf(name string) (path string, err error) {
	whole := filepath.Clean(resolve(r.Dir, name))
	if path, seen := r.copies[whole]; seen || !isRegular(whole) {
		return path, nil
	}
	r.copies[whole] = ""
	number := len(r.copies)
	bytes, _ := os.ReadFile(whole) // the compiler will say what is wrong with it
	original := strings.TrimPrefix(string(bytes), byteOrderMark)
	text := includeLine.ReplaceAllStringFunc(original, func(line string) string {
		header, headerErr := r.copyOf(r.find(includeLine.FindStringSubmatch(line)[1], filepath.Dir(name)))
		err = cmp.Or(err, headerErr)
		if header == "" {
			return line
		}
		return `#include "` + header + `"`
	})
	switch {
	case err != nil || !directive.Mentioned(text):
	case r.fortran:
		text, err = directive.InFortran(name, text, r.fixed)
	default:
		text = directive.InC(name, text)
	}
	if err != nil || text == original {
		return "", err
	}
	path = filepath.Join(r.scratch, "directives", strconv.Itoa(number), filepath.Base(name))
	r.copies[whole], r.names[path] = path, name
	mark := "#line"
	if r.fortran {
		mark = "#"
	}
	err = os.MkdirAll(filepath.Dir(path), 0o777)
	text = fmt.Sprintf("%s 1 %s\n%s", mark, directive.Quote(name), text)
	return path, cmp.Or(err, os.WriteFile(path, []byte(text), 0o666))
}

func isRegular(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.Mode().IsRegular()
}

// find looks for a header, in its quotes or angles, where the user's own lie. It returns "" for any other.
func (r *rewriting) find(written, beside string) string {
	name, folders := written[1:len(written)-1], []string{}
	if written[0] == '"' {
		folders = append(folders, beside)
	}
	for i, flag := range r.flags {
		if folder, is := strings.CutPrefix(flag, "-I"); is && i+1 < len(r.flags) {
			folders = append(folders, cmp.Or(folder, r.flags[i+1]))
		}
	}
	for _, folder := range folders {
		if path := filepath.Clean(resolve(folder, name)); isRegular(resolve(r.Dir, path)) {
			return path
		}
	}
	return ""
}

// forgetCopies puts the originals' names back in the list of dependencies, if one was asked for.
func (r *rewriting) forgetCopies(source input, output string) error {
	if len(r.names) == 0 {
		return nil
	}
	flags := slices.Concat(r.flags, r.dependencyTargets(source, output, r.flags))
	for i, flag := range flags {
		list, is := strings.CutPrefix(flag, "-MF")
		if !is || list == "" && i+1 == len(flags) {
			continue
		}
		if list == "" {
			list = flags[i+1]
		}
		text, err := os.ReadFile(resolve(r.Dir, list))
		if err != nil {
			continue // -MF alone makes none
		}
		mended := string(text)
		for path, name := range r.names {
			mended = strings.ReplaceAll(mended, path, strings.ReplaceAll(name, " ", `\ `))
		}
		return os.WriteFile(resolve(r.Dir, list), []byte(mended), 0o666)
	}
	return nil
}

// originals names the files that stand behind those which the compiler has read.
func (r *rewriting) originals(read []string) []string {
	return mapped(read, func(path string) string { return cmp.Or(r.names[path], path) })
}
