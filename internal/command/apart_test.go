//go:build linux && (amd64 || arm64)

package command

import (
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
)

func TestOnlyTheMainRunOfAGoWorkloadIsSeenOutside(t *testing.T) {
	dir := t.TempDir()
	program, work, log := filepath.Join(dir, "outside"), filepath.Join(dir, "work"), filepath.Join(dir, "log")
	if out, err := exec.CommandContext(t.Context(), "go", "build", "-o", program, "./testdata/outside").
		CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	t.Chdir(dir)
	socket, err := net.ListenUnixgram("unixgram", &net.UnixAddr{Name: "socket"})
	if err := errors.Join(err, os.Mkdir(work, 0o777), os.WriteFile(log, []byte("old\n"), 0o666)); err != nil {
		t.Fatal(err)
	}
	defer socket.Close()
	all := ""
	for _, line := range []string{"amdahl", "inject --runs 3"} {
		cmd := exec.CommandContext(t.Context(), program, strings.Fields(line)...)
		cmd.Dir, cmd.Stdin = work, strings.NewReader("4096\n")
		out, err := cmd.CombinedOutput()
		if err != nil {
			t.Fatalf("%s: %v\n%s", line, err, out)
		}
		all += string(out)
	}
	if strings.Count(all, "printed 4096") != 1 || !strings.Contains(all, "fields agree") ||
		!strings.Contains(all, "The baseline writes something else") {
		t.Error(all)
	}
	logged, _ := os.ReadFile(log)
	result, _ := os.ReadFile("result")
	if string(logged) != "old\nran\n" || string(result) != "true" {
		t.Errorf("the log is %q, and the result %q", logged, result)
	}
	messages := 0
	for socket.SetReadDeadline(time.Now().Add(200*time.Millisecond)) == nil {
		if _, err := socket.Read(make([]byte, 8)); err != nil {
			break
		}
		messages++
	}
	if messages != 1 {
		t.Errorf("%d messages arrived", messages)
	}
}
