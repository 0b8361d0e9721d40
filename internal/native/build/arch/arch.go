// Package arch holds what the compiled front end must know of the host's processor. Each processor has
// a folder here for the plugin and the glue. Packages loader and private have one file for each besides.
package arch

import "runtime"

// Processor is a kind of host.
type Processor struct {
	// Name is that of its folder, and the first word of GCC's name for the target.
	Name string
	// Flags are for all code in a program. CFlags are defaults for C and C++, and LinkFlags for the link.
	Flags, CFlags, LinkFlags []string
	// FortranLibraries are gfortran's.
	FortranLibraries []string
	// LayoutOptions start the options of its GCC that change the layout of data. Other -m options are dropped.
	LayoutOptions []string

	// Jump is the instruction that goes to the function %s.
	Jump string
	// Stub jumps through the word at the label 2. At 1 it has swrun_find_in_library fill that for the name at 3.
	Stub string

	// FramePointer and SP are those registers' numbers in DWARF.
	FramePointer, SP byte
	// ReturnAddress says where a called function keeps it, from its caller's stack pointer and its own frame pointer.
	ReturnAddress func(callersSP, framePointer uint64) uint64
	// ThreadLocal reads an offset that thread_local_offset of plugin.h has written.
	ThreadLocal func(word uint64) uint64
}

// Host is this machine's processor. Its Name is "" if it cannot run compiled programs.
func Host() Processor {
	switch runtime.GOOS + "/" + runtime.GOARCH {
	case "linux/amd64":
		return x8664()
	case "linux/arm64":
		return aarch64()
	}
	return Processor{}
}

func x8664() Processor {
	return Processor{
		Name:             "x86_64",
		FortranLibraries: []string{"-lgfortran", "-lquadmath"},
		LayoutOptions:    []string{"-mcmodel=", "-mlarge-data-threshold=", "-mms-bitfields"},
		Jump:             "jmp %s@PLT",
		Stub: `	jmp *2f(%rip)
1:	lea 3f(%rip), %rdi
	lea 2f(%rip), %rsi
	jmp swrun_find_in_library`,
		FramePointer: 6, SP: 7,
		ReturnAddress: func(callersSP, _ uint64) uint64 { return callersSP - 8 },
		ThreadLocal:   func(word uint64) uint64 { return word },
	}
}

func aarch64() Processor {
	return Processor{
		Name: "aarch64",
		// Each thread-local variable must be reached on its own through __tls_get_addr, and each return
		// address must lie, as it is, beside the frame pointer.
		Flags: []string{
			"-mtls-dialect=trad", "-fno-section-anchors", "-fno-omit-frame-pointer", "-mbranch-protection=none",
			"-mno-outline-atomics",
		},
		CFlags:           []string{"-fsigned-char"}, // as on the chip
		LinkFlags:        []string{"-Wl,-z,max-page-size=4096"},
		FortranLibraries: []string{"-lgfortran"},
		Jump:             "b %s",
		Stub: `	adrp x16, 2f
	ldr x16, [x16, :lo12:2f]
	br x16
1:	adrp x0, 3f
	add x0, x0, :lo12:3f
	adrp x1, 2f
	add x1, x1, :lo12:2f
	b swrun_find_in_library`,
		FramePointer: 29, SP: 31,
		ReturnAddress: func(_, framePointer uint64) uint64 { return framePointer + 8 },
		ThreadLocal: func(word uint64) uint64 {
			const immediate = 5 // where a move keeps its 16 bits
			return uint64(uint16(word>>immediate))<<16 | uint64(uint16(word>>(32+immediate)))
		},
	}
}
