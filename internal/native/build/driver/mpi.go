package driver

import (
	"cmp"
	"context"
	"debug/elf"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/google/shlex"

	"github.com/swrun/swrun/internal/support/install"
)

// mpiVariable names the mpicc of the MPI to use. Its other commands lie beside it.
const mpiVariable = "SWRUN_MPICC"

var (
	mpiSymbol       = regexp.MustCompile(`^(P?MPI_|p?mpi_\w+_$|ompi_|__mpi(_\w+)?_MOD_|_ZNK?3MPI)`)
	mpiFunction     = regexp.MustCompile(`\bPMPI_(\w+)\s*\(`)
	handleAsInteger = regexp.MustCompile(`ompi_.*makes (integer from pointer|pointer from integer)|` +
		`MPI_\w+.* makes pointer from integer|conversion from .*(ompi_.* to .int|int.* to .*ompi_)`)
	mpiHeader = regexp.MustCompile(`(?im)^\s*(#\s*include\s*.mpi\.h|#?\s*include\s*.mpif\.h|use\s+mpi(_f08)?\b)`)
)

// mpi is the installed MPI, made ready for a link.
type mpi struct {
	mpiexec string
	words   []string // our layer, and then the libraries
}

func (m *mpi) linkWords() []string {
	if m == nil {
		return nil
	}
	return m.words
}

func (m *mpi) launcher() string {
	if m == nil {
		return ""
	}
	return m.mpiexec
}

// MPIExecOf returns the mpiexec of the MPI that a program was linked with, or "" if it uses none.
func MPIExecOf(program string) string { return launcherOf(program).mpiexec }

// MPIExec returns the mpiexec of the installed MPI.
func (d Driver) MPIExec() (path string, err error) {
	d, err = d.withDefaults()
	if err != nil {
		return "", err
	}
	return d.mpiCommand("mpiexec")
}

// mpiCommand finds a command of the installed MPI: mpif90.mpich for mpicc.mpich.
func (d Driver) mpiCommand(name string) (string, error) {
	wanted := cmp.Or(os.Getenv(mpiVariable), "mpicc")
	if mpicc, found := d.locate(wanted); found {
		dir, base := filepath.Split(mpicc)
		wanted = dir + strings.Replace(base, "mpicc", name, 1)
		if isExecutable(wanted) {
			return wanted, nil
		}
	}
	return "", fmt.Errorf("this needs an MPI, and %s was not found; %s may name the mpicc of Open MPI or MPICH%s",
		wanted, mpiVariable, install.Hint(install.MPI))
}

// mpiOptions returns the options with one of some prefixes that an MPI compiler adds.
func (d Driver) mpiOptions(ctx context.Context, compiler string, prefixes ...string) ([]string, error) {
	path, err := d.mpiCommand(compiler)
	if err != nil {
		return nil, err
	}
	shown, err := d.output(ctx, path, "-show")
	if err != nil {
		return nil, err
	}
	words, err := shlex.Split(shown)
	return slices.DeleteFunc(words, func(word string) bool {
		return !slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(word, prefix) })
	}), err
}

// mpiFlags let a source find MPI's headers and modules.
func (inv *invocation) mpiFlags(ctx context.Context, source input) []string {
	if !inv.line.vendor.enabled && !inv.line.offersMPI {
		return nil
	}
	compiler, flags := "mpicc", []string{}
	if source.language == langFortran {
		compiler = "mpif90"
	}
	folders, err := inv.mpiOptions(ctx, compiler, "-I")
	if err != nil {
		folders = inv.emptyMPI(ctx)
	}
	if source.language == langFortran {
		if inv.mentionsMPI(source) { // with no interfaces, each call gives a buffer of another type
			flags = append(flags, "-fallow-argument-mismatch")
		}
		return append(flags, folders...)
	}
	if inv.line.vendor.slave { // the C++ bindings would bring calls of MPI into CPE code
		flags = append(flags, "-DOMPI_SKIP_MPICXX", "-DMPICH_SKIP_MPICXX")
	}
	flags = append(flags, "-isystem", filepath.Join(inv.kit.include(), "swrun_mpi"))
	return append(flags, asSystemFolders(folders)...)
}

func asSystemFolders(options []string) []string {
	return mapped(options, func(option string) string { return "-isystem" + option[len("-I"):] })
}

func (inv *invocation) mentionsMPI(source input) bool {
	text, _ := os.ReadFile(resolve(inv.Dir, source.word)) // the compiler will say what is wrong with it
	return mpiHeader.Match(text)
}

// explainMissingMPI follows a failed compilation.
func (inv *invocation) explainMissingMPI(source input) {
	if _, err := inv.mpiCommand("mpicc"); err != nil && inv.mentionsMPI(source) {
		fmt.Fprintf(inv.Stderr, "swrun: %s: %v\n", source.word, err)
	}
}

// explainHandles follows the compiler's messages, if they show a program that takes MPI's handles for integers.
func (inv *invocation) explainHandles(messages []byte) {
	if handleAsInteger.Match(messages) {
		fmt.Fprintf(inv.Stderr, "swrun: this file takes MPI's handles for integers, as they are on the chip "+
			"and in MPICH, but not in Open MPI\n"+
			"  fix: install MPICH (Debian: mpich libmpich-dev), set %s=mpicc.mpich, and build from clean\n",
			mpiVariable)
	}
}

// importsMPI notices a program whose own link line names an MPI.
func importsMPI(program string) bool {
	return inspect(program, func(file *elf.File) bool {
		symbols, _ := file.ImportedSymbols()
		return slices.ContainsFunc(symbols, func(s elf.ImportedSymbol) bool { return mpiSymbol.MatchString(s.Name) })
	})
}

func (inv *invocation) prepareMPI(ctx context.Context) (*mpi, error) {
	mpiexec, err := inv.mpiCommand("mpiexec")
	if err != nil {
		return nil, err
	}
	core, err := inv.mpiOptions(ctx, "mpicc", "-L", "-l")
	if err != nil {
		return nil, err
	}
	layer, err := inv.mpiLayer(ctx)
	if err != nil {
		return nil, err
	}
	// The layer finds the library's own functions by name, so the linker sees no need for it.
	words := slices.Concat(layer, []string{"-Wl,-Bdynamic,--no-as-needed"}, core, []string{"-Wl,--as-needed", "-ldl"})
	for _, compiler := range []string{"mpif90", "mpicxx"} {
		bindings, _ := inv.mpiOptions(ctx, compiler, "-L", "-lmpi") // an MPI may lack them
		words = append(words, bindings...)
	}
	for _, word := range words {
		if folder, ok := strings.CutPrefix(word, "-L"); ok {
			words = append(words, "-Wl,-rpath,"+folder)
		}
	}
	return &mpi{mpiexec, words}, nil
}
