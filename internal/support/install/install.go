// Package install knows the commands that install what swrun needs, for each kind of system.
package install

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// OldestGCC is the first release that the plugin can be built for.
const OldestGCC = 12

// Need is something to install.
type Need int

// The needs.
const (
	Compilers Need = iota // gcc, g++, gfortran and the plugin headers, all of one release
	MPI
	Debugger
	BLAS // with LAPACK
)

// packages names a need's packages in each family of systems, and what must be set before they are used.
var packages = map[Need]struct{ debian, fedora, afterFedora, conda, afterConda string }{
	Compilers: {
		fedora: "gcc gcc-c++ gcc-gfortran gcc-plugin-devel",
		conda:  "gcc gxx gfortran gmp", afterConda: "export SWRUN_GCC=%s/bin/gcc",
	},
	MPI: {
		debian: "openmpi-bin libopenmpi-dev",
		fedora: "openmpi-devel", afterFedora: "export SWRUN_MPICC=/usr/lib64/openmpi/bin/mpicc",
		conda: "openmpi", afterConda: "export SWRUN_MPICC=%s/bin/mpicc",
	},
	Debugger: {debian: "gdb", fedora: "gdb", conda: "gdb", afterConda: "export PATH=$PATH:%s/bin"},
	BLAS: {
		debian: "libopenblas-dev", fedora: "openblas-devel",
		conda: "openblas", afterConda: "export LIBRARY_PATH=%[1]s/lib LD_RUN_PATH=%[1]s/lib",
	},
}

// defaultGCC is the release of plain gcc in Debian and Ubuntu. Of those below OldestGCC, only jammy offers a later one.
var defaultGCC = map[string]int{
	"buster": 8, "bullseye": 10, "bookworm": 12, "trixie": 14,
	"bionic": 7, "focal": 9, "jammy": 11, "noble": 13,
}

// System is what the right command depends on.
type System struct {
	Release string // the text of /etc/os-release
	Conda   string // the command that makes conda environments
	// GCC is the path of the gcc in use, if there is one, and Major its release.
	GCC   string
	Major int
	// Chosen says that SWRUN_GCC names it, so that swrun would not find another by itself.
	Chosen bool
	// Prefix is the conda environment that holds it, if any.
	Prefix string
}

// Here describes this machine, and the gcc that is in use, if any.
func Here(gcc string, major int) System {
	release, _ := os.ReadFile("/etc/os-release") // without it, only conda is offered
	s := System{Release: string(release), GCC: gcc, Major: major, Chosen: os.Getenv("SWRUN_GCC") != ""}
	for _, name := range []string{"conda", "mamba", "micromamba"} {
		if _, err := exec.LookPath(name); err == nil {
			s.Conda = name
		}
	}
	prefix := filepath.Dir(filepath.Dir(gcc))
	if _, err := os.Stat(filepath.Join(prefix, "conda-meta")); err == nil && gcc != "" {
		s.Prefix = prefix
	}
	return s
}

// Hint gives the commands that meet a need on this machine.
func Hint(need Need) string { return Here("", 0).Hint(need) }

// Hint gives the commands that meet a need, as indented lines to follow an error.
func (s System) Hint(need Need) string {
	const first, second = "\n  to install it:    ", "\n  or, without root: "
	asRoot := s.asRoot(need)
	if asRoot == "" || s.completesConda(need) {
		return first + s.withConda(need)
	}
	return first + asRoot + second + s.withConda(need)
}

func (s System) completesConda(need Need) bool {
	return need == Compilers && s.Prefix != "" && s.Major >= OldestGCC
}

func (s System) withConda(need Need) string {
	conda, p := cmp.Or(s.Conda, "micromamba"), packages[need]
	if s.completesConda(need) {
		return fmt.Sprintf("%s install -p %s -c conda-forge gxx=%[3]d gfortran=%[3]d gmp", conda, s.Prefix, s.Major)
	}
	prefix := "~/" + strings.Fields(p.conda)[0]
	return fmt.Sprintf("%s create -p %s -c conda-forge %s && "+p.afterConda, conda, prefix, p.conda, prefix)
}

// asRoot is the command of the system's own package manager, or "" if that has nothing suitable.
func (s System) asRoot(need Need) string {
	p, family := packages[need], strings.Fields(s.field("ID")+" "+s.field("ID_LIKE"))
	isDebian := slices.Contains(family, "debian") || slices.Contains(family, "ubuntu")
	isEnterprise := slices.Contains(family, "rhel") // whose own GCC may be too old
	var command string
	switch {
	case isDebian && need == Compilers:
		command = s.debianCompilers()
	case isDebian:
		command = "sudo apt-get install " + p.debian
	case slices.Contains(family, "fedora") && (!isEnterprise || need != Compilers):
		command = strings.TrimSuffix("sudo dnf install "+p.fedora+" && "+p.afterFedora, " && ")
	}
	if command != "" && need == Compilers && !s.usesOwnGCC() && (s.Chosen || s.GCC != "" && !isDebian) {
		command += " && export SWRUN_GCC=" + s.ownGCC()
	}
	return command
}

func (s System) debianCompilers() string {
	usual, known := defaultGCC[s.codename()]
	switch major := s.wantedMajor(); {
	case major == 0:
		return "sudo apt-get install gcc g++ gfortran && sudo apt-get install gcc-$(gcc -dumpversion)-plugin-dev"
	case major < OldestGCC:
		return ""
	case known && major == usual:
		return fmt.Sprintf("sudo apt-get install gcc g++ gfortran gcc-%d-plugin-dev", major)
	default:
		return fmt.Sprintf("sudo apt-get install gcc-%[1]d g++-%[1]d gfortran-%[1]d gcc-%[1]d-plugin-dev", major)
	}
}

// wantedMajor is the release of Debian's or Ubuntu's GCC to install, or 0 if that is not known.
func (s System) wantedMajor() int {
	switch {
	case s.usesOwnGCC():
		return s.Major
	case s.codename() == "jammy":
		return OldestGCC
	}
	return defaultGCC[s.codename()]
}

// usesOwnGCC reports whether the system's packages can complete the gcc in use.
func (s System) usesOwnGCC() bool {
	return s.Major >= OldestGCC && slices.Contains([]string{"/usr/bin", "/bin"}, filepath.Dir(s.GCC))
}

// ownGCC is the gcc that asRoot installs.
func (s System) ownGCC() string {
	if major := s.wantedMajor(); major > 0 {
		return fmt.Sprintf("/usr/bin/gcc-%d", major)
	}
	return "/usr/bin/gcc"
}

func (s System) codename() string {
	return cmp.Or(s.field("UBUNTU_CODENAME"), s.field("VERSION_CODENAME"))
}

// Name is the system's own name for itself, or "".
func (s System) Name() string { return s.field("PRETTY_NAME") }

func (s System) field(key string) string {
	for line := range strings.Lines(s.Release) {
		if value, ok := strings.CutPrefix(line, key+"="); ok {
			return strings.Trim(value, "\"'\r\n")
		}
	}
	return ""
}
