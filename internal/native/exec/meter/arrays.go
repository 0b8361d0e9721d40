package meter

import (
	"regexp"
	"strings"
	"unsafe"

	"github.com/swrun/swrun/internal/model/memory"
)

// arrayRoutine prices the array intrinsics that gfortran leaves to its library.
func arrayRoutine(name string) routine {
	name, ok := strings.CutPrefix(name, "_gfortran_")
	switch family, _, _ := strings.Cut(name, "_"); {
	case !ok || notOnArrays.MatchString(name):
		return nil
	case name == "internal_pack":
		return func(c call) { c.repack(c.result, false) }
	case name == "internal_unpack":
		return func(c call) { c.repack(c.args[1], true) }
	case family == "matmul":
		return call.matmul
	default:
		return sweep(family)
	}
}

// notOnArrays matches the variants for characters and scalars, whose arguments differ.
var notOnArrays = regexp.MustCompile(`_(s\d?$|char|scalar)`)

// sweep prices a routine that passes once over each of its arrays. The first
// argument is the result and the second the source; some have a mask too.
func sweep(family string) routine {
	work, mask, partly := loadElements, 0, false
	switch family {
	case "sum", "product", "norm2", "ssum", "sproduct":
		work = sumElements
	case "msum", "mproduct":
		work, mask = sumElements, 3
	case "maxval", "minval", "maxloc0", "maxloc1", "minloc0", "minloc1", "count", "iall", "iany", "iparity", "parity":
		work = scanElements
	case "mmaxval", "mminval", "mmaxloc1", "mminloc1", "mfindloc0", "miall", "miany", "miparity":
		work, mask = scanElements, 3
	case "mmaxloc0", "mminloc0", "pack", "unpack0", "unpack1":
		mask = 2
	case "mfindloc1":
		work, mask = scanElements, 4
	case "any", "all", "findloc0", "findloc1":
		work, partly = scanElements, true
	case "eoshift0", "eoshift1", "eoshift2", "eoshift3", "reshape":
		partly = true
	case "cshift0", "cshift1", "spread", "transpose":
	default:
		return nil
	}
	return func(c call) {
		source := c.array(1)
		if mask != 0 || partly {
			source.id = 0 // it may skip elements, so the race check is not told
		}
		if mask != 0 && c.args[mask] != 0 {
			c.walk(c.array(mask), scanElements, false)
		}
		c.walk(source, work, false)
		c.walk(c.array(0), storeElements, true)
	}
}

// repack copies between a section and its contiguous copy, if one was needed.
func (c call) repack(packed uint64, back bool) {
	section := c.array(0)
	if packed == 0 || packed == section.host {
		return
	}
	section.eachRun(func(host uint64, run dimension) {
		c.stream(section.id, host, run.stride, section.size, back)
		c.stream(c.site.id, packed, section.size, section.size, !back)
		c.run(copyElements, run.extent)
		packed += uint64(run.extent * section.size)
	})
}

// matmul passes over the left matrix once for every four columns of the right.
func (c call) matmul() {
	const block = 4
	product, left, right := c.array(0), c.array(1), c.array(2)
	switch {
	case len(right.dims) == 1:
		left, right = right, left
		fallthrough
	case len(left.dims) == 1:
		c.walk(left, loadElements, false)
		c.walk(right, multiplyOne, false)
		c.walk(product, storeElements, true)
		return
	}
	for from, columns := int64(0), right.dims[1].extent; from < columns; {
		n, work := int64(block), multiplyFour
		if columns-from < block {
			n, work = 1, multiplyOne
		}
		c.walk(right.columns(from, n), loadElements, false)
		c.walk(left, work, false)
		c.walk(product.columns(from, n), storeElements, true)
		from += n
	}
}

func (c call) walk(a array, work body, write bool) {
	a.eachRun(func(host uint64, run dimension) {
		c.stream(a.id, host, run.stride, a.size, write)
		c.run(work, run.extent)
	})
}

// descriptor is the head of an array descriptor of gfortran 8 and later.
type descriptor struct {
	data         uint64
	_            int64 // offset
	elementBytes int64
	_            int32 // version
	rank         int8
	kind         int8
	_            int64 // span, after the attribute
}

// array is a Fortran array or section in the program's memory.
type array struct {
	id   memory.Site
	host uint64
	size int64
	dims []dimension
}

type dimension struct{ extent, stride int64 }

func (c call) array(arg int) array {
	d := at[descriptor](c.args[arg])
	a := array{id: c.id(arg), host: d.data, size: d.elementBytes}
	bounds := at[struct{ stride, lower, upper int64 }](c.args[arg] + uint64(unsafe.Sizeof(*d)))
	for _, b := range unsafe.Slice(bounds, d.rank) {
		a.dims = append(a.dims, dimension{max(0, b.upper-b.lower+1), b.stride * a.size})
	}
	return a
}

func (a array) elements() int64 {
	n := int64(1)
	for _, d := range a.dims {
		n *= d.extent
	}
	return n
}

func (a array) columns(from, n int64) array {
	a.host += uint64(from * a.dims[1].stride)
	a.dims = []dimension{a.dims[0], {n, a.dims[1].stride}}
	return a
}

// eachRun visits the array in element order, in the longest even runs that it has.
func (a array) eachRun(visit func(host uint64, run dimension)) {
	run, outer := dimension{1, a.size}, a.dims
	for len(outer) > 0 && (run.extent == 1 || outer[0].stride == run.extent*run.stride) {
		if run.extent == 1 {
			run.stride = outer[0].stride
		}
		run.extent, outer = run.extent*outer[0].extent, outer[1:]
	}
	var descend func(host uint64, outer []dimension)
	descend = func(host uint64, outer []dimension) {
		if len(outer) == 0 {
			visit(host, run)
			return
		}
		last := outer[len(outer)-1]
		for i := range last.extent {
			descend(host+uint64(i*last.stride), outer[:len(outer)-1])
		}
	}
	if a.host != 0 && a.size > 0 {
		descend(a.host, outer)
	}
}
