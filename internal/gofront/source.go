package gofront

import (
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/swrun/swrun/internal/gofront/gocost"
	"github.com/swrun/swrun/internal/model/memory"
	"github.com/swrun/swrun/sim/cg"
	"github.com/swrun/swrun/sim/finding"
)

const module = "github.com/swrun/swrun/"

// goSource places findings in Go code, where a site is a return address.
type goSource struct{ program *gocost.Program }

func frameAt(pc uintptr) runtime.Frame {
	frame, _ := runtime.CallersFrames([]uintptr{pc}).Next()
	return frame
}

func (s goSource) Locate(site memory.Site) finding.Position {
	if site == 0 {
		return finding.Position{}
	}
	frame := frameAt(uintptr(site))
	return finding.Position{File: s.program.Name(frame.File), Line: frame.Line}
}

// Here is the innermost call that the user wrote.
func (goSource) Here(*cg.Core) memory.Site {
	var stack [64]uintptr
	for _, pc := range stack[:runtime.Callers(2, stack[:])] {
		if writtenByUser(frameAt(pc)) {
			return memory.Site(pc)
		}
	}
	return 0
}

// Stack is known only of where the core is now.
func (s goSource) Stack(core *cg.Core, site memory.Site) (callers []finding.Position) {
	if !core.Executing() {
		return nil
	}
	var stack [64]uintptr
	for _, pc := range stack[:runtime.Callers(2, stack[:])] {
		if writtenByUser(frameAt(pc)) && !strings.HasPrefix(frameAt(pc).Function, "testing.") {
			callers = append(callers, s.Locate(memory.Site(pc)))
		}
	}
	if core.IsMPE() || len(callers) < 2 || callers[0] != s.Locate(site) { // the MPE's callers are swrun's own
		return nil
	}
	return callers[1:]
}

func (goSource) Name(memory.Site, memory.Addr) string { return "" }

func (goSource) Width(memory.Site) int64 { return 0 }

var (
	// runtimeFolders hold the packages of ours that call kernels, or are called by them.
	runtimeFolders = []string{
		"mem", "athread", "server", "gomp", "workload", "failstop", "replicate",
		"internal/offload/cores", "internal/offload/openmp", "internal/tasking",
	}
	// notByUser begins the names of all other functions that users do not write.
	notByUser = []string{
		"runtime.", "iter.", "internal/", "slices.", "sort.", "math.", "math/", "fmt.",
		module + "sim/", module + "internal/model/", module + "internal/gofront.", module + "internal/run/ledger.",
	}
)

func writtenByUser(frame runtime.Frame) bool {
	if strings.HasSuffix(frame.File, "_test.go") {
		return true
	}
	begins := func(prefix string) bool { return strings.HasPrefix(frame.Function, prefix) }
	isIn := func(folder string) bool { return begins(module + folder + ".") }
	return !slices.ContainsFunc(notByUser, begins) && !slices.ContainsFunc(runtimeFolders, isIn) &&
		!inlinedFromUs(frame)
}

// inlinedFromUs spots a closure of ours that is named after the user's function that it was inlined into.
func inlinedFromUs(frame runtime.Frame) bool {
	_, here, _, _ := runtime.Caller(0)
	root := strings.TrimSuffix(path.Dir(here), "/internal/gofront")
	folder, found := strings.CutPrefix(path.Dir(frame.File), root+"/")
	return found && slices.Contains(runtimeFolders, folder)
}

// CallerPC is the return address of the function that calls it, or with a skip, of that one's callers.
func CallerPC(skip int) uintptr {
	var pc [1]uintptr
	runtime.Callers(skip+3, pc[:])
	return pc[0]
}
