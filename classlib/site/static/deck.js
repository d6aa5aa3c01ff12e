// An answer is a step of its slide, so a clicker opens it and the speaker view stays in step.
for (const answer of document.querySelectorAll(".slide-body details")) answer.classList.add("fragment", "custom");
const unfold = (event, open) => event.fragments.forEach((step) => step.matches("details") && (step.open = open));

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
  const next = slides.findIndex((slide, index) => index >= here && !slide.querySelector("footer .badge"));
  if (next > here) Reveal.slide(next);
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
  if (Reveal.isPrintView()) unfoldAll(document);
});
Reveal.on("fragmentshown", (event) => unfold(event, true));
Reveal.on("fragmenthidden", (event) => unfold(event, false));

document.addEventListener("click", (event) => {
  const answer = event.target.closest("summary")?.parentElement;
  if (answer && !answer.open && answer === Reveal.getCurrentSlide().querySelector(".fragment:not(.visible)")) {
    event.preventDefault();
    Reveal.nextFragment();
  }
  // A control that kept the focus after a click would swallow the clicker's keys.
  if (event.detail && !event.target.closest("select")) setTimeout(() => document.activeElement.blur());
});

addEventListener("beforeprint", () => addEventListener("afterprint", unfoldAll(document), { once: true }));
