// Package verdict says of each loop of a compiled program whether its trips can run at the same time.
//
// The plugin lists each function as a graph of values, and has it trace every
// access. The trace shows the dependences of one run. The listing gives the
// clauses, and says whether another input could have shown more.
// See docs/reference/verdicts.md for the rules.
package verdict

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/swrun/swrun/record"
)

// A record of the trace begins with a key: its function's first key, plus the number of its stretch.
const stretchBits = 24

// function is a listing, as the plugin writes it. Nodes, variables and blocks count from 1.
type function struct {
	Name, File, Language string
	Line                 int
	System               bool // it is in a system header
	Variables            []variable
	Nodes                []node
	// Blocks has each after all that lead to it, other than round a loop.
	Blocks    []block
	Stretches []stretch `json:"records"`

	identity
	loops []*loop // the outer ones first
	sites int     // the accesses and allocations in its records
}

type variable struct {
	// Name is empty for the compiler's own, whose Role is its word for them.
	Name, Role string
	// Key is the same in every function that can name it, and empty for a local.
	Key          string
	Line, Column int
	Bytes        int64
	Register     bool
	Scalar       bool
	// Nested says that its scope may lie in a loop, and Unshared that no other function uses it in spite of its Key.
	Nested, Unshared bool
	// Whole marks a pointer that stands for what it points to, as a dummy argument does.
	Whole         bool
	Threadprivate bool
}

// node is a value or an effect. Most ops have GCC's names. These do not:
//
//	constant, parameter, undefined   Const is the value, or the parameter's number
//	variable, literal, text          the address of Variable, of the integer Const, of another constant
//	load, store                      Const bytes at the first argument; a Range has its size as the second
//	call, pure, alloca, malloc       Name is the symbol; a pure call touches no memory
//	if, switch, return, phi, copy    an if compares its arguments by Name
//	opaque                           something that cannot be followed, which Name describes
type node struct {
	Op       string `json:"k"`
	Args     []int  `json:"a"`
	Variable int    `json:"v"`
	Const    int64  `json:"c"`
	Type     string `json:"t"` // int, short, bool, pointer, real, or empty for an aggregate
	Name     string `json:"n"`
	File     string `json:"f"`
	Line     int    `json:"l"`
	Column   int    `json:"o"`
	// Of loads and stores. A Quiet one is not traced. Owns marks the data of an allocatable array.
	Quiet, Range, Owns, Stride bool

	block   int // 0 for a parameter or an undefined value
	uses    []int
	stretch int // that traces it, counted from 1
	site    int
}

type block struct {
	Nodes, From []int
	To          []int // where an if leads when it holds comes first
	// Header is that of the innermost loop around it. In a header, Outer is that of the next.
	Header, Outer int

	dominator int
	loop      *loop
	// share is the part of the function's calls that would reach it, if every branch were a fair coin.
	share float64
}

// stretch is a part of a block, up to a call. Its record has a word for each of Nodes, and two for a Range.
type stretch struct {
	Block, Call            int
	Nodes                  []int
	Enters, Heads, Returns bool

	function  *function
	loop      *loop
	number    int
	words     int // with the key
	firstSite int
	plain     bool // it has only loads and stores of fixed sizes
	doesIO    bool
}

// identity tells functions apart. Those compiled from the same text have the same source.
type identity struct{ unit, symbol, source string }

type listing struct {
	text *io.SectionReader // those of a large program take 100 MB, and most never run
	identity
	function *function // once it has been read
}

// catalog holds the listings of a program, and reads each when it is first needed.
type catalog struct {
	byKey    map[uint64]*listing
	bySymbol map[[2]string]*listing // and unit, which is empty for a public one
	bySource map[string][]*listing  // the instances of a template share a place
	isIO     func(symbol string) bool
}

func readCatalog(section *io.SectionReader, isIO func(string) bool) (*catalog, error) {
	c := &catalog{byKey: map[uint64]*listing{}, bySymbol: map[[2]string]*listing{}, isIO: isIO}
	c.bySource = map[string][]*listing{}
	lines := bufio.NewScanner(section)
	lines.Buffer(nil, math.MaxInt)
	for start := int64(0); lines.Scan(); start += int64(len(lines.Bytes())) + 1 {
		line := lines.Bytes()
		fields := bytes.SplitN(line, []byte("\t"), 6)
		key, err := strconv.ParseUint(string(fields[0]), 10, 64)
		if err != nil || len(fields) < 6 {
			return nil, fmt.Errorf("a listing begins with %.40q", line)
		}
		symbol, unit, source := string(fields[1]), string(fields[2]), string(fields[4])
		text := io.NewSectionReader(section, start+int64(len(line)-len(fields[5])), int64(len(fields[5])))
		l := cmp.Or(c.byKey[key], &listing{text: text, identity: identity{unit, symbol, source}})
		c.bySource[source] = append(c.bySource[source], l)
		c.byKey[key], c.bySymbol[[2]string{symbol, unit}] = l, l
		if len(fields[3]) > 0 {
			c.bySymbol[[2]string{symbol}] = l
		}
	}
	return c, lines.Err()
}

// callee is the function that a call in a unit names, or nil for a library's.
func (c *catalog) callee(unit, symbol string) *listing {
	return cmp.Or(c.bySymbol[[2]string{symbol, unit}], c.bySymbol[[2]string{symbol}])
}

// read returns nil if there is no such listing, or if it is damaged.
func (c *catalog) read(l *listing) *function {
	if l == nil {
		return nil
	}
	if l.function == nil {
		f, text := &function{identity: l.identity}, make([]byte, l.text.Size())
		if _, err := l.text.ReadAt(text, 0); err != nil || json.Unmarshal(text, f) != nil {
			return nil
		}
		f.Variables, f.Nodes = slices.Insert(f.Variables, 0, variable{}), slices.Insert(f.Nodes, 0, node{})
		f.Blocks = slices.Insert(f.Blocks, 0, block{})
		f.link()
		f.findLoops()
		c.layOut(f)
		l.function = f
	}
	return l.function
}

func (f *function) link() {
	for b := range f.Blocks {
		f.findDominator(b)
		for _, id := range f.Blocks[b].Nodes {
			f.Nodes[id].block = b
			for _, arg := range f.Nodes[id].Args {
				f.Nodes[arg].uses = append(f.Nodes[arg].uses, id)
			}
		}
	}
}

func (f *function) findDominator(b int) {
	dominator := 0
	for _, from := range f.Blocks[b].From {
		if dominator == 0 && from < b {
			dominator = from
		}
		for from < b && !f.dominates(dominator, from) {
			dominator = f.Blocks[dominator].dominator
		}
	}
	f.Blocks[b].dominator = dominator
}

func (c *catalog) layOut(f *function) {
	for i := range f.Stretches {
		s := &f.Stretches[i]
		s.function, s.loop, s.number, s.firstSite = f, f.Blocks[s.Block].loop, i, f.sites
		s.words, s.plain = 1+len(s.Nodes), s.Call == 0 && !s.Enters && !s.Returns
		for _, id := range s.Nodes {
			n := &f.Nodes[id]
			n.stretch, n.site = i+1, f.sites
			f.sites++
			if n.Range {
				s.words++
			}
			s.plain = s.plain && n.isAccess() && !n.Range
		}
		symbol := f.Nodes[s.Call].Name
		s.doesIO = s.Call != 0 && c.callee(f.unit, symbol) == nil && c.isIO(symbol)
	}
}

func (n *node) isAccess() bool { return n.Op == "load" || n.Op == "store" }

// isWord says that it can be a part of an address.
func (n *node) isWord() bool { return n.Type == "int" || n.Type == "pointer" }

func (f *function) place(id int) record.Place {
	n := &f.Nodes[id]
	return record.Place{File: cmp.Or(n.File, f.File), Line: n.Line}
}

func (f *function) variableOf(id int) *variable { return &f.Variables[f.Nodes[id].Variable] }

// keepsValue says that a node has the value of its argument.
func (f *function) keepsValue(id int) bool {
	switch n := &f.Nodes[id]; n.Op {
	case "copy", "paren_expr", "non_lvalue_expr":
		return true
	case "phi":
		return len(n.Args) == 1 && f.Blocks[n.block].Header != n.block
	case "nop_expr", "convert_expr":
		from := &f.Nodes[n.Args[0]]
		return n.Type == from.Type || n.isWord() && from.isWord()
	}
	return false
}

// origin looks past copies.
func (f *function) origin(id int) int {
	for f.keepsValue(id) {
		id = f.Nodes[id].Args[0]
	}
	return id
}

// same reports whether two nodes are written alike, so that they are equal unless memory changes between them.
func (f *function) same(a, b int) bool {
	budget := 500
	var same func(a, b int) bool
	same = func(a, b int) bool {
		a, b, budget = f.origin(a), f.origin(b), budget-1
		x, y := &f.Nodes[a], &f.Nodes[b]
		switch x.Op {
		case "phi", "call", "alloca", "malloc", "undefined", "text":
			return a == b
		case "variable":
			return y.Op == x.Op && x.Variable == y.Variable
		}
		return a == b || budget > 0 && x.Op == y.Op && x.Const == y.Const && x.Name == y.Name &&
			slices.EqualFunc(x.Args, y.Args, same)
	}
	return same(a, b)
}

// comparison is the operator and the operands that an if comes down to.
func (f *function) comparison(test int) (op string, left, right int) {
	n := &f.Nodes[test]
	first, second := &f.Nodes[f.origin(n.Args[0])], &f.Nodes[n.Args[1]]
	if n.Name == "ne_expr" && second.Op == "constant" && second.Const == 0 && isComparison(first.Op) {
		return first.Op, first.Args[0], first.Args[1]
	}
	return n.Name, n.Args[0], n.Args[1]
}

func isComparison(op string) bool {
	return slices.Contains([]string{"lt_expr", "le_expr", "gt_expr", "ge_expr", "eq_expr", "ne_expr"}, op)
}

// base follows an address to what it is an offset from, and says whether the offset is a variable.
func (f *function) base(address int) (base *node, indexed bool) {
	for {
		base = &f.Nodes[f.origin(address)]
		if base.Op != "pointer_plus_expr" {
			return base, indexed
		}
		address, indexed = base.Args[0], indexed || f.Nodes[base.Args[1]].Op != "constant"
	}
}

func (f *function) dominates(a, b int) bool {
	for b > a {
		b = f.Blocks[b].dominator
	}
	return a == b
}

// last is the node that ends a block, or 0.
func (f *function) last(b int) int {
	if nodes := f.Blocks[b].Nodes; len(nodes) > 0 {
		return nodes[len(nodes)-1]
	}
	return 0
}
