package report

import (
	"context"
	"encoding/json"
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
	Ran                bool
	Foreign, Cells     int
	Texts              map[string]string
	RingX, RingY, DotX float64
	DotY               float64
	Panel              string
}

// probe uses the page as a reader would.
const probe = `<script>
const one = selector => document.querySelector(selector), seen = {Answers: [], Texts: {}};
const middle = element => {
  const box = element.getBoundingClientRect();
  return [box.x + box.width / 2, box.y + box.height / 2];
};
const set = (element, property, value, event) => {
  element[property] = value;
  element.dispatchEvent(new Event(event, {bubbles: true}));
};
const slide = (i, to) => {
  set(all(".slider input")[i], "value", to, "input");
  seen.Answers.push(one("#answer").textContent);
};
slide(0, 0); slide(0, 2); slide(1, 1);
one("#reset").click();
seen.Answers.push(one("#answer").textContent);
slide(4, 0.25);
[seen.RingX, seen.RingY] = middle(one("#ring"));
[seen.DotX, seen.DotY] = middle(all("#amdahl path").find(path => getComputedStyle(path).fill == "rgb(213, 94, 0)"));
set(one("#chip select"), "selectedIndex", 1, "change");
seen.Panel = one("#chip .kernel:not([hidden])").innerText;
seen.Cells = all("#chip .kernel:not([hidden]) .heat i").length;
for (const place of ["h1", "#sweep table", "#findings", "#amdahl .folding", "#causes", "#chip select",
                     "#chip .ldm", ".hot", ".listing", "#notes", "#roofline svg"])
  seen.Texts[place] = one(place).textContent;
addEventListener("load", () => {
  const foreign = all("img, link, [src], [href]:not([href^='#'])");
  Object.assign(seen, {Errors: errors, Ran: !!window.ran, Foreign: foreign.length});
  document.body.replaceChildren(Object.assign(document.createElement("samp"), {textContent: JSON.stringify(seen)}));
});
</script>`

func browse(t *testing.T, page []byte) (s seen) {
	t.Helper()
	chromium, err := exec.LookPath("chromium")
	if err != nil && os.Getenv("CI") != "true" {
		t.Skip("this test needs chromium")
	}
	dir := t.TempDir()
	text := strings.Replace(string(page), "<body>",
		`<body><script>const errors = []; onerror = text => errors.push(text)</script>`, 1)
	if err := os.WriteFile(filepath.Join(dir, "page.html"), []byte(text+probe), 0o600); err != nil {
		t.Fatal(err)
	}
	args := []string{
		"--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update",
		"--disable-sync", "--user-data-dir=" + filepath.Join(dir, "profile"), "--window-size=1200,900", "--dump-dom",
	}
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	dom, err := exec.CommandContext(ctx, chromium, append(args, filepath.Join(dir, "page.html"))...).Output()
	found := regexp.MustCompile(`<samp>(.*)</samp>`).FindSubmatch(dom)
	if err != nil || found == nil || json.Unmarshal([]byte(html.UnescapeString(string(found[1]))), &s) != nil {
		t.Fatalf("%v\n%.2000s", err, dom)
	}
	return s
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
	page, err := HTML(r)
	if err != nil {
		t.Fatal(err)
	}
	s := browse(t, page)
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
	for i, want := range []string{"4.00x, in 250 ms", "7.12x, in 14", "9.15x, in 109 ms", "4.00x, in 250 ms"} {
		if !strings.Contains(s.Answers[i], want) {
			t.Errorf("answer %d is %q, want %s", i, s.Answers[i], want)
		}
	}
	if math.Hypot(s.RingX-s.DotX, s.RingY-s.DotY) > 1.5 {
		t.Errorf("a change of almost nothing puts the ring at %g, %g, away from the program at %g, %g",
			s.RingX, s.RingY, s.DotX, s.DotY)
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
		`title="step">step</`:  unported,
		"simulated time, ms</": extreme,
	} {
		page, err := HTML(r)
		text := string(page) + Saved(r)
		if err != nil || !strings.Contains(text, want) || regexp.MustCompile(`NaN|Inf|Zgotmpl`).MatchString(text) {
			t.Errorf("%s: %v\n%s", want, err, regexp.MustCompile(`.*(NaN|Inf|Zgotmpl).*`).FindString(text))
		}
	}
}
