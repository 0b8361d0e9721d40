package command

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"github.com/swrun/swrun/internal/report"
	"github.com/swrun/swrun/record"
)

// The speedups for which the formula stays finite and means something.
const slowest, fastest = 1e-9, 1e9

// formula is amdahl with no simulation.
func formula(f *flags, kernels []string) error {
	var unused []string
	f.cmd.Flags().Visit(func(flag *pflag.Flag) {
		if flag.Name != "kernel" && flag.Name != "json" {
			unused = append(unused, flag.Name)
		}
	})
	err := cmp.Or(f.inheritedErr, f.refuse("--kernel, which simulates nothing", unused...), f.checkRecordFile())
	if err != nil {
		return err
	}
	rec, total := &record.Record{}, 0.0
	for i, text := range kernels {
		k, err := parseKernel(text)
		if err != nil {
			return fmt.Errorf("--kernel %q: %w", text, err)
		}
		k.Name = strconv.Itoa(i + 1)
		rec.Kernels, total = append(rec.Kernels, k), total+k.Share
	}
	if total > 1+1e-9 {
		return fmt.Errorf("the kernels' shares add up to %.10g%%, which is more than the whole program", 100*total)
	}
	rec.Speedup = rec.Formula()
	return f.publish(rec, report.Formula(rec), f.cmd.OutOrStdout())
}

func parseKernel(text string) (k record.Kernel, err error) {
	share, speedup, ok := strings.Cut(text, ":")
	if !ok {
		return k, errors.New("give SHARE:SPEEDUP, as in 0.4:12, and no TARGET " +
			"(a workload's kernel is run as WORKLOAD/KERNEL)")
	}
	digits, isPercent := strings.CutSuffix(strings.TrimSpace(share), "%")
	k.Share, err = strconv.ParseFloat(digits, 64)
	if isPercent {
		k.Share /= 100
	}
	if possible := k.Share >= 0 && k.Share <= 1; err != nil || !possible {
		return k, errors.New("the share must be a fraction from 0 to 1, as 0.4, or a percentage, as 40%")
	}
	k.Speedup, err = strconv.ParseFloat(strings.TrimSuffix(strings.TrimSpace(speedup), "x"), 64)
	if possible := k.Speedup >= slowest && k.Speedup <= fastest; err != nil || !possible {
		return k, fmt.Errorf("the speedup must be a positive number, from %g to %g", slowest, fastest)
	}
	return k, nil
}
