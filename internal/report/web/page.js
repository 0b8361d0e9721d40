const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const figure = x => x >= 99.95 ? x.toFixed(0) : x.toPrecision(3);

function duration(seconds) {
  for (const unit of ["s", "ms", "us"]) {
    if (seconds >= 0.9995) return figure(seconds) + " " + unit;
    seconds *= 1000;
  }
  return figure(seconds) + " ns";
}

function bold(text) {
  return Object.assign(document.createElement("b"), {textContent: text});
}

// A part of the MPE's that is made faster counts as ported.
function answer() {
  let time = 1, share = model.Offloaded, moved = false;
  for (const row of all(".slider")) {
    const [slider, field] = all("input", row), valid = field.valueAsNumber > 0, n = valid ? field.valueAsNumber : 1;
    field.ariaInvalid = String(!valid);
    slider.ariaValueText = n + "x";
    row.classList.toggle("moved", n !== 1 || !valid);
    moved ||= n !== 1;
    time -= row.dataset.ofRun * (1 - 1 / n);
    if (n > 1) share += Number(row.dataset.share);
  }
  time = Math.max(time, 1e-12);
  const speedup = model.Speedup / time, change = (100 * Math.abs(1 - time)).toFixed(1);
  const words = model.Speedup ? ["Whole speedup ", bold(figure(speedup) + "x")] : ["The run is ", bold(figure(1 / time) + "x"), " as fast"];
  if (model.Seconds) words.push(", in " + duration(model.Seconds * time));
  words.push(".", document.createElement("br"), moved ? `That ${time > 1 ? "adds" : "saves"} ${change}% of the time now.`
    : "Move a slider, or type any factor. For a part on the MPE, that stands for porting it.");
  document.getElementById("answer").replaceChildren(...words);
  placeRing(moved && model.Speedup > 0, share, speedup);
}

function placeRing(shown, share, speedup) {
  const ring = document.getElementById("ring");
  const between = (from, to, part) => 100 * (from + (to - from) * Math.max(0, Math.min(part, 1))) + "%";
  ring.hidden = !shown;
  ring.style.left = between(model.Left, model.Right, share);
  ring.style.bottom = between(model.Bottom, model.Top, Math.log(speedup / model.Least) / Math.log(model.Most / model.Least));
}

if (model) {
  for (const row of all(".slider")) {
    const [slider, field] = all("input", row);
    slider.addEventListener("input", () => field.value = Number((2 ** slider.value).toPrecision(3)));
    field.addEventListener("input", () => slider.value = Math.log2(Math.max(field.value, 1)));
  }
  document.getElementById("amdahl").addEventListener("input", answer);
  document.getElementById("reset").addEventListener("click", () => {
    all(".slider input").forEach(input => input.value = input.defaultValue);
    answer();
  });
  answer();
}

for (const list of all(".folding")) {
  const button = list.querySelector(".more");
  const label = () => {
    const folded = all(".folded:not(.moved)", list).length;
    button.hidden = folded === 0;
    button.textContent = list.classList.contains("open") ? "Show fewer" : "Show " + folded + " more";
  };
  button.addEventListener("click", () => list.classList.toggle("open"));
  list.addEventListener("click", label);
  list.addEventListener("input", () => setTimeout(label));
  label();
}

function showPanel(choice) {
  all(".panel", choice.closest("[id]")).forEach((panel, i) => panel.hidden = i !== choice.selectedIndex);
}

for (const choice of all("select")) {
  choice.addEventListener("change", () => showPanel(choice));
}

for (const link of all("a")) {
  link.addEventListener("click", () => {
    if (link.dataset.lines) {
      const choice = document.querySelector("#source select");
      choice.selectedIndex = link.dataset.lines;
      showPanel(choice);
    } else {
      document.getElementById(link.hash.slice(1)).closest("details").open = true;
    }
  });
}
