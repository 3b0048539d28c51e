// MathJax's reader of TeX, without a browser. tex.py runs this, and then MathJax's own script.

// As it loads, the script asks for these, on behalf of parts that are never used here.
var setTimeout = () => {};
var require = () => ({ DOMImplementation: class { createDocument() {} }, install() {} });
var MathJax = { startup: { ready() {} } };

// The index of the first formula that cannot be set, and why. Each may use the macros of those before.
function firstFault(formulas) {
  const { input, core, util } = MathJax._;
  // The first two forgive faults. The last has no commands, and would keep every reader in memory.
  const leftOut = ["noerrors", "noundefined", "tagformat"];
  const reader = new input.tex_ts.TeX({
    packages: MathJax.config.tex.packages.filter((name) => !leftOut.includes(name)),
    formatError(_, error) {
      throw error;
    },
  });
  // mathtools would keep it too, in this register, and each call would be slower than the last.
  const { TagsFactory } = input.tex.Tags;
  TagsFactory.add(reader.parseOptions.options.tags, null);
  TagsFactory.setDefault("none");
  reader.setMmlFactory(new core.MmlTree.MmlFactory.MmlFactory());
  // These only arrange what has been read, and some would measure it on the page.
  reader.postFilters = new util.FunctionList.FunctionList();
  const page = { outputJax: { getBBox() {} } };
  for (const [index, [math, display]] of formulas.entries()) {
    try {
      reader.compile({ math, display, inputData: {} }, page);
    } catch (error) {
      return [index, error.id ? error.message : "It needs a package that the pages do not have"];
    }
  }
  return null;
}
