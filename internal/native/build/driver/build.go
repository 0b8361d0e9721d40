package driver

import (
	"context"
	"debug/elf"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/swrun/swrun/internal/support/atomicfile"
)

// buildVariables are the parts of the environment that change what GCC makes.
var buildVariables = []string{
	"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", mpiVariable, VerdictsVariable,
}

// stamp says what a cached program was built from.
type stamp struct {
	Inputs []string // every file that the compiler read
	Digest string
}

// Sources are the files of a program.
type Sources struct {
	Host  []string
	Slave []string // those for CPEs alone; with any, the vendor's rules apply
	Chip  string
	// Unoptimised keeps every line and variable, for a debugger.
	Unoptimised bool
	// ForVerdicts makes the program trace its dependences, and not its costs.
	ForVerdicts bool
}

// SourceFlags is what Build gives the compiler.
const SourceFlags = "-O2 -g -fopenmp"

// Build builds source files into the cache, unless they are
// there already, and returns the program. It writes nothing beside the sources.
func (d Driver) Build(ctx context.Context, s Sources) (string, error) {
	d, err := d.withDefaults()
	if err != nil {
		return "", err
	}
	if len(s.Host) == 0 {
		return "", errors.New("no source files")
	}
	s.Host, err = d.inModuleOrder(s.Host)
	if err != nil {
		return "", err
	}
	s.Slave, err = d.inModuleOrder(s.Slave)
	if err != nil {
		return "", err
	}
	options := strings.Fields(SourceFlags)
	if s.Unoptimised {
		options = append(options, "-O0")
	}
	if s.ForVerdicts {
		options = append(options, verdictFlags...)
	}
	inv, err := d.newInvocation(ctx, commandLine{
		options: options, vendor: vendor{enabled: len(s.Slave) > 0, simd: true, chip: s.Chip},
		offersMPI: true,
	})
	if err != nil {
		return "", err
	}
	defer inv.close()
	setting := []string{inv.kit.dir, d.Self, buildID(d.Self), d.Dir, s.Chip, digest(s.Slave...)}
	key := digest(slices.Concat(setting, options, mapped(buildVariables, os.Getenv), s.Host)...)
	home, err := d.cacheEntry("programs", key)
	if err != nil {
		return "", err
	}
	program := home.path(stem(s.Host[len(s.Host)-1]))
	return program, home.whileLocked(ctx, func() error {
		if inv.isFresh(program, slices.Concat(s.Host, s.Slave)) {
			return nil
		}
		return inv.rebuild(ctx, program, s)
	})
}

// buildID changes when swrun, and so perhaps a flag that it forces, does.
// Its date would not serve: go install renews that of an unchanged program.
func buildID(path string) string {
	var id []byte
	inspect(path, func(file *elf.File) bool {
		if note := file.Section(".note.go.buildid"); note != nil {
			id, _ = note.Data()
		}
		return true
	})
	return string(id)
}

func stampOf(program string) string { return program + ".stamp" }

func (inv *invocation) isFresh(program string, sources []string) bool {
	var built stamp
	text, err := os.ReadFile(stampOf(program))
	return err == nil && json.Unmarshal(text, &built) == nil && IsProgram(program) &&
		built.Digest == inv.digestInputs(built.Inputs, sources)
}

func (inv *invocation) rebuild(ctx context.Context, program string, s Sources) error {
	sources := slices.Concat(s.Host, s.Slave)
	before := inv.digestInputs(nil, sources)
	var objects []string
	for i, source := range sources {
		inv.line.vendor.slave = i >= len(s.Host)
		objects = append(objects, filepath.Join(inv.scratch, fmt.Sprintf("%d-%s.o", i, stem(source))))
		compile := func(source input, options []string) error {
			return inv.compile(ctx, source, objects[i], options...)
		}
		err := inv.withModulesIn(inv.scratch, input{word: source, language: languageOf(source, "")}, nil, compile)
		if err != nil {
			return err
		}
	}
	inv.line.output = program + ".new"
	if err := inv.link(ctx, objects); err != nil {
		return err
	}
	_ = os.Remove(stampOf(program))
	if err := os.Rename(inv.line.output, program); err != nil {
		return err
	}
	if inv.digestInputs(nil, sources) != before {
		return nil // edited meanwhile: with no stamp, the next run builds again
	}
	slices.Sort(inv.read)
	inputs := slices.Compact(inv.read)
	text, err := json.Marshal(stamp{inputs, inv.digestInputs(inputs, sources)})
	if err != nil {
		return err
	}
	return atomicfile.Write(stampOf(program), text)
}

// digestInputs digests what a build depends on. The compiler does not say which
// ready-made modules it read, so all that it could find count.
func (inv *invocation) digestInputs(inputs, sources []string) string {
	paths := slices.Concat(sources, inputs)
	for _, dir := range append(mapped(sources, filepath.Dir), ".") {
		entries, _ := os.ReadDir(resolve(inv.Dir, dir))
		for _, entry := range entries {
			if strings.HasSuffix(entry.Name(), ".mod") || strings.HasSuffix(entry.Name(), ".smod") {
				paths = append(paths, filepath.Join(dir, entry.Name()))
			}
		}
	}
	headers := newHeaderSearch(inv.Dir, sources)
	return digest(mapped(paths, func(path string) string {
		content, err := os.ReadFile(resolve(inv.Dir, path))
		return digest(path, string(content), fmt.Sprint(err), headers.found(path, content))
	})...)
}
