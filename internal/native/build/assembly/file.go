// Package assembly turns a file of Sunway assembly into C: each routine becomes a function around one asm statement,
// which the plugin translates as it does any other, and the data goes to the host's assembler.
package assembly

import (
	"regexp"
	"slices"
	"strings"
)

// file is a file's statements, sorted by what they are for.
type file struct {
	code     []statement
	data     []string // in the host assembler's words
	settings []statement
	global   map[string]bool
	inData   map[string]bool // the labels there
}

type section int

const (
	codeSection section = iota
	dataSection
	ldmSection
	unusedSection
)

var (
	codeName   = regexp.MustCompile(`^\.text`)
	ldmName    = regexp.MustCompile(`^\.(tdata|tbss|ldm)`)
	unusedName = regexp.MustCompile(`^\.(debug|eh_frame|note|comment|mdebug)`)
	assignment = regexp.MustCompile(`^(?:\.(?:set|equ)\s+([\w.$]+)\s*,|([\w.$]+)\s*=)`)
	cName      = regexp.MustCompile(`^[A-Za-z_]\w*$`)
)

// hostDirectives are the host's names for directives that it spells, or means, otherwise.
var hostDirectives = map[string]string{".align": ".p2align", ".s_floating": ".float", ".t_floating": ".double"}

// ToC gives the C for a file's text, or "" if the file has no instruction.
func ToC(path, text string) (string, error) {
	statements, err := expandMacros(split(path, text))
	if err != nil {
		return "", err
	}
	f := file{global: map[string]bool{}, inData: map[string]bool{}}
	if !slices.ContainsFunc(statements, isInstruction) {
		return "", nil
	}
	if err := f.sort(statements); err != nil {
		return "", err
	}
	return f.write()
}

func isInstruction(s statement) bool {
	_, isLabel := s.label()
	return !isLabel && s.text[0] != '.' && !assignment.MatchString(s.text)
}

func (f *file) sort(statements []statement) error {
	present, previous := codeSection, codeSection
	for _, s := range statements {
		word, rest := s.parts()
		label, isLabel := s.label()
		switch {
		case isLabel && present == ldmSection:
			return s.errorf("swrun cannot place %s in LDM from assembly; define it in C, as __thread_local", label)
		case isLabel:
		case word == ".globl", word == ".global", word == ".weak":
			for _, symbol := range name.FindAllString(rest, -1) {
				f.global[symbol] = true
			}
			continue
		case word == ".previous", word == ".popsection":
			present, previous = previous, present
			continue
		case slices.Contains([]string{".section", ".pushsection"}, word):
			present, previous = f.enter(strings.Trim(separator.Split(rest, 2)[0], `"`)), present
			continue
		case slices.Contains([]string{".text", ".text1", ".data", ".bss", ".rodata", ".rdata", ".sdata"}, word):
			present, previous = f.enter(word), present
			continue
		case word == ".comm", word == ".lcomm":
			f.inData[name.FindString(rest)] = true
			f.data = append(f.data, s.text)
			continue
		case assignment.MatchString(s.text):
			f.settings = append(f.settings, s)
		}
		if err := f.add(s, present); err != nil {
			return err
		}
	}
	return nil
}

// enter gives the kind of a section. All data is writable and initialised, which suits any.
func (f *file) enter(name string) section {
	switch {
	case codeName.MatchString(name):
		return codeSection
	case ldmName.MatchString(name):
		return ldmSection
	case unusedName.MatchString(name):
		return unusedSection
	}
	f.data = append(f.data, `.section .data`+name+`, "aw", @progbits`)
	return dataSection
}

func (f *file) add(s statement, to section) error {
	word, rest := s.parts()
	label, isLabel := s.label()
	switch {
	case to == codeSection, assignment.MatchString(s.text):
		f.code = append(f.code, s)
	case isInstruction(s):
		return s.errorf("the instruction %q is not in a section of code", s.text)
	case to != dataSection, slices.Contains([]string{".set", ".arch", ".file", ".ident", ".loc"}, word):
	case isLabel:
		f.inData[label] = true
		f.data = append(f.data, s.text)
	case hostDirectives[word] != "":
		f.data = append(f.data, hostDirectives[word]+" "+rest)
	default:
		f.data = append(f.data, s.text)
	}
	return nil
}
