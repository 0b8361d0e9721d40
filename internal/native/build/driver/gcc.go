package driver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
)

const (
	oldestGCC = 12

	// nestedVariable is set for the tools that we run, to notice one that runs us.
	nestedVariable = "SWRUN_CC_PARENT"
)

var frontEnds = []string{"gcc", "g++", "gfortran"}

// ErrNoToolchain marks the errors that installing something would mend.
var ErrNoToolchain = errors.New("cannot compile C, C++ or Fortran")

// gcc is one installation of GCC.
type gcc struct {
	path     string
	identity string // what gcc -v prints
	major    int
}

var gccVersion = regexp.MustCompile(`(?m)^gcc version (\d+)`)

func (d Driver) findGCC(ctx context.Context) (gcc, error) {
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		return gcc{}, fmt.Errorf("%w: that needs Linux on x86-64; Go workloads run everywhere", ErrNoToolchain)
	}
	if parent := os.Getenv(nestedVariable); parent != "" {
		return gcc{}, fmt.Errorf("%s starts swrun again; set SWRUN_GCC to the real GCC", parent)
	}
	path, err := d.locateGCC()
	if err != nil {
		return gcc{}, err
	}
	identity, err := d.output(ctx, path, "-v")
	if err != nil {
		return gcc{}, err
	}
	found := gcc{path: path, identity: identity}
	if version := gccVersion.FindStringSubmatch(identity); version != nil {
		found.major, _ = strconv.Atoi(version[1])
	}
	if found.major < oldestGCC {
		return gcc{}, missing(fmt.Sprintf("%s is not GCC %d or later", path, oldestGCC),
			"gcc g++ gfortran gcc-12-plugin-dev")
	}
	return found, nil
}

func (d Driver) locateGCC() (string, error) {
	name := cmp.Or(d.GCC, os.Getenv("SWRUN_GCC"), "gcc")
	if path, found := d.locate(name); found {
		return path, nil
	}
	return "", missing(name+" was not found", "gcc g++ gfortran gcc-12-plugin-dev")
}

// locate finds a command, passing over our own wrappers on PATH.
func (d Driver) locate(name string) (path string, found bool) {
	candidates := []string{resolve(d.Dir, name)}
	if filepath.Base(name) == name {
		candidates = nil
		for _, dir := range filepath.SplitList(os.Getenv("PATH")) {
			candidates = append(candidates, filepath.Join(resolve(d.Dir, dir), name))
		}
	}
	for _, path := range candidates {
		if isExecutable(path) && !isWrapper(path) {
			return path, true
		}
	}
	return "", false
}

// tool names a program that is installed beside gcc: g++-14 for gcc-14.
func (g gcc) tool(name string) string {
	dir, base := filepath.Split(g.path)
	if at := strings.LastIndex(base, "gcc"); at >= 0 {
		return dir + base[:at] + name + base[at+len("gcc"):]
	}
	if name == "gcc" {
		return g.path
	}
	return dir + name
}

func (g gcc) has(tool string) bool { return isExecutable(g.tool(tool)) }

// require fails unless g++ or gfortran is installed.
func (g gcc) require(tool string) error {
	if g.has(tool) {
		return nil
	}
	return missing(g.tool(tool)+" was not found", fmt.Sprintf("%s %s-%d", tool, tool, g.major))
}

func missing(problem, debianPackages string) error {
	const withoutRoot = "micromamba create -p ~/gcc -c conda-forge gcc gxx gfortran gmp && " +
		"export SWRUN_GCC=~/gcc/bin/gcc"
	return fmt.Errorf(`%w: %s
  on Debian or Ubuntu:  sudo apt-get install %s
  or, without root:     %s`, ErrNoToolchain, problem, debianPackages, withoutRoot)
}

func isExecutable(path string) bool {
	_, err := exec.LookPath(path)
	return err == nil
}

func startsWith(path, prefix string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	start := make([]byte, len(prefix))
	_, err = io.ReadFull(file, start)
	return err == nil && string(start) == prefix
}
