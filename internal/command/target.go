package command

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/swrun/swrun/internal/support/spell"
	"github.com/swrun/swrun/workload"
)

// target is what TARGET names: a builtIn, a folder or a program.
type target interface {
	simulate(f *flags, sim simulation, operands, args []string) error
}

func (a App) targetHelp() string {
	help := "TARGET is a workload (see '" + a.Name + " list'), one of its kernels as\n" +
		"WORKLOAD/KERNEL, or a folder with a Go workload."
	if a.Compiled != nil {
		help += "\nIt can also be C, C++ or Fortran source files, or a program linked by swrun."
	}
	return help
}

// resolve prefers a workload to a file of the same name, which ./NAME reaches.
func (a App) resolve(operands []string) (target, error) {
	if len(operands) == 0 {
		if len(a.Workloads) == 1 {
			return builtIn{Workload: a.Workloads[0]}, nil
		}
		return nil, errors.New("no TARGET was given" + spell.Hint("", a.names()))
	}
	t, err := a.find(operands[0])
	if _, several := t.(program); err == nil && !several && len(operands) > 1 {
		return nil, fmt.Errorf("give one TARGET, not both %q and %q", operands[0], operands[1])
	}
	return t, err
}

func (a App) find(name string) (target, error) {
	first, kernel, slashed := strings.Cut(name, "/")
	known := slices.Index(a.names(), first)
	info, err := os.Stat(name)
	switch {
	case known >= 0 && (!slashed || err != nil || slices.Contains(kernelNames(a.Workloads[known]), kernel)):
		return builtIn{a.Workloads[known], kernel}, nil
	case errors.Is(err, fs.ErrNotExist):
		return nil, fmt.Errorf("%q is no workload, file or folder%s", name, a.hint(name))
	case err != nil:
		return nil, err
	case info.IsDir():
		return folder(name), nil
	case filepath.Ext(name) == ".go":
		return nil, fmt.Errorf("%s is a Go file; give its folder, %s", name, filepath.Dir(name))
	case a.Compiled != nil && a.Compiled.Claims(name):
		return program{a.Compiled}, nil
	}
	return nil, fmt.Errorf("%s is not a kind of file that %s can run; see '%[2]s run --help'", name, a.Name)
}

func (a App) hint(name string) string {
	for _, w := range a.Workloads {
		if slices.Contains(kernelNames(w), name) {
			return "; did you mean " + w.Name + "/" + name + "?"
		}
	}
	return spell.Hint(name, a.names())
}

func (a App) names() []string {
	var names []string
	for _, w := range a.Workloads {
		names = append(names, w.Name)
	}
	return names
}

func kernelNames(w workload.Workload) []string {
	var names []string
	for _, k := range w.Kernels {
		names = append(names, k.Name)
	}
	return names
}
