package port

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/swrun/swrun/internal/analysis/port/source"
	"github.com/swrun/swrun/internal/native/build/overlay"
	"github.com/swrun/swrun/record"
)

const (
	// mostFiles bounds the search of the working folder for the sources of what a build has made.
	mostFiles = 200_000
	// leastLikeness is how much of a file's code must stand in another for that to be its source.
	leastLikeness = 0.6
)

// project is the user's files.
type project struct {
	overlay *overlay.Overlay
	home    string
	// folders lists those whose files may be edited. ownBuild says that the user's build may have made some.
	folders  []string
	ownBuild bool
	units    map[string]*unit
	files    map[string]*source.File // those to edit, by their paths
	byStem   map[string][]string
}

// unit is a file as the compiler saw it.
type unit struct {
	path   string
	file   *source.File
	origin *source.Origin // if the build has preprocessed it
	err    error
}

func newProject(o *overlay.Overlay, sources []string) (*project, error) {
	home, err := os.Getwd()
	p := &project{overlay: o, home: realPath(home), ownBuild: sources == nil}
	p.units, p.files, p.folders = map[string]*unit{}, map[string]*source.File{}, []string{p.home}
	for _, path := range sources {
		p.folders = append(p.folders, filepath.Dir(realPath(path)))
	}
	return p, err
}

// realPath has no links in it, so that each file has one name.
func realPath(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	path, _ = filepath.Abs(path) // the working folder has been found before
	return path
}

// shown is the path as the patch and the report give it.
func (p *project) shown(path string) string {
	if short, err := filepath.Rel(p.home, path); err == nil {
		return short
	}
	return path
}

// unit reads a file by the name that the compiler knew. No trial may have changed it yet.
func (p *project) unit(name string) *unit {
	if p.units[name] != nil {
		return p.units[name]
	}
	path, text, err := p.overlay.Compiled(name)
	u := &unit{path: realPath(path), file: source.Parse(name, text), err: err}
	p.units[name] = u
	if err != nil {
		return u
	}
	likeness := leastLikeness
	for _, other := range p.preprocessedInto(u.path) {
		if origin := u.file.TraceOrigin(other, p); origin.Likeness > likeness {
			u.origin, likeness = origin, origin.Likeness
		}
	}
	if own, err := p.Read(u.path); u.origin == nil && (err != nil || own != text) {
		u.err = errors.New("the build makes its file, from a source that cannot be found")
	}
	return u
}

// preprocessedInto lists the files that a build may have made this one from: x.F or x.F90 for x.f90.
func (p *project) preprocessedInto(path string) []string {
	suffix := filepath.Ext(path)
	if !p.ownBuild || !strings.HasPrefix(suffix, ".f") {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(p.named(path)), func(other string) bool {
		own := filepath.Ext(other)
		return other == path || !strings.HasPrefix(own, ".F") && own != ".fpp"
	})
}

// named lists the project's files whose names are like this one up to the first dot.
func (p *project) named(path string) []string {
	stem := func(path string) string { return strings.SplitN(filepath.Base(path), ".", 2)[0] }
	if p.byStem == nil {
		p.byStem = map[string][]string{}
		count := 0
		_ = filepath.WalkDir(p.home, func(path string, entry fs.DirEntry, err error) error {
			count++
			switch {
			case count > mostFiles:
				return filepath.SkipAll
			case err != nil: // what cannot be read is not a source
			case entry.IsDir() && entry.Name() == ".git":
				return filepath.SkipDir
			case entry.Type().IsRegular():
				p.byStem[stem(path)] = append(p.byStem[stem(path)], path)
			}
			return nil
		})
	}
	return p.byStem[stem(path)]
}

// Included returns the file beside the one that includes it, or else all of that name.
func (p *project) Included(from, name string) []string {
	all := slices.DeleteFunc(slices.Clone(p.named(name)), func(path string) bool {
		return filepath.Base(path) != filepath.Base(name)
	})
	if beside := filepath.Join(filepath.Dir(from), name); slices.Contains(all, beside) {
		return []string{beside}
	}
	return all
}

// Read returns the text of one of the user's files.
func (*project) Read(path string) (string, error) {
	text, err := os.ReadFile(path)
	return string(text), err
}

// adopt makes a file one that the patch may change.
func (p *project) adopt(path string, file *source.File) error {
	holds := func(folder string) bool {
		within, err := filepath.Rel(folder, path)
		return err == nil && filepath.IsLocal(within)
	}
	if !slices.ContainsFunc(p.folders, holds) {
		return errors.New(path + " lies outside the working folder")
	}
	if p.files[path] == nil {
		p.files[path] = file
	}
	return nil
}

// place returns the line of the user's files that one of the compiler's came from.
func (p *project) place(at record.Place) (path string, file *source.File, line int) {
	u := p.unit(at.File)
	if u.origin != nil {
		path, file, line = u.origin.Line(at.Line)
	}
	if file == nil {
		return u.path, nil, at.Line
	}
	return path, file, line
}

// routine returns where to declare a routine.
func (p *project) routine(at record.Place) (record.Place, error) {
	u := p.unit(at.File)
	path, file, line := p.place(at)
	switch {
	case u.err != nil:
		return at, u.err
	case u.origin == nil:
		file = u.file
	case file == nil:
		return at, errors.New("its first line cannot be found in the sources")
	}
	return record.Place{File: path, Line: line}, p.adopt(path, file)
}

// loop returns where to write a loop's directive.
func (p *project) loop(u *unit, l source.Loop) (path string, moved source.Loop, err error) {
	path, file := u.path, u.file
	if u.origin != nil {
		path, file, l, err = u.origin.Loop(l)
	}
	if err != nil {
		return "", l, err
	}
	return path, l, p.adopt(path, file)
}
