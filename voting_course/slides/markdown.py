"""The Markdown of a deck: mathematics, lines that start with @, and [[quotations]]."""

import re

from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from markupsafe import Markup

from voting_course.markdown import new_parser


def _command(state: StateBlock, line: int, _end: int, silent: bool) -> bool:
    found = re.fullmatch(r"@(\w+)(.*)", state.src[state.bMarks[line] : state.eMarks[line]].strip())
    if found and not silent:
        token = state.push("command", "", 0)
        token.info, token.content, token.map = found[1], found[2].strip(), [line, line + 1]
        state.line = line + 1
    return bool(found)


def _quotation(state: StateInline, silent: bool) -> bool:
    if not (found := re.match(r"(?s)\[\[(.+?)\]\]", state.src[state.pos : state.posMax])):
        return False
    if not silent:
        token = state.push("quotation", "", 0)
        token.content, token.meta = found[1], {"line": state.src.count("\n", 0, state.pos)}
    state.pos += found.end()
    return True


PARSER = new_parser()
PARSER.block.ruler.before("table", "command", _command, {"alt": ["paragraph", "blockquote"]})
PARSER.inline.ruler.before("link", "quotation", _quotation)


def block(text: str) -> Markup:
    return Markup(PARSER.render(text))


def inline(text: str) -> Markup:
    return Markup(PARSER.renderInline(text))
