// Package widen gives C the implicit conversions to vectors that the vendor's
// compiler has. GCC offers no hook for them, but it says where each is missing,
// and the plugin serves casts. So each operand that GCC rejects gets a cast.
package widen

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// mostRounds bounds how deeply conversions may nest. GCC rejects only the innermost each time.
const mostRounds = 64

// A Check returns GCC's plain diagnostics, in English, for preprocessed C.
type Check func(text string) (diagnostics string, err error)

// Mend returns preprocessed C with the casts that it needs, on the same lines as before.
// It returns "" if none is needed. Any other mistake is left for the compiler to report.
func Mend(text string, check Check) (string, error) {
	mended := ""
	for range mostRounds {
		s := parse(cmp.Or(mended, text))
		diagnostics, err := check(s.oneALine())
		if err != nil {
			return "", err
		}
		var edits []edit
		for _, r := range rejections(diagnostics) {
			edits = append(edits, s.answer(r)...)
		}
		if len(edits) == 0 {
			break
		}
		s.apply(edits)
		mended = s.String()
	}
	return mended, nil
}

// rejection is an error at a token, with the notes that follow it.
type rejection struct {
	token   int
	message string
}

var (
	errorPattern = regexp.MustCompile(`(?m)^[^\n]*?:(\d+):(?:\d+:)? error: (.*(?:\n.*: note: .*)*)`)
	// typePattern matches a quoted type, and gives what it is at bottom.
	typePattern     = regexp.MustCompile(`(?:'[^']*' \{aka )?'([^']*)'`)
	vectorPattern   = regexp.MustCompile(`__vector\((\d+)\) ([\w ]+)$`)
	argumentPattern = regexp.MustCompile(`^incompatible type for argument (\d+) of '(.*)'(?s:.*)note: expected (.*)`)
	notArithmetic   = regexp.MustCompile(`[*\[]|\b(struct|union|void)\b`)
)

func rejections(diagnostics string) (all []rejection) {
	for _, match := range errorPattern.FindAllStringSubmatch(diagnostics, -1) {
		line, _ := strconv.Atoi(match[1])
		all = append(all, rejection{line - 1, match[2]})
	}
	return all
}

// cType is a type as GCC prints it.
type cType string

// twoTypes reads the first two types of a message, if both are numbers or vectors.
func twoTypes(message string) (first, second cType) {
	found := typePattern.FindAllStringSubmatch(message, 2)
	if len(found) < 2 || notArithmetic.MatchString(found[0][1]+" "+found[1][1]) {
		return "", ""
	}
	return cType(found[0][1]), cType(found[1][1])
}

// cast is a cast to the type, or "" if that is no vector.
func (t cType) cast() string {
	match := vectorPattern.FindStringSubmatch(string(t))
	if match == nil {
		return ""
	}
	return fmt.Sprintf("(%s __attribute__((__vector_size__(%s * sizeof(%[1]s)))))", match[2], match[1])
}

// answer is the edits that remove an error, if it is for want of a conversion.
func (s *source) answer(r rejection) []edit {
	first, second := twoTypes(r.message)
	begins := func(prefix string) bool { return strings.HasPrefix(r.message, prefix) }
	switch {
	case begins("incompatible types when assigning"), begins("incompatible types when initializing"):
		return s.castValue(first, r.token, comma)
	case begins("incompatible types when returning"):
		return s.castValue(second, s.returned(r.token), notBinary)
	case begins("conversion of scalar"):
		return s.castOperands(second, r.token)
	case begins("invalid operands to binary") && first.cast() != "" && second.cast() != "":
		if strings.HasSuffix(string(second), "double") && s.binding(r.token) != assignment {
			first = second
		}
		return s.castOperands(first, r.token)
	case begins("a shift of a whole"):
		return s.shiftWhole(r.token)
	}
	if match := argumentPattern.FindStringSubmatch(r.message); match != nil {
		n, _ := strconv.Atoi(match[1])
		expected, _ := twoTypes(match[3])
		return s.castValue(expected, s.argument(r.token, n, match[2]), comma)
	}
	return nil
}

// edit puts text around the tokens from first to before end, and perhaps in place of an operator among them.
type edit struct {
	first, end    int
	before, after string
	operator      int
	instead       string
}

func around(first, end int, before, after string) []edit {
	return []edit{{first: first, end: end, before: before, after: after}}
}

func (s *source) castValue(to cType, from, level int) []edit {
	if to.cast() == "" || from < 0 || s.at(from) == "" {
		return nil
	}
	return around(from, s.end(from, level), to.cast()+"(", ")")
}

func (s *source) castOperands(to cType, operator int) []edit {
	level := s.binding(operator)
	switch {
	case level == notBinary || to.cast() == "":
		return nil
	case level == assignment:
		return s.castValue(to, operator+1, comma)
	}
	return append(s.castValue(to, operator+1, level),
		around(s.start(operator-1, level-1), operator, to.cast()+"(", ")")...)
}

// shiftWhole turns a shift of an int256 or int512 into a call.
func (s *source) shiftWhole(operator int) []edit {
	call, level := "swrun_shift_left(", s.binding(operator)
	if strings.HasPrefix(s.at(operator), ">>") {
		call = "swrun_shift_right("
	}
	switch level {
	case notBinary:
		return nil
	case assignment:
		return []edit{{
			s.start(operator-1, conditional), s.end(operator+1, comma), "({ __auto_type swrun_shifted = &(", "); })",
			operator, "); *swrun_shifted = " + call + "*swrun_shifted,",
		}}
	}
	return []edit{{s.start(operator-1, level-1), s.end(operator+1, level), call, ")", operator, ","}}
}

func (s *source) apply(edits []edit) {
	// Inner edits come first.
	slices.SortStableFunc(edits, func(a, b edit) int { return (a.end - a.first) - (b.end - b.first) })
	for _, e := range edits {
		if e.instead != "" {
			s.tokens[e.operator].text = e.instead
		}
		s.tokens[e.first].text = " " + e.before + s.tokens[e.first].text
		s.tokens[e.end-1].text += e.after
	}
}
