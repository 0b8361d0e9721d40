package driver

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// stackOptions say where Fortran's local arrays go.
var stackOptions = []string{"-fopenmp", "-frecursive", "-fstack-arrays", "-fmax-stack-var-size=", "-fno-automatic"}

// vendorDefaults make GCC as lax as the vendor's old compilers. The user's options come later.
func (inv *invocation) vendorDefaults(source input) []string {
	v := inv.line.vendor
	if !v.enabled {
		return nil
	}
	flags := []string{"-g"}
	if v.chip != firstChip || !inv.line.has("-g") { // to the first chip's compiler, -g also means -O0
		flags = append(flags, "-O2")
	}
	if !inv.line.has("-O3") && !inv.line.has("-Ofast") && source.language == langC {
		flags = append(flags, "-fno-strict-aliasing")
	}
	if v.boundChip() != firstChip { // see unused.go
		flags = append(flags, "-ffunction-sections")
	}
	switch {
	case source.language == langFortran:
		flags = append(flags, "-fallow-argument-mismatch", "-fallow-invalid-boz", "-fcray-pointer",
			"-ffree-line-length-none", "-Wno-missing-include-dirs")
		if v.boundChip() == secondChip && !slices.ContainsFunc(stackOptions, inv.line.hasPrefix) {
			flags = append(flags, pluginArgument("big-static"))
		}
		if v.slave { // each CPE has its own local arrays and threadprivate blocks
			flags = append(flags, "-fopenmp", "-fstack-arrays")
		}
		return flags
	case source.language == langOther:
		return flags
	case inv.isCXX(source):
		flags = append(flags, "-std=gnu++14", "-Wno-narrowing")
		if inv.kit.gcc.major >= 13 {
			flags = append(flags, "-fno-unreachable-traps", "-include", "stdint.h") // which older libraries brought in
		}
	default:
		flags = append(flags, "-std=gnu11", "-fcommon")
		if inv.kit.gcc.major >= 14 {
			flags = append(flags, "-fpermissive")
		}
		if v.chip == firstChip {
			flags = append(flags, "-fgnu89-inline")
		}
	}
	if text, _ := os.ReadFile(resolve(inv.Dir, source.word)); bytes.Contains(text, []byte(`cache-hint"`)) {
		flags = append(flags, "-Wno-pragmas", "-Wno-attributes") // GCC knows no such optimisation
	}
	flags = append(flags, "-include", "swrun_storage.h") // its qualifiers are the vendor's keywords
	return append(flags, v.dialect...)
}

func (inv *invocation) isCXX(source input) bool {
	if source.forced != "" {
		return strings.HasPrefix(source.forced, "c++")
	}
	return inv.line.frontEnd == "g++" ||
		source.word != "-" && !slices.Contains([]string{".c", ".i"}, filepath.Ext(source.word))
}

// isForAnotherLanguage reports whether the vendor's compiler takes an option that GCC would object to.
func (inv *invocation) isForAnotherLanguage(option string, source input) bool {
	return inv.line.vendor.enabled && source.language == langC &&
		(option == "-cpp" || option == "-fpermissive" && !inv.isCXX(source) && inv.kit.gcc.major < 14)
}
