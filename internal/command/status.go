package command

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"strconv"
	"syscall"
	"time"
)

// Status is the error with which a command exits when it has nothing more to say.
// Any other error is printed, and exits with 2.
type Status int

const (
	statusUsage  Status = 2
	statusFailed Status = 3
	bySignal     Status = 128 // plus the signal's number, as a shell has it
)

func (s Status) Error() string { return "exit status " + strconv.Itoa(int(s)) }

// untilSignal returns a context that Ctrl-C ends. A later Ctrl-C kills the process.
func untilSignal() context.Context {
	ctx, cancel := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	go func() {
		number, _ := (<-signals).(syscall.Signal)
		cancel(signalled{bySignal + Status(number)})
		time.Sleep(time.Second) // one Ctrl-C can come twice: from the terminal and from a parent
		signal.Stop(signals)
	}()
	return ctx
}

// signalled is the cause of a context that a signal ended.
type signalled struct{ status Status }

func (signalled) Error() string { return "interrupted" }
func (signalled) Unwrap() error { return context.Canceled }

func signalStatus(ctx context.Context) Status {
	if cause, ok := errors.AsType[signalled](context.Cause(ctx)); ok {
		return cause.status
	}
	return bySignal + Status(syscall.SIGINT)
}
