package report

import (
	"context"
	"encoding/json"
	"fmt"
	"html"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/swrun/swrun/record"
	"github.com/swrun/swrun/sim/finding"
)

const markup = `</script></text></svg></select></pre>"'><img src=x onerror="window.ran=1">&amp;<!--`

// seen is what probe reads off the page in a browser.
type seen struct {
	Errors, Answers    []string
	Ran, MovedShows    bool
	Foreign, Cells     int
	Texts              map[string]string
	RingX, RingY, DotX float64
	DotY               float64
	Panel, Lines       string
}

// probe uses the page as a reader would.
const probe = `
const seen = {Answers: [], Texts: {}};
const middle = element => {
  const box = element.getBoundingClientRect();
  return [box.x + box.width / 2, box.y + box.height / 2];
};
const set = (element, property, value, event) => {
  element[property] = value;
  element.dispatchEvent(new Event(event, {bubbles: true}));
};
const enter = (type, i, to) => {
  set(all(".slider [type=" + type + "]")[i], "value", to, "input");
  seen.Answers.push(one("#answer").textContent);
};
enter("range", 0, 0); enter("range", 0, 2); enter("range", 1, 1);
enter("number", 0, 1000); enter("number", 0, 0.5);
const last = all(".slider").length - 1;
enter("number", last, 3);
seen.MovedShows = all(".slider")[last].checkVisibility() && !all(".slider")[last - 1].checkVisibility();
one("#reset").click();
seen.Answers.push(one("#answer").textContent);
enter("range", 4, 0.25);
[seen.RingX, seen.RingY] = middle(one("#ring"));
[seen.DotX, seen.DotY] = middle(all("#amdahl path").find(path => getComputedStyle(path).fill == "rgb(213, 94, 0)"));
set(one("#chip select"), "selectedIndex", 1, "change");
seen.Panel = one("#chip .kernel:not([hidden])").innerText;
seen.Cells = all("#chip .kernel:not([hidden]) .heat i").length;
for (const place of ["h1", "#sweep table", "#findings", "#amdahl .folding", "#causes", "#chip select",
                     "#chip .ldm", ".hot", ".listing", "#warnings", "#roofline svg"])
  seen.Texts[place] = one(place).textContent;
one("#causes a").click();
seen.Lines = one("#source .hot:not([hidden])").innerText;
const foreign = all("img, link, [src], [href]:not([href^='#'])");
return Object.assign(seen, {Errors: errors, Ran: !!window.ran, Foreign: foreign.length});`

// frames shows each page in a frame of its own, runs a script there, and prints what the scripts return.
const frames = `<body><script>
const pages = %s, results = [];
for (const page of pages) {
  const frame = Object.assign(document.createElement("iframe"), {srcdoc: page, width: %d, height: 900});
  document.body.append(frame);
}
addEventListener("load", () => {
  const text = JSON.stringify([...document.querySelectorAll("iframe")].map(frame => frame.contentWindow.look()));
  document.body.replaceChildren(Object.assign(document.createElement("samp"), {textContent: text}));
});
</script>`

// browse opens the records' pages in one run of Chromium, since it is slow to start.
func browse[T any](t *testing.T, script string, width int, flags []string, all ...*record.Record) (results []T) {
	t.Helper()
	chromium, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("CI") != "true" {
		t.Skip("this test needs chromium")
	}
	var pages []string
	for _, r := range all {
		page, err := HTML(r)
		if err != nil {
			t.Fatal(err)
		}
		pages = append(pages, strings.Replace(string(page), "<body>", `<body><script>
			const errors = [], one = selector => document.querySelector(selector);
			onerror = text => errors.push(text);
			function look() {`+script+`}</script>`, 1))
	}
	quoted, _ := json.Marshal(pages) // strings always can be
	dir := t.TempDir()
	file := filepath.Join(dir, "page.html")
	if err := os.WriteFile(file, fmt.Appendf(nil, frames, quoted, width), 0o600); err != nil {
		t.Fatal(err)
	}
	args := append([]string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--user-data-dir=" + filepath.Join(dir, "profile"),
		"--dump-dom",
	}, flags...)
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	dom, err := exec.CommandContext(ctx, chromium, append(args, file)...).Output()
	found := regexp.MustCompile(`<samp>(.*)</samp>`).FindSubmatch(dom)
	if err != nil || found == nil || json.Unmarshal([]byte(html.UnescapeString(string(found[1]))), &results) != nil {
		t.Fatalf("%v\n%.2000s", err, dom)
	}
	return results
}

func TestThePageInABrowser(t *testing.T) {
	r := swept()
	r.Target = markup
	r.Kernels[1].Name = markup
	r.Kernels[1].LDM[0].Name = markup
	r.Sweep.Runs[0].Values[0] = markup
	r.Warnings = []string{markup}
	r.Sources["ocean.c"] = "\n" + markup + "\n\n\n\n\n"
	r.Findings = []finding.Finding{{Message: markup, Severity: finding.Warning}}
	for i := range 6 {
		r.Serial = append(r.Serial, record.Kernel{Name: fmt.Sprint("tiny", i), Seconds: 1e-9})
	}
	s := browse[seen](t, probe, 1200, nil, r)[0]
	if len(s.Errors) > 0 || s.Ran || s.Foreign > 0 {
		t.Errorf("the page has errors, runs a name, or needs another file: %+v", s)
	}
	for place, text := range s.Texts {
		want, _, _ := strings.Cut(markup, " ") // some places break lines between words
		if place == "#roofline svg" {
			want = brief(markup)
		}
		if !strings.Contains(text, want) {
			t.Errorf("%s does not show the markup as text: %q", place, text)
		}
	}
	// Of 250 ms, the halo takes 146 and the tracers 62.5; the baseline takes 1 s.
	for i, want := range []string{
		"4.00x, in 250 ms", "7.12x, in 14", "9.15x, in 109 ms", "13.7x, in 72.9 ms", "2.74x, in 365 ms", "2.74x",
		"4.00x, in 250 ms",
	} {
		if !strings.Contains(s.Answers[i], want) {
			t.Errorf("answer %d is %q, want %s", i, s.Answers[i], want)
		}
	}
	if math.Hypot(s.RingX-s.DotX, s.RingY-s.DotY) > 1.5 {
		t.Errorf("a change of almost nothing puts the ring at %g, %g, away from the program at %g, %g",
			s.RingX, s.RingY, s.DotX, s.DotY)
	}
	if !s.MovedShows {
		t.Error("folding hides a slider that was moved, or none at all")
	}
	if !strings.Contains(s.Lines, "ocean.c:6") || !strings.Contains(s.Lines, "100.0%") ||
		strings.Contains(s.Lines, "ocean.c:2") {
		t.Errorf("the halo leads to these lines:\n%s", s.Lines)
	}
	if s.Cells != 64 || !strings.Contains(s.Panel, "2.00x") || !strings.Contains(s.Panel, "128 KB of 256 KB") {
		t.Errorf("the second kernel's panel has %d cells, and says %q", s.Cells, s.Panel)
	}
}

func TestEveryKindOfRecordMakesAPage(t *testing.T) {
	unported, extreme := profiled(), swept()
	unported.Kernels, unported.Serial, unported.Speedup, unported.BaselineSeconds = nil, nil, 0, 0
	unported.Profile.Samples[0].Kernel = ""
	extreme.Speedup = 1e-9
	extreme.Kernels[0].Seconds = 0
	extreme.Kernels[1].MemoryBytes = 0
	extreme.Kernels[2].Load = []float64{0}
	extreme.Profile.Frames[0].Line, extreme.Sweep.Runs = 1000, extreme.Sweep.Runs[:1]
	for want, r := range map[string]*record.Record{
		"<h1>swrun":            {Metrics: map[string]float64{"mean_error": 0.03}},
		"by Amdahl":            {Speedup: 1 / 0.55, Kernels: []record.Kernel{{Name: "1", Share: 0.5, Speedup: 10}}},
		"has no baseline":      {Seconds: 1, Kernels: []record.Kernel{{Name: "idle"}}},
		`<bdi>step</bdi>`:      unported,
		"simulated time, ms</": extreme,
	} {
		page, err := HTML(r)
		text := string(page) + Saved(r)
		if err != nil || !strings.Contains(text, want) || regexp.MustCompile(`NaN|Inf|Zgotmpl`).MatchString(text) {
			t.Errorf("%s: %v\n%s", want, err, regexp.MustCompile(`.*(NaN|Inf|Zgotmpl).*`).FindString(text))
		}
	}
}
