package learn

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

// code matches what a student types: code spans, and lines that are set in.
var code = regexp.MustCompile("`[^`]+`|(?m)^    .*|'swrun [^']+'")

func sortedCode(text string) []string {
	return slices.Sorted(slices.Values(code.FindAllString(text, -1)))
}

func TestChineseHasTheSameCommandsAndHints(t *testing.T) {
	same := func(english, chinese string) {
		if english == chinese || !slices.Equal(sortedCode(english), sortedCode(chinese)) ||
			strings.Count(english, "\nHint: ") != strings.Count(chinese, "\nHint: ") {
			t.Errorf("%.40q has %q, and its translation %q", english, sortedCode(english), sortedCode(chinese))
		}
	}
	same(English.text("README"), Chinese.text("README"))
	for _, l := range Lessons {
		same(English.text(l.Name), Chinese.text(l.Name))
		same(l.Title, Chinese.Translate(l.Title))
	}
	for english, chinese := range inChinese {
		same(english, chinese)
	}
}

func TestTheLocaleComesFromTheSystemUnlessOneWasChosen(t *testing.T) {
	t.Setenv("LANGUAGE", "")
	t.Setenv("LC_ALL", "zh_CN.UTF-8")
	c := open(t, "")
	hint, err := c.Hints(Lessons[0])
	if text := c.Table() + c.Directions(c.Dir) + hint; err != nil || strings.Contains(text, "%!") ||
		!strings.Contains(text, "README.zh-CN.md") || !strings.Contains(hint, "提示 1/3：大部分时间") {
		t.Errorf("%v\n%s", err, text)
	}
	if err := c.ChooseLocale(English); err != nil {
		t.Fatal(err)
	}
	if again, _, err := Open(c.Dir, Tools{}); err != nil || again.Locale() != English {
		t.Errorf("the choice is forgotten: %v", err)
	}
}

func TestABuildWithNoCompiledFrontEndStartsInGo(t *testing.T) {
	for compiles, want := range map[bool]Language{true: C, false: Go} {
		if c, _, err := Open(t.TempDir(), Tools{Compiles: compiles}); err != nil || c.Language() != want {
			t.Errorf("compiles: %v, and the course is not in %s: %v", compiles, want, err)
		}
	}
}
