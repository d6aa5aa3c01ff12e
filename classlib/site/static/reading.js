// The list of sections stays open beside the text, and starts folded where it sits above it.
document.querySelector(".contents details").open = matchMedia("(min-width: 1100px)").matches;

// Whatever may scroll sideways on a phone must be reachable from the keyboard.
for (const box of document.querySelectorAll("main :is(pre, .result, .formula, .prose table)")) box.tabIndex = 0;

for (const link of document.querySelectorAll('main a[href$=".ipynb"]')) link.download = "";
