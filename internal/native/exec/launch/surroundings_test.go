package launch

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/swrun/swrun/internal/testkit/nativetest"
)

const surroundings = `#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>
#if __has_include("local.h")
#include "local.h"
#else
#define N 1
#endif
unsigned arc4random(void) __attribute__((weak));
volatile int bytes = 8, *volatile nowhere;
int main(int count, char **words) {
  long drawn;
  switch (*words[1]) {
  case 'd': printf("%ld", (long)time(NULL)); break;
  case 's': srand(time(NULL)); break;
  case 'h': printf("%d", N); break;
  case 'c': return *nowhere;
  case 'w': return system("echo waiting; sleep 2");
  case 'r':
    if (read(open("/dev/urandom", O_RDONLY), &drawn, bytes) > 0) printf("%lx %x", drawn, arc4random());
  }
}
`

func TestAProgramsSurroundings(t *testing.T) {
	nativetest.Need(t)
	t.Parallel()
	dir := nativetest.Dir(t, map[string]string{"p.c": surroundings})
	swrun := func(line string) nativetest.Result { return nativetest.Swrun(t, dir, strings.Fields(line)...) }
	if r := swrun("cc -O2 -D_FORTIFY_SOURCE=2 -Wl,--gc-sections p.c -o p"); r.Status != 0 {
		t.Fatal(r)
	}
	t.Run("calendar", func(t *testing.T) {
		var date int64
		before := time.Now().Unix()
		r := nativetest.Finish(t, nativetest.Command(t, dir, "./p", "date"))
		if _, err := fmt.Sscan(r.Stdout, &date); err != nil || date < before || date > time.Now().Unix() {
			t.Error(r)
		}
	})
	t.Run("date as a seed", func(t *testing.T) {
		for use, reasons := range map[string]int{"date": 0, "seed": 1} {
			if r, rec := nativetest.Simulate(t, dir, "run", "p", "--", use); len(rec.Unrepeatable) != reasons {
				t.Error(use, r)
			}
		}
	})
	t.Run("entropy", func(t *testing.T) {
		first, again, other := swrun("run p -- random"), swrun("run p -- random"), swrun("run --seed 5 p -- random")
		if first.Stdout != again.Stdout || first.Stdout == other.Stdout || other.Status != 0 {
			t.Error(first, again, other)
		}
	})
	t.Run("allowed crash", func(t *testing.T) {
		if r := swrun("run --allow crash p -- crash"); r.Status != 3 {
			t.Error(r)
		}
	})
	t.Run("new header", func(t *testing.T) {
		before := swrun("run p.c -- header")
		err := os.WriteFile(filepath.Join(dir, "local.h"), []byte("#define N 2\n"), 0o666)
		if after := swrun("run p.c -- header"); err != nil || before.Stdout != "1" || after.Stdout != "2" {
			t.Error(err, before, after)
		}
	})
	for _, signal := range []syscall.Signal{syscall.SIGHUP, syscall.SIGKILL} {
		t.Run(signal.String(), func(t *testing.T) { leavesNothingAfter(t, dir, signal) })
	}
}

func leavesNothingAfter(t *testing.T, dir string, signal syscall.Signal) {
	temporary, cmd := t.TempDir(), nativetest.Command(t, dir, "swrun", "run", "p", "--", "wait")
	cmd.Env = append(cmd.Env, "TMPDIR="+temporary)
	out, err := cmd.StdoutPipe()
	if err != nil || cmd.Start() != nil || !bufio.NewScanner(out).Scan() {
		t.Fatal("it did not start", err)
	}
	if during, _ := os.ReadDir(temporary); len(during) == 0 || cmd.Process.Signal(signal) != nil || cmd.Wait() == nil {
		t.Fatal("it was not ended in its folder")
	}
	for deadline := time.Now().Add(20 * time.Second); ; time.Sleep(10 * time.Millisecond) {
		left, _ := os.ReadDir(temporary)
		if len(left) == 0 {
			return
		}
		if time.Now().After(deadline) {
			t.Fatalf("it left %v", left)
		}
	}
}
