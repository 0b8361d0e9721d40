package driver

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	openACCDirective = regexp.MustCompile(`(?i)^(\s*#\s*pragma\s+|\s*!\$|[c*]\$)acc\b`)
	sourceLineMarker = regexp.MustCompile(`^# (\d+) "(.*)"`)
)

// refuseOpenACC stops at the first directive. GCC would skip it, and the MPE would do the CPEs' work in silence.
func (inv *invocation) refuseOpenACC(ctx context.Context, source input) error {
	path := filepath.Join(inv.scratch, "openacc.i")
	options := slices.DeleteFunc(inv.sideOptions(nil), listsDependencies)
	options = append(options, "-E", "-o", path, "-I", inv.kit.include(), source.word)
	if _, err := inv.output(ctx, inv.kit.gcc.path, append(options, inv.mpiFlags(ctx, source)...)...); err != nil {
		path = resolve(inv.Dir, source.word) // Fortran with no preprocessing, or a mistake that the compiler will name
	}
	text, _ := os.ReadFile(path)
	file, number := source.word, 0
	for line := range strings.Lines(string(text)) {
		number++
		if marker := sourceLineMarker.FindStringSubmatch(line); marker != nil {
			next, _ := strconv.Atoi(marker[1])
			file, number = marker[2], next-1
		} else if openACCDirective.MatchString(line) {
			return fmt.Errorf("%s:%d: swrun does not simulate OpenACC: %s\n"+
				"  fix: write the loop as an omp target region (swrun port can), "+
				"or compile with swgcc or swgfortran to run it on the MPE",
				file, number, strings.TrimSpace(line))
		}
	}
	return nil
}
