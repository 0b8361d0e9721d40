// Package alike compares what two runs of a program have written. Rounding,
// time stamps and timings are no differences.
package alike

import (
	"bufio"
	"fmt"
	"io"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

const (
	shownLines = 3
	shownBytes = 100

	// A sum in another order may differ by this much of itself, in single and in double precision.
	singleRounding, doubleRounding = 1e-4, 1e-8
	// doubleDigits is how many digits show that a number has double precision.
	doubleDigits = 12
	// noise is the size below which a number, such as a residual, is taken for rounding alone.
	noise = 1e-12
	// cancelled is the rounding that two sums leave in their relative difference, such as a drift of energy.
	cancelled = 1e-13
)

var (
	number = regexp.MustCompile(`[-+]?(?:\d+\.?\d*|\.\d+)(?:[eEdD][-+]?\d+)?`)
	stamp  = regexp.MustCompile(`\d{4}[-/]\d\d[-/]\d\d|\d?\d:\d\d:\d\d(?:\.\d+)?|` +
		`20\d\d[01]\d[0-3]\d[-_T ]+[0-2]\d[0-5]\d[0-5]\d(?:\.\d+)?`)
	// A timing is known by the words before it, or by its unit.
	timingName = regexp.MustCompile(`(?i)time(?:r|s|stamp)?(?:\b|_)|timing|elapsed|wall|cpu|clock|took|` +
		`seconds|cycles|flops?\b|bandwidth|throughput|mop/s|b/s|speedup|\bpid\b`)
	timingUnit = regexp.MustCompile(`(?i)^\s*[(\[]?(?:[mun]?s|[mu]?secs?|(?:milli|micro)?seconds?|cycles|` +
		`[kmgt]?flops?|[kmgt]?i?b/s)\b`)
)

// Text words how the baseline's lines differ from the main run's, or is "".
func Text(baseline, main io.Reader) string {
	before, after := bufio.NewReader(baseline), bufio.NewReader(main)
	var shown []string
	count := 0
	for line := 1; ; line++ {
		was, _ := before.ReadString('\n')
		is, _ := after.ReadString('\n')
		if was == "" && is == "" {
			break
		}
		if was == is || was != "" && is != "" && linesAgree(was, is) {
			continue
		}
		count++
		if count <= shownLines {
			shown = append(shown, fmt.Sprintf("line %d is %s there and %s here", line, quoted(was), quoted(is)))
		}
	}
	if count > shownLines {
		shown = append(shown, fmt.Sprintf("%d more differ", count-shownLines))
	}
	return strings.Join(shown, "; ")
}

func quoted(line string) string {
	if line == "" {
		return "missing"
	}
	return fmt.Sprintf("%.*q", shownBytes, strings.Join(strings.Fields(line), " "))
}

func linesAgree(a, b string) bool {
	wordsA, numbersA := split(a)
	wordsB, numbersB := split(b)
	if len(wordsA) != len(wordsB) {
		return false
	}
	for i := range wordsA {
		if !slices.Equal(strings.Fields(wordsA[i]), strings.Fields(wordsB[i])) {
			return false
		}
	}
	for i := range numbersA {
		if !numbersAgree(numbersA[i], numbersB[i]) && !timingName.MatchString(wordsA[i]) &&
			!timingUnit.MatchString(wordsA[i+1]) {
			return false
		}
	}
	return true
}

// split returns a line's numbers, and the words around them, which are one more.
func split(line string) (words, numbers []string) {
	line = stamp.ReplaceAllString(line, "(stamp)")
	end := 0
	for _, at := range number.FindAllStringIndex(line, -1) {
		words, numbers = append(words, line[end:at[0]]), append(numbers, line[at[0]:at[1]])
		end = at[1]
	}
	return append(words, line[end:]), numbers
}

var exponents = strings.NewReplacer("d", "e", "D", "e", "E", "e")

func numbersAgree(a, b string) bool {
	if a == b {
		return true
	}
	a, b = exponents.Replace(a), exponents.Replace(b)
	x, errA := strconv.ParseFloat(a, 64)
	y, errB := strconv.ParseFloat(b, 64)
	if errA != nil || errB != nil || !strings.ContainsAny(a+b, ".e") {
		return x == y && errA == nil || isNow(x) && isNow(y)
	}
	digitsA, unitA := precision(a)
	digitsB, unitB := precision(b)
	digits, size := max(digitsA, digitsB), max(math.Abs(x), math.Abs(y))
	tolerance := singleRounding * size
	if digits >= doubleDigits {
		tolerance = doubleRounding * size
	}
	if digits > 2 { // with fewer, the last digit is too much of the number
		tolerance = max(tolerance, 1.5*min(unitA, unitB))
	}
	return math.Abs(x-y) <= max(tolerance, cancelled) || size < noise
}

// precision is how many digits a number shows, and what its last is worth.
func precision(text string) (digits int, unit float64) {
	mantissa, exponent, _ := strings.Cut(text, "e")
	power, _ := strconv.Atoi(exponent) // none is 0
	whole, fraction, _ := strings.Cut(mantissa, ".")
	return len(strings.TrimLeft(whole+fraction, "+-0")), math.Pow10(power - len(fraction))
}
