//go:build linux && (amd64 || arm64)

package loader

/*
#cgo CFLAGS: -D_GNU_SOURCE -U_FORTIFY_SOURCE
#cgo LDFLAGS: -rdynamic -ldl
#cgo noescape swrun_resume
#cgo nocallback swrun_resume
#cgo noescape swrun_resume_answering
#cgo nocallback swrun_resume_answering
#cgo noescape swrun_prepare
#cgo nocallback swrun_prepare
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>
#include "loader.h"

static void close_pages(uint64_t start, uint64_t bytes) {
  swrun_open_pages(start, bytes); // or mprotect would stop at the first gap
  mprotect((void *)start, bytes, PROT_NONE);
}
static void drop_pages(uint64_t start, uint64_t bytes) { madvise((void *)start, bytes, MADV_DONTNEED); }
static uint64_t call(uint64_t function, const uint64_t a[5]) {
  return ((uint64_t(*)(uint64_t, uint64_t, uint64_t, uint64_t, uint64_t))function)(a[0], a[1], a[2], a[3], a[4]);
}
static void buffer_lines(void) { setvbuf(stdout, NULL, _IOLBF, 0); }
*/
import "C"

import (
	"fmt"
	"os"
	"syscall"
	"unsafe"

	"github.com/swrun/swrun/internal/native/exec/layout"
	"github.com/swrun/swrun/internal/support/ulimit"
)

// These compile only while the Go types are as large as the C types that they mirror.
var (
	_ [C.sizeof_struct_swrun_context]byte = [unsafe.Sizeof(Context{})]byte{}
	_ [C.sizeof_struct_swrun_self]byte    = [unsafe.Sizeof(Self{})]byte{}
	_ [C.sizeof_struct_swrun_header]byte  = [HeaderBytes]byte{}
	_ [C.sizeof_struct_swrun_frame]byte   = [unsafe.Sizeof(Frame{})]byte{}
	_ [C.sizeof_struct_swrun_answer]byte  = [unsafe.Sizeof(Answer{})]byte{}
	_ [C.SWRUN_SLAB_BYTES]byte            = [SlabBytes]byte{}
)

// Supported says why this build of swrun cannot run compiled programs, if it cannot.
func Supported() error {
	if kb := syscall.Getpagesize() >> 10; kb != 4 {
		return fmt.Errorf("compiled programs need a kernel with pages of 4 KB, and this one has %d KB", kb)
	}
	return nil
}

func area(a layout.Area) C.struct_swrun_area {
	return C.struct_swrun_area{start: C.uint64_t(a.Start), bytes: C.uint64_t(a.Bytes)}
}

// Begin takes over this process's signals for the program.
func Begin() {
	program, library := layout.ProgramHeap(), layout.LibraryHeap()
	C.swrun_begin(&C.struct_swrun_layout{
		main:       area(layout.Main()),
		ldm:        area(layout.Area{Start: layout.LDMBase, Bytes: layout.LDMBytes}),
		image:      area(layout.Image()),
		cpe_stacks: area(layout.CPEStacks()),
		heaps:      area(layout.Area{Start: program.Start, Bytes: library.End() - program.Start}),
		slabs:      [2]C.struct_swrun_area{area(layout.Slabs(program)), area(layout.Slabs(library))},
	})
}

// Main returns a function for a fiber, and its arguments, that loads the program and runs it to its exit.
func Main(path string, args []string) (function uint64, arguments []uint64) {
	argv := unsafe.Slice((**C.char)(C.calloc(C.size_t(len(args)+1), 8)), len(args))
	for i, arg := range args {
		argv[i] = C.CString(arg)
	}
	return address(C.swrun_run), []uint64{
		address(unsafe.Pointer(C.CString(path))), uint64(len(args)), address(unsafe.Pointer(&argv[0])),
	}
}

// ExitHandlers returns a function for a fiber that runs the program's atexit handlers and destructors.
func ExitHandlers() uint64 { return address(C.swrun_finish) }

func address(p unsafe.Pointer) uint64 { return uint64(uintptr(p)) }

// Introduce takes the addresses that the program's first constructor gives, and
// returns the program's module number for thread-local variables.
func Introduce(self, onCPE, main uint64) uint64 {
	return uint64(C.swrun_introduce(C.uint64_t(self), C.uint64_t(onCPE), C.uint64_t(main)))
}

func (c *Context) c() *C.struct_swrun_context { return (*C.struct_swrun_context)(unsafe.Pointer(c)) }

// Prepare sets the context up for a call, whatever it has been used for.
func (c *Context) Prepare(s *Start) {
	C.swrun_prepare(c.c(), (*C.struct_swrun_start)(unsafe.Pointer(s)))
}

// Resume runs the context until its next Event.
func (c *Context) Resume(self *Self, onCPE bool) {
	C.swrun_resume(c.c(), (*C.struct_swrun_self)(unsafe.Pointer(self)), C.bool(onCPE))
}

// ResumeAnswering is Resume on a CPE, but goes on past the requests that are as the answers say, in their
// order. It returns how many it has given. Trace is the address of the program's swrun_trace.
// If there is a start, it is prepared first, which spares a call into C.
func (c *Context) ResumeAnswering(self *Self, trace uint64, start *Start, answers []Answer) int {
	return int(C.swrun_resume_answering(c.c(), (*C.struct_swrun_self)(unsafe.Pointer(self)), C.uint64_t(trace),
		(*C.struct_swrun_start)(unsafe.Pointer(start)),
		(*C.struct_swrun_answer)(unsafe.Pointer(unsafe.SliceData(answers))), C.size_t(len(answers))))
}

// Call runs a function of up to five arguments on no fiber, so it must make no request.
func Call(function uint64, args ...uint64) uint64 {
	var a [5]uint64
	copy(a[:], args)
	return uint64(C.call(C.uint64_t(function), (*C.uint64_t)(&a[0])))
}

// Symbol returns the address of what a loaded library exports, or 0.
func Symbol(name string) uint64 {
	text := C.CString(name)
	defer C.free(unsafe.Pointer(text))
	return address(C.dlsym(nil, text))
}

// SetCPEsAtWork tells the runtime how many calls are under way on CPEs.
func SetCPEsAtWork(n int) { C.swrun_cpes_at_work = C.int(n) }

// Open makes whole pages of the program's addresses usable.
func Open(a layout.Area) error {
	if err := ulimit.CheckRoom(a.Bytes); err != nil {
		return err
	}
	if errno := C.swrun_open_pages(C.uint64_t(a.Start), C.uint64_t(a.Bytes)); errno != 0 {
		return fmt.Errorf("the host has no room for %d MB more: %w", a.Bytes>>20, syscall.Errno(errno))
	}
	return nil
}

// OpenShared is Open for fresh pages that can be mapped again at other addresses.
func OpenShared(a layout.Area) error {
	_, _, errno := syscall.Syscall6(syscall.SYS_MMAP, uintptr(a.Start), uintptr(a.Bytes),
		syscall.PROT_READ|syscall.PROT_WRITE,
		syscall.MAP_SHARED|syscall.MAP_ANONYMOUS|syscall.MAP_FIXED, ^uintptr(0), 0)
	if errno != 0 {
		return fmt.Errorf("the host has no room for %d KB more: %w", a.Bytes>>10, errno)
	}
	return nil
}

// MapFile maps a file that other processes map too, and makes it if need be. An area that starts at 0 may lie anywhere.
func MapFile(path string, a layout.Area) (start uint64, err error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE, 0o600)
	if err != nil {
		return 0, err
	}
	defer file.Close()
	if err := file.Truncate(int64(a.Bytes)); err != nil {
		return 0, err
	}
	flags := uintptr(syscall.MAP_SHARED)
	if a.Start != 0 {
		flags |= syscall.MAP_FIXED
	}
	mapped, _, errno := syscall.Syscall6(syscall.SYS_MMAP, uintptr(a.Start), uintptr(a.Bytes),
		syscall.PROT_READ|syscall.PROT_WRITE, flags, file.Fd(), 0)
	if errno != 0 {
		return 0, fmt.Errorf("cannot share %d KB among processes: %w", a.Bytes>>10, errno)
	}
	return uint64(mapped), nil
}

// Close makes whole pages inaccessible again.
func Close(a layout.Area) { C.close_pages(C.uint64_t(a.Start), C.uint64_t(a.Bytes)) }

// Drop gives whole pages back to the host. They read as zeros afterwards.
func Drop(a layout.Area) { C.drop_pages(C.uint64_t(a.Start), C.uint64_t(a.Bytes)) }

// SetCalendar gives the Unix time at which simulated time starts.
func SetCalendar(seconds uint64) { C.swrun_calendar_start = C.uint64_t(seconds) }

// SeedEntropy chooses the stream that stands for the system's entropy.
func SeedEntropy(seed uint64, rank int) { C.swrun_seed_entropy(C.uint64_t(seed), C.uint64_t(rank)) }

// BufferLines makes standard output behave as on a terminal.
func BufferLines() { C.buffer_lines() }

// NotifyOfFailure has the program's handler of SIGUSR1 run, if it has one, as soon as no CPE is at work.
func NotifyOfFailure() { C.swrun_notify_program(C.int(syscall.SIGUSR1)) }

// SetOutput makes a file the standard output.
func SetOutput(file *os.File) { C.dup2(C.int(file.Fd()), 1) }

// Flush writes out what C's streams hold, and if asked what Fortran's units do.
func Flush(fortran bool) { C.swrun_flush(C.bool(fortran)) }

// StackLimit is ulimit -s, in bytes.
func StackLimit() uint64 {
	var limit syscall.Rlimit
	_ = syscall.Getrlimit(syscall.RLIMIT_STACK, &limit) // it cannot fail for this resource
	return limit.Cur
}

// LastFrames is the frames of the latest call of Context.Frames, with their registers.
func LastFrames() []Frame {
	return unsafe.Slice((*Frame)(unsafe.Pointer(&C.swrun_frames)), C.SWRUN_FRAMES)
}
