//go:build !(linux && (amd64 || arm64) && cgo)

package loader

import (
	"errors"
	"os"

	"github.com/swrun/swrun/internal/native/build/arch"
	"github.com/swrun/swrun/internal/native/exec/layout"
	"github.com/swrun/swrun/internal/support/install"
)

// Supported says why this build of swrun cannot run compiled programs.
func Supported() error {
	if arch.Host().Name == "" {
		return errors.New("C, C++ and Fortran programs need Linux on x86-64 or arm64, " +
			"which may be a virtual machine or WSL 2")
	}
	return errors.New("C, C++ and Fortran programs need a swrun that is built with cgo: install GCC, " +
		"then install swrun again with CGO_ENABLED=1" + install.Hint(install.Compilers))
}

// Nothing else here is ever called. The documentation is in cgo.go.

//revive:disable:exported

func Begin()                                                         {}
func Main(string, []string) (uint64, []uint64)                       { return 0, nil }
func ExitHandlers() uint64                                           { return 0 }
func Introduce(_, _, _ uint64) uint64                                { return 0 }
func (*Context) Prepare(*Start)                                      {}
func (*Context) Resume(*Self, bool)                                  {}
func (*Context) ResumeAnswering(*Self, uint64, *Start, []Answer) int { return 0 }
func SetCPEsAtWork(int)                                              {}
func Open(layout.Area) error                                         { return Supported() }
func OpenShared(layout.Area) error                                   { return Supported() }
func MapFile(string, layout.Area) (uint64, error)                    { return 0, Supported() }
func Close(layout.Area)                                              {}
func Drop(layout.Area)                                               {}
func SetCalendar(uint64)                                             {}
func SeedEntropy(uint64, int)                                        {}
func BufferLines()                                                   {}
func SetOutput(*os.File)                                             {}
func NotifyOfFailure()                                               {}
func Flush(bool)                                                     {}
func StackLimit() uint64                                             { return 0 }
func Call(uint64, ...uint64) uint64                                  { return 0 }
func Symbol(string) uint64                                           { return 0 }
func LastFrames() []Frame                                            { return nil }

func TakeMistakes() []Mistake { return nil }
func FillUnset(layout.Area)   {}
func Received(layout.Area)    {}
func StackGrowth() Growth     { return Growth{} }

func ForgetLDMAddresses()            {}
func HoldsOneLDMAddress(uint64) bool { return false }

func ShowPlace(int, string)               {}
func ShowFinding(string, *Context, *Self) {}
