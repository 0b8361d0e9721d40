package driver

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	lineMarker   = regexp.MustCompile(`^# (\d+) "(.*)"`)
	blockComment = regexp.MustCompile(`(?s)/\*.*?\*/`)
	quotedOrRest = regexp.MustCompile(`"(\\.|[^"\\])*"|(#|//).*`)
	// instruction matches a statement that is neither a directive nor an assignment.
	instruction = regexp.MustCompile(`(?:^|;)\s*(?:[\w.$]+:\s*)*([A-Za-z][\w.]*(?:\s+[^=;\s][^;]*|\s*))(?:$|;)`)
)

func isAssembly(source input) bool {
	if source.forced != "" {
		return strings.HasPrefix(source.forced, "assembler")
	}
	return slices.Contains([]string{".s", ".S", ".sx"}, filepath.Ext(source.word))
}

// refuseInstructions lets an assembly file through only if it holds nothing but
// data, or came from our own -S: no other code could be metered.
func (inv *invocation) refuseInstructions(ctx context.Context, source input) error {
	text, err := inv.assemblyText(ctx, source)
	if err != nil || strings.Contains(text, recordsSection) {
		return err
	}
	text = blockComment.ReplaceAllStringFunc(text, func(comment string) string {
		return strings.Repeat("\n", strings.Count(comment, "\n"))
	})
	file, number := source.word, 0
	for line := range strings.SplitSeq(text, "\n") {
		number++
		if marker := lineMarker.FindStringSubmatch(line); marker != nil {
			next, _ := strconv.Atoi(marker[1])
			file, number = marker[2], next-1
		} else if found := instruction.FindStringSubmatch(quotedOrRest.ReplaceAllString(line, "")); found != nil {
			return fmt.Errorf("%s:%d: cannot simulate the instruction %q, nor any in an assembly file; "+
				"write the routine in C",
				file, number, strings.Join(strings.Fields(found[1]), " "))
		}
	}
	return nil
}

func (inv *invocation) assemblyText(ctx context.Context, source input) (string, error) {
	if source.word == "-" && inv.Stdin != nil {
		piped, err := io.ReadAll(inv.Stdin)
		inv.Stdin = bytes.NewReader(piped)
		return string(piped), err
	}
	path := resolve(inv.Dir, source.word)
	if source.forced == "assembler-with-cpp" || source.forced == "" && filepath.Ext(path) != ".s" {
		preprocessed := filepath.Join(inv.scratch, "assembly.s")
		options := slices.DeleteFunc(inv.sideOptions(nil), listsDependencies)
		// A file that includes the vendor's headers does not get through, and is read as it is.
		_, err := inv.output(ctx, inv.kit.gcc.path,
			append(options, "-E", "-o", preprocessed, "-xassembler-with-cpp", source.word)...)
		if err == nil {
			path = preprocessed
		}
	}
	text, err := os.ReadFile(path)
	return string(text), err
}
