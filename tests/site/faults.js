// What is wrong with the slide on screen, as a list of sentences.
() => {
  const SMALLEST = { text: 18, chart: 16, script: 14 };
  const slide = Reveal.getCurrentSlide();
  const body = slide.querySelector(".slide-body");
  const floor = slide.querySelector("footer").getBoundingClientRect().top;
  const faults = new Set();
  const quote = (text) => JSON.stringify(text.trim().slice(0, 40));
  const shown = (element) => element.checkVisibility({ visibilityProperty: true });

  const boxes = [...body.querySelectorAll("*:not(svg *)")].filter(shown).map((element) => element.getBoundingClientRect());
  const texts = document.createTreeWalker(slide, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const { data: text, parentElement: element } = texts.currentNode;
    if (!text.trim() || !shown(element)) continue;
    const range = new Range();
    range.selectNode(texts.currentNode);
    const box = range.getBoundingClientRect();
    if (body.contains(element)) boxes.push(box);

    const chart = element.closest("svg");
    const size = parseFloat(getComputedStyle(element).fontSize) * (chart ? Math.hypot(element.getScreenCTM().a, element.getScreenCTM().b) : Reveal.getScale());
    const kind = chart ? "chart" : element.closest("math, sub, sup") ? "script" : "text";
    if (size < SMALLEST[kind] - 0.05) faults.add(`${kind} of ${size.toFixed(0)} px is too small: ${quote(text)}`);
    if (!element.closest("pre, code") && /\\[a-zA-Z]{2,}|\$[^$]+\$|\$\$|[_^]\{/.test(text)) faults.add(`raw TeX: ${quote(text)}`);
    if (!element.closest("pre, code") && /\*\*\S/.test(text)) faults.add(`raw Markdown: ${quote(text)}`);
    if (text.includes("Speaker note")) faults.add("shows a speaker note");
    if (chart && element.getAttribute("opacity") !== "0") {
      const frame = chart.getBoundingClientRect();
      const beyond = Math.max(frame.left - box.left, box.right - frame.right, frame.top - box.top, box.bottom - frame.bottom);
      if (beyond > 4 || text.endsWith("…")) faults.add(`chart text is cut off: ${quote(text)}`);
    }
  }

  const drawn = boxes.filter((box) => box.width && box.height);
  const beyond = {
    bottom: Math.max(...drawn.map((box) => box.bottom)) - floor,
    top: -Math.min(...drawn.map((box) => box.top)),
    right: Math.max(...drawn.map((box) => box.right)) - (innerWidth - 40),
  };
  for (const [side, pixels] of Object.entries(beyond)) {
    if (pixels > 1) faults.add(`overflows the ${side} by ${Math.round(pixels)} px`);
  }
  if (!drawn.length) faults.add("is empty");

  for (const block of body.querySelectorAll("pre")) {
    const style = getComputedStyle(block);
    const lines = (block.clientHeight - 2 * parseFloat(style.paddingTop)) / parseFloat(style.lineHeight);
    if (Math.round(lines) > block.textContent.trimEnd().split("\n").length) faults.add(`a line is too long in ${quote(block.textContent)}`);
  }
  for (const image of body.querySelectorAll("img")) {
    if (!image.naturalWidth) faults.add("a picture did not load");
    if (!image.alt) faults.add("a picture has no alt text");
    if (image.clientWidth < image.getAttribute("width")) faults.add("a picture is too wide, and so is shrunk");
  }
  for (const slider of body.querySelectorAll(".slider")) {
    if (!slider.querySelector("svg.marks") || !slider.querySelector("input")) faults.add("a slider was not drawn");
  }
  if (body.querySelector("details:not([open])")) faults.add("an answer did not unfold");
  return [...faults];
}
