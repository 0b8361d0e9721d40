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

// Rules are those in which the chips differ.
type Rules struct {
	// KeepsKinds forbids assignments between vectors of floats and of integers, but for those that convert by value.
	KeepsKinds bool
}

// Mend returns preprocessed C with the casts that it needs, on the same lines as before.
// It returns "" if none is needed. Any other mistake is left for the compiler to report.
func Mend(text string, rules Rules, check Check) (string, error) {
	mended := ""
	for range mostRounds {
		s := parse(cmp.Or(mended, text))
		diagnostics, err := check(s.oneALine())
		if err != nil {
			return "", err
		}
		var edits []edit
		for _, r := range rejections(diagnostics) {
			edits = append(edits, s.answer(r, rules)...)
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
	callPattern     = regexp.MustCompile(`^this operator on vectors needs -msimd, which makes it a call of (\w+)`)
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

func (t cType) isReal() bool {
	return strings.HasSuffix(string(t), "double") || strings.HasSuffix(string(t), "float") ||
		strings.HasSuffix(string(t), "_Float16")
}

// allow reports whether one vector, or a scalar, may stand for another with no cast.
func (r Rules) allow(to, from cType) bool {
	const int512 = "__vector(8) long int"
	return !r.KeepsKinds || to.cast() == "" || from.cast() == "" || to.isReal() == from.isReal() ||
		strings.HasSuffix(string(to), int512) && strings.HasSuffix(string(from), "(8) double") ||
		strings.HasSuffix(string(from), int512) && strings.Contains(string(to), "(8)")
}

// answer is the edits that remove an error, if it is for want of a conversion or a call.
func (s *source) answer(r rejection, rules Rules) []edit {
	first, second := twoTypes(r.message)
	begins := func(prefix string) bool { return strings.HasPrefix(r.message, prefix) }
	switch {
	case begins("incompatible types when assigning"), begins("incompatible types when initializing"):
		return s.convert(first, second, rules, r.token, comma)
	case begins("incompatible types when returning"):
		return s.convert(second, first, rules, s.returned(r.token), notBinary)
	case begins("conversion of scalar"):
		return s.castOperands(second, r.token)
	case begins("invalid operands to binary") && first.cast() != "" && second.cast() != "":
		if strings.HasSuffix(string(second), "double") && s.binding(r.token) != assignment {
			first, second = second, first
		}
		if !rules.allow(first, second) {
			return nil
		}
		return s.castOperands(first, r.token)
	}
	if match := callPattern.FindStringSubmatch(r.message); match != nil {
		return s.callInstead(match[1], r.token)
	}
	if match := argumentPattern.FindStringSubmatch(r.message); match != nil {
		n, _ := strconv.Atoi(match[1])
		expected, given := twoTypes(match[3])
		if strings.HasPrefix(match[2], "simd_") {
			rules = Rules{} // the vendor's may be macros that cast
		}
		return s.convert(expected, given, rules, s.argument(r.token, n, match[2]), comma)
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

// convert gives a scalar lane 0 of a vector, and casts anything that is to be a vector.
func (s *source) convert(to, from cType, rules Rules, first, level int) []edit {
	switch {
	case s.at(first) == "" || !rules.allow(to, from):
		return nil
	case to.cast() == "" && from.cast() != "":
		return around(first, s.end(first, level), "(", ")[0]")
	}
	return s.castValue(to, first, level)
}

func (s *source) castValue(to cType, from, level int) []edit {
	if to.cast() == "" || s.at(from) == "" {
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

// callInstead turns a binary operator into a call.
func (s *source) callInstead(function string, operator int) []edit {
	call, level := function+"(", s.binding(operator)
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
