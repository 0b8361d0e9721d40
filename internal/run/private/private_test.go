//go:build linux && (amd64 || arm64)

package private

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
)

// The test binary is also the confined command, which then becomes a shell.
func TestMain(m *testing.M) {
	if len(os.Args) == 3 && os.Args[1] == "confined" {
		if err := Confine(); err != nil {
			panic(err)
		}
		panic(syscall.Exec("/bin/sh", []string{"sh", "-c", os.Args[2]}, os.Environ()))
	}
	if len(os.Args) == 5 && os.Args[1] == "act" {
		act(os.Args[2], os.Args[3], os.Args[4])
		return
	}
	os.Exit(m.Run())
}

const setUp = `mkdir -p d/deep empty; echo one > a; echo two > b; echo three > d/c; echo four > d/deep/e
ln -s d/c link; ln -s "$PWD/d" dlink; ln -s missing dangling; ln a hard; chmod 644 a b`

func folder(t *testing.T) string {
	dir := t.TempDir()
	shell(t, dir, setUp)
	return dir
}

func shell(t *testing.T, dir, script string) string {
	cmd := exec.Command("sh", "-c", "cd "+dir+"; "+script)
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(out), dir, "DIR")
}

func confined(t *testing.T, dir, script, store string) (string, error) {
	return confinedWith(t, "", dir, script, store)
}

// buildPreload returns the library that stands in for ptrace.
func buildPreload(t *testing.T) string {
	if _, err := exec.LookPath("gcc"); err != nil && os.Getenv("CI") == "" {
		return ""
	}
	library := filepath.Join(t.TempDir(), PreloadName)
	out, err := exec.Command("gcc", "-Wall", "-Wextra", "-Werror", "-fPIC", "-shared", "-D_GNU_SOURCE",
		"-Wl,-Bsymbolic", "preload/libc.c", "-o", library, "-ldl").CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return library
}

func confinedWith(t *testing.T, preload, dir, script, store string) (string, error) {
	out, err := os.Create(filepath.Join(t.TempDir(), "out"))
	if err != nil {
		t.Fatal(err)
	}
	defer out.Close()
	_, err = Command{
		Path: os.Args[0], Args: []string{"test", "confined", "cd " + dir + "; " + script}, Env: os.Environ(),
		Files: [3]*os.File{os.Stdin, out, out}, Store: store, Shared: filepath.Dir(out.Name()),
		WantsInput: func() {}, Started: func(*os.Process) {}, Preload: preload,
	}.Run()
	text, _ := os.ReadFile(out.Name())
	return strings.ReplaceAll(string(text), dir, "DIR"), err
}

func snapshot(t *testing.T, dir string) map[string]string {
	all := map[string]string{}
	err := filepath.Walk(dir, func(path string, info fs.FileInfo, err error) error {
		if err == nil {
			text, _ := os.ReadFile(path)
			all[path] = fmt.Sprint(info.Mode(), info.ModTime(), info.Sys().(*syscall.Stat_t).Ctim, string(text))
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

// Each script must print what it prints on real files, and leave those as they were.
func TestScriptsSeeTheirChangesAndTheUserDoesNot(t *testing.T) {
	const survey = `; echo; cd "$start"; find . | sort; find . -type f ! -name hard | sort | xargs grep -H .`
	preload := buildPreload(t)
	for name, script := range map[string]string{
		"write":         `echo new > a; echo new > n; cat a n`,
		"append":        `echo more >> a; echo more >> "$PWD/d/c"; echo again >> a`,
		"through links": `echo x >> link; echo y > dlink/new; echo z > dangling; cat d/c d/new missing; readlink link`,
		"remove":        `rm a link; cat a; rm a; rm d; rmdir d; rmdir empty; rm -r d; test -e d/c || echo gone`,
		"remake":        `rm -r d; mkdir d; ls d; echo x > d/c; mkdir d; mkdir no/such`,
		"rename": `mv a z; mv b d/c; echo x >> z; mv d moved; echo y >> moved/deep/e; ` +
			`mkdir d; ls d; mv moved moved/deep/in`,
		"new folders": `mkdir -p x/y; cd x/y; /bin/pwd; echo 1 > f; ls; cat ../../a; ` +
			`cd ..; mv y w; cat w/f; cd ..; cp -a d x; rm -r x/w`,
		"moved cwd": `cd d; mv ../d ../m; echo x > f; /bin/pwd; ls ../m`,
		"attributes": `chmod 600 b; stat -c %a b; touch -d 2001-01-01 b d; stat -c %Y b; ` +
			`truncate -s 2 a; chmod 700 d`,
		"new links":   `ln -s a s; ln b h; echo x >> s; echo y >> h; cat a b; ln -s a s`,
		"new program": `printf '#!/bin/sh\necho ran $1' > p; chmod +x p; ./p 1; cp /bin/echo e; ./e 2; rm e`,
		"tools":       `sed -i s/one/1/ a; tar cf t.tar d; rm -r d; tar xf t.tar; rm t.tar; sort -o b b a`,
		"exclusive":   `set -C; echo x > a; echo x > fresh`,
		"devices": `echo x > /dev/null; echo piped | cat /dev/stdin; (echo out > /dev/stdout) | cat; ` +
			`exec 5< a; echo x >> /dev/fd/5`,
		"racing creation": `for n in $(seq 30); do for p in 1 2 3 4; do ` +
			`{ mkdir -p r$n; echo x >> r$n/f; } & done; wait; done`,
		"own pipe": `mkfifo f; echo through > f & cat f; wait; rm f`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			script = `start=$PWD; ` + script + survey
			dir := folder(t)
			before := snapshot(t, dir)
			want := shell(t, folder(t), script)
			for _, library := range []string{"", preload} {
				if got, err := confinedWith(t, library, dir, script, t.TempDir()); err != nil || got != want {
					t.Errorf("with the library %q: error %v, output:\n%s\nwant:\n%s", library, err, got, want)
				}
			}
			if after := snapshot(t, dir); !maps.Equal(before, after) {
				t.Errorf("the files changed from\n%v\nto\n%v", before, after)
			}
		})
	}
}

func TestOnlyWhatIsAppendedToIsCopied(t *testing.T) {
	dir, store := folder(t), t.TempDir()
	shell(t, dir, `head -c 1000000 /dev/zero | tee d/read d/overwritten > d/renamed`)
	_, err := confined(t, dir,
		`cat d/read > /dev/null; echo > d/overwritten; mv d/renamed r; mv d m; ls m; echo >> a`, store)
	if err != nil {
		t.Fatal(err)
	}
	size := 0
	for _, state := range snapshot(t, store) {
		size += len(state)
	}
	if size > 10000 {
		t.Errorf("the store holds %d bytes", size)
	}
}

func TestANamedPipeIsLeftForTheMainRun(t *testing.T) {
	dir := folder(t)
	shell(t, dir, `mkfifo feed`)
	if _, err := confined(t, dir, `cat feed`, t.TempDir()); err == nil || !strings.Contains(err.Error(), "named pipe") {
		t.Errorf("got %v", err)
	}
}

func TestProcessesLeftBehindAreEnded(t *testing.T) {
	pid, err := confined(t, folder(t), `sleep 100 & printf $!`, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	if status, err := os.ReadFile("/proc/" + pid + "/status"); err == nil &&
		!strings.Contains(string(status), "zombie") {
		t.Errorf("process %s lives on:\n%s", pid, status)
	}
}

func TestOtherChildrenOfTheThreadAreLeftAlone(t *testing.T) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	ended, running := exec.Command("true"), exec.Command("sleep", "60")
	for _, cmd := range []*exec.Cmd{ended, running} {
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
	}
	if out, err := confined(t, folder(t), "cat a", t.TempDir()); out != "one\n" || err != nil {
		t.Errorf("%q, %v", out, err)
	}
	if err := ended.Wait(); err != nil {
		t.Error(err)
	}
	_ = running.Process.Kill()
	if err := running.Wait(); running.ProcessState == nil || running.ProcessState.Success() {
		t.Errorf("the run has waited for sleep: %v", err)
	}
}
