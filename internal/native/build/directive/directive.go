// Package directive rewrites the HiPART directives that GCC cannot parse, taskgraph and a
// task's replicated clause, as standard OpenMP and calls of the runtime. Every line keeps its number.
package directive

import (
	"errors"
	"fmt"
	"hash/fnv"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// MostReplicas is the most that a task can have.
const MostReplicas = 64

var (
	mention    = regexp.MustCompile(`(?i)taskgraph|replica(ted|_private|_firstprivate)`)
	word       = regexp.MustCompile(`^[A-Za-z_]\w*`)
	identifier = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	ifModifier = regexp.MustCompile(`(?i)^taskgraph\s*:`)
)

// Mentioned is a quick test that passes any text with such a directive.
func Mentioned(text string) bool {
	return strings.Contains(strings.ToLower(text), "omp") && mention.MatchString(text)
}

// clause is a word of a directive, with what stands in the brackets after it.
type clause struct {
	name, argument string
	bracketed      bool
}

func (c clause) String() string {
	if c.bracketed {
		return c.name + "(" + c.argument + ")"
	}
	return c.name
}

// clausesOf splits what follows "omp". It returns those before a mistake too.
func clausesOf(text string, foldCase bool) (clauses []clause, err error) {
	for {
		text = strings.TrimLeft(text, " \t,")
		if text == "" {
			return clauses, nil
		}
		c := clause{name: word.FindString(text)}
		if c.name == "" {
			return clauses, fmt.Errorf("expected a clause before %s", text)
		}
		text = strings.TrimLeft(text[len(c.name):], " \t")
		if foldCase {
			c.name = strings.ToLower(c.name)
		}
		if strings.HasPrefix(text, "(") {
			end := closing(text)
			if end < 0 {
				return append(clauses, c), fmt.Errorf("the bracket after %s is not closed", c.name)
			}
			c.argument, c.bracketed, text = strings.TrimSpace(text[1:end]), true, text[end+1:]
		}
		clauses = append(clauses, c)
	}
}

// outermost calls visit with the place of each byte that lies in no quotes and in no brackets, until it returns false.
func outermost(text string, visit func(at int) bool) {
	depth, quote := 0, rune(0)
	for at, r := range text {
		switch {
		case r == quote:
			quote = 0
		case quote != 0:
		case r == '"' || r == '\'':
			quote = r
		case r == '(' || r == '[' || r == '{':
			depth++
		case r == ')' || r == ']' || r == '}':
			depth--
		}
		if depth == 0 && quote == 0 && !visit(at) {
			return
		}
	}
}

// closing is the place of the bracket that closes the one with which text begins, or -1.
func closing(text string) (end int) {
	end = -1
	outermost(text, func(at int) bool {
		end = at
		return false
	})
	return end
}

func items(list string) (all []string) {
	from := 0
	outermost(list, func(at int) bool {
		if list[at] == ',' {
			all, from = append(all, strings.TrimSpace(list[from:at])), at+1
		}
		return true
	})
	return append(all, strings.TrimSpace(list[from:]))
}

// graph is a taskgraph directive. Its fields are expressions.
type graph struct{ id, reset, condition string }

func parseGraph(clauses []clause, yes, no string) (graph, error) {
	g, seen := graph{"0", no, yes}, map[string]bool{}
	for _, c := range clauses {
		field := map[string]*string{"graph_id": &g.id, "graph_reset": &g.reset, "if": &g.condition}[c.name]
		value := strings.TrimSpace(ifModifier.ReplaceAllString(c.argument, ""))
		switch {
		case seen[c.name]:
			return g, fmt.Errorf("taskgraph has the clause %s twice", c.name)
		case c.name == "nogroup" && !c.bracketed:
		case field == nil:
			return g, fmt.Errorf("taskgraph has no clause %v; it takes graph_reset, graph_id, if and nogroup", c)
		case c.name == "graph_reset" && !c.bracketed:
			g.reset = yes
		case value == "" || len(items(value)) > 1:
			return g, fmt.Errorf("%s takes one expression in brackets", c.name)
		default:
			*field = value
		}
		seen[c.name] = true
	}
	return g, nil
}

// place stands for where a directive is, the same in every compilation.
func place(file string, line int) uint64 {
	h := fnv.New64a()
	fmt.Fprint(h, file, ":", line)
	return h.Sum64() >> 1
}

// variable is an item of replica_private or replica_firstprivate, with the extents of its shape.
type variable struct {
	name    string
	extents []string
}

// replication is a task directive with the replicated clause.
type replication struct {
	count     string
	strategy  int // as replicate.Strategy
	variables []variable
	others    []clause
}

func isOfReplication(c clause) bool {
	return c.name == "replicated" || strings.HasPrefix(c.name, "replica_")
}

func parseReplication(clauses []clause, foldCase bool) (r replication, err error) {
	if clauses[0].name != "task" {
		return r, errors.New("only a task directive can be replicated")
	}
	for _, c := range clauses[1:] {
		if foldCase && c.name != "depend" {
			c.argument = strings.ToLower(c.argument)
		}
		switch {
		case c.name == "replicated":
			err = r.setCount(c)
		case c.name == "replica_private" || c.name == "replica_firstprivate":
			err = r.addVariables(c)
		case isOfReplication(c):
			err = fmt.Errorf("a task has no clause %s; there are replica_private and replica_firstprivate", c.name)
		case c.name == "in_reduction":
			err = errors.New("a replicated task cannot be in a reduction, to which each replica would add")
		case c.name != "default" || c.argument != "none": // which would object to the replicas' variables
			r.others = append(r.others, c)
		}
		if err != nil {
			return r, err
		}
	}
	if r.count == "" {
		return r, errors.New("replica_private and replica_firstprivate need the clause replicated")
	}
	return r, nil
}

func (r *replication) setCount(c clause) error {
	given := items(c.argument)
	count, err := strconv.Atoi(given[0])
	switch {
	case r.count != "":
		return errors.New("a task has the clause replicated twice")
	case given[0] == "" || len(given) > 2:
		return errors.New("replicated takes a number of replicas and perhaps a strategy, as in replicated(3, spatial)")
	case err == nil && (count < 2 || count > MostReplicas):
		return fmt.Errorf("replicated takes 2 to %d replicas, the original among them, not %d", MostReplicas, count)
	case len(given) == 2:
		r.strategy = 1 + slices.Index([]string{"spatial", "temporal", "spatial_temporal"}, given[1])
		if r.strategy == 0 {
			return fmt.Errorf("the strategy of replicated is spatial, temporal or spatial_temporal, not (%s)", given[1])
		}
	}
	r.count = given[0]
	return nil
}

func (r *replication) addVariables(c clause) error {
	for _, item := range items(c.argument) {
		v := variable{name: item}
		for strings.HasPrefix(v.name, "[") && closing(v.name) > 1 {
			end := closing(v.name)
			v.extents, v.name = append(v.extents, v.name[1:end]), strings.TrimSpace(v.name[end+1:])
		}
		switch {
		case !identifier.MatchString(v.name):
			return fmt.Errorf("%s takes names of variables, or shapes such as [size]a, not (%s)", c.name, item)
		case r.lists(v.name):
			return fmt.Errorf("%s is listed twice for the replicas", v.name)
		}
		r.variables = append(r.variables, v)
	}
	return nil
}

func (r *replication) lists(name string) bool {
	return slices.ContainsFunc(r.variables, func(v variable) bool { return v.name == name })
}

// A replicated task becomes two. The outer one has the directive's other clauses, and so its place among
// its siblings. In a loop it creates an inner one for each replica, which the runtime runs when the loop ends.

func (r *replication) outer() string {
	words := []string{"task"}
	for _, c := range r.others {
		words = append(words, c.String())
	}
	return strings.Join(words, " ")
}

// inner shares what the outer task shares, but for the variables that are to be its own.
func (r *replication) inner(own []string) string {
	words := []string{"task"}
	for _, c := range r.others {
		if slices.Contains([]string{"default", "shared", "private", "firstprivate"}, c.name) {
			kept := slices.DeleteFunc(items(c.argument), func(name string) bool { return slices.Contains(own, name) })
			if len(kept) > 0 {
				words = append(words, c.name+"("+strings.Join(kept, ", ")+")")
			}
		}
	}
	if len(own) > 0 {
		words = append(words, "private("+strings.Join(own, ", ")+")")
	}
	return strings.Join(words, " ")
}

// size is the product of a variable's extents, each in a form such as "(%s)".
func (v variable) size(form string) string {
	var factors []string
	for _, extent := range v.extents {
		factors = append(factors, fmt.Sprintf(form, extent))
	}
	return strings.Join(factors, " * ")
}
