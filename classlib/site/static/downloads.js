// Opened from disk, a browser shows a notebook as raw text and lets no script fetch it.
// So each one is also published as a script, which hands its text to saveNotebook.
document.addEventListener("click", (event) => {
  const link = event.target.closest('a[href$=".ipynb"]:not([href*="//"])');
  if (!link) return;
  link.download = decodeURIComponent(link.pathname.split("/").pop());
  if (location.protocol !== "file:") return;
  event.preventDefault();
  window.saveNotebook = (text) => {
    const href = URL.createObjectURL(new Blob([text], { type: "application/x-ipynb+json" }));
    Object.assign(document.createElement("a"), { href, download: link.download }).click();
  };
  document.head.append(Object.assign(document.createElement("script"), { src: `${link.href}.js` }));
});
