"""One MathJax judges every page, so a page must leave nothing behind in it."""

from voting_course.common.markdown import check_tex, read_source, tex

WATCH_READERS = """
var readers = [];
var { prototype } = MathJax._.input.tex_ts.TeX;
var { setMmlFactory } = prototype;
prototype.setMmlFactory = function (factory) {
  readers.push(new WeakRef(this));
  setMmlFactory.call(this, factory);
};
null
"""


def test_the_readers_of_earlier_pages_are_let_go(tmp_path, monkeypatch):
    """Each one that stayed would slow every later page, as in an exam of many versions."""
    mathjax = tex._mathjax.__wrapped__()
    monkeypatch.setattr(tex, "_mathjax", lambda: mathjax)
    mathjax.evaljs(WATCH_READERS)
    (tmp_path / "page.md").write_text(r"$$a \coloneqq b \tag{1}$$")
    for _ in range(10):
        check_tex(read_source(tmp_path / "page.md"))
    assert mathjax.evaljs("readers.length") == 10
    assert mathjax.evaljs("readers.filter((reader) => reader.deref()).length") <= 2
