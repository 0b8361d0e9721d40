package driver

import (
	"context"
	"fmt"
	"slices"
)

// Build scripts choose their flags by what the vendor's compiler says of itself.
const (
	vendorVersion = "7.1.0"
	vendorRelease = vendorVersion + " 20170502"
	vendorTarget  = "sw_64sw6a-sunway-linux-gnu"
)

// answer serves a command line that builds nothing.
func (d Driver) answer(ctx context.Context, line commandLine) error {
	gcc, err := d.findGCC(ctx)
	if err != nil {
		return err
	}
	name := "sw" + line.frontEnd
	behind := fmt.Sprintf("This is swrun, which compiles for a simulated chip with GCC %d.", gcc.major)
	switch {
	case !line.vendor.enabled:
	case line.has("--version"):
		_, err = fmt.Fprintf(d.Stdout, "%s (GCC) %s (swrun)\n%s\n", name, vendorRelease, behind)
		return err
	case line.has("-dumpversion"), line.has("-dumpfullversion"):
		_, err = fmt.Fprintln(d.Stdout, vendorVersion)
		return err
	case line.has("-dumpmachine"):
		_, err = fmt.Fprintln(d.Stdout, vendorTarget)
		return err
	case slices.ContainsFunc([]string{"-show", "-compile-info", "-link-info"}, line.has):
		_, err = fmt.Fprintln(d.Stdout, name) // which finds MPI's headers and libraries by itself
		return err
	case line.has("-v") && len(line.inputs) == 0:
		_, err = fmt.Fprintf(d.Stderr, "%s\nTarget: %s\nThread model: posix\ngcc version %s (swgcc, by swrun)\n",
			behind, vendorTarget, vendorRelease)
		return err
	}
	return d.run(ctx, gcc.tool(line.frontEnd), line.options...)
}
