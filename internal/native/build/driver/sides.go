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
func (inv *invocation) compileSides(ctx context.Context, source input, object string, extra []string) error {
	var piped []byte
	if source.word == "-" && inv.Stdin != nil {
		var err error
		piped, err = io.ReadAll(inv.Stdin)
		if err != nil {
			return err
		}
		inv.Stdin = bytes.NewReader(piped)
	}
	extra = append(extra, pluginArgument("unit="+inv.unitName(source, object)))
	if len(inv.line.host)+len(inv.line.slave) > 0 || slices.ContainsFunc(inv.line.options, mentionsSide) ||
		mentionsSide(string(piped)) {
		extra = append(extra, pluginArgument("two-sided"))
	}
	host, err := inv.runCompiler(ctx, source, object, inv.sideOptions(extra))
	if err != nil || host["two-sided"] == nil || object == os.DevNull {
		return err
	}
	inv.Stdin = bytes.NewReader(piped)
	if err := inv.addCPESide(ctx, source, object, extra, host); err != nil {
		_ = os.Remove(resolve(inv.Dir, object))
		return err
	}
	return nil
}

func mentionsSide(text string) bool {
	return strings.Contains(text, "__sw_host__") || strings.Contains(text, "__sw_slave__")
}

// unitName tells this compilation from the program's others, and is the same
// in every build, although temporary folders are not.
func (inv *invocation) unitName(source input, object string) string {
	parts := append([]string{inv.Dir, source.word, object}, inv.line.options...)
	return digest(mapped(parts, func(part string) string { return strings.TrimPrefix(part, inv.scratch) })...)
}

// sideOptions are those of a file's first, and usually only, compilation.
func (inv *invocation) sideOptions(extra []string) []string {
	own, v := inv.line.host, inv.line.vendor
	if v.slave {
		own = inv.line.slave
	}
	return slices.Concat(v.macros(v.slave), inv.line.options, own, extra)
}

func (inv *invocation) addCPESide(ctx context.Context, source input, object string, extra []string, host notes) error {
	// Warnings, modules and dependency lists are the first compilation's business.
	options := slices.Concat(inv.line.vendor.macros(true), inv.line.options, inv.line.slave, extra,
		[]string{"-w", pluginArgument("cpe-side")})
	twins, joined := filepath.Join(inv.scratch, "cpe.o"), filepath.Join(inv.scratch, "joined.o")
	var slave notes
	err := inv.withModulesIn(filepath.Join(inv.scratch, "cpe"), source, slices.DeleteFunc(options, listsDependencies),
		func(source input, options []string) (err error) {
			slave, err = inv.runCompiler(ctx, source, twins, options)
			return err
		})
	if err != nil {
		fmt.Fprintf(inv.Stderr, "swrun: while compiling %s for CPEs, with __sw_slave__ defined\n", source.word)
		return err
	}
	if err := sameRegions(host["region"], slave["region"]); err != nil {
		return err
	}
	if err := inv.run(ctx, inv.kit.gcc.path, "-r", "-nostdlib", "-o", joined, object, twins); err != nil {
		return err
	}
	return copyFile(resolve(inv.Dir, object), joined)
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
