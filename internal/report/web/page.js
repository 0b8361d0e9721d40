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
  let time = 1, share = model.Offloaded;
  for (const slider of all(".slider input")) {
    const n = 2 ** slider.value;
    slider.nextElementSibling.value = Number(n.toPrecision(2)) + "x";
    slider.ariaValueText = slider.nextElementSibling.value;
    time -= slider.dataset.ofRun * (1 - 1 / n);
    if (n > 1) share += Number(slider.dataset.share);
  }
  const moved = all(".slider input").some(slider => slider.value > 0), speedup = model.Speedup / time;
  const words = model.Speedup ? ["Whole speedup ", bold(figure(speedup) + "x")] : ["The run is ", bold(figure(1 / time) + "x"), " as fast"];
  if (model.Seconds) words.push(", in " + duration(model.Seconds * time));
  words.push(".", document.createElement("br"), moved ? "That saves " + (100 * (1 - time)).toFixed(1) + "% of the time now."
    : "Move a slider. For a part on the MPE, that stands for porting it.");
  document.getElementById("answer").replaceChildren(...words);
  placeRing(moved && model.Speedup > 0, share, speedup);
}

function placeRing(shown, share, speedup) {
  const ring = document.getElementById("ring");
  const between = (from, to, part) => 100 * (from + (to - from) * Math.min(part, 1)) + "%";
  ring.hidden = !shown;
  ring.style.left = between(model.Left, model.Right, share);
  ring.style.bottom = between(model.Bottom, model.Top, Math.log(speedup / model.Least) / Math.log(model.Most / model.Least));
}

if (model) {
  document.getElementById("amdahl").addEventListener("input", answer);
  document.getElementById("reset").addEventListener("click", () => {
    all(".slider input").forEach(slider => slider.value = 0);
    answer();
  });
  answer();
}

for (const list of all(".folding")) {
  const button = list.querySelector(".more"), folded = all(".folded", list).length;
  const label = () => button.textContent = list.classList.contains("open") ? "Show fewer" : "Show " + folded + " more";
  button.hidden = folded === 0;
  button.addEventListener("click", () => {
    list.classList.toggle("open");
    label();
  });
  label();
}

for (const choice of all("#chip select")) {
  choice.addEventListener("change", () => all("#chip .kernel").forEach((panel, i) => panel.hidden = i !== choice.selectedIndex));
}

for (const link of all("#source a")) {
  link.addEventListener("click", () => document.getElementById(link.hash.slice(1)).closest("details").open = true);
}
