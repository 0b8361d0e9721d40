package directive

import (
	"strings"
	"testing"
)

func TestMalformedClausesAreNamed(t *testing.T) {
	for directive, want := range map[string]string{
		"taskgraph graph_reset()":                                  "one expression",
		"taskgraph graph_reset(a":                                  "not closed",
		"taskgraph graph_id":                                       "one expression",
		"taskgraph graph_reset graph_reset":                        "twice",
		"taskgraph reset(1)":                                       "no clause reset",
		"taskgraph(1)":                                             "expected a clause",
		"task replicated":                                          "number of replicas",
		"task replicated(1)":                                       "2 to 64",
		"task replicated(3, spatial, temporal)":                    "number of replicas",
		"task replicated(3,)":                                      "strategy",
		"task replicated(2) replicated(2)":                         "twice",
		"task replica_private(a)":                                  "need the clause",
		"task replicated(2) replica_shared(a)":                     "no clause",
		"task replicated(2) replica_private()":                     "names of variables",
		"task replicated(2) replica_private(a[0:n])":               "names of variables",
		"task replicated(2) replica_firstprivate([]a)":             "names of variables",
		"task replicated(2) replica_private(a) replica_private(a)": "twice",
		"task replicated(2) in_reduction(+: a)":                    "reduction",
		"taskloop replicated(2)":                                   "only a task",
	} {
		if c := InC("a.c", "\n#pragma omp "+directive+"\n"); !strings.HasPrefix(c, "\n#error") ||
			!strings.Contains(c, want) {
			t.Errorf("%s becomes %s", directive, c)
		}
		_, err := InFortran("a.f90", "\n!$omp "+directive+"\n", false)
		if err == nil || !strings.HasPrefix(err.Error(), "a.f90:2:") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", directive, err)
		}
	}
}

func TestOtherTextIsLeftAlone(t *testing.T) {
	const c = "/*\n#pragma omp taskgraph\n*/ char *s = R\"(\n#pragma omp taskgraph\n)\";\n" +
		"#pragma omp task shared(replicated, taskgraph) // replicated(3)\n"
	if got := InC("a.c", c); got != c {
		t.Error(got)
	}
	const fortran = "!!$omp taskgraph\n!$omp task shared(replicated) ! replicated(3)\n!$omp end task\n"
	if got, err := InFortran("a.f90", fortran, false); got != fortran || err != nil {
		t.Error(got, err)
	}
}
