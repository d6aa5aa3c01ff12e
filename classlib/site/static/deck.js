// With ?core in its address, the deck holds only the sections of the short timetable.
const hasCore = document.querySelector("section[data-core]") !== null;
const coreOnly = hasCore && new URLSearchParams(location.search).has("core");
const { next, nextCore } = document.querySelector(".reveal").dataset;
if (coreOnly) {
  document.querySelectorAll(".slides > section:not([data-core])").forEach((slide) => slide.remove());
  document.querySelector(".keys .version").textContent = "all sections";
  for (const link of document.querySelectorAll('a[href$=".slides.html"]')) link.search = "core";
}
document.querySelectorAll(".slides > section").forEach((slide, index, all) => {
  const number = slide.querySelector("footer .number");
  if (!number) return;
  number.textContent = `${index + 1} / ${all.length}`;
  const following = coreOnly ? nextCore : next;
  if (index === all.length - 1 && following) {
    const href = `${following}.slides.html${coreOnly ? "?core" : ""}`;
    number.after(Object.assign(document.createElement("a"), { href, rel: "next", textContent: "Next deck →" }));
  }
});

// An answer is a step of its slide, so a clicker opens it and the speaker view stays in step.
const answers = document.querySelectorAll(".slide-body details");
for (const answer of answers) answer.classList.add("fragment", "custom");
function foldAnswers() {
  if (Reveal.isPrintView()) return;
  for (const answer of answers) answer.open = answer.matches(".present .visible") && !Reveal.isOverview();
}

// Returns a function that folds them again.
function unfoldAll(within) {
  const folded = within.querySelectorAll("details:not([open])");
  folded.forEach((answer) => (answer.open = true));
  return () => folded.forEach((answer) => (answer.open = false));
}

// A slide with room to spare gets larger type. Without data-type, it has the smallest.
function enlarge(body) {
  const slide = body.parentElement;
  const { display } = slide.style;
  slide.style.display = "block";
  const refold = unfoldAll(body);
  const fits = (type) => {
    body.dataset.type = type;
    const blocks = [...body.querySelectorAll(".step > *, .formula, math[display]")];
    const tooWide = blocks.some((block) => block.scrollWidth > block.clientWidth + 1);
    const last = [...body.querySelectorAll(".step > *")].at(-1);
    return last && !tooWide && last.offsetTop + last.offsetHeight < body.clientHeight - 24;
  };
  if (!["large", "airy"].some(fits)) delete body.dataset.type;
  refold();
  slide.style.display = display;
}
Promise.all([...document.fonts].map((font) => font.load())).then(() =>
  document.querySelectorAll(":not(.title-slide) > .slide-body:not(:has(figure))").forEach(enlarge),
);

// Jumps from a section left as reading to the next slide that the timetable presents.
function skipReading() {
  const slides = Reveal.getSlides();
  const here = slides.indexOf(Reveal.getCurrentSlide());
  const taught = slides.findIndex((slide, index) => index >= here && !slide.querySelector("footer .badge"));
  if (taught > here) Reveal.slide(taught);
}

Reveal.initialize({
  width: 1280,
  height: 720,
  margin: 0,
  maxScale: 4,
  minScale: 0.1,
  center: false,
  hash: true,
  controls: false,
  transition: "none",
  backgroundTransition: "none",
  scrollActivationWidth: null,
  pdfSeparateFragments: false,
  pdfMaxPagesPerSlide: 1,
  plugins: [RevealNotes],
}).then(() => {
  Reveal.addKeyBinding({ keyCode: 82, key: "R", description: "Skip a section left as reading" }, skipReading);
  if (hasCore) {
    const toggle = () => location.assign(location.pathname + (coreOnly ? "" : "?core"));
    Reveal.addKeyBinding({ keyCode: 67, key: "C", description: "Core sections only, or all" }, toggle);
  }
  if (Reveal.isPrintView()) unfoldAll(document);
});
for (const change of ["ready", "slidechanged", "fragmentshown", "fragmenthidden", "overviewshown", "overviewhidden"]) {
  Reveal.on(change, foldAnswers);
}

// reveal.js shows an earlier slide with every step taken. That is right only for one step back.
function restartSlide() {
  Reveal.navigateFragment(-1);
  foldAnswers();
}
Reveal.on("slidechanged", ({ previousSlide, indexh }) => {
  const jumped = Reveal.getSlides().indexOf(previousSlide) > indexh + 1;
  if ((jumped || Reveal.isOverview()) && !Reveal.isSpeakerNotes()) restartSlide();
});
Reveal.on("overviewhidden", ({ currentSlide }) => setTimeout(() => Reveal.getCurrentSlide() !== currentSlide && restartSlide()));

document.addEventListener("click", (event) => {
  const answer = event.target.closest(".slide-body summary")?.parentElement;
  if (answer) {
    event.preventDefault();
    Reveal.navigateFragment(answer.dataset.fragmentIndex - answer.open);
  }
  // A control that kept the focus after a click would swallow the clicker's keys.
  if (event.detail && !event.target.closest("select, .vega-bind")) setTimeout(() => document.activeElement.blur());
});

// A slider keeps the arrow keys. Any other key gives the focus back to the deck, which then obeys it.
addEventListener(
  "keydown",
  (event) => {
    if (!event.target.matches("input[type=range]") || /^(Arrow|Tab|Shift)/.test(event.key)) return;
    event.target.blur();
    if (event.key === "Escape") event.stopPropagation();
  },
  true,
);

addEventListener("beforeprint", () => addEventListener("afterprint", unfoldAll(document), { once: true }));
