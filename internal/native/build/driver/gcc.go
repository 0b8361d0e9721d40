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
	"strconv"
	"strings"

	"github.com/swrun/swrun/internal/native/build/arch"
	"github.com/swrun/swrun/internal/support/install"
)

// newestGCC bounds the search for a gcc that has its release in its name.
const newestGCC = 20

// nestedVariable is set for the tools that we run, to notice one that runs us.
const nestedVariable = "SWRUN_CC_PARENT"

var frontEnds = []string{"gcc", "g++", "gfortran"}

// ErrNoToolchain marks the errors that installing something would mend.
var ErrNoToolchain = errors.New("cannot compile C, C++ or Fortran")

// gcc is one installation of GCC.
type gcc struct {
	path     string
	identity string // what gcc -v prints
	major    int
	headers  string // the folder of the plugin headers, if they are installed
}

var gccVersion = regexp.MustCompile(`(?m)^gcc version (\d+)`)

func (d Driver) findGCC(ctx context.Context) (gcc, error) {
	if arch.Host().Name == "" {
		return gcc{}, fmt.Errorf("%w: that needs Linux on x86-64 or arm64; Go workloads run everywhere", ErrNoToolchain)
	}
	if parent := os.Getenv(nestedVariable); parent != "" {
		return gcc{}, fmt.Errorf("%s starts swrun again; set SWRUN_GCC to the real GCC", parent)
	}
	if name := cmp.Or(d.GCC, os.Getenv("SWRUN_GCC")); name != "" {
		return d.examineGCC(ctx, name)
	}
	// Plain gcc may be too old, as on Ubuntu 22.04, or another release may have more of what we need.
	best, err := d.examineGCC(ctx, "gcc")
	for major := newestGCC; major >= install.OldestGCC && (err != nil || !best.isComplete()); major-- {
		other, failure := d.examineGCC(ctx, "gcc-"+strconv.Itoa(major))
		if failure == nil && (err != nil || other.isComplete() || other.buildsPlugin() && !best.buildsPlugin()) {
			best, err = other, nil
		}
	}
	return best, err
}

func (d Driver) examineGCC(ctx context.Context, name string) (g gcc, err error) {
	path, found := d.locate(name)
	if !found {
		return g, g.lacks(name + " was not found")
	}
	g.path = path
	g.identity, err = d.output(ctx, path, "-v")
	if err != nil {
		return g, err
	}
	if version := gccVersion.FindStringSubmatch(g.identity); version != nil {
		g.major, _ = strconv.Atoi(version[1])
	}
	if g.major < install.OldestGCC {
		return g, g.lacks(fmt.Sprintf("%s is not GCC %d or later", path, install.OldestGCC))
	}
	plugins, err := d.output(ctx, path, "-print-file-name=plugin")
	if _, missing := os.Stat(filepath.Join(plugins, "include", "gcc-plugin.h")); missing == nil {
		g.headers = filepath.Join(plugins, "include")
	}
	return g, err
}

func (g gcc) buildsPlugin() bool { return g.headers != "" && g.has("g++") }

func (g gcc) isComplete() bool { return g.buildsPlugin() && g.has("gfortran") }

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

var gccHost = regexp.MustCompile(`--host=((\w+)-\S+)`)

// pluginCompiler is the g++ for the machine that gcc runs on. Under an emulator, gcc may be a cross compiler.
func (g gcc) pluginCompiler() string {
	if host := gccHost.FindStringSubmatch(g.identity); host != nil && host[2] != arch.Host().Name {
		return host[1] + "-g++"
	}
	return g.tool("g++")
}

func (g gcc) has(tool string) bool { return isExecutable(g.tool(tool)) }

// require fails unless g++ or gfortran is installed.
func (g gcc) require(tool string) error {
	if g.has(tool) {
		return nil
	}
	return g.lacks(g.tool(tool) + " was not found")
}

// lacks follows a problem with the commands that mend it.
func (g gcc) lacks(problem string) error {
	return fmt.Errorf("%w: %s%s", ErrNoToolchain, problem, install.Here(g.path, g.major).Hint(install.Compilers))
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
