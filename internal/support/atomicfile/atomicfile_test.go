//go:build unix

package atomicfile

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func expect(t *testing.T, path, content string, mode os.FileMode) {
	t.Helper()
	got, err := os.ReadFile(path)
	must(t, err)
	info, err := os.Stat(path)
	must(t, err)
	if string(got) != content || info.Mode() != mode {
		t.Errorf("%s holds %q with mode %v, want %q with %v", path, got, info.Mode(), content, mode)
	}
}

func TestANewFileHonoursTheUmaskAndAnOldOneKeepsItsMode(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o022))
	t.Chdir(t.TempDir())
	must(t, Check("run.json"))
	if left, _ := os.ReadDir("."); len(left) != 0 {
		t.Errorf("Check left %v", left)
	}
	must(t, Write("run.json", []byte("first")))
	expect(t, "run.json", "first", 0o644)

	must(t, os.Chmod("run.json", 0o660))
	must(t, Check("run.json"))
	expect(t, "run.json", "first", 0o660)
	must(t, Write("run.json", []byte("2nd")))
	expect(t, "run.json", "2nd", 0o660)
	if left, _ := os.ReadDir("."); len(left) != 1 {
		t.Errorf("Write left %v", left)
	}
}

func TestALinkStaysALink(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o022))
	t.Chdir(t.TempDir())
	must(t, os.Mkdir("links", 0o755))
	must(t, os.Symlink("../real.json", "links/latest"))
	for _, content := range []string{"through a dangling link", "again"} {
		must(t, Write("links/latest", []byte(content)))
		expect(t, "real.json", content, 0o644)
	}
}

func TestAPipeIsWrittenInPlace(t *testing.T) {
	pipe := filepath.Join(t.TempDir(), "pipe")
	must(t, syscall.Mkfifo(pipe, 0o600))
	must(t, Check(pipe))
	written := make(chan error)
	go func() { written <- Write(pipe, []byte("streamed")) }()
	expect(t, pipe, "streamed", os.ModeNamedPipe|0o600)
	must(t, <-written)
}

func TestRedirectedOutputIsAppendedTo(t *testing.T) {
	log, err := os.CreateTemp(t.TempDir(), "log")
	must(t, err)
	defer log.Close()
	_, err = log.WriteString("before ")
	must(t, err)
	stdout := os.Stdout
	os.Stdout = log
	err = Write(log.Name(), []byte("after"))
	os.Stdout = stdout
	must(t, err)
	expect(t, log.Name(), "before after", 0o600)
}

func TestAnImpossibleTargetIsRefusedByName(t *testing.T) {
	t.Chdir(t.TempDir())
	must(t, os.Symlink("loop", "loop"))
	for _, path := range []string{"", ".", "missing/run.json", "missing/", "loop"} {
		for _, err := range []error{Check(path), Write(path, nil)} {
			if err == nil || !strings.Contains(err.Error(), `"`+path+`"`) || strings.Contains(err.Error(), ".swrun") {
				t.Errorf("%q: %v", path, err)
			}
		}
	}
}
