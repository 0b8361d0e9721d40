package meter

import (
	"bytes"
	"strings"

	"github.com/swrun/swrun/internal/model/library"
)

type text = library.Text

// formats charges for turning values into text, or back.
func (c call) formats(t text) { c.core.Compute(t.Cycles(c.costs(), c.side == cpeSide, c.cached), 0) }

// transfers charges for bytes on their way to or from a file.
func (c call) transfers(n int64) { c.wait(float64(max(n, 0)) / c.costs().FileGBs) }

// moves charges for n bytes between a file and what an argument points to.
func (c call) moves(arg int, n int64, write bool) {
	short(2)(c)
	if n > 0 {
		c.pass(copyWords, copyElements, n, span{c.id(arg), c.args[arg], write})
		c.transfers(n)
	}
}

func opensFile(c call) { c.wait(c.costs().OpenNS) }

// callsSystem prices a call of the operating system like the one that has been measured.
func callsSystem(c call) { readsClock(c) }

// conversions counts the numbers that a format of printf or scanf names.
func conversions(format []byte) text {
	t := text{Statements: 1}
	for {
		_, rest, found := bytes.Cut(format, []byte("%"))
		rest = bytes.TrimLeft(rest, "0123456789$#-+ '.*hlLqQjztm")
		if !found || len(rest) == 0 {
			return t
		}
		switch {
		case strings.IndexByte("aAeEfFgG", rest[0]) >= 0:
			t.Reals++
		case strings.IndexByte("diouxXp", rest[0]) >= 0:
			t.Integers++
		}
		format = rest[1:]
	}
}

// formatOf reads a call's format. _FORTIFY_SOURCE puts up to two small numbers before that of a printf.
func (c call) formatOf(arg int) text {
	const smallestAddress = 1 << 32
	for last := arg + 2; arg <= last; arg++ {
		if int64(c.args[arg]) >= smallestAddress {
			return conversions(cString(c.args[arg]))
		}
	}
	return text{Statements: 1}
}

// prints prices a printf whose format is that argument.
func prints(format int, toFile bool) price {
	return price{formattedIO, inspected, func(c call) {
		t := c.formatOf(format)
		t.Bytes = int64(int32(c.result))
		c.formats(t)
		if toFile {
			c.transfers(t.Bytes)
		}
	}}
}

// fields charges for numbers that go to or come from a file as text.
func (c call) fields(t text) {
	t.Bytes += int64(t.Integers+t.Reals) * library.FieldBytes
	c.formats(t)
	c.transfers(t.Bytes)
}

func scans(format int) price {
	return price{formattedIO, inspected, func(c call) { c.fields(c.formatOf(format)) }}
}

// scansString is sscanf, which begins by finding the end of its string, however little of it is then read.
func scansString(c call) {
	c.formats(c.formatOf(1))
	c.spend(float64(textLength(c.args[0])) * c.costs().SearchCycles)
}

// line prices a call that copies characters to or from a stream.
func line(mode uint64, length func(call) int64) price {
	return price{formattedIO, mode, func(c call) {
		n := length(c)
		c.characters(n)
		c.transfers(n)
	}}
}

func one(call) int64 { return 1 }

func converts(t text) price { return price{formattedIO, 0, func(c call) { c.formats(t) }} }

func cInputOutput() []rule {
	items := func(size int, write bool) price {
		return price{fileIO, 0, func(c call) { c.moves(0, int64(c.result*c.args[size]), write) }}
	}
	raw := func(write bool) price {
		return price{fileIO, 0, func(c call) {
			callsSystem(c)
			c.moves(1, int64(c.result), write)
		}}
	}
	return []rule{
		{`v?printf`, prints(0, true)},
		{`v?[fd]printf`, prints(1, true)},
		{`v?a?sprintf`, prints(1, false)},
		{`v?snprintf|quadmath_snprintf|strfrom[dfl]`, prints(2, false)},
		{`v?scanf`, scans(0)},
		{`v?fscanf`, scans(1)},
		{`v?sscanf`, price{formattedIO, inspected, scansString}},
		{`atof|strto(d|f|ld|flt128)(_l)?`, converts(text{Reals: 1})},
		{`ato(i|l|ll)|strto(u?ll?|[iu]max)`, converts(text{Integers: 1})},
		{`strftime|(asc|c|gm|local|mk)time(_r)?|perror`, converts(text{Statements: 1, Integers: 6})},
		{`f?puts`, line(inspected, func(c call) int64 { return textLength(c.args[0]) })},
		{`fgets`, line(inspected, func(c call) int64 { return textLength(c.result) })},
		{`(__)?get(line|delim)`, line(0, func(c call) int64 { return int64(c.result) })},
		{`f?(put|get)c|(put|get)char|ungetc|__(uflow|overflow)`, line(0, one)},
		{`fread`, price{fileIO, 0, func(c call) {
			size := 1
			if c.site.Count > 4 { // _FORTIFY_SOURCE adds the size of the buffer
				size = 2
			}
			items(size, true).charge(c)
		}}},
		{`fwrite`, items(1, false)},
		{`p?read`, raw(true)},
		{`p?write`, raw(false)},
		{`p?(read|write)v|send(file|to)?|recv(from)?`, price{fileIO, 0, func(c call) {
			callsSystem(c)
			c.transfers(int64(c.result))
		}}},
		{`f?open(at)?|freopen|creat|tmpfile|mkstemp|opendir|[lf]?stat|access|remove|unlink|rename|(mk|rm)dir|` +
			`f(data)?sync|system|popen`, price{fileIO, 0, opensFile}},
		{`[fp]?close|fflush|[fl]seeko?|rewind|f?truncate|m(un)?map`, price{fileIO, 0, callsSystem}},
	}
}

func cxxInputOutput() []rule {
	number := func(t text) price {
		t.Statements = 0.5 // it has a stream to check, but no format
		return price{formattedIO, 0, func(c call) { c.fields(t) }}
	}
	block := func(write bool) price {
		return price{fileIO, inspected, func(c call) {
			n := c.length(2)
			if write { // an istream's second word is how much it has read
				n = min(n, *at[int64](c.args[0] + wordBytes))
			}
			c.moves(1, n, write)
		}}
	}
	stringIn := func(c call) int64 { return *at[int64](c.args[1] + wordBytes) }
	const convert = `_ZNS(o9_M_insertI|olsE|i10_M_extractI|irsER)`
	return []rule{
		{convert + `[dfe].*`, number(text{Reals: 1})},
		{convert + `([bijlmstxy].*|PK?v.*)`, number(text{Integers: 1})},
		{`_ZSt16__ostream_insertIc.*`, line(0, func(c call) int64 { return c.length(2) })},
		{`_ZStlsISt11char_traitsIcEE.*PKc`, line(inspected, func(c call) int64 { return textLength(c.args[1]) })},
		{`_ZSt(7getline|ls|rs)Ic.*NSt7__cxx1112basic_string.*`, line(inspected, stringIn)},
		{`_ZNSi7getlineEPcl.*`, line(inspected, func(c call) int64 { return *at[int64](c.args[0] + wordBytes) })},
		{`_ZNSo3putEc|_ZNSi(3get|4peek)E.*|_ZSt(ls|rs)I.*`, line(0, one)},
		{`_ZNSo5writeEPKcl`, block(false)},
		{`_ZNSi4readEPcl`, block(true)},
		{`_ZNSt1[34]basic_(filebuf|[io]?fstream)Ic.*(4open|C[12])E(PKc|RKNSt7__cxx11).*`, price{fileIO, 0, opensFile}},
		{`_ZNSo5flushEv|_ZSt(4endl|5flush)Ic.*|_ZNSolsEPFRSoS_E|_ZNS[io]5seek[gp].*|_ZNSt1[34]basic_.*5closeEv`,
			price{fileIO, 0, callsSystem}},
		{`_ZNSt7__cxx111[89]basic_[io]?stringstreamIc.*C[12]E.*|_ZNSt9basic_iosIc.*4initE.*`,
			converts(text{Statements: 1})},
		{`_ZSt(8to|10from)_chars.*`, converts(text{Reals: 0.25})}, // exact, but without long arithmetic
	}
}

// The types of gfortran's array descriptors.
const (
	fortranInteger = iota + 1
	fortranLogical
	fortranReal
	fortranComplex
	fortranDerived
	fortranCharacter
)

// isFormatted reads the flags of a Fortran I/O statement, which is the first argument of all its calls.
func (c call) isFormatted() bool {
	const listDirected, hasFormat, namelist = 1 << 7, 1 << 12, 1 << 15
	return read[uint32](c, 0)&(listDirected|hasFormat|namelist) != 0
}

// items charges for n items of a Fortran I/O list, each of that type and size.
func (c call) items(kind int8, n, size int64) {
	if !c.isFormatted() {
		short(2)(c)
		c.transfers(n * size)
		return
	}
	t := text{Statements: float64(n) / 2} // each finds its place in the format
	switch kind {
	case fortranReal:
		t.Reals = float64(n)
	case fortranComplex:
		t.Reals = 2 * float64(n)
	case fortranInteger, fortranLogical:
		t.Integers = float64(n)
	default:
		t.Bytes = n * size
	}
	c.fields(t)
}

// fortranIO is one family, since the same functions serve formatted and unformatted statements.
const fortranIO = "Fortran I/O"

func fortranInputOutput() []rule {
	item := func(kind int8, parts int64) price {
		return price{fortranIO, inspected, func(c call) { c.items(kind, 1, parts*c.integer(2)) }}
	}
	const transfer = `_gfortran_transfer_`
	return []rule{
		{`_gfortran_st_(read|write)`, price{fortranIO, inspected, func(c call) {
			statements := 1.0
			if c.isFormatted() {
				statements = 4 // it finds a unit, parses a format and ends a record
			}
			c.formats(text{Statements: statements})
		}}},
		{transfer + `(integer|logical|unsigned).*`, item(fortranInteger, 1)},
		{transfer + `real.*`, item(fortranReal, 1)},
		{transfer + `complex.*`, item(fortranComplex, 2)},
		{transfer + `character.*`, item(fortranCharacter, 1)},
		{transfer + `array.*`, price{fortranIO, inspected, func(c call) {
			a := c.array(1)
			a.id = 0 // the race check is told by itemTouches
			c.items(read[descriptor](c, 1).kind, a.elements(), a.size)
			c.walk(a, loadElements, false)
		}}},
		{`_gfortran_st_set_nml_var`, price{fortranIO, 0, func(c call) { c.fields(text{Statements: 1, Reals: 1}) }}},
		{`_gfortran_(st_(open|inquire)|system(_sub)?|execute_command_line.*)`, price{fortranIO, 0, opensFile}},
		{`_gfortran_(st_(close|flush|rewind|backspace|endfile)|flush_i\d)`, price{fortranIO, 0, callsSystem}},
		{`_gfortran_st_.*`, price{fortranIO, 0, short(2)}},
	}
}
