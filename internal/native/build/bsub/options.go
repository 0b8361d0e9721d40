// Package bsub stands in for the command that submits a job to a Sunway machine.
package bsub

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/swrun/swrun/internal/support/spell"
	"github.com/swrun/swrun/sim/chip"
)

// Job is bsub's command line, taken apart.
type Job struct {
	Command     []string // the program and its arguments
	Output      string
	Interactive bool

	stackInLDM bool
	wholeChip  bool // the SW26010's loader is to give the process all its core groups
	xmalloc    bool
	numbers    map[string]int // by option
}

var (
	// flagOf gives the flag of swrun run that does an option's work.
	flagOf = map[string]string{
		"-cgsp": "cpes", "-mpecg": "groups", "-cache_size": "cache",
		"-share_size": "share-size", "-host_stack": "host-stack",
		"-priv_size": "priv-size", "-cross_size": "cross-size",
		"-ldm_share_mode": "ldm-share-mode", "-ldm_share_size": "ldm-share-size",
	}
	processCounts = []string{"-n", "-N", "-np"}

	// These choose a queue, a node or a tool, and so change nothing here.
	idleSwitches = strings.Fields("-shared -p -debug -perf -pr -exclu -cross -allmaster -akernel")
	idleSettings = strings.Fields("-q -J -m -node -timelimit -swrunarg -sw3run -sw3runarg -PARSE -host_stack0 " +
		"-cross_size0 -ro_size -pe_stack")

	loaderCache = regexp.MustCompile(`(?:^| )-c *(\S+)`) // in the options for the vendor's loader

	// secondChipDefaults are the sizes, in MB, that the SW26010pro's manual gives.
	secondChipDefaults = map[string]int{"-share_size": 64, "-priv_size": 2, "-cross_size": 0}
)

// Parse reads bsub's arguments. The first word that is no option is the program.
func Parse(args []string) (Job, error) {
	job := Job{numbers: map[string]int{}}
	for len(args) > 0 && strings.HasPrefix(args[0], "-") {
		used, err := job.read(args[0], args[1:])
		if err != nil {
			return job, err
		}
		args = args[1+used:]
	}
	job.Command = args
	if len(args) == 0 {
		return job, errors.New("no program was given, as in: bsub -I -b -q q_sw_expr -n 1 -cgsp 64 ./program")
	}
	if job.processes() == 0 {
		return job, errors.New("-n must be at least 1")
	}
	if groups, given := job.numbers["-mpecg"]; given && !slices.Contains([]int{1, 2, 3, 6}, groups) {
		return job, fmt.Errorf("-mpecg is %d, and must be 1, 2, 3 or 6", groups)
	}
	return job, nil
}

// read takes one option, and returns how many of the following words it used.
func (j *Job) read(option string, rest []string) (used int, err error) {
	numeric := slices.Concat(slices.Sorted(maps.Keys(flagOf)), processCounts)
	valued := slices.Concat(numeric, idleSettings, []string{"-o"})
	switches := append([]string{"-I", "-b", "-xmalloc", "-crossmalloc"}, idleSwitches...)
	switch {
	case slices.Contains(switches, option):
		j.Interactive = j.Interactive || option == "-I"
		j.stackInLDM = j.stackInLDM || option == "-b"
		j.xmalloc = j.xmalloc || option == "-xmalloc" || option == "-crossmalloc"
		return 0, nil
	case !slices.Contains(valued, option):
		return 0, fmt.Errorf("unknown option %s%s", option, spell.Hint(option, slices.Concat(valued, switches)))
	case len(rest) == 0:
		return 0, fmt.Errorf("%s needs a value", option)
	case option == "-swrunarg":
		if size := loaderCache.FindStringSubmatch(rest[0]); size != nil {
			return j.read("-cache_size", size[1:])
		}
	case option == "-o":
		j.Output = rest[0]
	case option == "-sw3runarg":
		j.wholeChip = strings.Contains(rest[0], "-a 1")
	case slices.Contains(numeric, option):
		number, err := strconv.ParseUint(rest[0], 10, 31)
		if err != nil {
			return 0, fmt.Errorf("%s takes a whole number, not %q", option, rest[0])
		}
		j.numbers[option] = int(number)
	}
	return 1, nil
}

func (j Job) processes() int {
	if n, given := j.numbers["-n"]; given {
		return n
	}
	return max(j.numbers["-N"], 1) * max(j.numbers["-np"], 1)
}

// perNode is the number of processes on each node, or 0 if the job leaves that open.
func (j Job) perNode() int {
	nodes := j.numbers["-N"]
	if j.numbers["-np"] > 0 || nodes == 0 {
		return j.numbers["-np"]
	}
	return (j.processes() + nodes - 1) / nodes
}

// Flags are those with which swrun run does the job, for a program that was built for the named chip.
func (j Job) Flags(builtFor string) []string {
	flags, numbers := []string{"--stack=main"}, map[string]int{}
	if j.stackInLDM {
		flags = []string{"--stack=ldm"}
	}
	if j.xmalloc {
		flags = append(flags, "--xmalloc")
	}
	if j.wholeChip && builtFor != chip.DefaultName && j.processes() == 1 {
		numbers["-mpecg"] = 4
	}
	if n := j.processes(); n > 1 {
		flags = append(flags, fmt.Sprintf("--ranks=%d", n))
		if j.perNode() > 0 {
			flags = append(flags, fmt.Sprintf("--ranks-per-chip=%d", j.perNode()))
		}
	}
	if builtFor == chip.DefaultName {
		maps.Copy(numbers, secondChipDefaults)
	}
	maps.Copy(numbers, j.numbers)
	for _, option := range slices.Sorted(maps.Keys(numbers)) {
		if flag, ok := flagOf[option]; ok {
			flags = append(flags, fmt.Sprintf("--%s=%d", flag, numbers[option]))
		}
	}
	return flags
}
