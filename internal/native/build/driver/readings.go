package driver

import (
	"bytes"
	"regexp"
)

// reading is one way to take a source file. The vendor's compilers took some that GCC's first reading does not.
type reading struct {
	chip  string
	flags []string
}

var (
	// lacksName matches GCC's errors for a header that has not been included, or only within extern "C".
	lacksName = regexp.MustCompile(
		`not a member of|not (been )?declared|does not name a|incomplete type|no matching|with C linkage`)
	oddTransfer = regexp.MustCompile(`too (few|many) arguments to function .athread_(get|put)\b`)
)

// formerlyIncluded are the headers that older libraries brought in with others.
var formerlyIncluded = []string{
	"algorithm", "cstdio", "cstdlib", "cstring", "ctime", "functional", "iterator", "limits", "memory", "stdexcept",
	"string", "typeinfo", "utility", "stdint.h",
}

// otherReadings are those to try after the first has failed with some messages.
func (inv *invocation) otherReadings(source input, messages []byte) []reading {
	v := inv.line.vendor
	var headers []string
	for _, header := range formerlyIncluded {
		headers = append(headers, "-include", header)
	}
	var readings []reading
	if inv.isCXX(source) && lacksName.Match(messages) {
		readings = append(readings, reading{v.chip, headers})
	}
	if v.chip == firstChip && oddTransfer.Match(messages) {
		readings = append(readings, reading{v.chip, []string{"-DSWRUN_SHORT_CALLS"}})
	}
	// A command may tell no chip. C++ that leaves slave_ to athread_spawn is for the first.
	if v.chip == "" && v.mpi {
		readings = append(readings, reading{chip: firstChip})
	}
	// The first chip's C++ compilers are older than C++11, and looked names up late.
	if inv.isCXX(source) && (v.chip == firstChip || v.chip == "" && v.mpi) && !inv.line.hasPrefix("-std=") {
		flags := []string{"-std=gnu++98", "-fpermissive"}
		if lacksName.Match(messages) {
			flags = append(append(flags, headers...), "-include", "unistd.h")
		}
		readings = append(readings, reading{firstChip, flags})
	}
	return readings
}

// inAnyReading compiles a file in the first reading that takes it. If none does, the first one's errors stand.
func (inv *invocation) inAnyReading(source input, compile func() error) error {
	if !inv.line.vendor.enabled || source.language != langC || source.word == "-" {
		return compile()
	}
	line, stderr, messages := inv.line, inv.Stderr, &bytes.Buffer{}
	defer func() {
		inv.line, inv.Stderr = line, stderr
		_, _ = stderr.Write(messages.Bytes())
		inv.explainHandles(messages.Bytes())
	}()
	inv.Stderr = messages
	err := compile()
	if err == nil {
		return nil
	}
	for _, r := range inv.otherReadings(source, messages.Bytes()) {
		warnings := &bytes.Buffer{}
		inv.Stderr, inv.line.vendor.chip, inv.line.vendor.dialect = warnings, r.chip, r.flags
		if compile() == nil {
			messages = warnings
			return nil
		}
	}
	return err
}
