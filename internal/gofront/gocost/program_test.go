package gocost

import (
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
)

const imports = `import (
	"example.org/lab/ocean/physics"
	"github.com/swrun/swrun/gomp"
	"github.com/swrun/swrun/mem"
)
`

// twoPackages has a marker on line 7 of each file but physics.go.
func twoPackages(t *testing.T) *Program {
	t.Helper()
	file := func(pkg, name, value string) *fstest.MapFile {
		return &fstest.MapFile{Data: fmt.Appendf(nil,
			"package %s\n%sfunc %s(t *gomp.Thread, x *mem.Array[float64], a float64) { x.Set(t, 0, %s) }\n", pkg,
			imports, name, value)}
	}
	program, err := Load(fstest.MapFS{
		"step.go":            file("ocean", "step", "physics.Drag(a)"),
		"physics/step.go":    file("physics", "step", "a + 1"),
		"physics/physics.go": {Data: []byte("package physics\nfunc Drag(a float64) float64 { return a * a }")},
		"inside_test.go":     file("ocean", "inside", "1 / physics.Drag(a)"),
		"outside_test.go":    file("ocean_test", "outside", "a / 3"),
		"refused_test.go":    file("ocean", "refused", "elsewhere.Drag(a)"),
		"notes.txt":          {Data: []byte("not Go")},
	})
	if err != nil {
		t.Fatal(err)
	}
	return program
}

func TestSitesAreFoundByPathSuffix(t *testing.T) {
	program := twoPackages(t)
	var group sync.WaitGroup
	for file, want := range map[string]string{
		"/home/lab/ocean/step.go":               "Store, Mul",
		"example.org/lab/ocean/physics/step.go": "Store, Add",
		"C:/lab/astrophysics/step.go":           "Store, Mul",
		"/home/lab/ocean/inside_test.go":        "Store, Mul, Div",
		"/home/lab/ocean/outside_test.go":       "Store, Div",
	} {
		group.Go(func() {
			if site, err := program.Site(file, 7, "Set"); err != nil || mix(site.Once) != want {
				t.Errorf("%s: got %s, %v; want %s", file, mix(site.Once), err, want)
			}
		})
	}
	group.Wait()
}

func TestSitesThatCannotBePriced(t *testing.T) {
	program := twoPackages(t)
	empty, err := Load(nil)
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct {
		program      *Program
		file, marker string
		want         string
	}{
		{empty, "/lab/step.go", "Set", "//go:embed"},
		{program, "/lab/other.go", "Set", "other.go:7: Set is called from a file that is not in"},
		{program, "/lab/step.go", "Get", "step.go:7: the workload's source has no call of Get"},
		{program, "/lab/refused_test.go", "Set", "refused_test.go:7: elsewhere.Drag cannot be priced"},
	} {
		if _, err := c.program.Site(c.file, 7, c.marker); !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s: got %v, want %q", c.file, err, c.want)
		}
	}
}

func TestName(t *testing.T) {
	program := twoPackages(t)
	for file, want := range map[string]string{
		"/lab/physics/step.go": "physics/step.go", "/lab/step.go": "step.go", "/lab/x/y.go": "y.go",
	} {
		if got := program.Name(file); got != want {
			t.Errorf("Name(%q) = %q, want %q", file, got, want)
		}
	}
}

func TestSourceThatDoesNotParse(t *testing.T) {
	if _, err := load("func ("); !strings.HasPrefix(fmt.Sprint(err), "k.go:") {
		t.Errorf("got %v, want an error with its place", err)
	}
}
