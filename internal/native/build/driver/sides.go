package driver

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// compileSides makes an object for both the MPE and CPEs. One compilation serves
// both, unless the file tests which side it is on or a side has its own options.
func (j *job) compileSides(ctx context.Context, source input, object string, extra []string) error {
	var piped []byte
	if source.word == "-" && j.Stdin != nil {
		var err error
		piped, err = io.ReadAll(j.Stdin)
		if err != nil {
			return err
		}
		j.Stdin = bytes.NewReader(piped)
	}
	extra = append(extra, pluginArgument("unit="+j.unitName(source, object)))
	if len(j.line.host)+len(j.line.slave) > 0 || slices.ContainsFunc(j.line.options, mentionsSide) ||
		mentionsSide(string(piped)) {
		extra = append(extra, pluginArgument("two-sided"))
	}
	host, err := j.runCompiler(ctx, source, object, j.sideOptions(extra))
	if err != nil || host["two-sided"] == nil || object == os.DevNull {
		return err
	}
	j.Stdin = bytes.NewReader(piped)
	if err := j.addCPESide(ctx, source, object, extra, host); err != nil {
		_ = os.Remove(resolve(j.Dir, object))
		return err
	}
	return nil
}

func mentionsSide(text string) bool {
	return strings.Contains(text, "__sw_host__") || strings.Contains(text, "__sw_slave__")
}

// unitName tells this compilation from the program's others, and is the same
// in every build, although temporary folders are not.
func (j *job) unitName(source input, object string) string {
	parts := append([]string{j.Dir, source.word, object}, j.line.options...)
	return digest(mapped(parts, func(part string) string { return strings.TrimPrefix(part, j.scratch) })...)
}

// sideOptions are those of a file's first, and usually only, compilation.
func (j *job) sideOptions(extra []string) []string {
	own, v := j.line.host, j.line.vendor
	if v.slave {
		own = j.line.slave
	}
	return slices.Concat(v.macros(v.slave), j.line.options, own, extra)
}

func (j *job) addCPESide(ctx context.Context, source input, object string, extra []string, host notes) error {
	// Warnings, modules and dependency lists are the first compilation's business.
	options := slices.Concat(j.line.vendor.macros(true), j.line.options, j.line.slave, extra,
		[]string{"-w", pluginArgument("cpe-side")})
	twins, joined := filepath.Join(j.scratch, "cpe.o"), filepath.Join(j.scratch, "joined.o")
	var slave notes
	err := j.withModulesIn(filepath.Join(j.scratch, "cpe"), source, slices.DeleteFunc(options, listsDependencies),
		func(source input, options []string) (err error) {
			slave, err = j.runCompiler(ctx, source, twins, options)
			return err
		})
	if err != nil {
		fmt.Fprintf(j.Stderr, "swrun: while compiling %s for CPEs, with __sw_slave__ defined\n", source.word)
		return err
	}
	if err := sameRegions(host["region"], slave["region"]); err != nil {
		return err
	}
	if err := j.run(ctx, j.kit.gcc.path, "-r", "-nostdlib", "-o", joined, object, twins); err != nil {
		return err
	}
	return copyFile(resolve(j.Dir, object), joined)
}

func listsDependencies(option string) bool {
	return strings.HasPrefix(option, "-M") || strings.HasPrefix(option, "-Wp,-M")
}

// sameRegions checks that each region is handed the variables that its twin expects.
func sameRegions(host, slave []string) error {
	for _, region := range slices.Concat(host, slave) {
		if slices.Contains(host, region) && slices.Contains(slave, region) {
			continue
		}
		place, _, _ := strings.Cut(region, "\t")
		return fmt.Errorf("%s: this target region must use the same variables on both sides, "+
			"but with __sw_host__ it %s, and with __sw_slave__ it %s; "+
			"move the difference into a routine that the region calls",
			place, variablesAt(place, host), variablesAt(place, slave))
	}
	return nil
}

func variablesAt(place string, regions []string) string {
	for _, region := range regions {
		if variables, ok := strings.CutPrefix(region, place+"\t"); ok {
			return "uses (" + variables + ")"
		}
	}
	return "is absent"
}
