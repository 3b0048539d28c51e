// axe's serious findings in a page's article, in each theme. It changes the page as it goes.
async () => {
  const article = document.querySelector("article.bd-article");
  // Half of a page's elements are the strokes and symbols of formulas, which axe has no rule for.
  for (const formula of article.querySelectorAll("mjx-container > svg, math")) formula.replaceChildren();

  // Contrast is slow to check, and depends only on the type and on what is behind it. So one
  // passage of each kind stands for the rest.
  const sample = () => {
    const kinds = new Set(), grounds = new Map();
    for (const element of article.querySelectorAll("*")) {
      const style = getComputedStyle(element);
      const clear = style.backgroundColor == "rgba(0, 0, 0, 0)" && style.opacity == 1;
      const ground = (grounds.get(element.parentNode) ?? "") + (clear ? "" : style.background + style.opacity);
      grounds.set(element, ground);
      const texts = [...element.childNodes].filter((node) => node instanceof Text);
      const text = texts.map((node) => node.data).join("").trim();
      // axe passes no verdict on a lone letter, or on punctuation.
      const words = /\w./.test(text);
      const kind = [element.tagName, element.className, style.color, style.font, ground, words].join();
      const first = text != "" && element.checkVisibility() && !kinds.has(kind);
      if (first) kinds.add(kind);
      element.toggleAttribute("data-sample", first);
    }
  };
  axe.configure({ rules: [{ id: "color-contrast", selector: "[data-sample]" }] });

  const faults = [];
  // Only the colours differ in the dark.
  for (const [theme, rules] of [["light", {}], ["dark", { runOnly: ["color-contrast"] }]]) {
    document.documentElement.dataset.theme = theme;
    sample();
    const { violations } = await axe.run(article, { resultTypes: ["violations"], ...rules });
    for (const { id, impact, nodes } of violations) {
      if (["serious", "critical"].includes(impact)) faults.push([theme, id, nodes[0].html.slice(0, 200)]);
    }
  }
  return faults;
}
