package source

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/swrun/swrun/internal/analysis/port/unified"
	"github.com/swrun/swrun/record"
)

// marked takes apart a text whose lines start with + if an edit adds them, - if it removes them, or a blank.
func marked(text string) (before, after string) {
	for line := range strings.Lines(strings.TrimPrefix(text, "\n")) {
		if line[0] != '+' {
			before += line[1:]
		}
		if line[0] != '-' {
			after += line[1:]
		}
	}
	return before, after
}

func at(line int, private ...string) record.LoopVerdict {
	return record.LoopVerdict{Place: record.Place{Line: line}, Clauses: record.Clauses{Private: private}}
}

func with(v record.LoopVerdict, change func(*record.LoopVerdict)) record.LoopVerdict {
	change(&v)
	return v
}

func find(t *testing.T, f *File, v record.LoopVerdict) Part {
	t.Helper()
	if f.fortran {
		v.Language = record.LanguageFortran
	}
	l, err := f.Find(v)
	if err != nil {
		t.Fatal(err)
	}
	return Part{Loop: l, Verdict: v, Options: l.HostOptions()}
}

var manyNames = strings.Fields("alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron")

var edited = []struct {
	name     string
	loops    []record.LoopVerdict
	declared int
	text     string
}{
	{name: "continued.f90", loops: []record.LoopVerdict{at(3, "tmp")}, text: `
   x = 'do i = 1, 2' ! do
+  !$omp target parallel do private(Tmp)
   rows: do j = 1, &
       & n
     Tmp = j
   end do rows
`},
	{name: "fixed.f", loops: []record.LoopVerdict{at(2, manyNames...)}, text: `
 C     A COMMENT
+!$OMP TARGET PARALLEL DO PRIVATE(ALPHA,BETA,GAMMA,DELTA,EPSILON,ZETA,
+!$OMP& ETA,THETA,IOTA,KAPPA,LAMBDA,MU,NU,XI,OMICRON)
       DO10J=1,
      +  N
       DO 10 I=1,N
    10 A(I,J)=0
`},
	{name: "both_forms.F90", loops: []record.LoopVerdict{at(1, manyNames...)}, text: `
+!$OMP TARGET PARALLEL DO PRIVATE(alpha,BETA,GAMMA,DELTA,EPSILON,ZETA,   &
+!$OMP& ETA,THETA,IOTA,KAPPA,LAMBDA,MU,NU,XI,OMICRON)
       DO j=1,n
         alpha=1+                                                        &
      &        2
       END DO
`},
	{name: "neighbours.f90", loops: []record.LoopVerdict{
		at(1, "t"), with(at(3), func(v *record.LoopVerdict) { v.ArrayAssignment = true }),
	}, text: `
+  !$omp target
+  !$omp parallel
+  !$omp do private(t)
   do i = 1, n; t = i; a(i) = t; enddo
   ! next
+  !$omp workshare
   b(:) = a(:) + &
     1
+  !$omp end workshare
+  !$omp end parallel
+  !$omp end target
`},
	{name: "counter.f90", loops: []record.LoopVerdict{
		with(at(1), func(v *record.LoopVerdict) { v.Threadprivate = []string{"now", "iif"} }),
	}, text: `
+associate(now => (now), iif => iif)
+!$omp target parallel do
 do i = 1, n
   a(i, now) = iif(ng)
 end do
+end associate
`},
	{name: "host.f90", loops: []record.LoopVerdict{at(3, "t", "u")}, text: `
-!$omp parallel do default(none) private(T) num_threads(4) &
-!$omp   shared(a) reduction(+:s) schedule(dynamic)
+!$omp target parallel do private(t) reduction(+:s) map(tofrom:s)` + " &\n+!$omp& " + `schedule(dynamic) private(u)
   do i = 1, n
     t = i; u = t; s = s + u
   end do
-!$omp end parallel do
`},
	{name: "team.f90", loops: []record.LoopVerdict{
		with(at(2), func(v *record.LoopVerdict) { v.LastLine = 3 }),
	}, text: `
+!$omp target defaultmap(tofrom:scalar)
 !$omp parallel
 !$omp do
 do i = 1, n
 end do
 !$omp end parallel
+!$omp end target
`},
	{name: "callee.F90", declared: 2, text: `
 pure real function f(x, &
     y)
   use kinds
 #ifdef MORE
   use more, only: z
 #endif
+  !$omp declare target
   real, intent(in) :: x, y
   f = x
 end function
`},
	{name: "declared.f90", declared: 1, text: `
 subroutine s(x)
   real :: x
   !$omp declare target
 end
`},
	{name: "callee.c", declared: 4, text: `
 #include <math.h>
 /* f; } */
+#pragma omp declare target
 double
 f(double x) {
   if (x) { return '}'; }
 }
+#pragma omp end declare target
`},
	{name: "neighbours.c", loops: []record.LoopVerdict{at(2, "j"), at(5)}, text: `
 {
+	#pragma omp target parallel
+	{
+	#pragma omp for private(j)
 	for (i = 0; i < n; i++)
 		if (i) for (j = 0; j < n; j++) a[i][j] = 0;
 		else { puts(";"); }
+	#pragma omp for
 	for (i = 0; i < n; i++) b[i] = 1; // }
+	}
 }
`},
	{name: "counter.c", loops: []record.LoopVerdict{
		with(at(1), func(v *record.LoopVerdict) { v.Threadprivate = []string{"now"} }),
	}, text: `
+{
+__typeof__(now+0) now_copy = now;
+#pragma omp target parallel for
 for (int i = 0; i < n; i++)
-  a[i] = now + s.now; // now
+  a[i] = now_copy + s.now; // now
+}
`},
}

func TestDirectivesAreInTheFilesOwnStyle(t *testing.T) {
	saved := map[string]func(string) string{
		"plain":   func(text string) string { return text },
		"windows": func(text string) string { return byteOrderMark + strings.ReplaceAll(text, "\n", "\r\n") },
		"unended": func(text string) string { return strings.TrimSuffix(text, "\n") },
	}
	for _, c := range edited {
		for how, save := range saved {
			if how == "unended" && c.name == "host.f90" { // whose last line goes
				continue
			}
			t.Run(c.name+"/"+how, func(t *testing.T) {
				before, want := marked(c.text)
				f := Parse(c.name, save(before))
				edits, parts := f.Edit(), []Part(nil)
				for i, v := range c.loops {
					parts = append(parts, find(t, f, v))
					if i > 0 && !parts[i-1].Adjoins(parts[i].Loop) {
						t.Error("the loops do not adjoin")
					}
				}
				if parts != nil {
					edits.Offload(parts...)
				} else {
					edits.Declare(c.declared)
				}
				if got := edits.Text(); got != save(want) {
					t.Errorf("got\n%s\nwant\n%s", got, want)
				}
				diff := string(unified.Diff(edits, "a", "b"))
				removesMore := how == "plain" && strings.Count(diff, "\n-") != strings.Count(c.text, "\n-")
				if strings.Contains(diff, "\x00") || removesMore {
					t.Errorf("the diff is not the shortest:\n%s", diff)
				}
			})
		}
	}
}

func TestLoopsThatTakeNoDirective(t *testing.T) {
	for text, want := range map[string]string{
		"x.f90:x = 1; do i = 1, 2\nend do":                           "begin its line",
		"x.f90:do while (x > 1)\nend do":                             "counted",
		"x.f90:dot = f(a, b)":                                        "counted",
		"x.f90:5 do i = 1, 2\nend do":                                "label",
		"x.f90:do i = 1, 2":                                          "end",
		"x.f90:do i = 1, 2\n!$omp target\n!$omp end target\nend do":  "of its own",
		"x.c:if (x) for (;;) {}":                                     "begin its line",
		"x.c:EACH(i) a[i] = 0; /* for (;;) */":                       "for loop",
		"x.c:for (;;) {\n#pragma omp parallel for\nfor (;;) x();\n}": "of its own",
	} {
		name, code, _ := strings.Cut(text, ":")
		if _, err := Parse(name, code).Find(at(1)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", code, err, want)
		}
	}
}

func TestTheBodyOfAnIfAdjoinsNothing(t *testing.T) {
	f := Parse("x.c", "if (x)\n  for (;;) a();\nfor (;;) b();\n")
	if find(t, f, at(2)).Adjoins(find(t, f, at(3)).Loop) {
		t.Error("one region would put the second loop under the if")
	}
}

type tree map[string]string

func (tree) Included(_, name string) []string   { return []string{name} }
func (t tree) Read(path string) (string, error) { return t[path], nil }

func TestALoopIsFoundInTheBranchThatWasCompiled(t *testing.T) {
	before, want := marked(`
 #ifdef OTHER
       DO j=1,n
         a(j)=0
       END DO
       CALL other
 #else
+#if !defined WAVES
+      !$OMP TARGET PARALLEL DO
+#endif
       DO j=1,n
         a(j)=0
 # ifdef WAVES
         t=b(j)
 # endif
         b(j)=VALUE
       END DO
 #endif
`)
	made := Parse("s.f90", "      SUBROUTINE s\n      DO j=1,n\n"+
		"        a(j)=0\n        b(j)=3\n      END DO\n      END\n")
	origin := made.TraceOrigin("s.F", tree{"s.F": "      SUBROUTINE s\n#include \"s.h\"\n      END\n", "s.h": before})
	part := find(t, made, at(2))
	path, file, loop, err := origin.Loop(part.Loop)
	if err != nil || path != "s.h" {
		t.Fatal(path, err)
	}
	part.Loop = loop
	edits := file.Edit()
	edits.Offload(part)
	if got := edits.Text(); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestAKernelIsTracedToItsLoop(t *testing.T) {
	before, after := marked(edited[3].text)
	trace := Parse("x.f90", before).Trace(after)
	if got := []int{trace(1), trace(4), trace(6), trace(8)}; !slices.Equal(got, []int{1, 1, 3, 4}) {
		t.Error(got)
	}
	const loop = "do i = 1, n\nend do\n"
	trace = Parse("x.f90", "call fail(1)\n"+loop).Trace("!$omp barrier\ncall fail(2)\n" + loop)
	if got := trace(4); got != 3 {
		t.Errorf("after a line with __LINE__ in it, line 4 was %d", got)
	}
}

func TestWhatSWGOMPDoesNotServe(t *testing.T) {
	for _, c := range [][2]string{
		{"x.c:#pragma omp target parallel for reduction(+:s)\nfor (;;) s += a[0];", "[]"},
		{"x.c:#pragma omp target\n#pragma omp parallel\n{\n#pragma omp for nowait\nfor(;;);}", "[]"},
		{"x.c:#pragma omp target\n#pragma omp teams num_teams(9) reduction(+:s)\n{}",
			"[a reduction across teams more than 8 teams]"},
		{"x.c:#pragma omp target parallel for reduction(+:h[:4])\nfor (;;);", "[a reduction over an array]"},
		{"x.f90:!$omp target parallel do reduction(+:h)\ndo i = 1, 2\nh(1) = h(1) + 1\nend do",
			"[a reduction over an array]"},
		{"x.f90:!$omp target\nx = 1\n!$omp end target nowait", "[nowait on a target region, which it ignores]"},
		{"x.f90:!$omp target\ncall get_coreid(i)\n!$omp end target",
			"[get_coreid in a bare target, which it runs on one CPE]"},
	} {
		want := c[1]
		name, code, _ := strings.Cut(c[0], ":")
		if got := fmt.Sprint(Parse(name, code).Unserved(1)); got != want {
			t.Errorf("%q: got %s, want %s", code, got, want)
		}
	}
}

func TestScalarsOfABranchThatIsTurnedOff(t *testing.T) {
	for name, code := range map[string]string{
		"x.f90": "do i = 1, n\nt = u\nif (off) then\nX = 1; u = 2; s = s + 1; a = 0\nend if\na(i) = t\nend do\n",
		"x.c":   "for (i = 0; i < n; i++) {\ndouble y; t = u;\nif (off) {\nx = 1; u = 2; s = s + 1; y = 0; }\n}\n",
		"y.c":   "for (i = 0; i < n; i++) {\nfor (j = 0; j < n; j++) {\nif (off) {\nx = 1; }\n}\n}\n",
	} {
		f, v := Parse(name, code), at(1, "t")
		v.Verdict = record.Parallel
		if got := f.UnlistedScalars(find(t, f, v).Loop, v); !slices.Equal(got, []string{"x"}) {
			t.Errorf("%s: got %v", name, got)
		}
	}
}
