package records

import (
	"io/fs"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/simplifiedchinese"

	"github.com/swrun/swrun/record"
)

const (
	// sourceBytes is the most text that a record holds of whole files.
	sourceBytes = 2 << 20
	// excerptBytes is the most that it holds of a line of any other file.
	excerptBytes = 200
)

// AddSources copies in the files that the findings and the profile name, so that
// the record stands alone. Once they fill their allowance, the hottest first, a
// file keeps only the lines that are named. One that cannot be read is left out.
func AddSources(r *record.Record, read func(file string) ([]byte, error)) {
	files, named := namedLines(r)
	r.Sources = map[string]string{}
	room := sourceBytes
	defer quoteAdvice(r)
	for _, file := range files {
		text, err := read(file)
		switch {
		case err != nil:
		case len(text) <= room:
			r.Sources[file], room = Text(string(text)), room-len(text)
		default:
			r.Sources[file] = excerpts(Text(string(text)), named[file])
		}
	}
}

// Text is source code as JSON can hold it. Sunway projects have comments in GBK, often beside others in UTF-8.
func Text(source string) string {
	var out strings.Builder
	for line := range strings.Lines(source) {
		if !utf8.ValidString(line) {
			line, _ = simplifiedchinese.GB18030.NewDecoder().String(line) // it replaces what it cannot read
		}
		out.WriteString(line)
	}
	return out.String()
}

func quoteAdvice(r *record.Record) {
	lines := map[string][]string{}
	for _, at := range advisedPlaces(r) {
		if lines[at.File] == nil {
			lines[at.File] = strings.Split(r.Sources[at.File], "\n")
		}
		if all := lines[at.File]; at.Line >= 1 && at.Line <= len(all) {
			text := strings.TrimSpace(all[at.Line-1])
			at.Text = strings.ToValidUTF8(text[:min(len(text), excerptBytes)], "")
		}
	}
}

// Source returns a reader of the files that the record holds.
func Source(r *record.Record) func(file string) ([]byte, error) {
	return func(file string) ([]byte, error) {
		text, held := r.Sources[file]
		if !held {
			return nil, fs.ErrNotExist
		}
		return []byte(text), nil
	}
}

func namedLines(r *record.Record) (files []string, lines map[string]map[int]bool) {
	lines = map[string]map[int]bool{}
	name := func(file string, line int) {
		if file == "" {
			return
		}
		if lines[file] == nil {
			files, lines[file] = append(files, file), map[int]bool{}
		}
		lines[file][line] = true
	}
	for _, f := range r.Findings {
		name(f.File, f.Line)
		for _, note := range f.Notes {
			name(note.File, note.Line)
		}
		for _, caller := range f.Stack {
			name(caller.File, caller.Line)
		}
	}
	for _, at := range advisedPlaces(r) {
		name(at.File, at.Line)
	}
	if r.Profile != nil {
		for _, f := range r.Profile.Frames {
			name(f.File, f.Line)
		}
	}
	return files, lines
}

// excerpts empties all lines but the wanted ones.
func excerpts(text string, wanted map[int]bool) string {
	var out strings.Builder
	number, written := 0, 1
	for line := range strings.Lines(text) {
		number++
		if wanted[number] {
			out.WriteString(strings.Repeat("\n", number-written))
			out.WriteString(strings.ToValidUTF8(strings.TrimSuffix(line[:min(len(line), excerptBytes)], "\n"), ""))
			written = number
		}
	}
	return out.String()
}

// advisedPlaces lists the lines that the advice names, if there is any.
func advisedPlaces(r *record.Record) (places []*record.Place) {
	a := r.Advice
	if a == nil {
		return nil
	}
	for i := range r.Port {
		places = append(places, &r.Port[i].Place)
	}
	for _, k := range a.Kernels {
		for i := range k.Remedies {
			places = append(places, &k.Remedies[i].Place)
		}
	}
	for _, r := range a.Routines {
		for i := range r.Nests {
			places = append(places, &r.Nests[i].Place)
		}
	}
	for i := range a.TimeLoops {
		places = append(places, &a.TimeLoops[i])
	}
	return places
}
