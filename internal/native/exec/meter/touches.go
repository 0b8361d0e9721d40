package meter

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/swrun/swrun/internal/model/memory"
)

// A library reads and writes the program's memory too. Where its price does not
// take those accesses through the cache, they are shown to the race check alone.

var (
	printsToString = regexp.MustCompile(`^(__)?v?s(n?)printf(_chk)?$`)
	transfersItem  = regexp.MustCompile(`^_gfortran_transfer_([a-z]+?)(?:128)?(_write)?$`)
	drawsReal      = regexp.MustCompile(`^_gfortran_random_r(4|8|16)$`)
)

// touchesOf returns what shows the accesses of a call that has returned, or nil.
func touchesOf(symbol string) routine {
	if match := printsToString.FindStringSubmatch(symbol); match != nil {
		return func(c call) {
			bytes := int64(int32(c.result)) + 1
			if match[2] == "n" {
				bytes = min(bytes, c.length(1))
			}
			c.shows(c.id(0), c.args[0], bytes, true)
		}
	}
	if match := transfersItem.FindStringSubmatch(symbol); match != nil {
		return itemTouches(match[1], match[2] == "")
	}
	if match := drawsReal.FindStringSubmatch(symbol); match != nil {
		bytes, _ := strconv.ParseInt(match[1], 10, 64)
		return func(c call) { c.shows(c.id(0), c.args[0], bytes, true) }
	}
	switch strings.TrimSuffix(strings.TrimPrefix(strings.TrimPrefix(symbol, "__"), "isoc99_"), "_chk") {
	case "_gfortran_st_write", "_gfortran_st_read":
		return func(c call) { c.showsInternalFile(symbol == "_gfortran_st_write") }
	case "sscanf", "puts", "fputs":
		return func(c call) { c.shows(c.id(0), c.args[0], textLength(c.args[0]), false) }
	case "fgets":
		return func(c call) { c.shows(c.id(0), c.result, textLength(c.result), true) }
	case "rand_r":
		return func(c call) { c.shows(c.id(0), c.args[0], 4, true) }
	}
	return nil
}

func (c call) shows(id memory.Site, host uint64, bytes int64, write bool) {
	addr, modelled := c.ownView(host)
	switch {
	case !modelled || bytes <= 0 || addr.Far():
	case addr.InLDM():
		c.runner.Check.TouchLDM(id, memory.Range(addr, bytes), write)
	case c.runner.Machine().Bypasses(addr):
		c.runner.Check.TouchUncached(id, memory.Range(addr, bytes), write)
	default:
		c.runner.Check.Touch(id, memory.Range(addr, bytes), write)
	}
}

// itemTouches is for an item of a Fortran I/O list, which a read statement writes.
func itemTouches(kind string, write bool) routine {
	switch kind {
	case "array":
		return func(c call) {
			a := c.array(1)
			a.eachRun(func(host uint64, run dimension) {
				pieces, bytes := run.extent, a.size
				if run.stride == a.size {
					pieces, bytes = 1, a.size*run.extent
				}
				for i := range pieces {
					c.shows(a.id, host+uint64(i*run.stride), bytes, write)
				}
			})
		}
	case "integer", "logical", "real", "character":
		return func(c call) { c.shows(c.id(1), c.args[1], c.integer(2), write) }
	case "complex":
		return func(c call) { c.shows(c.id(1), c.args[1], 2*c.integer(2), write) }
	}
	return nil
}

// ioStatement is the start of what gfortran 8 and later tell their library about a read or a write.
type ioStatement struct {
	flags  uint32
	_      [13]uint64
	file   uint64
	length int64
}

// showsInternalFile takes the first record of one for all of it, since a statement may use no more.
func (c call) showsInternalFile(write bool) {
	const hasInternalFile = 1 << 14
	if s := at[ioStatement](c.args[0]); s.flags&hasInternalFile != 0 {
		c.shows(c.id(0), s.file, s.length, write)
	}
}
