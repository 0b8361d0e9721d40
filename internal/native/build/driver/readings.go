package driver

import (
	"bytes"
	"regexp"
	"slices"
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
	// The first chip's C++ compilers are older than C++11, and looked names up late.
	old := []string{"-std=gnu++98"}
	if lacksName.Match(messages) {
		old = slices.Concat(old, headers, []string{"-include", "unistd.h"})
	}
	if bytes.Contains(messages, []byte("later in the translation unit")) {
		old = append(old, "-fpermissive")
	}
	// A command may tell no chip. C++ that leaves slave_ to athread_spawn is for the first.
	tellsNoChip := v.chip == "" && v.mpi
	if tellsNoChip {
		readings = append(readings, reading{chip: firstChip})
	}
	if inv.isCXX(source) && (v.chip == firstChip || tellsNoChip) && !inv.line.hasPrefix("-std=") {
		readings = append(readings, reading{firstChip, old})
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
