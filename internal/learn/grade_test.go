package learn

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func write(t *testing.T, c *Course, e Exercise, name, text string) {
	t.Helper()
	if err := os.WriteFile(filepath.Join(c.Dir, e.Dir(), name), []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

// edit gives the student one file of the solution, with a change.
func edit(t *testing.T, c *Course, e Exercise, name, from, to string) {
	t.Helper()
	text := string(e.work(true)[name])
	if !strings.Contains(text, from) {
		t.Fatalf("%s has no %q", name, from)
	}
	write(t, c, e, name, strings.Replace(text, from, to, 1))
}

func mustMiss(t *testing.T, c *Course, e Exercise, want mark) Grade {
	t.Helper()
	g, err := c.Check(t.Context(), e)
	if err != nil || !g.missed(want) || g.Passed() {
		t.Fatalf("should miss %v: %v\n%s", want, err, g)
	}
	return g
}

func grading(t *testing.T, c *Course) {
	e := Lessons[0].In(Go)
	if err := c.Choose(Go); err != nil {
		t.Fatal(err)
	}
	asOnWindows := "\uFEFF" + strings.ReplaceAll(string(e.work(true)["smooth.go"]), "\n", "\r\n")
	write(t, c, e, "smooth.go", asOnWindows)
	if g, err := c.Check(t.Context(), e); err != nil || !g.Passed() {
		t.Fatalf("the solution fails: %v\n%s", err, g)
	}
	if next, _ := c.Next(); next.Number() != 2 {
		t.Errorf("lesson %d follows the first", next.Number())
	}

	// Fewer steps in the student's own copy of the harness are no way to save time.
	write(t, c, e, "main.go", strings.Replace(string(e.harness(false)["main.go"]), ", 8\n", ", 2\n", 1))
	edit(t, c, e, "smooth.go", "range steps", "range 2")
	mustMiss(t, c, e, mark{name: "Result", detail: "pixels are wrong"})
	if next, _ := c.Next(); next.Number() != 1 {
		t.Error("a lesson that fails again still counts as passed")
	}

	edit(t, c, e, "smooth.go", "range steps", "range stpes")
	if g := mustMiss(t, c, e, mark{name: "Build"}); !strings.HasPrefix(g.String(), "smooth.go:") {
		t.Errorf("the error does not open with the student's file:\n%s", g)
	}
	edit(t, c, e, "smooth.go", "", "")
}

func TestAnImageOfNaNsOrNoneIsWrong(t *testing.T) {
	for _, image := range []string{"", strings.Repeat("\xff", 8*len(smoothed(2)))} {
		if ok, _ := compareImage([]byte(image), 2); ok {
			t.Errorf("an image of %d bytes passes", len(image))
		}
	}
}
