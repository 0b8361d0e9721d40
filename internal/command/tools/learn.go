package tools

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/swrun/swrun/internal/command"
	"github.com/swrun/swrun/internal/learn"
	"github.com/swrun/swrun/internal/native/exec/loader"
	"github.com/swrun/swrun/internal/report"
)

// student is where swrun learn was called, and with which flags.
type student struct {
	dir, language, locale string
	here                  string
	course                *learn.Course
}

func learnCommand() *cobra.Command {
	s := &student{}
	cmd := &cobra.Command{
		Use:   "learn",
		Short: "Unpack the porting lessons, and show how far you are",
		Long: `Unpack the porting lessons, and show how far you are.

They take one stencil from the MPE to six core groups, in C, Fortran or Go.
A file that is there is never overwritten; delete one to get it afresh.
LESSON is a number or a name. It defaults to the one whose folder you are in,
or else to the first that has not passed.`,
		Example: "  swrun learn --lang go\n  swrun learn check 1",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := s.open(cmd); err != nil {
				return err
			}
			_, err := fmt.Fprintf(cmd.OutOrStdout(), "%s\n%s", s.course.Table(), s.course.Directions(s.here))
			return err
		},
	}
	cmd.PersistentFlags().StringVar(&s.dir, "dir", "",
		"the lessons' `folder` (default: the one that you are in, or "+learn.DefaultDir+")")
	cmd.PersistentFlags().StringVar(&s.language, "lang", "", "work in this `language` from now on: c, fortran or go")
	cmd.PersistentFlags().StringVar(&s.locale, "locale", "",
		"show the pages and hints in this `language` from now on: en or zh (default: the system's)")
	cmd.AddCommand(
		s.onExercise("check", "Grade a lesson on its result, its findings and its time", s.check),
		s.onExercise("run", "Show where a lesson's time goes, and save its record as run.json", s.run),
		s.onExercise("hint", "Show one more hint", s.hint),
		s.onExercise("solution", "Show our solution, and leave your files as they are", showSolution),
	)
	return cmd
}

func (s *student) onExercise(name, summary string, do func(*cobra.Command, learn.Exercise) error) *cobra.Command {
	cmd := &cobra.Command{
		Use: name + " [LESSON]", Short: summary, Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := s.open(cmd); err != nil {
				return err
			}
			e, err := s.exercise(args)
			if err != nil {
				return err
			}
			return do(cmd, e)
		},
	}
	for _, l := range learn.Lessons {
		cmd.ValidArgs = append(cmd.ValidArgs, cobra.CompletionWithDesc(l.Name, l.Title))
	}
	return cmd
}

func (s *student) open(cmd *cobra.Command) error {
	language := learn.Language(strings.ToLower(s.language))
	if language != "" && !slices.Contains(learn.Languages, language) {
		return fmt.Errorf("there are no lessons in %q: choose c, fortran or go", s.language)
	}
	locale, known := learn.ParseLocale(s.locale)
	if s.locale != "" && !known {
		return fmt.Errorf("the lessons' text is not in %q: choose en or zh", s.locale)
	}
	swrun, err := os.Executable()
	if err != nil {
		return err
	}
	s.here, err = os.Getwd()
	if err != nil {
		return err
	}
	dir := cmp.Or(s.dir, learn.Enclosing(s.here), learn.DefaultDir)
	if _, err := os.Stat(dir); err != nil && cmd.Name() != "learn" {
		return fmt.Errorf("there are no lessons in %s: "+
			"go to their folder, give it with --dir, or unpack them with 'swrun learn'", dir)
	}
	var unpacked int
	_, noGCC := exec.LookPath("gcc")
	tools := learn.Tools{Swrun: swrun, Compiles: cmp.Or(loader.Supported(), noGCC) == nil}
	s.course, unpacked, err = learn.Open(dir, tools)
	if err == nil && known {
		err = s.course.ChooseLocale(locale)
	}
	if err != nil {
		return err
	}
	if unpacked > 0 {
		cmd.PrintErrf("Unpacked %s into %s.\n\n", report.Count(unpacked, "file"), dir)
	}
	if language == "" {
		return nil
	}
	return s.course.Choose(language)
}

// exercise is the one that is named, or else the one whose folder this is, or else the next.
func (s *student) exercise(args []string) (learn.Exercise, error) {
	within, _ := filepath.Rel(s.course.Dir, s.here)
	folder, subfolder, _ := strings.Cut(filepath.ToSlash(within), "/")
	if err := s.adopt(folder, learn.Language(subfolder)); err != nil {
		return learn.Exercise{}, err
	}
	if len(args) > 0 {
		folder = args[0]
	}
	l, err := learn.Find(folder)
	if err == nil || len(args) > 0 {
		return l.In(s.course.Language()), err
	}
	if e, more := s.course.Next(); more {
		return e, nil
	}
	return learn.Exercise{}, errors.New("you have passed every lesson: name the one that you mean")
}

// adopt takes up the language whose folder the student is in, unless --lang names one.
func (s *student) adopt(folder string, language learn.Language) error {
	l, err := learn.Find(folder)
	inLanguage := err == nil && slices.Contains(learn.Languages, language)
	if !inLanguage || s.language != "" || l.In(s.course.Language()).Language == language {
		return nil
	}
	return s.course.Choose(language)
}

func (s *student) check(cmd *cobra.Command, e learn.Exercise) error {
	out, locale := cmd.OutOrStdout(), s.course.Locale()
	fmt.Fprint(out, locale.Sprintf("Lesson %d, %s, in %s\n\n", e.Number(), locale.Translate(e.Title), e.Dir()))
	grade, err := s.course.Check(cmd.Context(), e)
	if err != nil {
		return err
	}
	if !grade.Passed() {
		fmt.Fprint(out, locale.Sprintf("%s\nNot yet. 'swrun learn run %d' shows where the time goes, "+
			"and 'swrun learn hint %[2]d' helps.\n", grade, e.Number()))
		return command.Status(3)
	}
	_, err = fmt.Fprint(out, locale.Sprintf("%s\nPassed. %s", grade, s.course.Directions(s.here)))
	return err
}

func (s *student) run(cmd *cobra.Command, e learn.Exercise) error {
	rec, err := s.course.Run(cmd.Context(), e)
	if err != nil {
		return err
	}
	path := s.course.Path(s.here, e.Dir(), "run.json")
	if err := rec.Save(filepath.Join(s.course.Dir, e.Dir(), "run.json")); err != nil {
		return err
	}
	fmt.Fprintln(cmd.OutOrStdout(), report.Saved(rec))
	fmt.Fprint(cmd.OutOrStdout(), s.course.Locale().Sprintf("The record is %s, for 'swrun report'.\n", path))
	if rec.Failed() {
		return command.Status(3)
	}
	return nil
}

func (s *student) hint(cmd *cobra.Command, e learn.Exercise) error {
	hints, err := s.course.Hints(e.Lesson)
	fmt.Fprint(cmd.OutOrStdout(), hints)
	return err
}

func showSolution(cmd *cobra.Command, e learn.Exercise) error {
	_, err := fmt.Fprint(cmd.OutOrStdout(), e.Solution())
	return err
}
