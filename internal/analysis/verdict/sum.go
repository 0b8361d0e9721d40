package verdict

import (
	"cmp"
	"encoding/binary"
	"slices"
)

// traits says what a value depends on.
type traits uint8

const (
	onTrip  traits = 1 << iota // of the loop that is being judged
	onInner                    // the trip of a loop inside it
	onData                     // what an array holds
	onOuter                    // the trip of a loop around it
	// guarded marks code that some trips may skip.
	guarded

	varying = onTrip | onInner | onData
)

// symbol is a value that is not taken apart any further. They count from 1.
type symbol int32

// product has its symbols in falling order, and then zeros.
type product [4]symbol

type term struct {
	product
	factor int64
}

// sum is a polynomial in symbols, with its terms in order.
type sum []term

func constant(c int64) sum {
	if c == 0 {
		return nil
	}
	return sum{{factor: c}}
}

func (s symbol) sum() sum { return sum{{product{s}, 1}} }

func (p product) symbols() []symbol {
	if end := slices.Index(p[:], 0); end >= 0 {
		return p[:end]
	}
	return p[:]
}

// over divides, if it can.
func (p product) over(divisor product) (quotient product, exact bool) {
	for _, s := range divisor.symbols() {
		i := slices.Index(p[:], s)
		if i < 0 {
			return p, false
		}
		copy(p[i:], p[i+1:])
		p[len(p)-1] = 0
	}
	return p, true
}

func tidy(terms sum) sum {
	slices.SortFunc(terms, func(a, b term) int { return slices.Compare(a.product[:], b.product[:]) })
	kept := terms[:0]
	for _, t := range terms {
		if last := len(kept) - 1; last >= 0 && kept[last].product == t.product {
			kept[last].factor += t.factor
		} else {
			kept = append(kept, t)
		}
	}
	return slices.DeleteFunc(kept, func(t term) bool { return t.factor == 0 })
}

// plus adds a multiple of another sum.
func (s sum) plus(factor int64, other sum) sum {
	terms := append(make(sum, 0, len(s)+len(other)), s...)
	for _, t := range other {
		terms = append(terms, term{t.product, factor * t.factor})
	}
	return tidy(terms)
}

// times fails if a product would have too many symbols.
func (s sum) times(other sum) (result sum, ok bool) {
	for _, a := range s {
		for _, b := range other {
			all := slices.Concat(a.symbols(), b.symbols())
			t := term{factor: a.factor * b.factor}
			if len(all) > len(t.product) {
				return nil, false
			}
			slices.SortFunc(all, func(x, y symbol) int { return cmp.Compare(y, x) })
			copy(t.product[:], all)
			result = append(result, t)
		}
	}
	return tidy(result), true
}

// split returns what multiplies a symbol, and the terms without it.
func (s sum) split(by symbol) (coefficient, rest sum) {
	for _, t := range s {
		if quotient, exact := t.over(product{by}); exact {
			coefficient = append(coefficient, term{quotient, t.factor})
		} else {
			rest = append(rest, t)
		}
	}
	return tidy(coefficient), rest
}

func (s sum) isConstant() bool { return len(s) == 0 || len(s) == 1 && s[0].product[0] == 0 }

func (s sum) constantPart() int64 {
	if len(s) > 0 && s[0].product[0] == 0 {
		return s[0].factor
	}
	return 0
}

func (s sum) key() string {
	var key []byte
	for _, t := range s {
		for _, one := range t.product {
			key = binary.AppendUvarint(key, uint64(one))
		}
		key = binary.AppendVarint(key, t.factor)
	}
	return string(append(key, 0xff))
}

func magnitude(n int64) int64 { return max(n, -n) }
