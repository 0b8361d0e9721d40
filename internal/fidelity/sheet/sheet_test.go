package sheet

import (
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func numbers(text string) (all []float64, err error) {
	s, err := Read("t.csv", strings.NewReader(text), [][]string{{"other"}, {"bytes", "mb_per_s"}})
	if err != nil {
		return nil, err
	}
	for _, row := range s.Rows {
		bytes, err := row.Whole("bytes", 1, 1<<20)
		if err != nil {
			return nil, err
		}
		rate, err := row.Number("mb_per_s")
		if err != nil {
			return nil, err
		}
		all = append(all, float64(bytes), rate)
	}
	return all, nil
}

func TestSpreadsheetsGiveTheSameNumbers(t *testing.T) {
	const clean = "bytes,mb_per_s\n8,465.8\n4096,18392.6\n"
	encoder := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder()
	utf16, _ := encoder.String(strings.ReplaceAll(clean, ",", "\t"))
	for _, text := range []string{
		clean, utf16, strings.ReplaceAll(clean, "4096", "４０９６"),
		"\ufeffbytes,mb_per_s\r\n8,465.8\r\n4096,18392.6",
		"bytes,mb_per_s\r8,465.8\r4096,18392.6\r",
		"sep=;\nOur run;;\n;;\nMB per s;Note;Bytes\n465,8;first;8\n;;\n18.392,6;;4.096\n",
		"\"bytes\", \"mb_per_s\",\n# warm\n8.0, 4.658E+02,\nbytes,mb_per_s\n\"4,096\",\"18,392.6\",\n",
		"bytes;mb_per_s\n8;465,8\n4\u00a0096;18 392,6\n",
	} {
		if got, err := numbers(text); err != nil || !slices.Equal(got, []float64{8, 465.8, 4096, 18392.6}) {
			t.Errorf("%q: %v, %v", text, got, err)
		}
	}
}

func TestRefusalsNameTheLineAndTheCause(t *testing.T) {
	for text, want := range map[string]string{
		"":                                  "no line is a header",
		"bytes,rate\n8,1\n":                 "bytes,mb_per_s",
		"bytes,mb_per_s,bytes\n":            "t.csv:1: two columns are called bytes",
		"bytes,mb_per_s\n8,465,8\n":         "t.csv:2: this line has 3 cells",
		"bytes;mb_per_s\n8;1,234\n":         `t.csv:2: mb_per_s is "1,234", whose mark could be`,
		"bytes;mb_per_s\n8;1,5\n8;1.5\n":    "t.csv:3: mb_per_s is \"1.5\", but earlier numbers",
		"bytes,mb_per_s\n\n8,NaN\n":         `t.csv:3: mb_per_s is "nan", which is not a number`,
		"bytes,mb_per_s\n8,1e999\n":         "not a number",
		"bytes,mb_per_s\n8\n":               "t.csv:2: mb_per_s is empty",
		"bytes,mb_per_s\n8.5,1\n":           "must be a whole number from 1",
		strings.Repeat("x\n", MaxBytes/2+1): "at most 4 MB",
	} {
		if _, err := numbers(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: want %q, got %v", text, want, err)
		}
	}
}
