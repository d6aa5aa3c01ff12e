for (const figure of document.querySelectorAll("figure.slider")) {
  let spec = JSON.parse(figure.querySelector("script").textContent);
  // Side by side on a phone, the panels would be too small to read.
  if (spec.hconcat && figure.closest(".reading") && innerWidth < 600) {
    const { hconcat, ...rest } = spec;
    spec = { ...rest, vconcat: hconcat, bounds: "full", spacing: 24 };
  }
  vegaEmbed(figure, spec, { renderer: "svg", actions: false, defaultStyle: false }).then(() => {
    figure.style.setProperty("--height", `${figure.querySelector(".marks").getAttribute("height")}px`);
  });
}
