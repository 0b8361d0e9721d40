package fortran

import (
	"fmt"
	"strings"
)

// ModuleName is that of the module with the vectors of 4 or 8 lanes.
func ModuleName(lanes int) string { return fmt.Sprint("swrun_vectors", lanes) }

const listFunction = "swrun_list"

type vector struct{ lanes, kind int }

func (v vector) name() string        { return fmt.Sprintf("swrun_v%dreal%d", v.lanes, v.kind) }
func (v vector) declaration() string { return "type(" + v.name() + ")" }
func (v vector) lane() string        { return fmt.Sprintf("real(%d)", v.kind) }

// A family is functions with one signature, each as NAME=OPERATION, or as vOPERATION.
// The signature has a letter for the result and each argument: a vector, a lane, an integer or an address.
type family struct {
	signature string
	lanes     int // of the only vectors that have it, or 0
	members   string
}

var (
	families = []family{
		{"vv", 0, "vsqrt"},
		{"vv", 8, "vfrec=rec vfrecp=rec vrsqrt"},
		{"vvv", 0, "vadd vsub vmul vdiv vcpys vcpysn vcpyse smax=max smin=min"},
		{"vvv", 0, "vfcmpeq=eq vfcmpne=ne vfcmplt=lt vfcmple=le vfcmpgt=gt vfcmpge=ge vfcmpun=un"},
		{"vvvv", 0, "vma vms vnma vnms vfseleq=seleq vfsellt=sellt vfselle=selle"},
		{"lv", 0, "reduc_plus=sum reduc_smax=largest reduc_smin=smallest"},
		{"vl", 0, "vcpyf=same"},
		{"lvi", 0, "vextf=extract"},
		{"vlvi", 0, "vinsf=insert"},
		{"vvva", 0, "vcon"},
		{"vvva", 8, "vshf"},
	}
	operators = [][2]string{
		{"+", "add"}, {"-", "sub"}, {"*", "mul"}, {"/", "div"},
		{"==", "eq"}, {"/=", "ne"}, {"<", "lt"}, {"<=", "le"}, {">", "gt"}, {">=", "ge"},
	}
	// shapes are those of memory: the element at which a vector starts, or a whole array.
	shapes = []string{"", "(*)", "(1,*)", "(1,1,*)"}
)

// Module is the source of that module. None of its procedures exists:
// the plugin turns a call of swrun_v_OPERATION_NUMBER into the instruction.
func Module(lanes int) string {
	var m module
	fmt.Fprintf(&m, "module %s\n", ModuleName(lanes))
	for _, v := range []vector{{lanes, 4}, {lanes, 8}} {
		fmt.Fprintf(&m, "type, bind(c) :: %s\n%s :: %s\nend type\n", v.name(), v.lane(), numbered("lane", v.lanes))
		m.addOperators(v)
		m.addFunctions(v)
		m.addAccesses(v)
	}
	return m.String() + "end module\n"
}

type module struct {
	strings.Builder
	procedures int
}

func numbered(stem string, count int) string {
	names := make([]string, count)
	for i := range names {
		names[i] = fmt.Sprint(stem, i)
	}
	return strings.Join(names, ", ")
}

// add takes what comes before the procedure's name, and for each argument its declaration with %s for its name.
func (m *module) add(generic, heading, operation string, arguments ...string) {
	m.procedures++
	fmt.Fprintf(m, "interface %s\n%s swrun_v_%s_%d(%s)\nimport\n",
		generic, heading, operation, m.procedures, numbered("x", len(arguments)))
	for i, declaration := range arguments {
		fmt.Fprintf(m, declaration+"\n", fmt.Sprint("x", i))
	}
	m.WriteString("end\nend interface\n")
}

func byValue(kind string) string { return kind + ", intent(in), value :: %s" }

// Not intent(out), which has gfortran clobber it before the other arguments are read.
func changed(kind string) string { return kind + ", intent(inout) :: %s" }

func (m *module) function(generic, operation, result string, arguments ...string) {
	declarations := make([]string, len(arguments))
	for i, kind := range arguments {
		declarations[i] = byValue(kind)
	}
	m.add(generic, "elemental "+result+" function", operation, declarations...)
}

func (m *module) addOperators(v vector) {
	own, others := v.declaration(), []string{"real(4)", "real(8)", "integer(4)"}
	if v.kind == 8 {
		others = append(others, vector{v.lanes, 4}.declaration())
	}
	for _, o := range operators {
		generic := "operator(" + o[0] + ")"
		m.function(generic, o[1], own, own, own)
		for _, other := range others {
			m.function(generic, o[1], own, own, other)
			m.function(generic, o[1], own, other, own)
		}
	}
	m.function("operator(+)", "same", own, own)
	m.function("operator(-)", "negate", own, own)
	for _, other := range others {
		m.add("assignment(=)", "elemental subroutine", "assign", changed(own), byValue(other))
		m.add("assignment(=)", "elemental subroutine", "assign", changed(other), byValue(own))
	}
}

func (m *module) addFunctions(v vector) {
	suffix := map[int]string{4: "s", 8: "d"}[v.kind]
	kinds := map[rune]string{'v': v.declaration(), 'l': v.lane(), 'i': "integer(4)", 'a': "integer(8)"}
	add := func(generic, operation, signature string) {
		var all []string
		for _, letter := range signature {
			all = append(all, kinds[letter])
		}
		m.function(generic, operation, all[0], all[1:]...)
	}
	for _, f := range families {
		if f.lanes != 0 && f.lanes != v.lanes {
			continue
		}
		for member := range strings.FieldsSeq(f.members) {
			name, operation, named := strings.Cut(member, "=")
			if !named {
				operation = name[1:]
			}
			add("simd_"+name+suffix, operation, f.signature)
		}
	}
	for n := 1; n < 4 && v.lanes == 4; n++ {
		add(fmt.Sprint("simd_vsll", suffix, n), fmt.Sprint("up", n), "vv")
		add(fmt.Sprint("simd_vsrl", suffix, n), fmt.Sprint("down", n), "vv")
	}
	add(listFunction, "list", "v"+strings.Repeat("l", v.lanes))
	if v.kind == 8 {
		add(listFunction, "list", "v"+strings.Repeat("i", v.lanes))
	}
}

func (m *module) addAccesses(v vector) {
	loads := [][2]string{{"load", "load"}, {"loadu", "loadu"}, {"load_u", "loaddown"}}
	if v.lanes == 4 { // a CPE has it only for halves
		loads = append(loads, [2]string{"loade", "loade"})
	}
	misaligned := map[int]string{4: "storedown", 8: "storeu"}[v.lanes] // the MPE rounds the address down
	stores := [][2]string{{"store", "store"}, {"storeu", misaligned}, {"store_u", misaligned}}
	for _, shape := range shapes {
		for _, load := range loads {
			m.add("simd_"+load[0], "pure subroutine", load[1],
				changed(v.declaration()), v.lane()+", intent(in) :: %s"+shape)
		}
		for _, store := range stores {
			m.add("simd_"+store[0], "pure subroutine", store[1], byValue(v.declaration()), changed(v.lane())+shape)
		}
	}
}
