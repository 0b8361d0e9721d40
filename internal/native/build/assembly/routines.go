package assembly

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// piece is the code from one global label, or .ent, to the next.
type piece struct {
	statements []statement
	labels     []string
}

var (
	neverGoesOn = regexp.MustCompile(`^(?i:ret|br|jmp)\b`)
	callsLast   = regexp.MustCompile(`^(?i:bsr|jsr|call|jmp)\b.*?([\w.$]+)\s*(!.*)?$`)
	// relocated matches a symbol whose address an instruction takes, and how.
	relocated  = regexp.MustCompile(`^\w+\s*[^,]+,\s*([A-Za-z_.$][\w.$]*)[^!]*(?:!(\w+).*)?$`)
	localLabel = regexp.MustCompile(`^\.L`)
)

func (f *file) pieces() []piece {
	pieces := []piece{{}}
	for _, s := range f.code {
		word, _ := s.parts()
		label, isLabel := s.label()
		last := &pieces[len(pieces)-1]
		if (isLabel && f.global[label] || word == ".ent") && slices.ContainsFunc(last.statements, isInstruction) {
			pieces = append(pieces, piece{})
			last = &pieces[len(pieces)-1]
		}
		last.statements = append(last.statements, s)
		if isLabel {
			last.labels = append(last.labels, label)
		}
	}
	return pieces
}

// reach marks a piece, and those that it can run into, branch to or call.
func reach(pieces []piece, from int, reached []bool) {
	if from == len(pieces) || reached[from] {
		return
	}
	reached[from] = true
	goesOn, mentioned := true, map[string]bool{}
	for _, s := range pieces[from].statements {
		if isInstruction(s) {
			goesOn = !neverGoesOn.MatchString(s.text)
			for _, word := range name.FindAllString(s.text, -1) {
				mentioned[word] = !strings.ContainsAny(word[:1], "0123456789")
			}
		}
	}
	for i, p := range pieces {
		if goesOn && i == from+1 || slices.ContainsFunc(p.labels, func(label string) bool { return mentioned[label] }) {
			reach(pieces, i, reached)
		}
	}
}

func (f *file) write() (string, error) {
	var c strings.Builder
	c.WriteString("#include <swrun_assembly.h>\n")
	f.writeData(&c)
	pieces, symbols, routines := f.pieces(), map[string]string{}, 0
	for i, p := range pieces {
		for _, s := range p.statements {
			label, isLabel := s.label()
			if !isLabel || !f.global[label] {
				continue
			}
			if !cName.MatchString(label) {
				return "", s.errorf("the routine %s needs a name that C could give it", label)
			}
			reached := make([]bool, len(pieces))
			reach(pieces, i, reached)
			r := routine{file: f, entry: s, symbols: symbols, c: &c}
			r.write(pieces, reached)
			routines++
		}
	}
	if first := slices.IndexFunc(f.code, isInstruction); routines == 0 {
		s := f.code[first]
		return "", s.errorf("nothing can reach the instruction %q; name its routine with .globl", s.text)
	}
	return c.String(), nil
}

func (f *file) writeData(c *strings.Builder) {
	lines := []string{".pushsection .data"}
	for _, s := range f.settings {
		if !strings.Contains(s.text, "$") { // the name of a register means nothing to the host
			lines = append(lines, s.text)
		}
	}
	lines = append(lines, f.data...)
	for _, symbol := range slices.Sorted(maps.Keys(f.inData)) {
		if f.global[symbol] {
			lines = append(lines, ".globl "+symbol)
		}
	}
	if len(f.inData) > 0 {
		fmt.Fprintf(c, "__asm__(%s);\n", quote(strings.Join(append(lines, ".popsection"), "\n")))
	}
}

// routine is one that is being written.
type routine struct {
	*file
	entry    statement
	symbols  map[string]string // the C expression for each address that the file has declared
	operands []string
	c        *strings.Builder
}

func (r *routine) write(pieces []piece, reached []bool) {
	var statements []statement
	for i, p := range pieces {
		for _, s := range p.statements {
			if reached[i] || assignment.MatchString(s.text) {
				statements = append(statements, s)
			}
		}
	}
	label, _ := r.entry.label()
	if slices.ContainsFunc(statements[:slices.Index(statements, r.entry)], isInstruction) {
		statements = slices.Insert(statements, 0, statement{r.entry.file, r.entry.line, "br " + label})
	}
	var text strings.Builder
	for _, s := range statements {
		fmt.Fprintf(&text, "# %d \"%s\"\n%s\n", s.line, s.file, r.withOperand(s))
	}
	fmt.Fprintf(r.c, "#line %d %s\nSWRUN_ROUTINE(%s, %s, ", r.entry.line, quote(r.entry.file),
		strings.TrimPrefix(label, "slave_"), quote(text.String()))
	for _, operand := range r.operands {
		fmt.Fprintf(r.c, `, "r"(%s)`, operand)
	}
	r.c.WriteString(")\n")
}

// withOperand puts an operand of the asm statement in the place of a symbol whose address is taken.
func (r *routine) withOperand(s statement) string {
	at := relocated.FindStringSubmatchIndex(s.text)
	if at == nil || !isInstruction(s) {
		return s.text
	}
	symbol, relocation := s.text[at[2]:at[3]], ""
	if at[4] >= 0 {
		relocation = s.text[at[4]:at[5]]
	}
	isSetting := func(s statement) bool { return slices.Contains(assignment.FindStringSubmatch(s.text)[1:], symbol) }
	if symbol[0] == '$' && !r.inData[symbol] || slices.ContainsFunc(r.settings, isSetting) ||
		!r.inData[symbol] && (relocation == "" || strings.HasPrefix(relocation, "lituse")) {
		return s.text
	}
	address := r.declare(symbol, strings.Contains(relocation, "tprel"))
	if !slices.Contains(r.operands, address) {
		r.operands = append(r.operands, address)
	}
	return s.text[:at[2]] + "%" + strconv.Itoa(1+slices.Index(r.operands, address)) + s.text[at[3]:]
}

// declare gives C's name for a symbol's address. That of a function is not needed, since calls name it.
func (r *routine) declare(symbol string, inLDM bool) string {
	if address, known := r.symbols[symbol]; known {
		return address
	}
	isCall := func(s statement) bool {
		found := callsLast.FindStringSubmatch(s.text)
		return found != nil && found[1] == symbol
	}
	address, attributes := "swrun_symbol"+strconv.Itoa(len(r.symbols)), ""
	switch {
	case slices.ContainsFunc(r.code, isCall):
		return "0L"
	case inLDM:
		attributes = `swrun_place("ldm")`
	case r.inData[symbol] && !r.global[symbol]:
		attributes = `visibility("hidden")`
	case symbol[0] == '.' && !localLabel.MatchString(symbol): // the start of a section
		symbol, attributes = ".data"+symbol, `visibility("hidden")`
	}
	fmt.Fprintf(r.c, "extern char %s[] __asm__(%s) __attribute__((%s));\n", address, quote(symbol), attributes)
	r.symbols[symbol] = address
	return address
}

// quote writes a string of C.
func quote(text string) string {
	var c strings.Builder
	for _, b := range []byte(text) {
		if b < ' ' || b > '~' || strings.IndexByte(`"\?`, b) >= 0 {
			fmt.Fprintf(&c, `\%03o`, b)
		} else {
			c.WriteByte(b)
		}
	}
	return `"` + c.String() + `"`
}
