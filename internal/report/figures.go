package report

import (
	"fmt"
	"math"
	"strconv"
)

const absent = "-"

// figure rounds to three significant digits, which is more than the model can vouch for.
func figure(x float64) string {
	switch magnitude := math.Abs(x); {
	case x == 0:
		return "0"
	case magnitude >= 1e6 || magnitude < 0.001:
		return fmt.Sprintf("%.0e", x)
	case magnitude >= 99.95:
		return fmt.Sprintf("%.0f", x)
	case magnitude >= 9.995:
		return fmt.Sprintf("%.1f", x)
	case magnitude >= 0.9995:
		return fmt.Sprintf("%.2f", x)
	}
	return fmt.Sprintf("%.3f", x)
}

// Duration spells a time to three digits.
func Duration(seconds float64) string {
	for _, unit := range []string{"s", "ms", "us"} {
		if seconds >= 0.9995 || seconds == 0 {
			return figure(seconds) + " " + unit
		}
		seconds *= 1000
	}
	return figure(seconds) + " ns"
}

func times(speedup float64) string {
	if math.IsInf(speedup, 1) {
		return "none"
	}
	if speedup > 0 {
		return figure(speedup) + "x"
	}
	return absent
}

// Percent never rounds a part to nothing or to the whole.
func Percent(share float64) string {
	switch {
	case math.IsNaN(share) || math.IsInf(share, 0):
		return absent
	case share > 0 && share < 0.0005:
		return "<0.1%"
	case share < 1-1e-9 && share >= 0.9995:
		return ">99.9%"
	}
	return fmt.Sprintf("%.1f%%", 100*share)
}

// giga is a rate in billions a second.
func giga(amount int64, seconds float64) string {
	if amount == 0 || seconds == 0 {
		return absent
	}
	return figure(float64(amount) / seconds / 1e9)
}

// Count spells a number of things, as in "1 kernel" and "2 kernels".
func Count(n int, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return strconv.Itoa(n) + " " + thing
}

// amount is a count in thousands, millions and so on.
func amount(n int64) string { return scaled(n, 1000, "", "k", "M", "G", "T") }

func size(bytes int64) string { return scaled(bytes, 1024, " B", " KB", " MB", " GB", " TB") }

func scaled(n int64, step float64, units ...string) string {
	if n == 0 {
		return absent
	}
	x, i := float64(n), 0
	for ; x >= step-0.5 && i < len(units)-1; i++ {
		x /= step
	}
	if i == 0 {
		return strconv.FormatInt(n, 10) + units[0]
	}
	return figure(x) + units[i]
}

// ratio is 0 where there is none to give.
func ratio(part, whole float64) float64 {
	if x := part / whole; !math.IsNaN(x) && !math.IsInf(x, 0) {
		return x
	}
	return 0
}
