// MathJax reads these settings as it loads. The slides start once it has set the formulas.
window.MathJax = {
  options: { enableMenu: false },
  // Otherwise a misspelt command is no error.
  tex: { packages: { "[-]": ["noundefined"] } },
  startup: {
    elements: [".math"],
    pageReady: () => MathJax.startup.defaultPageReady().finally(start),
  },
};

async function start() {
  reportBadTex();
  // The speaker's view has none of MathJax's styles, and would show each formula twice.
  document.querySelectorAll(".notes mjx-assistive-mml").forEach((copy) => copy.remove());
  await Promise.allSettled([...document.fonts].map((font) => font.load()));
  Reveal.on("ready", fit);
  Reveal.on("slidechanged", fit);
  Reveal.on("slidechanged", letGo);
  Reveal.initialize({
    width: 1280, height: 720, margin: 0, maxScale: 8, center: false, scrollActivationWidth: null,
    transition: "none", controls: false, slideNumber: "c", hash: true,
    plugins: [RevealNotes],
  });
}

// Say what is wrong in the formula's place, and on the cover, where it is seen before the class.
function reportBadTex() {
  const slides = [...document.querySelectorAll(".slides > section")];
  const places = new Set();
  for (const formula of document.querySelectorAll(".math")) {
    const [found] = MathJax.startup.document.getMathItemsWithin(formula);
    // MathJax passes over a formula whose brace is left open.
    const error = found ? formula.querySelector("[data-mjx-error]")?.dataset.mjxError : "Missing close brace";
    if (!error) continue;
    formula.textContent = `${found?.math ?? formula.textContent.trim().slice(2, -2)} (${error})`;
    formula.classList.add("bad-tex");
    const number = slides.indexOf(formula.closest("section")) + 1;
    places.add(`${formula.closest(".notes") ? "the notes of " : ""}slide ${number}`);
  }
  if (!places.size) return;
  const textContent = `Mend the TeX in ${[...places].join(", ")}.`;
  slides[0].append(Object.assign(document.createElement("p"), { className: "bad-tex", textContent }));
}

// A slide's words are as large as they can be, up to the size in deck.css.
function fit({ currentSlide: slide }) {
  const isTooWide = (box) => box.scrollWidth > box.clientWidth;
  const spills = () =>
    slide.scrollHeight > slide.clientHeight || [slide, ...slide.querySelectorAll("pre")].some(isTooWide);
  for (let size = 0.96; size > 0.3 && spills(); size -= 0.04) slide.style.fontSize = `${size}em`;
}

// A slider keeps the arrows, Home and End. Any other key, such as a clicker's, is for the slides.
const sliders = () => [...document.querySelectorAll(".voting-explorer input")];
function letGo() {
  if (sliders().includes(document.activeElement)) document.activeElement.blur();
}
addEventListener("keydown", (event) => {
  if (!sliders().includes(event.target) || /^(Arrow|Home|End|Tab|Shift)/.test(event.key)) return;
  letGo();
  if (event.key === "Escape") event.stopPropagation();
}, true);
document.querySelectorAll(".voting-explorer").forEach((it) => (it.dataset.preventSwipe = ""));

// A slider moved in the speaker's view, which is a copy of this page, moves on the projector too.
addEventListener("input", ({ target }) => {
  if (parent === window) return;
  parent.opener?.postMessage({ slider: sliders().indexOf(target), value: target.value }, "*");
});
addEventListener("message", ({ data, source }) => {
  const slider = sliders()[data?.slider];
  if (!slider || source.parent.opener !== window) return;
  slider.value = data.value;
  slider.dispatchEvent(new Event("input", { bubbles: true }));
});
