package source

import (
	"errors"
	"math"
	"regexp"
	"slices"
	"strings"
)

const (
	// mostCells bounds the table that aligns a file with its source: about 7,000 lines of code with 14,000.
	mostCells     = 100_000_000
	mostIncluding = 16
)

var hashDirective = regexp.MustCompile(`^\s*#\s*(\w+)\s*(.*?)\s*(?:/\*.*|//.*)?$`)

// hash returns the preprocessor's directive in a line, with the lines that continue it.
func (f *File) hash(n int) (name, argument string) {
	text := f.line(n)
	for strings.HasSuffix(text, `\`) && n < len(f.lines) {
		n++
		text = strings.TrimSuffix(text, `\`) + " " + f.line(n)
	}
	if m := hashDirective.FindStringSubmatch(text); m != nil {
		return m[1], strings.Join(strings.Fields(m[2]), " ")
	}
	return "", ""
}

// depthAt counts the #if that are open after a line.
func (f *File) depthAt(line int) (depth int) {
	for n := 1; n <= line; n++ {
		switch name, _ := f.hash(n); {
		case strings.HasPrefix(name, "if"):
			depth++
		case name == "endif":
			depth--
		}
	}
	return depth
}

// Tree finds the files of a project.
type Tree interface {
	// Included returns the paths that an #include in a file may stand for.
	Included(from, name string) []string
	Read(path string) (string, error)
}

// Origin says where each line of a file came from that a build has preprocessed, and left with no line markers.
type Origin struct {
	// Likeness is the part of its code that stands in the sources as it is.
	Likeness float64

	made  *File
	tree  Tree
	files map[string]*File
	steps []step
	from  map[int]step
	used  map[string]map[int]bool // the sources' lines that it has
}

// step is a line of code, or with no key the place where the branches of an #if meet.
type step struct {
	path  string
	line  int
	key   string
	after []int
}

// TraceOrigin finds the way through the source's #if and #include that gives the text most like f.
// It is an edit distance, in which each conditional offers a choice of branches.
func (f *File) TraceOrigin(path string, tree Tree) *Origin {
	o := &Origin{made: f, tree: tree, files: map[string]*File{}, steps: []step{{}}}
	o.from, o.used = map[int]step{}, map[string]map[int]bool{}
	end := o.addFile(path, 0, nil)
	keys, lines := f.codeLines(true)
	if len(keys) == 0 || len(keys)*len(o.steps) > mostCells || len(keys)+len(o.steps) > math.MaxUint16 {
		return o
	}
	costs := o.distances(keys)
	for i, j := end, len(keys); i > 0; {
		s, cost := o.steps[i], costs[i][j]
		switch before := s.after[0]; {
		case s.key == "":
			i = s.after[slices.IndexFunc(s.after, func(branch int) bool { return costs[branch][j] == cost })]
		case j > 0 && cost == costs[before][j-1]+unlike(s.key, keys[j-1]):
			o.Likeness += float64(1-unlike(s.key, keys[j-1])) / float64(len(keys))
			o.from[lines[j-1]], o.used[s.path][s.line] = s, true
			i, j = before, j-1
		case cost == costs[before][j]+1:
			i = before
		default:
			j--
		}
	}
	return o
}

func unlike(a, b string) uint16 {
	if a == b {
		return 0
	}
	return 1
}

func (o *Origin) distances(keys []string) [][]uint16 {
	costs := make([][]uint16, len(o.steps))
	for i, s := range o.steps {
		row := make([]uint16, len(keys)+1)
		costs[i] = row
		for j := range row {
			switch {
			case i == 0:
				row[j] = uint16(j)
			case s.key == "":
				row[j] = math.MaxUint16
				for _, branch := range s.after {
					row[j] = min(row[j], costs[branch][j])
				}
			case j == 0:
				row[j] = costs[s.after[0]][0] + 1
			default:
				above := costs[s.after[0]]
				row[j] = min(above[j-1]+unlike(s.key, keys[j-1]), above[j]+1, row[j-1]+1)
			}
		}
	}
	return costs
}

// join returns a step that follows any of those.
func (o *Origin) join(ends []int) int {
	ends = slices.Compact(slices.Sorted(slices.Values(ends)))
	if len(ends) == 1 {
		return ends[0]
	}
	o.steps = append(o.steps, step{after: ends})
	return len(o.steps) - 1
}

// addFile adds the steps of a file after the given one, and returns its last.
func (o *Origin) addFile(path string, at int, including []string) int {
	if len(including) == mostIncluding || slices.Contains(including, path) || len(o.steps) > math.MaxUint16 {
		return at
	}
	if o.files[path] == nil {
		text, _ := o.tree.Read(path) // one that cannot be read gives no lines
		o.files[path], o.used[path] = parseLike(o.made, text), map[int]bool{}
	}
	type group struct {
		start   int
		ends    []int
		hasElse bool
	}
	f, open := o.files[path], []group(nil)
	for n := 1; n <= len(f.lines); n++ {
		name, argument := f.hash(n)
		switch top := len(open) - 1; {
		case name == "" && f.key(n, true) != "":
			o.steps = append(o.steps, step{path, n, f.key(n, true), []int{at}})
			at = len(o.steps) - 1
		case name == "include":
			ends := []int{at}
			for _, other := range o.tree.Included(path, strings.Trim(argument, `"<>`)) {
				ends = append(ends, o.addFile(other, at, append(including, path)))
			}
			at = o.join(ends)
		case strings.HasPrefix(name, "if"):
			open = append(open, group{start: at})
		case top >= 0 && (name == "elif" || name == "else"):
			open[top].ends, open[top].hasElse = append(open[top].ends, at), name == "else"
			at = open[top].start
		case top >= 0 && name == "endif":
			ends := append([]int{at}, open[top].ends...)
			if !open[top].hasElse {
				ends = append(ends, open[top].start)
			}
			at, open = o.join(ends), open[:top]
		}
		for name != "" && strings.HasSuffix(f.line(n), `\`) {
			n++
		}
	}
	return at
}

// Line returns where a line came from. The file is nil if that is not known.
func (o *Origin) Line(n int) (path string, file *File, line int) {
	s := o.from[n]
	return s.path, o.files[s.path], s.line
}

// Loop returns the place of a loop in the sources.
func (o *Origin) Loop(l Loop) (path string, file *File, moved Loop, err error) {
	path, file, _ = o.Line(l.First)
	for _, n := range []*int{
		&l.First, &l.Last, &l.host.first, &l.host.last, &l.hostEnd.first, &l.hostEnd.last, &l.team.first, &l.team.last,
	} {
		if *n != 0 && (file == nil || o.from[*n].path != path) {
			return "", nil, l, errors.New("the build has made its lines from several files, or from a macro")
		}
		*n = o.from[*n].line
	}
	l.guard = file.guard(span{l.First, l.Last}, o.used[path])
	return path, file, l, nil
}
