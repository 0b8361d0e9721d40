package launch

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/swrun/swrun/internal/testkit/nativetest"
)

// deny runs a command on a host that refuses ptrace, or seccomp.
const deny = `#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>
int main(int argc, char **argv) {
  struct sock_filter code[] = {
    BPF_STMT(BPF_LD | BPF_W | BPF_ABS, 0),
    BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, argv[1][0] == 'p' ? SYS_ptrace : SYS_seccomp, 0, 1),
    BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM), BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)};
  prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0);
  return prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &(struct sock_fprog){4, code}) || execvp(argv[2], argv + 2);
}
`

// diary adds to each of its files in another way, and asks for as many MB as its input says.
const diary = `#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
double a[20000];
int main(int argc, char **argv) {
  long mb = 0;
  scanf("%ld", &mb);
  char *volatile block = malloc(mb << 20), name[] = "tmpXXXXXX";
  #pragma omp target teams distribute parallel for
  for (int i = 0; i < 20000; i++) a[i] = i / 3.0 / (i + 1);
  FILE *log = fopen(argv[1], "a");
  fprintf(log, "%ld;", mb);
  fclose(log);
  write(open("opened", O_WRONLY | O_APPEND), "x", 1);
  write(mkstemp(name), "new", 3);
  return rename("old", "older") || rename(name, "old") || remove("stale") ||
         system("mkdir out && printf y >> $PWD/shell") || !block;
}
`

func TestRestrictedHosts(t *testing.T) {
	t.Parallel()
	tools := nativetest.Dir(t, map[string]string{"deny.c": deny, "diary.c": diary})
	shell := func(t *testing.T, dir, script string) nativetest.Result {
		return nativetest.Finish(t, nativetest.Command(t, dir, "sh", "-c", "PATH="+tools+":$PATH; "+script))
	}
	if r := shell(t, tools, "gcc deny.c -o deny && swrun cc -O2 -fopenmp -w diary.c -o diary"); r.Status != 0 {
		t.Fatal(r)
	}
	run := func(t *testing.T, limit, command string) (nativetest.Result, string) {
		dir := nativetest.Dir(t, map[string]string{"log": "", "opened": "", "old": "old", "stale": "", "shell": ""})
		r := shell(t, dir, limit+" swrun "+command+" "+tools+`/diary -- "$PWD/log"`)
		var files []string
		entries, _ := os.ReadDir(dir)
		for _, entry := range entries {
			text, _ := os.ReadFile(filepath.Join(dir, entry.Name()))
			files = append(files, entry.Name()+"="+string(text))
		}
		return r, strings.Join(files, " ")
	}
	const tight = "ulimit -v 4000000; "
	const afterOneRun = "log=100; old=new older=old opened=x out= shell=y"
	for command, limits := range map[string][]string{
		"amdahl":                   {"echo 100 | deny ptrace", "echo 100 | deny seccomp", tight + "echo 100 |"},
		"sweep --vary cpes=4,8,64": {"echo 100 | deny ptrace"},
	} {
		free, _ := run(t, "echo 100 |", command)
		for _, limit := range limits {
			r, files := run(t, limit, command)
			if r != free || r.Status != 0 || !strings.Contains(r.Stderr, "x  ") {
				t.Errorf("%s %s: %v\nwith no limit: %v", limit, command, r, free)
			}
			if files != afterOneRun {
				t.Errorf("%s %s has left %s", limit, command, files)
			}
		}
	}
	for _, limit := range []string{tight + "echo 5000 |", "ulimit -v 500000;"} {
		if r, _ := run(t, limit, "run"); r.Status != 2 || !strings.Contains(r.Stderr, "ulimit -v allows") {
			t.Errorf("%s: %v", limit, r)
		}
	}
	if r := shell(t, tools, "deny ptrace swrun doctor"); !strings.Contains(r.Stdout, "ptrace is denied") {
		t.Error(r)
	}
}
