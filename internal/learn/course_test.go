package learn

import (
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestUnpackingKeepsWorkAndRestoresWhatIsGone(t *testing.T) {
	c, e := open(t, ""), Lessons[1].In(C)
	write(t, c, e, "smooth.c", "mine")
	if err := os.Remove(filepath.Join(c.Dir, e.Dir(), "row.h")); err != nil {
		t.Fatal(err)
	}
	if _, unpacked, err := Open(c.Dir, Tools{}); unpacked != 1 || err != nil {
		t.Fatalf("unpacked %d files: %v", unpacked, err)
	}
	work, err := c.read(e)
	if err != nil || string(work["smooth.c"]) != "mine" || len(work["row.h"]) == 0 {
		t.Errorf("%v: %q", err, work)
	}
	if found := Enclosing(filepath.Join(c.Dir, e.Dir())); found != c.Dir {
		t.Errorf("a lesson's folder lies in %q", found)
	}
}

func TestFoldersThatAreRefused(t *testing.T) {
	for name, want := range map[string]string{"thesis.tex": "holds other files", progressFile: "is damaged"} {
		dir := t.TempDir()
		if err := create(filepath.Join(dir, name), []byte(`{"passed":`)); err != nil {
			t.Fatal(err)
		}
		if _, _, err := Open(dir, Tools{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("with %s: %v", name, err)
		}
	}
}

func TestHintsComeOneAtATime(t *testing.T) {
	t.Setenv("LANGUAGE", "en")
	c := open(t, "")
	for _, l := range Lessons {
		first, _ := c.Hints(l)
		second, err := c.Hints(l)
		page, _ := l.text(English)
		if err != nil || strings.Contains(first+page, "Hint 2") || !strings.Contains(second, "Hint 2") {
			t.Errorf("%s: %v\n%s\n%s", l.Name, err, first, second)
		}
	}
}

func TestOnlyStartersHaveATodo(t *testing.T) {
	for _, e := range exercises() {
		edited := e.toEdit()
		if len(edited) != 1 || !strings.Contains(string(e.work(false)[edited[0]]), "TODO") ||
			strings.Contains(e.Solution(), "TODO") {
			t.Errorf("%s: the solution changes %v", e.Dir(), edited)
		}
	}
}

func TestLibraryHasAllThatCLIImports(t *testing.T) {
	out, err := exec.Command("go", "list", "-deps", "-f", "{{with .Module}}{{.Path}} {{$.ImportPath}}{{end}}",
		module+"/cli").Output()
	if err != nil {
		t.Fatal(err)
	}
	_, source := library()
	for line := range strings.Lines(string(out)) {
		from, imported, _ := strings.Cut(strings.TrimSpace(line), " ")
		dir := path.Clean("." + strings.TrimPrefix(imported, module))
		if from == module &&
			!slices.ContainsFunc(source.names(), func(name string) bool { return path.Dir(name) == dir }) {
			t.Errorf("embed %s/*.go in the root package's library.go", dir)
		}
	}
}

func TestFind(t *testing.T) {
	for _, word := range []string{"6", "06", "DMA", "06-dma/"} {
		if l, err := Find(word); err != nil || l.Name != "dma" {
			t.Errorf("%q is %q: %v", word, l.Name, err)
		}
	}
	for _, word := range []string{"", "0", "12", "cahce"} {
		if l, err := Find(word); err == nil {
			t.Errorf("%q is %q", word, l.Name)
		}
	}
}
