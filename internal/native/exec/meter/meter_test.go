package meter_test

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/swrun/swrun/internal/testkit/nativetest"
	"github.com/swrun/swrun/record"
)

// program is a file of testdata, as one run of it went.
type program struct {
	*record.Record
	nativetest.Result
	t     *testing.T
	lines []string
}

// simulate compiles a file of testdata with the given options, and runs it.
func simulate(t *testing.T, file, options string, extra map[string]string, args ...string) program {
	t.Helper()
	nativetest.Need(t, "gfortran")
	text, err := os.ReadFile(filepath.Join("testdata", file))
	if err != nil {
		t.Fatal(err)
	}
	files := map[string]string{file: string(text)}
	maps.Copy(files, extra)
	dir := nativetest.Dir(t, files)
	compile := slices.Concat([]string{"cc", "-fopenmp", file, "-o", "program", "-lm"}, strings.Fields(options))
	built := nativetest.Swrun(t, dir, compile...)
	if built.Status != 0 {
		t.Fatal(built)
	}
	result, r := nativetest.Simulate(t, dir, "run", append([]string{"./program"}, args...)...)
	return program{r, result, t, strings.Split(string(text), "\n")}
}

func (p program) clean() program {
	p.t.Helper()
	if p.Result.Status != 0 || len(p.Findings) > 0 {
		p.t.Fatal(p.Result)
	}
	return p
}

// line finds the line that ends in a comment of this one word.
func (p program) line(label string) int {
	p.t.Helper()
	i := slices.IndexFunc(p.lines, func(line string) bool {
		return strings.HasSuffix(line, "// "+label) || strings.HasSuffix(line, "! "+label)
	})
	if i < 0 {
		p.t.Fatalf("no line is labelled %q", label)
	}
	return i + 1
}

// kernel finds the region that opens under a labelled line.
func (p program) kernel(label string) record.Kernel {
	p.t.Helper()
	i := slices.IndexFunc(p.Kernels, func(k record.Kernel) bool { return k.Line == p.line(label)+1 })
	if i < 0 {
		p.t.Fatalf("no region %q in %+v", label, p.Kernels)
	}
	return p.Kernels[i]
}

func within(got, want, share float64) bool { return got >= want*(1-share) && got <= want*(1+share) }
