package launch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"syscall"

	"golang.org/x/term"

	"github.com/swrun/swrun/internal/native/exec/worker"
	"github.com/swrun/swrun/internal/run/ledger"
	"github.com/swrun/swrun/sim/finding"
)

// Amdahl runs the baseline in private and then the main run, whose result it
// returns with the comparison in its record. The baseline goes first because
// the main run may change the files that both read.
func Amdahl(ctx context.Context, baseline, main worker.Job, input *Input, streams Streams) (worker.Result, error) {
	before, beforeErr := newTranscript()
	after, afterErr := newTranscript()
	if err := errors.Join(beforeErr, afterErr); err != nil {
		return worker.Result{}, err
	}
	defer func() { _ = errors.Join(before.Close(), after.Close()) }()
	if isTerminal(streams.In) {
		input.Waiting = func() {
			fmt.Fprintln(streams.Err, "swrun: the baseline run, whose output is hidden, is reading; what you type goes to both runs")
		}
	}
	baseline.LineBuffered = isTerminal(streams.Out)
	main.LineBuffered = baseline.LineBuffered

	// Streams that lead to one place stay one, to keep their order.
	teed, baselineErrors := Streams{Out: io.MultiWriter(streams.Out, after), Err: streams.Err}, io.Discard
	if isSameFile(streams.Out, streams.Err) {
		teed.Err, baselineErrors = teed.Out, before
	}
	first, err := Extra(ctx, baseline, input, before, baselineErrors)
	if err == nil && first.Signal == syscall.SIGINT {
		err = errors.New("interrupted in the baseline run")
	}
	if err != nil {
		return first, err
	}
	second, err := RunAfter(ctx, main, input, teed)
	if err == nil {
		compare(first, second, differences(before.lines(main.Ranks > 1), after.lines(main.Ranks > 1)))
	}
	return second, err
}

// ExtraAmdahl is Amdahl with both runs in private.
func ExtraAmdahl(ctx context.Context, baseline, main worker.Job, input *Input) (worker.Result, error) {
	first, err := Extra(ctx, baseline, input, io.Discard, io.Discard)
	if err != nil {
		return first, err
	}
	second, err := Extra(ctx, main, input, io.Discard, io.Discard)
	if err == nil {
		compare(first, second, "")
	}
	return second, err
}

func isTerminal(stream any) bool {
	file, ok := stream.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func isSameFile(a, b io.Writer) bool {
	var infos []os.FileInfo
	for _, stream := range []io.Writer{a, b} {
		if file, ok := stream.(*os.File); ok {
			info, _ := file.Stat()
			infos = append(infos, info)
		}
	}
	return len(infos) == 2 && os.SameFile(infos[0], infos[1])
}

func compare(baseline, main worker.Result, differences string) {
	r := main.Record
	warn := func(format string, args ...any) { r.Warnings = append(r.Warnings, fmt.Sprintf(format, args...)) }
	if main.Signal != 0 || ledger.Faulted(r) {
		return
	}
	for _, warning := range baseline.Record.Warnings {
		if !slices.Contains(r.Warnings, warning) {
			warn("%s", warning)
		}
	}
	for i := range baseline.Record.Findings {
		f := &baseline.Record.Findings[i]
		f.Severity, f.Message = finding.Warning, "in the baseline run, "+f.Message
	}
	switch was, is := ending(baseline), ending(main); {
	case baseline.Exited != main.Exited && !ledger.Faulted(baseline.Record) || baseline.Signal != 0:
		warn("There is no speedup to give: the baseline %s, and this run %s.", was, is)
		return
	case baseline.Windowed != main.Windowed:
		warn("There is no speedup to give: only one of the two runs calls swrun_start or swrun_stop.")
		return
	case was != is:
		warn("The baseline %s, and this run %s.", was, is)
	}
	if differences != "" {
		warn("The baseline prints something else, which is harmless only if it is timing or rounding: %s.", differences)
	}
	ledger.AddBaseline(r, baseline.Record)
}

func ending(r worker.Result) string {
	switch {
	case r.Exited:
		return fmt.Sprintf("exits with status %d", r.Status)
	case r.Signal != 0:
		return fmt.Sprintf("was ended by a signal (%v)", r.Signal)
	case ledger.Faulted(r.Record):
		return "ends in a fault"
	}
	return "was cut short by --stop-after"
}
