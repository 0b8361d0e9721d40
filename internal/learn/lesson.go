// Package learn is the course behind swrun learn: it unpacks the lessons, and
// grades a student's files on their image, their findings and their time.
package learn

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/swrun/swrun/internal/support/spell"
	"github.com/swrun/swrun/record"
)

// Language is one of those that the lessons are written in.
type Language string

// The languages. Each is also the name of a lesson's folder for it.
const (
	C       Language = "c"
	Fortran Language = "fortran"
	Go      Language = "go"
)

// Languages lists them all.
var Languages = []Language{C, Fortran, Go}

// Lesson is one step of the road.
type Lesson struct {
	Name, Title string
	// kernel is the template of the file that the CPEs run.
	kernel string
	// budgetFactor is the budget, as a multiple of the time that the solution takes on
	// the same model. It is below what the starter takes, if that is merely slow.
	budgetFactor float64
	// requirement is what a run must show besides, where the time alone would not tell.
	requirement *requirement
}

// Lessons is the course, in order.
var Lessons = []Lesson{
	{Name: "amdahl", Title: "Amdahl's law", kernel: "steps", budgetFactor: 1.03},
	{Name: "region", Title: "A first region", kernel: "steps", budgetFactor: 1.3},
	{Name: "private", Title: "Private data", kernel: "scratch", budgetFactor: 1.3},
	{Name: "barriers", Title: "Barriers", kernel: "team", budgetFactor: 1.3, requirement: &staysOnCPEs},
	{Name: "cache", Title: "The cache", kernel: "team", budgetFactor: 1.06},
	{Name: "dma", Title: "LDM and DMA", kernel: "stream", budgetFactor: 1.1, requirement: &movesByDMA},
	{Name: "alignment", Title: "Alignment", kernel: "stream", budgetFactor: 1.06},
	{Name: "overlap", Title: "Double buffering", kernel: "stream", budgetFactor: 1.05},
	{Name: "vectors", Title: "Vectors", kernel: "stream", budgetFactor: 1.1},
	{Name: "rma", Title: "RMA halos", kernel: "resident", budgetFactor: 1.15},
	{Name: "groups", Title: "Six core groups", kernel: "resident", budgetFactor: 1.3},
}

// requirement is a test of a run's record.
type requirement struct {
	name  string
	shown func(*record.Record) (ok bool, detail string)
}

var staysOnCPEs = requirement{"Launches", func(r *record.Record) (bool, string) {
	launches := total(r.Kernels, func(k record.Kernel) int64 { return int64(k.Calls) })
	return launches == 1, fmt.Sprintf("%d, and the whole time loop belongs in 1", launches)
}}

var movesByDMA = requirement{"DMA", func(r *record.Record) (bool, string) {
	const least = 2 * Rows * (Width - 2) * 8 // the image, once each way
	moved := total(r.Kernels, func(k record.Kernel) int64 { return k.DMABytes })
	return moved >= least, fmt.Sprintf("%s bytes, and it takes at least %s", thousands(moved), thousands(least))
}}

func number(name string) int {
	return 1 + slices.IndexFunc(Lessons, func(l Lesson) bool { return l.Name == name })
}

// Number counts from 1.
func (l Lesson) Number() int { return number(l.Name) }

// Folder is the name of the lesson's folder.
func (l Lesson) Folder() string { return fmt.Sprintf("%02d-%s", l.Number(), l.Name) }

// Athread says that the lesson is written by hand for the CPEs, and not with directives.
func (l Lesson) Athread() bool { return l.Number() >= number("dma") }

// Groups is the number of core groups that it runs on.
func (l Lesson) Groups() int {
	if l.Name == "groups" {
		return 6
	}
	return 1
}

// Steps is how often the image is smoothed. It is even, so that the result ends where the image began.
// Several groups get more work, because their spawn alone takes as long as 8 steps on one.
func (l Lesson) Steps() int {
	if l.Groups() > 1 {
		return 64
	}
	return 8
}

// In is the lesson in a language. Fortran has the directive lessons, and goes on in C.
func (l Lesson) In(language Language) Exercise {
	if language == Fortran && l.Athread() {
		language = C
	}
	return Exercise{l, language}
}

// Find takes a lesson's number, name or folder.
func Find(word string) (Lesson, error) {
	word = strings.ToLower(strings.TrimRight(word, `/\`))
	n, _ := strconv.Atoi(word)
	var names []string
	for _, l := range Lessons {
		if n == l.Number() || word == l.Name || word == l.Folder() {
			return l, nil
		}
		names = append(names, l.Name)
	}
	return Lesson{}, fmt.Errorf("there is no lesson %q among 1 to %d%s", word, len(Lessons), spell.Hint(word, names))
}
