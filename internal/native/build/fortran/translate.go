// Package fortran turns the vector types and the align attribute of the vendor's
// Fortran into what gfortran takes. Every statement stays on its lines.
package fortran

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Source is a file, already preprocessed if it is to be.
type Source struct {
	Path, Text string
	Folders    Folders
	Fixed      bool
	Columns    int // of the fixed form; 0 for no limit
	// Lanes is 4 if the file is for the MPE alone, 8 if it is for CPEs alone, and otherwise 0.
	Lanes int
}

// Translation is what to compile in its place, with no limit on the length of lines.
type Translation struct {
	Text    string
	Lanes   int      // of the vectors whose module it uses, or 0
	Aligned []string // arrays, each as name:bytes
}

var (
	// These match outlines.
	unitStart = regexp.MustCompile(`^((program|module)\s+\w+|submodule\s*\(\s*\)\s*\w+|block\s*data(\s+\w+)?)$|` +
		`^[\w\s*()]*\b(subroutine\s+\w+|function\s+\w+\s*\()`)
	unitEnd        = regexp.MustCompile(`^end\s*(((sub)?module|program|subroutine|function|block\s*data)(\s+\w+)?)?$`)
	interfaceStart = regexp.MustCompile(`^(abstract\s+)?interface(\s+\w+\s*(\(\s*\))?)?$`)
	interfaceEnd   = regexp.MustCompile(`^end\s*interface\b[^=]*$`)
	hasOwnLists    = regexp.MustCompile(`^(format|equivalence)\s*\([^=]*$`)
	loopControl    = regexp.MustCompile(`[^=<>/]=[^=]`)

	vectorType = regexp.MustCompile(`^((?:(?:pure|impure|elemental|recursive)\s+)*)` +
		`v(4|8|32)real\b\s*(?:\(\s*(?:kind\s*=)?([^()]*)\)|\*\s*(\d+))?(\s*[,:a-z])`)
	aligned    = regexp.MustCompile(`,\s*align\s*\(([^()]*)\)`)
	entityName = regexp.MustCompile(`\w+`)
	listStart  = regexp.MustCompile(`[-+*/=<>,.(]\s*$`)
)

// translator holds the edits of a text: what stands in place of some of its bytes.
type translator struct {
	Translation
	edits             map[int]string
	units, interfaces int // that are open
}

// Translate gives an error with its place for what cannot be served.
func Translate(source Source) (Translation, error) {
	var expanded strings.Builder
	// Under -fpreprocessed gfortran takes the name from the first line, and garbles the second unless it is a marker.
	expanded.WriteString((&position{source.Path, 1}).marker())
	source.expand(&expanded, source.Path, source.Text, 0)
	t := translator{Translation: Translation{Text: expanded.String()}, edits: map[int]string{}}
	statements := statementsOf(t.Text, source.Fixed)
	if slices.ContainsFunc(statements, func(s statement) bool { return vectorWords.MatchString(s.code) }) {
		t.Lanes = cmp.Or(source.Lanes, declaredLanes(statements))
	}
	for _, s := range statements {
		if err := t.translate(s); err != nil {
			var p position
			for line := range strings.Lines(t.Text[:s.at[0]+1]) {
				p.pass(line)
			}
			return Translation{}, fmt.Errorf("%s:%d: %w", p.file, p.line-1, err)
		}
	}
	var text strings.Builder
	for i := range len(t.Text) {
		text.WriteString(t.textAt(i))
	}
	t.Text = text.String()
	return t.Translation, nil
}

// declaredLanes is for a file that may be for either side.
func declaredLanes(statements []statement) int {
	for _, s := range statements {
		if m := vectorType.FindStringSubmatch(s.code); m != nil && m[2] == "8" {
			return 8
		}
	}
	return 4
}

func (t *translator) textAt(offset int) string {
	return cmp.Or(t.edits[offset], t.Text[offset:offset+1])
}

func (t *translator) insert(s statement, before int, text string) {
	t.edits[s.at[before]] = text + t.textAt(s.at[before])
}

func (t *translator) replace(s statement, from, to int, text string) {
	for _, offset := range s.at[from:to] {
		t.edits[offset] = " "
	}
	t.insert(s, from, text)
}

func (t *translator) translate(s statement) error {
	if err := t.readAlignment(s); err != nil || t.Lanes == 0 {
		return err
	}
	if m := vectorType.FindStringSubmatchIndex(s.code); m != nil {
		if err := t.declare(s, m); err != nil {
			return err
		}
	} else {
		t.callForLists(s)
	}
	t.useModule(s)
	return nil
}

// entities are the ranges of what a declaration declares after its "::".
func entities(s statement) (ranges [][2]int) {
	before, list, found := strings.Cut(outline(s.code), "::")
	if !found {
		return nil
	}
	start := len(before) + len("::")
	for entity := range strings.SplitSeq(list, ",") {
		ranges, start = append(ranges, [2]int{start, start + len(entity)}), start+len(entity)+1
	}
	return ranges
}

func (t *translator) readAlignment(s statement) error {
	const largest = 1 << 12
	m := aligned.FindStringSubmatchIndex(s.code)
	if m == nil || outline(s.code)[m[0]] != ',' || strings.Index(outline(s.code), "::") < m[1] {
		return nil
	}
	bytes, _ := strconv.Atoi(strings.TrimSpace(s.code[m[2]:m[3]]))
	if bytes < 1 || bytes > largest || bytes&(bytes-1) != 0 {
		return fmt.Errorf("give align a power of two up to %d, in digits, such as align(64)", largest)
	}
	t.replace(s, m[0], m[1], "")
	for _, e := range entities(s) {
		t.Aligned = append(t.Aligned, fmt.Sprintf("%s:%d", entityName.FindString(s.code[e[0]:e[1]]), bytes))
	}
	return nil
}

// declare takes the matches of vectorType.
func (t *translator) declare(s statement, m []int) error {
	group := func(n int) string { return strings.TrimSpace(s.code[max(0, m[2*n]):max(0, m[2*n+1])]) }
	var v vector
	v.lanes, _ = strconv.Atoi(group(2))
	v.kind, _ = strconv.Atoi(group(3) + group(4))
	switch {
	case v.lanes == 32:
		return errors.New("swrun has no v32real, since gfortran has no halves; use float16v32 in a C file")
	case v.kind != 4 && v.kind != 8:
		return fmt.Errorf("give v%dreal its kind in digits, as (kind=4) or (kind=8)", v.lanes)
	case v.lanes != t.Lanes:
		return errors.New("v4real is the MPE's vector, and v8real is a CPE's")
	}
	t.replace(s, m[3], m[10], v.declaration())
	for _, e := range entities(s) {
		if equals := strings.Index(outline(s.code)[e[0]:e[1]], "="); equals >= 0 {
			t.initialise(s, e[0]+equals+1, e[1], v)
		}
	}
	return nil
}

// initialise makes a structure constructor of an initial value, unless that is a pointer's.
func (t *translator) initialise(s statement, from, to int, v vector) {
	value := strings.TrimSpace(s.code[from:to])
	switch {
	case value == "" || value[0] == '>':
	case isList(value):
		t.insert(s, from, v.name())
	default:
		t.replace(s, from, to, v.name()+"("+strings.Repeat(value+",", v.lanes-1)+value+")")
	}
}

// isList reports whether code begins with the 4 or 8 lanes of a vector, in parentheses.
func isList(code string) bool {
	if code[0] != '(' {
		return false
	}
	items := outline(bracketed(code))
	count := strings.Count(items, ",") + 1
	return (count == 4 || count == 8) && items[0] != '/' && !loopControl.MatchString(items)
}

func (t *translator) callForLists(s statement) {
	if hasOwnLists.MatchString(outline(s.code)) {
		return
	}
	for i := range len(s.code) {
		if isList(s.code[i:]) && listStart.MatchString(s.code[:i]) {
			t.insert(s, i, listFunction)
		}
	}
}

// useModule serves each scope that has no host to take the module from.
func (t *translator) useModule(s statement) {
	switch code := outline(s.code); {
	case unitEnd.MatchString(code):
		t.units--
	case unitStart.MatchString(code):
		if last := s.at[len(s.at)-1]; t.units == 0 || t.interfaces > 0 {
			t.edits[last] = t.textAt(last) + "; use " + ModuleName(t.Lanes)
		}
		t.units++
	case t.units == 0: // a main program needs no first statement
		t.insert(s, 0, "use "+ModuleName(t.Lanes)+"; ")
		t.units++
		t.useModule(s)
	case interfaceStart.MatchString(code):
		t.interfaces++
	case interfaceEnd.MatchString(code):
		t.interfaces--
	}
}
