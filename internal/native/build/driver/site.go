package driver

import (
	"bytes"
	"fmt"
	"os"
	"regexp"
	"slices"
	"strings"
)

var (
	// siteFolder matches the folders of a Sunway machine, in a path or in -L.
	siteFolder  = regexp.MustCompile(`^(-L)?/(home/export|usr/sw[\w-]*)/`)
	missingFile = regexp.MustCompile(`(?m)cannot find (-l[^\s:]+|/.*\.(?:a|o|so[.0-9]*))(?::|$)`)
	// wrapOption matches one --wrap in a list of the linker's options.
	wrapOption = regexp.MustCompile(`,--?wrap[,=](\w+)`)
)

// withoutSiteFiles drops those missing files that a link line takes from the site where it was written, and
// returns nil if there are none. They are mostly tools for debugging and profiling, which a program can do without.
func (inv *invocation) withoutSiteFiles(words, missing []string) []string {
	searchesSite := slices.ContainsFunc(inv.line.options, siteFolder.MatchString)
	var kept, files, wraps []string
	for _, word := range words {
		if slices.Contains(missing, word) && (siteFolder.MatchString(word) || searchesSite && word[0] == '-') {
			files = append(files, word)
		} else {
			kept = append(kept, word)
		}
	}
	if files == nil {
		return nil
	}
	for i, word := range kept {
		if !strings.HasPrefix(word, "-Wl,") {
			continue
		}
		kept[i] = wrapOption.ReplaceAllStringFunc(word, func(option string) string {
			symbol := wrapOption.FindStringSubmatch(option)[1]
			if inv.anyMentions(kept, "__wrap_"+symbol) {
				return option
			}
			wraps = append(wraps, "-wrap,"+symbol)
			return ""
		})
	}
	fmt.Fprintf(inv.Stderr, "swrun: warning: linking without %s, which a Sunway site has and this machine lacks\n"+
		"  fix: drop %s from the link line; if the program calls it, install or build it\n",
		strings.Join(files, ", "), strings.Join(slices.Concat(files, wraps), " "))
	return slices.DeleteFunc(kept, func(word string) bool { return word == "-Wl" })
}

// anyMentions reports whether a file of the link line has a symbol.
func (inv *invocation) anyMentions(words []string, symbol string) bool {
	return slices.ContainsFunc(words, func(word string) bool {
		path, _ := inv.libraryFile(word)
		content, _ := os.ReadFile(path) // an option is no file
		return bytes.Contains(content, []byte(symbol+"\x00"))
	})
}
