package driver

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/google/shlex"
)

// stage is the last thing that a command line asks for. The earliest one named wins.
type stage int

const (
	linking stage = iota
	assembling
	compiling
	parsing // preprocessing or checking: no code comes out
)

var stageFlags = map[string]stage{
	"-c": assembling, "-S": compiling, "-E": parsing, "-M": parsing, "-MM": parsing, "-fsyntax-only": parsing,
}

// takesValue lists the options whose value may be the next word.
var takesValue = strings.Fields(`-o -x -l -L -I -J -D -U -A -B -T -e -u -z -MF -MT -MQ
	-include -imacros -isystem -iquote -idirafter -iprefix -iwithprefix -iwithprefixbefore -isysroot -imultilib
	-Xlinker -Xassembler -Xpreprocessor -aux-info -dumpbase -dumpbase-ext -dumpdir -specs -wrapper
	-fintrinsic-modules-path --param --sysroot --params -convert -module -ver`)

// input is a file, or a word for the linker whose place among the files matters.
type input struct {
	word     string
	language language
	forced   string // the -x in force
}

// commandLine is GCC's command line, taken apart.
type commandLine struct {
	frontEnd        string // gcc, g++ or gfortran
	stage           stage
	output          string
	inputs          []input
	options         []string
	host, slave     []string // options for one side only
	spmd            bool
	offloadParallel bool
	keepsFiles      bool
	verbose         bool
	vendor          vendor
	offersMPI       bool // as the vendor's commands do

	forced string // the last -x
}

func parseCommandLine(args []string, dir string) (commandLine, error) {
	line := commandLine{frontEnd: "gcc"}
	args, err := expandResponseFiles(args, dir, 0)
	if err != nil {
		return line, err
	}
	for len(args) > 0 {
		count := 1
		if slices.Contains(takesValue, args[0]) {
			count = 2
			if len(args) < count {
				return line, fmt.Errorf("%s needs a value", args[0])
			}
		}
		if err := line.add(args[:count]); err != nil {
			return line, err
		}
		args = args[count:]
	}
	if line.stage != linking && line.output != "" && len(line.sources()) > 1 {
		return line, errors.New("-o cannot be given with -c, -S or -E and several source files")
	}
	return line, nil
}

// add takes one file or option, the latter with its value.
func (c *commandLine) add(words []string) error {
	word, joined := words[0], strings.Join(words, "")
	if modern, ok := olderSpellings[joined]; ok {
		var errs []error
		for option := range strings.FieldsSeq(modern) {
			errs = append(errs, c.add([]string{option}))
		}
		return errors.Join(errs...)
	}
	if taken, err := c.vendor.add(words); taken {
		return err
	}
	switch {
	case word == "-" || !strings.HasPrefix(word, "-"):
		if !isLibgomp(word) {
			c.inputs = append(c.inputs, input{word, languageOf(word, c.forced), c.forced})
		}
	case word == "-k":
		c.keepsFiles = true
	case word == "-vv":
		c.verbose = true
	case word == "-module":
		c.options = append(c.options, "-J"+words[1])
	case word == "--spmd":
		c.spmd = true
	case word == "--offload-parallel":
		c.offloadParallel, c.options = true, append(c.options, "-fopenmp")
	case strings.HasPrefix(word, "--as="):
		c.frontEnd = strings.TrimPrefix(word, "--as=")
		if !slices.Contains(frontEnds, c.frontEnd) {
			return fmt.Errorf("%s: choose from %s", word, strings.Join(frontEnds, ", "))
		}
	case strings.HasPrefix(word, "-Whost,"):
		c.host = append(c.host, withoutHostOptions(strings.Split(word, ",")[1:])...)
	case strings.HasPrefix(word, "-Wslave,"):
		c.slave = append(c.slave, withoutHostOptions(strings.Split(word, ",")[1:])...)
	case strings.HasPrefix(word, "-o"):
		c.output = joined[2:]
	case strings.HasPrefix(word, "-x"):
		c.forced = joined[2:]
		if c.forced == "none" {
			c.forced = ""
		}
	case strings.HasPrefix(word, "-l"):
		if !isLibgomp(joined) {
			c.inputs = append(c.inputs, input{word: joined})
		}
	case strings.HasPrefix(word, "-Wl,"):
		c.inputs = append(c.inputs, input{word: word})
	case word == "-Xlinker":
		c.inputs = append(c.inputs, input{word: "--for-linker=" + words[1]})
	case slices.Contains([]string{"-I", "-L", "-J", "-MF", "-MT", "-MQ"}, word):
		c.options = append(c.options, joined) // one word, for those who look for them
	case needsOwnRuntime(word):
		return fmt.Errorf("%s cannot run inside the simulator; "+
			"remove it (swrun checks for races and bad accesses itself)", word)
	case !isHostOption(word):
		c.stage = max(c.stage, stageFlags[word])
		c.options = append(c.options, words...)
	}
	return nil
}

func (c commandLine) has(option string) bool { return slices.Contains(c.options, option) }

func (c commandLine) hasPrefix(prefix string) bool {
	return slices.ContainsFunc(c.options, func(o string) bool { return strings.HasPrefix(o, prefix) })
}

// isQuery reports whether GCC would answer a question, or complain, and build nothing.
func (c commandLine) isQuery() bool {
	return len(c.inputs) == 0 || slices.ContainsFunc(
		[]string{
			"--version", "--help", "-print-", "--print-", "-dumpversion", "-dumpfullversion",
			"-dumpmachine", "-dumpspecs",
		},
		c.hasPrefix)
}

func (c commandLine) sources() []input {
	return slices.DeleteFunc(slices.Clone(c.inputs), func(in input) bool { return in.language == linkerInput })
}

// maxResponseDepth stops a response file that names itself.
const maxResponseDepth = 32

func expandResponseFiles(args []string, dir string, depth int) ([]string, error) {
	var expanded []string
	for _, arg := range args {
		path, ok := strings.CutPrefix(arg, "@")
		if !ok {
			expanded = append(expanded, arg)
			continue
		}
		if depth == maxResponseDepth {
			return nil, fmt.Errorf("%s: response files are nested more than %d deep", path, maxResponseDepth)
		}
		text, err := os.ReadFile(resolve(dir, path))
		if err != nil {
			return nil, fmt.Errorf("response file: %w", err)
		}
		words, err := shlex.Split(string(text))
		if err != nil {
			return nil, fmt.Errorf("response file %s: %w", path, err)
		}
		words, err = expandResponseFiles(words, dir, depth+1)
		if err != nil {
			return nil, err
		}
		expanded = append(expanded, words...)
	}
	return expanded, nil
}
