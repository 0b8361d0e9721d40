package driver

import (
	"cmp"
	"context"
	"debug/elf"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// binaryTools come with GCC, and work on our objects as they are.
var binaryTools = strings.Fields("ar ranlib ld nm size objdump objcopy readelf addr2line")

// idleUtilities say why a command that Makefiles and job scripts call has nothing to do here.
var idleUtilities = map[string]string{
	"strip":       "findings need the symbols, so they stay",
	"checklen":    "the code is the host's, so its length says nothing of the chip",
	"version-spy": "none of the vendor's libraries is linked",
	"readmid":     "a job leaves no intermediate results; see swrun report",
	"bsignal":     noJobs, "bjobs": noJobs, "bkill": noJobs, "bwait": noJobs, "bpeek": noJobs, "bonline": noJobs,
}

const noJobs = "bsub returns only when its job has ended, so no job is running"

// runUtility serves a command line that is not for a compiler, and reports whether it was one.
func (d Driver) runUtility(ctx context.Context, args []string) (served bool, err error) {
	if len(args) == 0 || !strings.HasPrefix(args[0], "--as=") {
		return false, nil
	}
	tool := strings.TrimPrefix(args[0], "--as=")
	switch {
	case slices.Contains(binaryTools, tool):
		return true, d.runBinaryTool(ctx, tool, args[1:])
	case tool == "ldmreport":
		return true, d.reportLDM(args[1:])
	case idleUtilities[tool] != "":
		_, err := fmt.Fprintf(d.Stderr, "swrun: %s does nothing here: %s\n", tool, idleUtilities[tool])
		return true, err
	}
	return false, nil
}

func (d Driver) runBinaryTool(ctx context.Context, tool string, args []string) error {
	gcc, err := d.findGCC(ctx)
	if err != nil {
		return err
	}
	path, err := d.output(ctx, gcc.path, "-print-prog-name="+tool)
	if err != nil {
		return err
	}
	err = d.run(ctx, path, args...)
	if err != nil {
		return cmp.Or((&invocation{Driver: d}).refuseStale(args), err)
	}
	return nil
}

// The vendor's ldmreport warns of half of the LDM, and fails on more than all of it.
const (
	ldmWarningBytes = 128 << 10
	ldmErrorBytes   = 256 << 10
)

// reportLDM lists the LDM variables of objects or programs.
func (d Driver) reportLDM(paths []string) error {
	if len(paths) == 0 {
		return errors.New("ldmreport needs an object or a program")
	}
	for _, path := range paths {
		bytes, err := d.listLDM(path)
		if err != nil {
			return fmt.Errorf("%s: %w", path, err)
		}
		fmt.Fprintf(d.Stdout, "%10d  bytes of static LDM in %s\n", bytes, path)
		if bytes > ldmErrorBytes {
			return fmt.Errorf("%s needs more than the %d KB of LDM", path, ldmErrorBytes>>10)
		}
		if bytes > ldmWarningBytes {
			fmt.Fprintf(d.Stderr, "swrun: warning: %s needs more than %d KB of LDM\n", path, ldmWarningBytes>>10)
		}
	}
	return nil
}

// listLDM prints each variable, and returns their bytes. Of the kernels' overlays only the largest counts.
func (d Driver) listLDM(path string) (uint64, error) {
	file, err := elf.Open(resolve(d.Dir, path))
	if err != nil {
		return 0, err
	}
	defer file.Close()
	symbols, err := file.Symbols()
	var overlay uint64
	bytes := map[string]uint64{}
	for _, symbol := range symbols {
		if int(symbol.Section) >= len(file.Sections) || symbol.Size == 0 {
			continue
		}
		section := file.Sections[symbol.Section].Name
		if strings.HasPrefix(section, ".swrun_kernel_") {
			overlay = max(overlay, bytes[section]+symbol.Size)
		} else if section != ".swrun_ldm" {
			continue
		}
		bytes[section] += symbol.Size
		fmt.Fprintf(d.Stdout, "%10d  %s\n", symbol.Size, symbol.Name)
	}
	return bytes[".swrun_ldm"] + overlay, err
}
