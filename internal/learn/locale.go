package learn

import (
	"cmp"
	"fmt"
	"os"
	"strings"
)

// Locale is a human language that the lessons' text is written in.
type Locale string

// The locales. Chinese is also the name of the folder with its text.
const (
	English Locale = "en"
	Chinese Locale = "zh-CN"
)

// ParseLocale takes a name such as zh, zh_CN.UTF-8 or en-GB.
func ParseLocale(name string) (l Locale, known bool) {
	switch language, _, _ := strings.Cut(strings.ToLower(strings.ReplaceAll(name, "_", "-")), "-"); language {
	case "zh":
		return Chinese, true
	case "en":
		return English, true
	}
	return English, false
}

// systemLocale reads the variables in gettext's order.
func systemLocale() Locale {
	preferred, _, _ := strings.Cut(os.Getenv("LANGUAGE"), ":")
	l, _ := ParseLocale(cmp.Or(preferred, os.Getenv("LC_ALL"), os.Getenv("LC_MESSAGES"), os.Getenv("LANG")))
	return l
}

// readme is the name of a page in the student's folders.
func (l Locale) readme() string {
	if l == English {
		return "README.md"
	}
	return "README." + string(l) + ".md"
}

func (l Locale) text(name string) string {
	if l == English {
		return string(embedded("text/" + name + ".md"))
	}
	return string(embedded("text/" + string(l) + "/" + name + ".md"))
}

// Translate returns a title or a format in the locale.
func (l Locale) Translate(english string) string {
	if l == Chinese {
		return cmp.Or(inChinese[english], english)
	}
	return english
}

// Sprintf is fmt's, with the format translated.
func (l Locale) Sprintf(format string, args ...any) string {
	return fmt.Sprintf(l.Translate(format), args...)
}

var inChinese = map[string]string{
	"Amdahl's law":     "阿姆达尔定律",
	"A first region":   "第一个 target 区域",
	"Private data":     "私有数据",
	"Barriers":         "栅栏同步",
	"The cache":        "从核 Cache",
	"LDM and DMA":      "LDM 与 DMA",
	"Alignment":        "对界",
	"Double buffering": "双缓冲",
	"Vectors":          "向量化",
	"RMA halos":        "用 RMA 交换边界区",
	"Six core groups":  "六个核组",

	"Lesson":    "课程",
	"Folder":    "目录",
	"Passed in": "通过时的用时",

	"Hint %d of %d: %s":                       "提示 %d/%d：%s",
	"Ask again for another.\n":                "再问一次可以得到下一条。\n",
	"Lesson %d, %s, in %s\n\n":                "第 %d 课，%s，位于 %s\n\n",
	"%s\nPassed. %s":                          "%s\n通过。%s",
	"The record is %s, for 'swrun report'.\n": "运行记录是 %s，可以用 'swrun report' 查看。\n",

	"That is the last. 'swrun learn solution %d' shows ours.\n": "这是最后一条。'swrun learn solution %d' 显示参考答案。\n",

	"You have passed every lesson. Now try 'swrun advise' on a program of your own.\n": "" +
		"你已经通过了所有课程。现在用 'swrun advise' 试试你自己的程序吧。\n",
	"Next is lesson %d, %s.\n  Read   %s\n  Edit   %s\n  Then   swrun learn check %[1]d\n": "" +
		"下一课是第 %d 课，%s。\n  阅读   %s\n  修改   %s\n  然后   swrun learn check %[1]d\n",
	"%s\nNot yet. 'swrun learn run %d' shows where the time goes, and 'swrun learn hint %[2]d' helps.\n": "" +
		"%s\n还没有通过。'swrun learn run %d' 显示时间花在哪里，'swrun learn hint %[2]d' 给出提示。\n",
}
