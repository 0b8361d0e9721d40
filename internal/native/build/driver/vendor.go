package driver

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/swrun/swrun/sim/chip"
)

// The chips that the vendor has compilers for.
const (
	firstChip  = "sw26010"
	secondChip = chip.DefaultName
)

// vendor is what the vendor's commands add to GCC's command line.
type vendor struct {
	enabled   bool
	chip      string // "" if nothing has said
	mpi       bool   // the command is one of MPI's, whose name tells no chip
	slave     bool
	simd      bool
	modules   bool // -fmodule-ldm
	bf16      bool
	align     string
	gnu       bool // the command is one of the first chip's GCCs
	fma       bool
	openACC   bool
	ieee, ftz bool
	initFirst bool     // the link asks for the CPEs to be ready before main
	side      string   // -mhost or -mslave, if one was given
	dialect   []string // of the reading that is being tried
}

var (
	// vendorLibrary matches the libraries whose work the glue and the host's own libraries do.
	vendorLibrary = regexp.MustCompile(`^-l(slave|athread|swperf|crts(_host|_slave)?|sw(tm|tm_fpic|utils)|` +
		`mpi(ch|chf90|cxx|chcxx|fort)?|mpl|(c|m|mfast|gfortran|gcc|glibc|stdc\+\+)_slave(_simd)?)$`)
	powerOfTwo = regexp.MustCompile(`^(1|2|4|8|16|32|64|128|256|512|1024)$`)
)

// add takes an option if it is the vendor's.
func (v *vendor) add(words []string) (taken bool, err error) {
	word := words[0]
	if reason, refused := refusedOptions[word]; refused {
		return true, fmt.Errorf("%s: %s", word, reason)
	}
	name, value, _ := strings.Cut(word, "=")
	switch name {
	case "--chip":
		v.chip = value
		if !slices.Contains(chip.Names(), value) {
			return true, fmt.Errorf("%s: choose from %s", word, strings.Join(chip.Names(), ", "))
		}
	case "--mpi":
		v.mpi = true
	case "-host", "-slave", "-hybrid": // only the first chip's compilers spell them so
		v.chip = cmp.Or(v.chip, firstChip)
		v.slave = word == "-slave"
	case "-mhost", "-mslave":
		if v.side != "" && v.side != word {
			return true, errors.New("-mhost and -mslave cannot both be given; compile the file once for each side")
		}
		v.side, v.slave = word, word == "-mslave"
	case "-mhybrid":
		v.slave = false
	case "--gnu":
		v.gnu = true
	case "--openacc":
		v.openACC = true
	case "-msimd":
		v.simd = true
		return true, nil
	case "-mieee", "-mieee-with-inexact":
		v.ieee = true
		return true, nil
	case "-mfma", "-ffp-contract":
		v.fma = word == "-mfma" || value == "fast"
		return false, nil
	case "-mftz":
		v.ftz = true
		return true, nil
	case "-mdynamic", "-mstatic":
		v.initFirst = true
		return true, nil
	case "-fmodule-ldm":
		v.modules = true
	case "-mslave-bf16":
		v.bf16 = true
		return true, nil
	case "-faddress_align":
		v.align = value
		if !powerOfTwo.MatchString(value) {
			return true, fmt.Errorf("%s: give a power of two up to 1024, such as -faddress_align=64", word)
		}
		return true, nil
	default:
		return idleOption.MatchString(strings.Join(words, " ")), nil
	}
	v.enabled = true
	return true, nil
}

// boundChip is the chip that the object is fit for, or "" for either. Vectors bind CPE code to one.
func (v vendor) boundChip() string {
	if v.slave {
		return cmp.Or(v.chip, secondChip)
	}
	return v.chip
}

// macros are those that tell C, C++ and Fortran which side they are compiled for.
func (v vendor) macros(forCPEs bool) []string {
	side, generation := "host", 2
	if forCPEs {
		side = "slave"
	}
	if v.chip == firstChip {
		generation = 1
	}
	macros := []string{"-D__sw_" + side + "__", "-D__SWRUN_GENERATION__=" + strconv.Itoa(generation)}
	if v.simd {
		macros = append(macros, "-D_SIMD_"+strings.ToUpper(side))
	}
	if v.bf16 {
		macros = append(macros, "-D__SWRUN_BFLOAT16__")
	}
	if v.openACC {
		macros = append(macros, "-D_OPENACC=201306")
	}
	if v.enabled {
		macros = append(macros, "-D__sw_64__", "-D__sw_64", "-D__TARGET_sw_64__")
	}
	return macros
}

func (v vendor) pluginArguments() []string {
	arguments := []string{"chip=" + v.boundChip(), "address-align=" + v.align}
	if v.enabled {
		arguments = append(arguments, "vendor")
	}
	if v.simd {
		arguments = append(arguments, "simd")
	}
	if v.chip == firstChip && !v.gnu {
		arguments = append(arguments, "sw5cc")
	}
	if v.enabled && v.fma {
		arguments = append(arguments, "fma")
	}
	if v.enabled && v.ftz && v.ieee && !v.slave {
		arguments = append(arguments, "ftz")
	}
	if v.modules {
		arguments = append(arguments, "module-ldm")
	}
	if v.bf16 {
		arguments = append(arguments, "bfloat16")
	}
	if v.slave {
		arguments = append(arguments, "slave")
	}
	return mapped(arguments, pluginArgument)
}

// withoutVendorLibraries drops those of their names that the user has no library for.
func (inv *invocation) withoutVendorLibraries(words []string) []string {
	return slices.DeleteFunc(words, func(word string) bool {
		_, found := inv.libraryFile(word)
		if filepath.IsAbs(word) {
			word = "-l" + strings.TrimPrefix(stem(word), "lib")
		}
		return vendorLibrary.MatchString(word) && !found
	})
}
