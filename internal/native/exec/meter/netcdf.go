package meter

import (
	"regexp"
	"unsafe"

	"github.com/swrun/swrun/internal/native/exec/loader"
)

const netCDFFamily = "NetCDF"

var (
	// netCDFSymbol parts a symbol of NetCDF into its interface and its function.
	netCDFSymbol = regexp.MustCompile(`^(nc|nf|__netcdf_MOD_nf90)_(\w+?)_?$`)
	// netCDFData parts a function that moves a variable's values into its direction and its form.
	netCDFData = regexp.MustCompile(`^(put|get)_var([1asm]?)(?:_(\dd_)?\w+)?$`)
	netCDFFile = regexp.MustCompile(`^_?(create|open|close|sync|enddef)`)
)

func netCDFPrice(symbol string) price {
	parts := netCDFSymbol.FindStringSubmatch(symbol)
	if parts == nil {
		return price{}
	}
	data := netCDFData.FindStringSubmatch(parts[2])
	switch {
	case data != nil:
		return price{netCDFFamily, inspected, netCDFAccess{
			language: parts[1], put: data[1] == "put", form: data[2], array: data[3] != "",
		}.charge}
	case netCDFFile.MatchString(parts[2]):
		return price{netCDFFamily, 0, opensFile}
	}
	return price{netCDFFamily, 0, func(c call) { c.spend(c.costs().NetCDFCycles) }}
}

// netCDFAccess is a function that reads or writes a variable.
type netCDFAccess struct {
	language string
	put      bool
	form     string // "" for the whole variable, "1" for one value, or the letter of a section
	array    bool   // Fortran 90 passes one
}

func (a netCDFAccess) charge(c call) {
	costs := c.costs()
	c.spend(costs.NetCDFCycles)
	if int32(c.result) != 0 {
		return
	}
	v := netCDFVariable{&c.program.netCDF, c.args[0], c.args[1]}
	if a.language != "nc" { // Fortran counts variables from 1
		v.file, v.id = uint64(read[int32](c, 0)), uint64(read[int32](c, 1)-1)
	}
	values := a.values(c, v)
	bytes := values * v.valueBytes()
	c.characters(values) // each is converted, or has its bytes swapped
	c.transfers(bytes)
	if !v.isDeflated() {
		return
	}
	const inflating = 0.2 // of the time that deflating takes
	cycles := float64(bytes) * costs.DeflateCycles
	if !a.put {
		cycles *= inflating
	}
	c.spend(cycles)
}

// values counts those that a call has moved.
func (a netCDFAccess) values(c call, v netCDFVariable) int64 {
	const counts = 3 // the argument that lists a section's lengths
	switch {
	case a.language == "nc" || a.language == "nf":
	case a.array && c.args[4] != 0 && c.array(4).host != 0: // its optional count
		n := int64(1)
		c.array(4).eachRun(func(host uint64, run dimension) {
			for i := range run.extent {
				n *= int64(*at[int32](host + uint64(i*run.stride)))
			}
		})
		return n
	case a.array:
		return c.array(2).elements()
	default:
		return 1
	}
	if a.form == "1" {
		return 1
	}
	n := int64(1)
	for i := range v.rank() {
		switch {
		case a.form == "" || c.args[counts] == 0:
			n *= v.length(i)
		case a.language == "nc":
			n *= *at[int64](c.args[counts] + 8*i)
		default:
			n *= int64(*at[int32](c.args[counts] + 4*i))
		}
	}
	return n
}

// netCDF asks the program's own copy of the library about its variables.
type netCDF struct {
	functions map[string]uint64
	answer    *[1024]int32 // as many as a variable can have dimensions
}

// ask calls a function with the given arguments and then the address of its answer, which it returns.
func (n *netCDF) ask(name string, args ...uint64) int32 {
	if n.functions == nil {
		n.functions, n.answer = map[string]uint64{}, new([1024]int32)
	}
	if _, known := n.functions[name]; !known {
		n.functions[name] = loader.Symbol(name)
	}
	n.answer[0], n.answer[1] = 0, 0
	if function := n.functions[name]; function != 0 {
		loader.Call(function, append(args, uint64(uintptr(unsafe.Pointer(n.answer))))...)
	}
	return n.answer[0]
}

type netCDFVariable struct {
	*netCDF
	file, id uint64
}

func (v netCDFVariable) rank() uint64 { return uint64(v.ask("nc_inq_varndims", v.file, v.id)) }

func (v netCDFVariable) length(dimension uint64) int64 {
	v.ask("nc_inq_vardimid", v.file, v.id)
	return int64(uint32(v.ask("nc_inq_dimlen", v.file, uint64(v.answer[dimension]))))
}

func (v netCDFVariable) valueBytes() int64 {
	kind := v.ask("nc_inq_vartype", v.file, v.id)
	return int64(v.ask("nc_inq_type", v.file, uint64(kind), 0))
}

func (v netCDFVariable) isDeflated() bool { return v.ask("nc_inq_var_deflate", v.file, v.id, 0) != 0 }
