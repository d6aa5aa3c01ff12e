// Side by side on a phone, the panels would be too small to read. So they are stacked, and those
// with nothing but text placed in pixels are narrowed.
function stacked({ hconcat, ...rest }) {
  const narrow = (panel) =>
    panel.layer?.every(({ mark }) => mark.type === "text" || !("x" in mark)) ? { ...panel, width: Math.min(panel.width, 300) } : panel;
  return { ...rest, vconcat: hconcat.map(narrow), bounds: "full", spacing: 24, padding: 2 };
}

// A finger cannot pick one value of hundreds, and a phone has no arrow keys.
function addStepButtons(control) {
  const name = control.closest(".vega-bind").querySelector(".vega-bind-name").textContent.trim();
  const button = (textContent, verb, move) => {
    const onclick = () => {
      move.call(control);
      control.dispatchEvent(new Event("input"));
    };
    return Object.assign(document.createElement("button"), { type: "button", textContent, onclick, ariaLabel: `${verb} ${name}` });
  };
  control.closest(".vega-bind").append(button("−", "Lower", control.stepDown), button("+", "Raise", control.stepUp));
}

// The sliders push the text down as they are drawn, so a linked heading is found again after.
const drawings = [...document.querySelectorAll("figure.slider")].map(async (figure) => {
  const spec = JSON.parse(figure.querySelector("script").textContent);
  const inText = figure.closest(".reading");
  const options = { renderer: "svg", actions: false, defaultStyle: false };
  await vegaEmbed(figure, spec.hconcat && inText && innerWidth < 700 ? stacked(spec) : spec, options);
  figure.style.setProperty("--height", `${figure.querySelector(".marks").getAttribute("height")}px`);
  if (inText) figure.querySelectorAll("input[type=range]").forEach(addStepButtons);
});
Promise.all(drawings).then(() => document.querySelector(".reading :target")?.scrollIntoView());
