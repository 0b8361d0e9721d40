package driver

import (
	"cmp"
	"debug/elf"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/swrun/swrun/sim/finding"
)

// linkRecord is what plugin/link_records.cc says of a function or a call.
type linkRecord struct {
	symbol, name string
	finding.Position
	inSlaveFile bool
}

const recordsSection = ".swrun.calls"

// linkRecords are a program's public functions, and the calls that its CPE code makes to other files.
type linkRecords struct {
	cpe, host map[string]linkRecord
	system    map[string]bool // the symbols that GCC or a system header knows
	calls     []linkRecord
	versions  []linkRecord // of the plugin, for each source file
	chips     []linkRecord // of the source files that are bound to one
	// The uses that host code makes of slave_ symbols.
	entries, mpeCalls []linkRecord
}

func readLinkRecords(image *elf.File) (linkRecords, error) {
	records := linkRecords{cpe: map[string]linkRecord{}, host: map[string]linkRecord{}, system: map[string]bool{}}
	section := image.Section(recordsSection)
	if section == nil {
		return records, nil
	}
	data, err := section.Data()
	const width = 5
	for fields := strings.Split(string(data), "\x00"); len(fields) > width; fields = fields[width:] {
		line, _ := strconv.Atoi(fields[4])
		record := linkRecord{fields[1], fields[2], finding.Position{File: fields[3], Line: line}, fields[0] == "slave"}
		switch fields[0] {
		case "cpe", "slave":
			records.cpe[record.symbol] = record
		case "host":
			records.host[record.symbol] = record
		case "system":
			records.system[record.symbol] = true
		case "version":
			records.versions = append(records.versions, record)
		case "chip":
			records.chips = append(records.chips, record)
		case "entry":
			records.entries = append(records.entries, record)
		case "mpe-call":
			records.mpeCalls = append(records.mpeCalls, record)
		case "call":
			records.calls = append(records.calls, record)
		}
	}
	return records, err
}

// checkProgram refuses a linked program that could not run, and returns the chip that its objects are for.
func (k kit) checkProgram(program string, b bridges, isUsed func(string) bool) (chip string, err error) {
	image, err := elf.Open(program)
	if err != nil {
		return "", err
	}
	defer image.Close()
	records, err := readLinkRecords(image)
	if err != nil {
		return "", err
	}
	for _, compiled := range records.versions {
		if compiled.name != k.version {
			return "", fmt.Errorf("%s was compiled by another version of swrun; build again from clean", compiled.File)
		}
	}
	chip, err = records.chip()
	check := func() error { return cmp.Or(records.checkMPECalls(b), records.checkCalls(k.foreignSymbols(image), b)) }
	if err != nil || check() == nil {
		return chip, err
	}
	// Only now is it worth a link to learn what is used.
	for _, uses := range []*[]linkRecord{&records.calls, &records.entries, &records.mpeCalls} {
		*uses = slices.DeleteFunc(*uses, func(use linkRecord) bool { return !isUsed(use.symbol) })
	}
	maps.DeleteFunc(b, func(symbol string, _ bool) bool { return !isUsed(symbol) })
	return chip, check()
}

// checkCalls reports each function that CPE code calls, but that was not built for CPEs.
func (records linkRecords) checkCalls(foreign map[string]bool, b bridges) error {
	slices.SortStableFunc(records.calls, func(a, b linkRecord) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})

	var findings []finding.Finding
	reported := map[string]bool{}
	for _, call := range records.calls {
		symbol, describe := call.symbol, hostOnlyCall
		if b[symbol] {
			symbol, describe = otherSide(symbol), missingSlaveFunction
		}
		definition, ours := records.host[symbol]
		if _, fine := records.cpe[symbol]; fine || reported[symbol] || !ours && !foreign[symbol] {
			continue
		}
		reported[symbol] = true
		findings = append(findings, describe(call, definition))
	}
	for _, entry := range records.entries {
		if plain := otherSide(entry.symbol); b[entry.symbol] && !reported[plain] {
			reported[plain] = true
			findings = append(findings, missingSlaveFunction(entry, records.host[plain]))
		}
	}
	if findings == nil {
		return nil
	}
	return &FindingsError{findings}
}

var (
	// languageLibrary matches the libraries that the chip's toolchain has for CPEs too.
	languageLibrary = regexp.MustCompile(`^(lib(c|m|gfortran|quadmath|stdc\+\+|gcc_s|atomic)\.so|ld-linux)`)
	// compilerHelper matches what their static parts add to a program.
	compilerHelper = regexp.MustCompile(`^(__[a-z0-9_]+|atexit)$`)
)

// foreignSymbols lists the program's symbols that belong neither to the glue nor to a language's own library.
func (k kit) foreignSymbols(image *elf.File) map[string]bool {
	foreign := map[string]bool{}
	defined, _ := image.Symbols() // none, if the program was stripped
	for _, symbol := range defined {
		if symbol.Section != elf.SHN_UNDEF && !compilerHelper.MatchString(symbol.Name) {
			foreign[symbol.Name] = true
		}
	}
	imported, _ := image.ImportedSymbols()
	for _, symbol := range imported {
		foreign[symbol.Name] = !languageLibrary.MatchString(symbol.Library)
	}
	for _, symbol := range k.Defined {
		delete(foreign, symbol)
	}
	return foreign
}

func hostOnlyCall(call, definition linkRecord) finding.Finding {
	f := finding.Finding{
		Kind: finding.HostOnlyCall, Severity: finding.Error, Position: call.Position, CPE: finding.MPE,
		Message: fmt.Sprintf("CPE code calls %s, which was not built for CPEs", call.name),
		Fix: fmt.Sprintf("call %s outside the target region, "+
			"or compile it with swrun cc -fopenmp and declare target", call.name),
	}
	if definition.File == "" {
		return f
	}
	f.Notes = []finding.Note{{
		Message: call.name + " is defined here, in another file, without declare target", Position: definition.Position,
	}}
	f.Fix = fmt.Sprintf("put `#pragma omp declare target` and `#pragma omp end declare target` around %s, "+
		"and compile it with -fopenmp", call.name)
	if languageOf(definition.File, "") == langFortran {
		f.Fix = fmt.Sprintf("put `!$omp declare target` among the declarations of %s, and compile it with -fopenmp",
			call.name)
	}
	return f
}
