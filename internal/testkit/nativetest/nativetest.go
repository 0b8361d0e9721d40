// Package nativetest runs the real swrun command for tests of compiled programs.
package nativetest

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gofrs/flock"

	"github.com/swrun/swrun/internal/native/build/arch"
	"github.com/swrun/swrun/record"
)

// timeLimit is far more than any one command needs, even on a busy machine.
const timeLimit = 5 * time.Minute

// Need skips the test unless this machine can run compiled programs and has
// the given tools besides. In CI it fails instead.
func Need(t testing.TB, tools ...string) {
	t.Helper()
	reason := missing(tools)
	if reason == "" {
		return
	}
	if os.Getenv("CI") == "true" {
		t.Fatal(reason)
	}
	t.Skip("the compiled front end is not tested here: " + reason)
}

func missing(tools []string) string {
	if arch.Host().Name == "" || os.Getenv("CGO_ENABLED") == "0" {
		return "compiled programs need cgo, and Linux on x86-64 or arm64"
	}
	for _, tool := range append([]string{"gcc", "g++"}, tools...) {
		if _, err := exec.LookPath(tool); err != nil {
			return tool + " is not installed"
		}
	}
	plugins, _ := exec.Command("gcc", "-print-file-name=plugin").Output()
	if _, err := os.Stat(filepath.Join(strings.TrimSpace(string(plugins)), "include", "gcc-plugin.h")); err != nil {
		return "GCC's plugin headers are not installed"
	}
	return ""
}

// build leaves swrun in a folder that belongs to this checkout, where the go
// command finds it up to date when the next package's tests ask for it.
var build = sync.OnceValues(func() (string, error) {
	checkout, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		return "", err
	}
	if err := listSources(filepath.Dir(strings.TrimSpace(string(checkout)))); err != nil {
		return "", err
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		cache = os.TempDir()
	}
	binary := filepath.Join(cache, "swrun-test", fmt.Sprintf("%.6x", sha256.Sum256(checkout)), "swrun")
	cmd := exec.Command("go", "install", "-buildvcs=false", "github.com/swrun/swrun/cmd/swrun")
	cmd.Env = append(os.Environ(), "GOBIN="+filepath.Dir(binary))
	lock := flock.New(binary + ".lock")
	if err := errors.Join(os.MkdirAll(filepath.Dir(binary), 0o777), lock.Lock()); err != nil {
		return "", err
	}
	defer func() { _ = lock.Unlock() }()
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building swrun: %w\n%s", err, out)
	}
	return binary, nil
})

// listSources makes go test drop its cached results when swrun changes. It
// notes the folders that a test reads, but not what a child process builds from.
func listSources(checkout string) error {
	return filepath.WalkDir(checkout, func(_ string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() && entry.Name() == ".git" {
			return fs.SkipDir
		}
		return err
	})
}

// Binary returns the path of swrun, built from this checkout, unless SWRUN_TEST_BINARY names another.
func Binary(t testing.TB) string {
	t.Helper()
	Need(t)
	if other := os.Getenv("SWRUN_TEST_BINARY"); other != "" {
		return other
	}
	binary, err := build()
	if err != nil {
		t.Fatal(err)
	}
	return binary
}

// Dir returns a new folder that holds the given files.
func Dir(t testing.TB, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, name)
		err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666))
		if err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// Command prepares a command to run in dir, with swrun first on PATH.
func Command(t testing.TB, dir, name string, args ...string) *exec.Cmd {
	t.Helper()
	binary := Binary(t)
	if name == "swrun" {
		name = binary
	}
	ctx, cancel := context.WithTimeout(t.Context(), timeLimit)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, name, args...)
	cmd.Dir, cmd.WaitDelay = dir, time.Second
	cmd.Env = append(cmd.Environ(), "PATH="+filepath.Dir(binary)+string(os.PathListSeparator)+os.Getenv("PATH"))
	return cmd
}

// Result is what a command printed, and its exit status.
type Result struct {
	Stdout, Stderr string
	Status         int
}

func (r Result) String() string {
	return fmt.Sprintf("exit status %d\nstdout:\n%s\nstderr:\n%s", r.Status, r.Stdout, r.Stderr)
}

// Finish runs cmd to its end. A Go traceback fails the test.
func Finish(t testing.TB, cmd *exec.Cmd) Result {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	result := Result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
	if strings.Contains(result.Stderr, "\ngoroutine ") {
		t.Fatalf("%v ended in a Go traceback: %v", cmd.Args, result)
	}
	return result
}

// Swrun runs swrun in dir.
func Swrun(t testing.TB, dir string, args ...string) Result {
	t.Helper()
	return Finish(t, Command(t, dir, "swrun", args...))
}

// Simulate runs a command of swrun that writes a record, and reads the record.
func Simulate(t testing.TB, dir, command string, args ...string) (Result, *record.Record) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "record.json")
	result := Swrun(t, dir, slices.Concat([]string{command, "--json", path}, args)...)
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatalf("swrun %s %v wrote no record: %v", command, args, result)
	}
	rec := new(record.Record)
	if err := json.Unmarshal(data, rec); err != nil {
		t.Fatal(err)
	}
	return result, rec
}
