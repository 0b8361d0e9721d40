package driver

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

var (
	// siteFile matches a library or an object in the folders of a Sunway machine.
	siteFile = regexp.MustCompile(`^/(home/export|usr/sw[\w-]*)/.*\.(a|o|so[.0-9]*)$`)
	// wrapOption matches one --wrap in a list of the linker's options.
	wrapOption = regexp.MustCompile(`,--?wrap[,=](\w+)`)
)

// withoutSiteFiles drops what a link line takes from the site where it was written. The vendor's own
// libraries are supplied. The others are mostly tools for debugging and profiling, which a program can do without.
func (inv *invocation) withoutSiteFiles(words []string) []string {
	var kept, files, wraps []string
	for _, word := range words {
		_, found := inv.libraryFile(word)
		library := "-l" + strings.TrimPrefix(stem(word), "lib")
		switch {
		case found || !filepath.IsAbs(word):
			kept = append(kept, word)
		case vendorLibrary.MatchString(library):
			kept = append(kept, library)
		case siteFile.MatchString(word):
			files = append(files, word)
		default:
			kept = append(kept, word)
		}
	}
	if files == nil {
		return kept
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
	fmt.Fprintf(inv.Stderr, "swrun: warning: linking without %s, which only a Sunway site has\n"+
		"  fix: drop %s from the link line; if the program calls it, build it from source\n",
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
