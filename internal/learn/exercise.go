package learn

import (
	"bytes"
	"embed"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"text/template"
)

// A source in course serves several lessons. It marks its parts by the lesson that
// changes them: "done" holds once that is solved, "todo" in its starter, and
// "reached" from its starter on.
//
//go:embed course
var course embed.FS

// files holds texts by their slash-separated names.
type files map[string][]byte

func (f files) names() []string { return slices.Sorted(maps.Keys(f)) }

// Exercise is a lesson in one language.
type Exercise struct {
	Lesson
	Language Language
}

// Dir is its folder within the course.
func (e Exercise) Dir() string { return path.Join(e.Folder(), string(e.Language)) }

// exercises lists every lesson in every language that it has.
func exercises() []Exercise {
	var all []Exercise
	for _, l := range Lessons {
		for _, language := range Languages {
			if e := l.In(language); e.Language == language {
				all = append(all, e)
			}
		}
	}
	return all
}

// harness makes the image and times the student's code. The grader trusts no copy of it.
func (e Exercise) harness(forGrader bool) files {
	sources := map[Language]map[string]string{
		C:       {"main.c": "c/main.c", "image.h": "c/image.h", "Makefile": "Makefile"},
		Fortran: {"main.f90": "fortran/main.f90", "image.f90": "fortran/image.f90", "Makefile": "Makefile"},
		Go:      {"main.go": "go/main.go"},
	}[e.Language]
	if e.Language == Go && forGrader { // it does without the command line, which is slow to build
		sources["main.go"] = "go/grader.go"
	}
	return e.render(false, sources)
}

// work is the student's part: the starter, or else the solution.
func (e Exercise) work(solved bool) files {
	var sources map[string]string
	switch {
	case e.Language == Fortran:
		sources = map[string]string{"smooth.f90": "fortran/smooth.f90"}
	case e.Language == Go && e.Athread():
		sources = map[string]string{
			"smooth.go": "go/host.go", "row.go": "go/row.go", "band.go": "go/" + e.kernel + ".go",
		}
	case e.Language == Go:
		sources = map[string]string{"smooth.go": "go/host.go", "row.go": "go/row.go"}
	case e.Athread():
		sources = map[string]string{"smooth.c": "c/host.c", "row.h": "c/row.h", "slave.c": "c/" + e.kernel + ".c"}
	default:
		sources = map[string]string{"smooth.c": "c/" + e.kernel + ".c", "row.h": "c/row.h"}
	}
	if e.kernel == "scratch" { // it spells the stencil out in two loops
		delete(sources, "row.h")
		delete(sources, "row.go")
	}
	return e.render(solved, sources)
}

// toEdit names the files in which the solution differs from the starter.
func (e Exercise) toEdit() []string {
	starter, solution := e.work(false), e.work(true)
	return slices.DeleteFunc(starter.names(), func(name string) bool {
		return bytes.Equal(starter[name], solution[name])
	})
}

// Solution shows the files that the solution changes.
func (e Exercise) Solution() string {
	var shown []string
	for _, name := range e.toEdit() {
		shown = append(shown, fmt.Sprintf("==> %s/%s <==\n%s", e.Dir(), name, e.work(true)[name]))
	}
	return strings.Join(shown, "\n")
}

func (e Exercise) render(solved bool, sources map[string]string) files {
	marks := template.FuncMap{
		"reached": func(name string) bool { return e.Number() >= number(name) },
		"todo":    func(name string) bool { return e.Name == name && !solved },
		"done":    func(name string) bool { return e.Number() > number(name) || e.Name == name && solved },
	}
	facts := struct {
		Exercise
		Width, Rows int
	}{e, Width, Rows}
	rendered := files{}
	for name, source := range sources {
		var text bytes.Buffer
		t := template.Must(template.New(source).Funcs(marks).Parse(string(embedded(source + ".tmpl"))))
		template.Must(t.New("image.go").Parse(string(embedded("go/image.go.tmpl"))))
		if err := t.Execute(&text, facts); err != nil {
			panic(err)
		}
		rendered[name] = text.Bytes()
	}
	return rendered
}

// text is the lesson's page, and the hints that end its source.
func (l Lesson) text(locale Locale) (page string, hints []string) {
	parts := strings.Split(locale.text(l.Name), "\nHint: ")
	return fmt.Sprintf("# %d. %s\n\n%s", l.Number(), locale.Translate(l.Title), parts[0]), parts[1:]
}

func embedded(name string) []byte {
	text, err := course.ReadFile("course/" + name)
	if err != nil {
		panic(err)
	}
	return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")) // as git checks it out on Windows
}
