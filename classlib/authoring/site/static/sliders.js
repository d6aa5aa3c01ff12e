for (const figure of document.querySelectorAll("figure.slider")) {
  const spec = JSON.parse(figure.querySelector("script").textContent);
  vegaEmbed(figure, spec, { renderer: "svg", actions: false, defaultStyle: false });
}
