//go:build linux && (amd64 || arm64)

package private

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// forbidWrites has the kernel refuse this thread, and all that it starts, any write outside those folders and
// devices. That stops what goes past libc, such as a static program. A kernel without Landlock does nothing.
func forbidWrites(folders ...string) {
	const devices = unix.LANDLOCK_ACCESS_FS_WRITE_FILE | unix.LANDLOCK_ACCESS_FS_TRUNCATE
	const reading = unix.LANDLOCK_ACCESS_FS_EXECUTE | unix.LANDLOCK_ACCESS_FS_READ_FILE |
		unix.LANDLOCK_ACCESS_FS_READ_DIR
	version, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	if errno != 0 {
		return
	}
	// The second version and the third each know one more right.
	known := uint64(unix.LANDLOCK_ACCESS_FS_MAKE_SYM<<min(version, 3) - 1)
	handled := known &^ reading
	rules, _, _ := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET,
		uintptr(unsafe.Pointer(&handled)), unsafe.Sizeof(handled), 0)
	defer unix.Close(int(rules))
	allow := func(path string, rights uint64) {
		folder, _ := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC, 0)
		defer unix.Close(folder)
		rule := unix.LandlockPathBeneathAttr{Allowed_access: rights & handled, Parent_fd: int32(folder)}
		_, _, _ = unix.Syscall6(unix.SYS_LANDLOCK_ADD_RULE, rules, unix.LANDLOCK_RULE_PATH_BENEATH,
			uintptr(unsafe.Pointer(&rule)), 0, 0, 0)
	}
	allow("/dev", devices)
	for _, folder := range folders {
		allow(folder, handled)
	}
	_ = unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0)
	_, _, _ = unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, rules, 0, 0)
}
