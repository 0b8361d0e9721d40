package driver

import (
	"regexp"
	"strings"
)

// olderSpellings give GCC's words for the options of the vendor's earlier compilers, with any value joined on.
var olderSpellings = map[string]string{
	"-simd": "-msimd -faddress_align=64", "-ftz": "-mieee -mftz",
	"-TARG:madd=on": "-ffp-contract=fast", "-TARG:madd=off": "-ffp-contract=off",
	"-zerouv": "-finit-local-zero", "-ftpp": "-cpp", "-freeform": "-ffree-form", "-fixedform": "-ffixed-form",
	"-extend_source": "-ffixed-line-length-132", "-extend-source": "-ffixed-line-length-132",
	"-r4": "", "-r8": "-fdefault-real-8 -fdefault-double-8", "-i4": "", "-i8": "-fdefault-integer-8",
	"-convertbig_endian": "-fconvert=big-endian", "-convertlittle_endian": "-fconvert=little-endian",
	"-convertnative": "-fconvert=native", "-byteswapio": "-fconvert=swap",
}

// idleOption matches the options of the vendor's compilers and of SWGOMP that change no result:
// tuning, reports, and checks that swrun always makes.
var idleOption = regexp.MustCompile(`^(` + strings.Join([]string{
	`-(?i:opt|cg|lno|wopt|ipa|inline|lang|tenv|gra|targ|swp):.*`, `-(IPA|ipa|allshare|ver .*)`,
	`-f(no-)?((cache|branch-predict)-hint|unroll-(nest-loops|innermost-loop)|aggressive-ifcvt-for-vect)`,
	`-f(no-)?(ipa-type-escape|ipa-struct-peeling|reg-bypass|low-power|math-opt(=.*)?|swgomp-recursive)`,
	`-f(no-)?(swperf|extract-feature|check-ldm-stack)`, `-Wl,--stack-analysis`, `-Wa,-slave_disp_noalign`,
	`--params?[ =]([\w-]+-slave(-size)?|struct-reorg-cold-struct-ratio|bbss_data_min_size)=.*`,
}, "|") + `)$`)

// refusedOptions say why swrun cannot do what an option asks.
var refusedOptions = map[string]string{
	"-mhybrid-coding": "swrun does not compile SWUC, which has both sides in one file; " +
		"move the CPEs' functions to a file of their own, or use omp target",
	"-fdynamic-uncache-symbols": "swrun cannot change the way to a variable by a pragma; " +
		"remove the flag, and declare the variable __uncached",
}
