package chip

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

// testdata/format1.toml stands for files that users have written. Never edit it.
func TestAFormat1FileAlwaysOpens(t *testing.T) {
	c, err := Load("testdata/format1.toml")
	if err != nil {
		t.Fatal(err)
	}
	want := map[string]float64{
		"ldm.kb": 128, "cpe.clock_ghz": 1.6, "cpe.div_cycles": 20, "rma.present": 1, "sync.spawn_ns": 21500,
		"cpe_vector.div_cycles": 20, "cpe_vector.div_single_cycles": 20, "cpe_vector.div_half_cycles": 20,
		"cpe_vector.reciprocal_cycles": 20,
	}
	if c.Name != "sw26010" || !maps.Equal(c.Differences(), want) {
		t.Errorf("%s with %v", c.Name, c.Differences())
	}
	for _, want := range []Parameter{
		{Key: "cpe.clock_ghz", Unit: "GHz", Confidence: Given, Source: "format1.toml"},
		{Key: "cpe.div_cycles", Unit: "cycles", Confidence: Assumed, Source: "a guess", Range: Range{17, 34}},
		{Key: "sync.spawn_ns", Unit: "ns", Confidence: Measured, Source: "1000 empty spawns"},
	} {
		got := find(c, want.Key)
		want.Value, want.Kind, want.Limit = got.Value, got.Kind, got.Limit
		if got != want {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestAFileAsWindowsSavesItReadsTheSame(t *testing.T) {
	plain, _ := os.ReadFile("testdata/format1.toml")
	want, _ := Load("testdata/format1.toml")
	crlf := strings.ReplaceAll(string(plain), "\n", "\r\n")
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	for name, text := range map[string]string{
		"CRLF": crlf, "BOM": "\ufeff" + crlf, "UTF-16": utf16, "a GBK comment": "# \xc9\xf1\xcd\xfe\n" + crlf,
	} {
		got, err := Read("format1.toml", strings.NewReader(text))
		if err != nil || !slices.Equal(got.Parameters(), want.Parameters()) {
			t.Errorf("%s: %v, with %v", name, err, got.Differences())
		}
	}
}

func TestABadFileIsRefusedByNameAndLine(t *testing.T) {
	for _, test := range [][2]string{
		{"[cpe]\n\nclok_ghz = 2", `:3: unknown chip parameter "cpe.clok_ghz"; did you mean cpe.clock_ghz?`},
		{"# nothing\n", "is empty"},
		{"clock_ghz = 2", `:1: unknown chip parameter "clock_ghz"; did you mean cpe.clock_ghz?`},
		{"\n[gpu]", `:2: unknown section "gpu"`},
		{"\n'cpe.clock_ghz' = 2", `:2: unknown chip parameter "'cpe.clock_ghz'"; did you mean cpe.clock_ghz?`},
		{"\ncpe = { clock_ghz = 0 }", ":2: cpe.clock_ghz must be a number from 0.05 to 20, not 0"},
		{"cpe.clock_ghz = '2'", `:1: cpe.clock_ghz must be a number from 0.05 to 20, not the text "2"`},
		{"cpe.clock_ghz = nan", "not NaN"},
		{"cpe.clock_ghz = true", "not true"},
		{"cpe.clock_ghz = [2]", "not a list"},
		{"\n\ncpe.clock_ghz = 2,25", `:3: `},
		{"cpe.window = 2\ncpe.window = 3", `:2: `},
		{"rma.present = 1", "rma.present must be true or false"},
		{"memory.read_ns = -1", "memory.read_ns must be"},
		{"cache.miss_ns = 1e30", "cache.miss_ns must be a number from 1 to 100000, not 1e+30"},
		{"ldm.kb = 9223372036854775807", "ldm.kb must be"},
		{"[ldm]\nkb = 128", ":2: cache.large_kb = 128 leaves nothing of ldm.kb = 128"},
		{"[cache]\nways = 3\nmiss_ns = 9",
			":2: cache.small_kb = 32 with cache.ways = 3 and cache.line_bytes = 256 makes 42.67 sets"},
		{"cache.line_bytes = 96", ":1: cache.line_bytes must be a power of two"},
		{"cache.large_kb = 16", ":1: cache.small_kb = 32 is more than cache.large_kb = 16"},
		{"mpe_cache.l2_kb = 384", ":1: mpe_cache.l2_kb = 384"},
		{"format = 2\nnew.key = 1", ":1: format is 2, and this swrun reads format 1"},
		{"base = 'sw26010pr'", `:1: unknown chip "sw26010pr"; did you mean sw26010pro?`},
		{"base = 26010", ":1: base must be a chip's name"},
		{"[cpe]\nbase = 'sw26010'", ":2: base must stand at the top"},
		{"[ldm.kb]\nvalue = 512\nsorce = 'x'", `:3: ldm.kb has the unknown entry "sorce"; did you mean source?`},
		{"ldm.kb = { source = 'x' }", "ldm.kb has no value"},
		{"ldm.kb = { value = 512, source = 1 }", "the source of ldm.kb must be text"},
		{"dma.get_ns = { value = 441, unit = 'cycles' }", `the unit of dma.get_ns is "ns", not "cycles"`},
		{"dma.get_ns = { value = 9, confidence = 'high' }", "choose from measured, derived, assumed, given"},
		{"dma.get_ns = { value = 9, confidence = 'assumed' }", "needs a range"},
		{"dma.get_ns = { value = 9, range = [1] }", "must be two values"},
		{"dma.get_ns = { value = 9, range = [-1, 10] }", "cannot range from -1 to 10"},
		{"dma.get_ns = { value = 9, range = [10, 20] }", "outside its range"},
		{strings.Repeat("a.", 9000) + "a = 1", ":1: "},
		{"a = " + strings.Repeat("[", 100000), "my.toml"},
		{strings.Repeat("#", 1<<20), "at most 256 KB"},
	} {
		_, err := Read("my.toml", strings.NewReader(test[0]))
		if err == nil || !strings.HasPrefix(err.Error(), "my.toml") || !strings.Contains(err.Error(), test[1]) {
			t.Errorf("%.60q: got %v, want %s", test[0], err, test[1])
		}
	}
}

func FuzzAFileIsRefusedOrReadsBack(f *testing.F) {
	sample, _ := os.ReadFile("testdata/format1.toml")
	f.Add(string(sample))
	f.Fuzz(func(t *testing.T, text string) {
		c, err := Read("my.toml", strings.NewReader(text))
		if err != nil {
			return
		}
		back, err := Read("my.toml", strings.NewReader(string(c.TOML())))
		if err != nil || !slices.Equal(back.Parameters(), c.Parameters()) {
			t.Errorf("%v, reading back\n%s", err, c.TOML())
		}
	})
}
