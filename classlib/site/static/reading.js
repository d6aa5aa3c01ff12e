// The list of sections stays open beside the text, and starts folded where it sits above it.
document.querySelector(".contents details").open = matchMedia("(min-width: 1100px)").matches;

// Whatever may scroll sideways on a phone must be reachable from the keyboard.
for (const box of document.querySelectorAll("main :is(pre, .result, .formula, .prose table)")) box.tabIndex = 0;

// On a phone, a tap shows a picture at its full size.
for (const figure of document.querySelectorAll("main .picture")) figure.onclick = () => figure.classList.toggle("enlarged");

// The list of sections marks the one being read.
const places = [...document.querySelectorAll(".contents a")].map((link) => [link, document.getElementById(decodeURIComponent(link.hash.slice(1)))]);
function markPlace() {
  const reached = places.findLast(([, heading]) => heading?.getBoundingClientRect().top < innerHeight / 3);
  for (const [link] of places) link.ariaCurrent = link === reached?.[0] ? "location" : null;
}
addEventListener("scroll", markPlace, { passive: true });

// A formula that is a little too wide for the screen shrinks to fit. A wider one scrolls.
function fitFormulas() {
  const boxes = [...document.querySelectorAll("main .formula")];
  for (const box of boxes) box.style.fontSize = "";
  const fits = boxes.map((box) => (box.clientWidth - 4) / box.scrollWidth);
  const tooWide = boxes.map((box) => box.scrollWidth > box.clientWidth);
  boxes.forEach((box, index) => tooWide[index] && (box.style.fontSize = `${Math.max(fits[index], 0.75)}em`));
}
document.fonts.ready.then(fitFormulas);
addEventListener("resize", fitFormulas);
document.addEventListener("toggle", fitFormulas, true);
