package learn

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/swrun/swrun/internal/report"
	"github.com/swrun/swrun/internal/run/records"
	"github.com/swrun/swrun/record"
)

// mark is one line of a grade.
type mark struct {
	name   string
	ok     bool
	detail string
}

// Grade is how an attempt fared.
type Grade struct {
	marks   []mark
	seconds float64
	// explanation is the findings, or why there was no run.
	explanation string
}

// Passed says that every mark was earned.
func (g Grade) Passed() bool {
	return !slices.ContainsFunc(g.marks, func(m mark) bool { return !m.ok })
}

func (g *Grade) mark(name string, ok bool, detail string) {
	g.marks = append(g.marks, mark{name, ok, detail})
}

func (g Grade) String() string {
	var text strings.Builder
	if g.explanation != "" {
		text.WriteString(strings.TrimSpace(g.explanation) + "\n\n")
	}
	for _, m := range g.marks {
		verdict := "FAIL"
		if m.ok {
			verdict = "ok"
		}
		fmt.Fprintf(&text, "  %-4s  %-9s  %s\n", verdict, m.name, m.detail)
	}
	return text.String()
}

// Check grades the student's files, and notes the grade in the course's progress.
func (c *Course) Check(ctx context.Context, e Exercise) (Grade, error) {
	work, err := c.read(e)
	if err != nil {
		return Grade{}, err
	}
	w, err := c.newWorkspace(ctx, attempt{e, work}, attempt{e, e.work(true)})
	if err != nil {
		return Grade{}, err
	}
	defer w.close()
	student, err := w.run(ctx, 0)
	if err != nil {
		return Grade{}, err
	}
	g := checkCorrectness(e.Lesson, student)
	if g.Passed() {
		solution, err := w.run(ctx, 1)
		if err != nil {
			return Grade{}, err
		}
		if own := checkCorrectness(e.Lesson, solution); !own.Passed() {
			return Grade{}, fmt.Errorf("there is no budget, because the lesson's own solution fails here:\n%s", own)
		}
		g.measure(e.Lesson, student.record, solution.record)
	}
	return g, c.note(e, g)
}

// Run simulates the student's files, and returns the record.
func (c *Course) Run(ctx context.Context, e Exercise) (*record.Record, error) {
	work, err := c.read(e)
	if err != nil {
		return nil, err
	}
	w, err := c.newWorkspace(ctx, attempt{e, work})
	if err != nil {
		return nil, err
	}
	defer w.close()
	o, err := w.run(ctx, 0)
	if err == nil && o.record == nil {
		err = fmt.Errorf("%s does not run:\n%s", e.Dir(), o.output)
	}
	return o.record, err
}

// checkCorrectness marks whether a run is right. Warnings count too: a lesson should leave none.
func checkCorrectness(l Lesson, o outcome) (g Grade) {
	if o.record == nil {
		g.explanation = report.CleanLines(o.output)
		g.mark("Build", false, "it did not get as far as a result; see above")
		return g
	}
	ok, detail := compareImage(o.image, l.Steps())
	g.mark("Result", ok, detail)
	var kinds []string
	for _, f := range o.record.Findings {
		kinds = append(kinds, string(f.Kind))
	}
	slices.Sort(kinds)
	g.mark("Findings", kinds == nil, cmp.Or(strings.Join(slices.Compact(kinds), ", "), "none"))
	g.explanation = report.Findings(o.record.Findings, records.Source(o.record))
	return g
}

// measure marks a right run against the solution's, so that budgets follow the model.
func (g *Grade) measure(l Lesson, student, solution *record.Record) {
	if timed, least := flops(student), flops(solution)/2; timed < least {
		g.mark("Work", false, fmt.Sprintf("only %s flops were timed, and the stencil needs over %s",
			thousands(timed), thousands(least)))
	}
	if l.requirement != nil {
		ok, detail := l.requirement.shown(student)
		g.mark(l.requirement.name, ok, detail)
	}
	g.seconds = student.Seconds
	budget := l.budgetFactor * solution.Seconds
	g.mark("Time", g.seconds <= budget, fmt.Sprintf("%s, which is %s of the budget of %s",
		report.Duration(g.seconds), report.Percent(g.seconds/budget), report.Duration(budget)))
}

// flops counts those that were timed, on any core.
func flops(r *record.Record) int64 {
	if r.Profile == nil {
		return 0
	}
	return total(r.Profile.Samples, func(s record.Sample) int64 { return s.Flops })
}

func total[T any](items []T, count func(T) int64) (sum int64) {
	for _, item := range items {
		sum += count(item)
	}
	return sum
}

func thousands(n int64) string { return message.NewPrinter(language.English).Sprint(n) }
