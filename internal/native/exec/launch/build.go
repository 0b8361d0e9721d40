package launch

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"

	"github.com/swrun/swrun/internal/native/build/driver"
	"github.com/swrun/swrun/internal/run"
)

// link returns the program that an execution is to load. It builds
// the target for every role, so that its mistakes show before any run.
func (p *program) link(ctx context.Context, o run.Options, role run.Role) (string, error) {
	if o.Rebuilt != "" {
		return o.Rebuilt, nil
	}
	chip := o.Machine().Chip.Name
	path, err := p.buildOnce(ctx, driver.Sources{Host: p.operands, Slave: o.Slave, Chip: chip, Unoptimised: o.Debug})
	if err != nil || !role.Baseline || o.BaselineProgram == "" {
		return path, err
	}
	path, err = p.buildOnce(ctx, driver.Sources{Host: []string{o.BaselineProgram}, Chip: chip})
	if err != nil {
		return "", fmt.Errorf("--baseline: %w", err)
	}
	return path, nil
}

// buildOnce spares the later runs of a command the driver's search of its cache.
func (p *program) buildOnce(ctx context.Context, files driver.Sources) (string, error) {
	p.building.Lock()
	defer p.building.Unlock()
	key := fmt.Sprintf("%#v", files)
	if path, known := p.built[key]; known {
		return path, nil
	}
	path, err := build(ctx, files, p.errs)
	if err == nil {
		p.built[key] = path
	}
	return path, err
}

// build returns the absolute path of the program that the files stand for.
func build(ctx context.Context, files driver.Sources, diagnostics io.Writer) (string, error) {
	operands := files.Host
	if driver.IsSunwayBinary(operands[0]) {
		return "", driver.StaleError{operands[0]}
	}
	if len(operands) == 1 && driver.IsProgram(operands[0]) {
		if len(files.Slave) > 0 {
			return "", fmt.Errorf("--slave goes with source files, and %s is linked already", operands[0])
		}
		path, err := filepath.Abs(operands[0])
		return path, cmp.Or(err, driver.CheckVersion(operands[0]))
	}
	if i := slices.IndexFunc(operands, func(path string) bool { return !driver.IsSource(path) }); i >= 0 {
		if len(operands) > 1 {
			stray := operands[max(i, 1)]
			return "", fmt.Errorf("%s is not a source file; a program's own arguments go after --", stray)
		}
		if _, err := os.Stat(operands[0]); err != nil {
			return "", err
		}
		return "", fmt.Errorf("%s is neither a source file nor a program that swrun cc has linked", operands[0])
	}
	return driver.Driver{Stdout: diagnostics, Stderr: diagnostics}.Build(ctx, files)
}
