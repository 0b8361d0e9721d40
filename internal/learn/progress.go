package learn

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/swrun/swrun/internal/report"
	"github.com/swrun/swrun/internal/support/atomicfile"
)

const (
	progressFile = ".swrun/progress.json"
	// ticksPerSecond is the unit of the times in that file: the cycles of a CPE.
	ticksPerSecond = 2.25e9
)

// progress is what the course remembers between commands.
type progress struct {
	Language Language `json:"language"`
	// Locale is empty unless the student has chosen one.
	Locale Locale `json:"locale,omitempty"`
	// Passed has the time of each exercise that passed its last check, by its folder, in ticks.
	Passed map[string]int64 `json:"passed"`
	// Hints counts those shown, by the lesson's name.
	Hints map[string]int `json:"hints"`
}

func (c *Course) load() error {
	name := filepath.Join(c.Dir, progressFile)
	c.progress = progress{Language: Go, Passed: map[string]int64{}, Hints: map[string]int{}}
	text, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		if c.tools.Compiles {
			c.progress.Language = C
		}
		if err := c.checkFolder(); err != nil {
			return err
		}
		return c.save()
	}
	if err != nil {
		return err
	}
	p := &c.progress
	if json.Unmarshal(text, p) != nil || p.Passed == nil || p.Hints == nil || !slices.Contains(Languages, p.Language) {
		return fmt.Errorf("%s is damaged: delete it, which keeps your work, and check the lessons again", name)
	}
	return nil
}

func (c *Course) save() error {
	text, err := json.MarshalIndent(c.progress, "", "  ")
	if err != nil {
		return err
	}
	return atomicfile.Write(filepath.Join(c.Dir, progressFile), append(text, '\n'))
}

func (c *Course) note(e Exercise, g Grade) error {
	if err := c.load(); err != nil { // another check may have ended meanwhile
		return err
	}
	delete(c.progress.Passed, e.Dir())
	if g.Passed() {
		c.progress.Passed[e.Dir()] = int64(g.seconds * ticksPerSecond)
	}
	return c.save()
}

// Language is the one that the student is working in.
func (c *Course) Language() Language { return c.progress.Language }

// Choose makes it another.
func (c *Course) Choose(language Language) error {
	c.progress.Language = language
	return c.save()
}

// Locale is the one that the student has chosen, or else the system's.
func (c *Course) Locale() Locale {
	if chosen, known := ParseLocale(string(c.progress.Locale)); known {
		return chosen
	}
	return systemLocale()
}

// ChooseLocale makes it another.
func (c *Course) ChooseLocale(locale Locale) error {
	c.progress.Locale = locale
	return c.save()
}

// Next is the first exercise that has not passed, if there is one.
func (c *Course) Next() (Exercise, bool) {
	for _, l := range Lessons {
		if e := l.In(c.Language()); c.progress.Passed[e.Dir()] == 0 {
			return e, true
		}
	}
	return Exercise{}, false
}

// Hints shows one hint more than the last time.
func (c *Course) Hints(l Lesson) (string, error) {
	locale := c.Locale()
	_, hints := l.text(locale)
	shown := min(max(c.progress.Hints[l.Name], 0)+1, len(hints))
	c.progress.Hints[l.Name] = shown
	var text strings.Builder
	for i, hint := range hints[:shown] {
		fmt.Fprintln(&text,
			report.Paragraph(locale.Sprintf("Hint %d of %d: %s", i+1, len(hints), strings.TrimSpace(hint))))
	}
	if shown < len(hints) {
		text.WriteString(locale.Translate("Ask again for another.\n"))
	} else {
		text.WriteString(locale.Sprintf("That is the last. 'swrun learn solution %d' shows ours.\n", l.Number()))
	}
	return text.String(), c.save()
}

// Table shows which lessons have passed, and in what time.
func (c *Course) Table() string {
	translate := c.Locale().Translate
	rows := [][]string{{translate("Lesson"), translate("Folder"), translate("Passed in")}}
	for _, l := range Lessons {
		e, passed := l.In(c.Language()), "-"
		if ticks := c.progress.Passed[e.Dir()]; ticks > 0 {
			passed = report.Duration(float64(ticks) / ticksPerSecond)
		}
		rows = append(rows, []string{strconv.Itoa(l.Number()) + ". " + translate(l.Title), e.Dir(), passed})
	}
	return report.Table(rows)
}

// Path is a file of the course, as seen from a folder.
func (c *Course) Path(from string, names ...string) string {
	whole := filepath.Join(c.Dir, filepath.Join(names...))
	short, _ := filepath.Rel(from, whole)
	return cmp.Or(short, whole)
}

// Directions say what to do next, with paths as seen from a folder.
func (c *Course) Directions(from string) string {
	locale := c.Locale()
	e, more := c.Next()
	if !more {
		return locale.Translate("You have passed every lesson. Now try 'swrun advise' on a program of your own.\n")
	}
	return locale.Sprintf("Next is lesson %d, %s.\n  Read   %s\n  Edit   %s\n  Then   swrun learn check %[1]d\n",
		e.Number(), locale.Translate(e.Title), c.Path(from, e.Folder(), locale.readme()),
		c.Path(from, e.Dir(), e.toEdit()[0]))
}
