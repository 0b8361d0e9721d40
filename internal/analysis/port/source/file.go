// Package source finds loops and routines in C, C++ and Fortran text, and writes
// directives there in the file's own style. Lines count from 1.
package source

import (
	"path/filepath"
	"slices"
	"strings"
)

const byteOrderMark = "\ufeff"

// File is the text of a source file.
type File struct {
	text    string
	lines   []string // without their endings
	fortran bool
	fixed   bool
	// statements holds the OpenMP directives, and in Fortran all other statements too.
	statements []statement
	// code is a C file's text with blanks for comments, literals and the preprocessor's lines.
	code   string
	starts []int // where each line begins in code
}

// statement is a Fortran statement or an OpenMP directive, with its lines joined.
type statement struct {
	first, last int
	label       string
	text        string // of a directive, what follows "omp"
	directive   bool
}

// Parse reads a file that the compiler is given by that name.
// The name of an included file may not tell its language, and then its text does.
func Parse(name, text string) *File {
	suffix := strings.ToLower(filepath.Ext(name))
	f := split(text)
	named := strings.HasPrefix(suffix, ".f")
	f.fortran = named || !strings.HasPrefix(suffix, ".c") && fortranEnd.MatchString(text)
	f.fixed = f.fortran && (!named || slices.Contains([]string{".f", ".for", ".ftn", ".fpp"}, suffix)) && !f.looksFree()
	f.scan()
	return f
}

// parseLike reads text that ends up in the other file, and so has its language and form.
func parseLike(other *File, text string) *File {
	f := split(text)
	f.fortran, f.fixed = other.fortran, other.fixed
	f.scan()
	return f
}

func split(text string) *File {
	f := &File{text: text}
	for line := range strings.Lines(strings.TrimPrefix(text, byteOrderMark)) {
		f.lines = append(f.lines, strings.TrimRight(line, "\r\n"))
	}
	return f
}

func (f *File) scan() {
	if f.fortran {
		f.scanFortran()
	} else {
		f.scanC()
	}
}

// Text is the file as it was read.
func (f *File) Text() string { return f.text }

func (f *File) line(n int) string {
	if n < 1 || n > len(f.lines) {
		return ""
	}
	return f.lines[n-1]
}

func indentOf(line string) string { return line[:len(line)-len(strings.TrimLeft(line, " \t"))] }

func withoutBlanks(text string) string { return strings.Join(strings.Fields(text), "") }

// is reports whether a directive begins with the words, which Fortran may run together.
func (s statement) is(words string) bool {
	return s.directive && strings.HasPrefix(strings.ToLower(withoutBlanks(s.text)), withoutBlanks(words))
}

// skeleton is the text in lower case, without blanks and with its parentheses emptied.
func (s statement) skeleton() string {
	var out strings.Builder
	depth := 0
	for _, c := range strings.ToLower(withoutBlanks(s.text)) {
		if c == ')' || c == ']' {
			depth--
		}
		if depth == 0 {
			out.WriteRune(c)
		}
		if c == '(' || c == '[' {
			depth++
		}
	}
	return out.String()
}

// words splits a directive into its keywords and clauses.
func words(text string) (all []string) {
	depth, apart := 0, true
	for _, c := range text {
		switch {
		case depth == 0 && strings.ContainsRune(" \t,", c):
			apart = true
			continue
		case len(all) == 0 || depth == 0 && apart && c != '(':
			all = append(all, "")
		}
		all[len(all)-1] += string(c)
		switch c {
		case '(':
			depth++
		case ')':
			depth--
		}
		apart = c == ')'
	}
	return all
}

// clauseOf takes a word of a directive apart.
func clauseOf(word string) (name, argument string) {
	name, argument, _ = strings.Cut(word, "(")
	return strings.ToLower(name), strings.TrimSpace(strings.TrimSuffix(argument, ")"))
}
