// Package ulimit keeps a process within ulimit -v. Go's runtime cannot recover from reaching that limit,
// so large allocations ask here first.
package ulimit

import (
	"fmt"
	"math"
	"os"
	"sync"
)

// None is the value of Addresses when there is no limit.
const None = math.MaxUint64

// spareBytes are left for the simulator's own tables, and for libraries.
const spareBytes = 384 << 20

// Addresses is ulimit -v, in bytes.
var Addresses = sync.OnceValue(addresses)

// CheckRoom fails if that many more bytes would leave too little below the limit.
func CheckRoom(bytes uint64) error {
	if Addresses() == None {
		return nil
	}
	var pages uint64
	sizes, _ := os.ReadFile("/proc/self/statm") // without it, only the request itself counts
	_, _ = fmt.Sscan(string(sizes), &pages)
	needed := pages*uint64(os.Getpagesize()) + bytes + spareBytes
	if needed <= Addresses() {
		return nil
	}
	// More requests may follow, so the advice leaves room for them.
	return fmt.Errorf("ulimit -v allows %d MB of addresses, and this run needs at least %d MB; raise that limit, "+
		"to %d MB or more", Addresses()>>20, needed>>20+1, 2*(needed>>20+1))
}
