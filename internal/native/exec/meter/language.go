package meter

import (
	"math"
	"regexp"
	"strings"
	"sync"
)

// The families of the libraries that come with C, C++ and Fortran.
const (
	formattedIO = "formatted I/O"
	fileIO      = "file I/O"
	stringWork  = "strings"
	sorting     = "sorting"
	allocation  = "memory allocation"
	randomness  = "random numbers"
	clocks      = "clocks"
	quadMath    = "quad precision"
	otherWork   = "other calls"
)

// rule prices the functions whose whole symbols match a pattern.
type rule struct {
	pattern string
	price
}

// matcher finds the first rule for a symbol. Its patterns are compiled when they are first needed.
func matcher(tables ...func() []rule) func(symbol string) price {
	type compiled struct {
		*regexp.Regexp
		price
	}
	rules := sync.OnceValue(func() (all []compiled) {
		for _, table := range tables {
			for _, r := range table() {
				all = append(all, compiled{regexp.MustCompile("^(" + r.pattern + ")$"), r.price})
			}
		}
		return all
	})
	return func(symbol string) price {
		for _, r := range rules() {
			if r.MatchString(symbol) {
				return r.price
			}
		}
		return price{}
	}
}

var (
	languageRule = matcher(cInputOutput, cRules, cxxInputOutput, cxxRules, fortranInputOutput, fortranRules)
	// variant matches what a header adds to the name of a C function.
	variant = regexp.MustCompile(`^(__isoc\d+_|_IO_)|(64|_unlocked)$`)
)

// languagePrice has no charge for a function that no table holds.
func languagePrice(symbol string) price {
	if charge := stringRoutine(symbol); charge != nil {
		return price{stringWork, inspected, charge}
	}
	return languageRule(variant.ReplaceAllString(symbol, ""))
}

// priceOfAnyIn prices the other functions of a language's library, which are nearly all short.
func priceOfAnyIn(library string) price {
	switch {
	case strings.HasPrefix(library, "libquadmath"):
		return price{quadMath, 0, inQuad(quadFunction, 1)}
	case strings.HasPrefix(library, "libm"):
		return price{otherWork, 0, func(c call) {
			model := c.core.Pipeline
			c.core.Compute(float64(model.Libm.TrigChain*model.Core.FloatCycles), 1)
		}}
	}
	return price{otherWork, 0, short(1)}
}

// short prices a routine as that many short ones.
func short(n float64) routine { return func(c call) { c.spend(n * c.costs().CallCycles) } }

func allocates(c call) { c.spend(c.costs().AllocateCycles) }

func readsClock(c call) { c.wait(c.costs().ClockNS) }

func draws(n float64) routine { return func(c call) { c.spend(n * c.costs().RandomCycles) } }

func cRules() []rule {
	return []rule{
		{`malloc|free|aligned_alloc|(posix_)?memalign|valloc|realloc(array)?`, price{allocation, 0, allocates}},
		{`calloc`, price{allocation, 0, func(c call) {
			allocates(c)
			if c.result != 0 { // its stores are left out of the cache, for large blocks come as fresh pages
				c.core.Compute(c.price(fillWords, c.length(0)*c.length(1)/wordBytes).Cycles, 0)
			}
		}}},
		{`(rand|random|[delnmj]rand48)(_r)?|arc4random(_uniform)?`, price{randomness, drawn, draws(1)}},
		{`srand(om|48)?`, price{randomness, 0, func(c call) { c.seeds(uint32(c.args[0]) >= leastSeedFromDate) }}},
		{`qsort(_r)?`, price{sorting, 0, func(c call) { c.compares(float64(c.length(1))) }}},
		{`bsearch`, price{sorting, 0, func(c call) {
			c.spend(math.Log2(float64(c.length(2))+1) * c.costs().SortCycles)
		}}},
		{`gettimeofday|clock(_gettime)?|times?|timespec_get|getrusage`, price{clocks, 0, readsClock}},
		{`strtok(_r)?|strsep`, price{stringWork, inspected, func(c call) { c.characters(textLength(c.result)) }}},
		{`strcoll|strverscmp|strcasestr|strchrnul`, price{stringWork, inspected, func(c call) {
			c.characters(textLength(c.args[0]))
		}}},
		{`memmem`, price{stringWork, 0, func(c call) {
			c.characters(c.upToResult(func() int64 { return c.length(1) }))
		}}},
		{`regexec|fnmatch`, price{stringWork, inspected, func(c call) {
			c.spend(float64(textLength(c.args[1])+1) * c.costs().CallCycles)
		}}},
		{`__mul[tx]c3|__powi[tx]f2`, price{quadMath, 0, inQuad(quadFMA, 4)}},
		{`__div[tx]c3`, price{quadMath, 0, inQuad(quadDiv, 4)}},
		{`sqrt(q|f128)`, price{quadMath, 0, inQuad(quadSqrt, 1)}},
		{`(fabs|fmin|fmax|copysign|floor|ceil|trunc|l*round|isnan|isinf|finite)(q|f128)`,
			price{quadMath, 0, inQuad(quadAdd, 1)}},
		{`[a-z0-9]+f128`, price{quadMath, 0, inQuad(quadFunction, 1)}},
	}
}

func cxxRules() []rule {
	const text = `_ZNK?St7__cxx1112basic_stringIc.*`
	counted := func(arg int) price {
		return price{stringWork, 0, func(c call) { c.copies(c.length(arg)) }}
	}
	sized := func(arg int) price { // by a std::string, whose second word is its length
		return price{stringWork, inspected, func(c call) { c.copies(*at[int64](c.args[arg] + wordBytes)) }}
	}
	return []rule{
		{`_Z(n[wa]m|d[la]Pv).*|` + text + `9_M_createERmm`, price{allocation, 0, allocates}},
		{text + `(9_M_append|6append|6assign)EPKcm`, counted(2)},
		{text + `(10_M_replace|9_M_mutate)EmmPKcm`, counted(4)},
		{text + `14_M_replace_auxEmmmc`, counted(3)},
		{text + `12_M_constructEmc`, counted(1)},
		{text + `(9_M_assign|6append|6assign|7compare|C[12]|aS|pL)ERKS4_`, sized(1)},
		{text + `6substrEmm`, price{stringWork, 0, short(4)}},
		{text + `4findE.*`, price{stringWork, inspected, func(c call) {
			end := min(c.result, *at[uint64](c.args[0] + wordBytes))
			c.copies(int64(end - min(c.args[2], end)))
		}}},
		{text, price{stringWork, 0, short(1)}},
		{`_ZSt11_Hash_bytesPKvmm`, price{stringWork, 0, func(c call) { c.characters(c.length(1)) }}},
		{`_ZNSt6chrono3_V212(system|steady)_clock3nowEv`, price{clocks, 0, readsClock}},
		{`_ZSt2[89]_Rb_tree_(insert_and_rebalance|rebalance_for_erase).*`, price{otherWork, 0, short(3)}},
	}
}

func fortranRules() []rule {
	// A character argument comes after its length.
	of := func(args ...int) price {
		return price{stringWork, 0, func(c call) {
			var n int64
			for _, arg := range args {
				n += c.length(arg)
			}
			c.copies(n)
		}}
	}
	return []rule{
		{`_gfortran_(random_r\d+|i?rand)`, price{randomness, drawn, draws(1)}},
		{`_gfortran_random_seed_i\d`, price{randomness, 0, func(c call) { c.seeds(c.args[1] != 0) }}},
		{`_gfortran_srand`, price{randomness, 0, func(c call) { c.seeds(true) }}},
		{`_gfortran_arandom_r\d+`, price{randomness, inspected, func(c call) {
			harvest := c.array(0)
			draws(float64(harvest.elements()))(c)
			c.walk(harvest, storeElements, true)
		}}},
		{`_gfortran_(cpu_time|system_clock|date_and_time|[de]time|second).*`, price{clocks, 0, readsClock}},
		{`_gfortran_(concat_string|compare_string|string_len_trim)(_char4)?`, of(0)},
		{`_gfortran_adjust[lr](_char4)?`, of(1)},
		{`_gfortran_string_trim(_char4)?`, of(2)},
		{`_gfortran_string_(index|scan|verify)(_char4)?`, price{stringWork, 0, func(c call) {
			c.characters(c.length(0))
		}}},
		{`_gfortran_pow_[rc]1[067]_i\d+`, price{quadMath, 0, inQuad(quadMul, 4)}},
	}
}

// compares charges a sort of n elements, but for the program's own function that compares two.
func (c call) compares(n float64) { c.spend(n * math.Log2(max(n, 1)) * c.costs().SortCycles) }

// characters charges a routine that looks at n of them one by one.
func (c call) characters(n int64) {
	c.spend(c.costs().CallCycles + float64(max(n, 0))*c.costs().CharacterCycles)
}

// copies charges a routine that goes over n bytes a word at a time.
func (c call) copies(n int64) { c.characters(n / wordBytes) }

// textLength is strlen, and 0 for a null pointer.
func textLength(host uint64) int64 {
	if host == 0 {
		return 0
	}
	return lengthOf(host, noLimit)
}
