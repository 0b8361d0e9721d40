package launch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"syscall"

	"golang.org/x/term"

	"github.com/swrun/swrun/internal/native/build/driver"
	"github.com/swrun/swrun/internal/native/exec/loader"
	"github.com/swrun/swrun/internal/native/exec/worker"
	"github.com/swrun/swrun/internal/report"
	"github.com/swrun/swrun/internal/run"
	"github.com/swrun/swrun/internal/run/private"
	"github.com/swrun/swrun/record"
)

// argv0Variable is how a program that was started directly passes on the name that it was started by.
const argv0Variable = "SWRUN_ARGV0"

// FrontEnd is the command.FrontEnd for compiled programs.
type FrontEnd struct{}

// Claims takes sources and linked programs, and the vendor's so as to say what to do about them.
func (FrontEnd) Claims(path string) bool {
	return driver.IsSource(path) || driver.IsProgram(path) || driver.IsSunwayBinary(path)
}

// Chip is the one that a linked program was built for.
func (FrontEnd) Chip(path string) string { return driver.ChipOf(path) }

// Open returns the program that the operands stand for, and what to close after its last run.
func (FrontEnd) Open(operands, args []string, in io.Reader, out, errs io.Writer) (run.Program, io.Closer, error) {
	name := cmp.Or(os.Getenv(argv0Variable), operands[0])
	err := errors.Join(loader.Supported(), os.Unsetenv(argv0Variable))
	if err != nil {
		return nil, nil, err
	}
	calendar, err := calendarStart()
	if err != nil {
		return nil, nil, err
	}
	stdin, isFile := in.(*os.File)
	if !isFile {
		return nil, nil, errors.New("a compiled program needs a file or a pipe as its standard input")
	}
	input, err := private.NewInput(stdin)
	if err != nil {
		return nil, nil, err
	}
	if isTerminal(stdin) {
		input.Waiting = sync.OnceFunc(func() {
			verb := "is"
			if private.Denied() != nil { // then we cannot tell
				verb = "may be"
			}
			fmt.Fprintf(errs, "swrun: a run whose output is hidden %s reading; what you type goes to every run\n", verb)
		})
	}
	return &program{
		target:   strings.Join(append([]string{name}, operands[1:]...), " "),
		operands: operands,
		args:     append([]string{name}, args...),
		input:    input,
		calendar: calendar,
		out:      out,
		errs:     errs,
		built:    map[string]string{},
	}, input, nil
}

// program is a compiled target, with the streams of its main run.
type program struct {
	target    string // as its record names it
	operands  []string
	args      []string // from argv[0] on
	input     *private.Input
	out, errs io.Writer
	calendar  uint64 // the same for all its runs

	// reference is set by a campaign's fault-free run, which ends before the others start.
	reference worker.Reference

	building sync.Mutex
	built    map[string]string
}

// Execute builds the program if need be, and runs it once.
func (p *program) Execute(ctx context.Context, o run.Options, role run.Role) (run.Result, error) {
	order, err := p.order(ctx, o, role)
	if rejected, ok := errors.AsType[*driver.FindingsError](err); ok {
		r := &record.Record{Chip: o.Machine().Chip.Name, Target: p.target, Stopped: true, Findings: rejected.Findings}
		err = &run.RejectedError{Record: r}
	}
	if err != nil {
		return run.Result{}, cmp.Or(ctx.Err(), err)
	}
	unproved := ""
	if o.Advise {
		order.Options.Verdicts, unproved = p.findVerdicts(ctx, o)
	}
	result, err := p.start(ctx, order)
	interrupted := result.Signal == syscall.SIGINT && !role.Extra
	if interrupted || role.IsMain() && result.Signal != 0 && result.Signal != syscall.SIGPIPE {
		showWhereabouts(p.errs, result)
	}
	err = cmp.Or(ctx.Err(), err)
	if errors.Is(err, context.Canceled) && result.Record != nil && len(result.Record.Findings) > 0 {
		err = &run.InterruptedError{Findings: result.Record.Findings}
	}
	if err != nil {
		return run.Result{Output: result.Output}, err
	}
	result.Record.Target = p.target
	if o.Faults != nil && len(o.Faults.Strikes) == 0 {
		p.reference.Readings = result.Readings
		p.reference.Unordered = result.Record.MPI != nil && len(result.Record.MPI.ArrivalOrder) > 0
	}
	if unproved != "" && result.Record.Advice != nil && len(result.Record.Advice.Goals) > 0 {
		result.Record.Warnings = append(result.Record.Warnings, unproved)
	}
	if order.Options.FromSource {
		result.Record.Settings.Flags = driver.SourceFlags
	}
	return result.Result, nil
}

func (p *program) order(ctx context.Context, o run.Options, role run.Role) (worker.Order, error) {
	path, err := p.link(ctx, o, role)
	if err != nil {
		return worker.Order{}, err
	}
	o.FromSource = driver.IsSource(p.operands[0]) && !o.Debug
	if role.Baseline && o.BaselineProgram != "" {
		o.FromSource = driver.IsSource(o.BaselineProgram)
	}
	order := worker.Order{Program: path, Args: p.args, Options: o, Role: role, Calendar: p.calendar}
	if o.Faults != nil {
		order.Reference = p.reference
	}
	if err := placeRanks(&order); err != nil {
		return order, err
	}
	return order, checkKills(order)
}

// start connects a run's streams and makes it. The main run and its baseline keep their output, to compare it.
func (p *program) start(ctx context.Context, order worker.Order) (worker.Result, error) {
	start, out, errs := runPrivate, io.Discard, io.Discard
	if order.Role.IsMain() {
		start, out, errs = runMain, p.out, p.errs
	}
	if order.Options.Debug {
		start = runInDebugger
	}
	if !order.Role.Trial && (!order.Role.Paired || order.Role.Extra) {
		return start(ctx, order, p.input, out, errs)
	}
	kept, err := newTranscript(order.Ranks > 1)
	if err != nil {
		return worker.Result{}, err
	}
	out = io.MultiWriter(out, kept)
	if !order.Role.Trial && isSameFile(p.out, p.errs) { // streams that lead to one place stay one, to keep their order
		errs = out
	}
	order.Written, order.LineBuffered = kept.files.Keep, isTerminal(p.out)
	result, err := start(ctx, order, p.input, out, errs)
	result.Output, kept.files.Opened = kept, result.Written
	return result, err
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

func showWhereabouts(w io.Writer, result worker.Result) {
	fmt.Fprintf(w, "\nswrun: stopped by a signal (%v)\n", result.Signal)
	for _, note := range result.Whereabouts {
		place := ""
		if note.Line > 0 {
			place = fmt.Sprintf("%s:%d: ", note.File, note.Line)
		}
		fmt.Fprintf(w, "  %s\n", report.Clean(place+note.Message))
	}
}
