package driver

import (
	"path/filepath"
	"slices"
	"strings"
)

// language is a family of GCC's input languages that share their flags.
type language int

const (
	linkerInput language = iota
	langC                // and C++
	langFortran
	langOther // assembly, and headers to precompile
)

var suffixes = map[language][]string{
	langC:       strings.Fields(".c .i .cc .cp .cxx .cpp .CPP .c++ .C .ii"),
	langFortran: strings.Fields(".f .for .ftn .F .FOR .FTN .fpp .FPP .f90 .f95 .f03 .f08 .F90 .F95 .F03 .F08"),
	langOther:   strings.Fields(".s .S .sx .h .hh .H .hp .hxx .hpp .HPP .h++ .tcc"),
}

// languageOf follows GCC: the last -x decides, or else the suffix.
func languageOf(path, forced string) language {
	switch {
	case strings.HasPrefix(forced, "f77"), strings.HasPrefix(forced, "f95"):
		return langFortran
	case strings.HasPrefix(forced, "assembler"), strings.HasSuffix(forced, "-header"):
		return langOther
	case forced != "", path == "-":
		return langC
	}
	for lang, known := range suffixes {
		if slices.Contains(known, filepath.Ext(path)) {
			return lang
		}
	}
	return linkerInput
}

// IsSource reports whether path is named like a C, C++ or Fortran source file.
func IsSource(path string) bool {
	lang := languageOf(path, "")
	return path != "-" && (lang == langC || lang == langFortran)
}
