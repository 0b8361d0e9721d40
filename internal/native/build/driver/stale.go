package driver

import (
	"bytes"
	"debug/elf"
	"encoding/binary"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
)

// sunwayMachines are what the vendor's tools write into an ELF header.
var sunwayMachines = []elf.Machine{0x9906, 0x9916, elf.EM_ALPHA}

// IsSunwayBinary reports whether path is an object, archive or program that the vendor's tools built.
func IsSunwayBinary(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false
	}
	defer file.Close()
	if !startsWith(path, archiveMagic) {
		return isSunwayELF(file, 0)
	}
	var header [60]byte
	for at := int64(len(archiveMagic)); ; {
		_, readErr := file.ReadAt(header[:], at)
		size, err := strconv.ParseUint(strings.TrimSpace(string(header[48:58])), 10, 63)
		if readErr != nil || err != nil {
			return false
		}
		at += int64(len(header))
		if isSunwayELF(file, at) {
			return true
		}
		at += int64(size + size%2)
	}
}

func isSunwayELF(file io.ReaderAt, at int64) bool {
	var header [20]byte
	_, err := file.ReadAt(header[:], at)
	return err == nil && bytes.HasPrefix(header[:], []byte(elf.ELFMAG)) &&
		slices.Contains(sunwayMachines, elf.Machine(binary.LittleEndian.Uint16(header[18:])))
}

// StaleError names files that were built for a real machine.
type StaleError []string

func (e StaleError) Error() string {
	return fmt.Sprintf("%s: built by the vendor's compilers for a real Sunway machine, "+
		"whose instructions swrun does not run\n"+
		"  fix: remove the old objects, archives and programs (make clean), "+
		"and rebuild from source with the commands of swrun toolchain",
		strings.Join(e, ", "))
}

// refuseStale explains a link that has failed over such files.
func (inv *invocation) refuseStale(words []string) error {
	var stale StaleError
	for _, word := range words {
		if path, found := inv.libraryFile(word); found && IsSunwayBinary(path) {
			stale = append(stale, strings.TrimPrefix(path, resolve(inv.Dir, "")))
		}
	}
	if stale == nil {
		return nil
	}
	return stale
}
