package image

import (
	"debug/elf"
	"regexp"
	"strings"
)

// Origin is who compiled a function of the program.
type Origin uint8

// The origins.
const (
	Metered Origin = iota // swrun, from the user's source
	Runtime               // the glue, and GCC's helpers
	Foreign               // another compiler, for an object or an archive that the user links
)

// functions is what CodeAt needs, read when it is first asked.
type functions struct {
	symbols map[uint64][]string
	metered map[string]bool
}

// thunk matches what C++ makes to adjust this before a method.
var thunk = regexp.MustCompile(`^_ZT[hvc]`)

// CodeAt names the function that begins at addr, and says where it came from.
func (im *Image) CodeAt(addr uint64) (string, Origin) {
	if im.functions.symbols == nil {
		im.readFunctions()
	}
	names := im.functions.symbols[addr]
	boundary := im.Symbol("swrun_boundary")
	if len(names) == 0 || boundary == 0 { // it is stripped
		return "", Metered
	}
	if addr >= boundary {
		return names[0], Runtime
	}
	for _, name := range names {
		if im.functions.metered[name] || thunk.MatchString(name) {
			return name, Metered
		}
	}
	return names[0], Foreign
}

func (im *Image) readFunctions() {
	im.functions = functions{map[uint64][]string{}, map[string]bool{}}
	all, _ := im.file.Symbols()
	for _, s := range all {
		if kind := elf.ST_TYPE(s.Info); s.Section != elf.SHN_UNDEF && (kind == elf.STT_FUNC || kind == elf.STT_NOTYPE) {
			im.functions.symbols[s.Value] = append(im.functions.symbols[s.Value], plainSymbol(s.Name))
		}
	}
	if section := im.file.Section(".swrun.functions"); section != nil {
		names, _ := section.Data() // the file has been loaded, so it can be read
		for name := range strings.SplitSeq(string(names), "\x00") {
			im.functions.metered[plainSymbol(name)] = true
		}
	}
}

// plainSymbol drops the marks of a function's side and of its clones.
func plainSymbol(symbol string) string {
	symbol, _, _ = strings.Cut(strings.TrimPrefix(symbol, "slave_"), ".")
	return symbol
}
