package launch

import (
	"regexp"
	"strings"
	"testing"

	"github.com/swrun/swrun/internal/testkit/nativetest"
)

var debugged = map[string]string{
	"scale.f90": `program scale
  real(8) :: a(256), t
  !$omp target parallel do private(t)
  do i = 1, 256
    t = 2*i
    a(i) = t + 1
  end do
  print *, 'sum', int(sum(a))
end program
`,
	"faulty.c": `#include <omp.h>
double out[64], scale = 2, *nowhere;
int main(int argc, char **argv) {
  char mistake = argv[argc - 1][0];
#pragma omp target parallel private(scale) map(out)
  {
    int me = omp_get_thread_num();
    if (mistake == 'u' && me == 9) out[me] = 2 * scale;
    if (mistake == 'c' && me == 7) *nowhere = 1;
    if (mistake == 'r') out[0] += me;
  }
}
`,
}

func TestDebugStopsInCPECode(t *testing.T) {
	t.Parallel()
	nativetest.Need(t, "gdb", "gfortran")
	dir := nativetest.Dir(t, debugged)
	for _, c := range []struct {
		target, typed, shows string
		status               int
	}{
		{"scale.f90", "break scale.f90:6\nrun\nprint t\n", `Stopped on CPE \d+\..*\$1 = \d+`, 0},
		{
			"scale.f90", "break-cpe 5 scale.f90:6\nrun\nprint i\nprint $cpe()\ncpes\ndelete\ncontinue\n",
			`Stopped on CPE 5\..*\$1 = 21.*\$2 = 5.*MPE: at \S*scale.f90:3.*` +
				`CPE 5: stopped at \S*scale.f90:6.*sum +66048`, 0,
		},
		{"faulty.c -- u", "run\nprint me\ncontinue\n", `faulty.c:8: unset-read.*Stopped on CPE 9\..*\$1 = 9`, 3},
		{"faulty.c -- c", "run\nprint me\n", `first finding: crash.*Stopped on CPE 7\..*\$1 = 7`, 0},
		{"faulty.c -- r", "run\n", `first finding: \S*faulty.c:10: data-race`, 0},
	} {
		cmd := nativetest.Command(t, dir, "swrun", strings.Fields("debug "+c.target)...)
		cmd.Stdin = strings.NewReader(c.typed)
		r := nativetest.Finish(t, cmd)
		if r.Status != c.status || !regexp.MustCompile("(?s)"+c.shows).MatchString(r.Stdout) {
			t.Errorf("%s, with %q: want %s: %v", c.target, c.typed, c.shows, r)
		}
	}
}
