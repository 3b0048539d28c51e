"""The slides in Chromium, opened as files. `new_page` fails a test that asks for the network."""

import re
from pathlib import Path

import pypdfium2
import pytest
from PIL import Image
from playwright.sync_api import expect

from voting_course.cli import main
from voting_course.polls import read_polls
from voting_course.slides.books import releases
from voting_course.slides.library import Library
from voting_course.slides.source import TEMPLATES, Deck

FAULTS = Path(__file__).with_name("faults.js").read_text("utf-8")
# The speaker's view loads the deck twice more. In milliseconds.
PATIENCE = 60_000


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    folder = tmp_path_factory.mktemp("slides")
    assert main(["slides", "--out", str(folder)]) == 0
    return folder


@pytest.fixture
def show(new_page):
    def open_deck(path, title=None):
        page = new_page(1280, 720)
        page.goto(path.as_uri())
        ready(page)
        if title:
            slide = page.locator("section", has=page.locator("h2", has_text=title))
            slide.evaluate("slide => Reveal.slide(Reveal.getIndices(slide).h)")
        return page

    return open_deck


def ready(page):
    page.wait_for_function(
        "window.Reveal?.isReady() && !document.querySelector('[role=group] img')"
    )


def title(page):
    return page.locator("section.present h2")


def test_every_slide_fits_is_legible_and_moves(out, decks, new_page):
    page = new_page(1280, 720)
    assert sum(len(deck.slides) for deck in decks.values()) > 200
    faults = {}
    for name, deck in decks.items():
        page.goto((out / f"{name}.html").as_uri())
        ready(page)
        assert page.evaluate("Reveal.getTotalSlides()") > len(deck.slides) > 0
        faults[name] = page.evaluate(FAULTS)
    assert faults == {name: [] for name in decks}


@pytest.mark.parametrize("release", releases(), ids=lambda release: release.version)
def test_an_earlier_releases_pictures_fit_and_move_beside_todays(out, decks, show, release):
    old = Library(release.sources, release).deck("13-bagging")
    slides = [slide for slide in decks["03-curve"].slides + old.slides if slide.has_figure]
    html = TEMPLATES.get_template("deck.html").render(deck=Deck(old.cover, slides))
    (out / "mixed.html").write_text(html, "utf-8")
    assert show(out / "mixed.html").evaluate(FAULTS) == []


def test_that_check_can_fail_and_an_instructors_own_slide_passes_it(build, tmp_path, show):
    (tmp_path / "sources").mkdir()
    picture = '<svg xmlns="http://www.w3.org/2000/svg" width="90" height="60"/>'
    (tmp_path / "sources/my cat.svg").write_text(picture)
    own = "## Mine, $x<y$\n$$\n\\sum_i a_i * b_i\n$$\n![A cat](<my cat.svg>)\n"
    crowded = "## 16\n" + "- A point\n" * 16
    endless = "## 60\n" + "- A point\n" * 60
    assert build(own + crowded + endless) == 0
    page = show(tmp_path / "mine.html")
    found = {tuple(fault.split(": ")[:2]) for fault in page.evaluate(FAULTS)}
    assert found == {("16", "small"), ("60", "small"), ("60", "overflows")}
    assert page.get_by_alt_text("A cat").evaluate("image => image.naturalWidth") == 90


def test_own_pictures_stand_beside_words_of_full_size(build, tmp_path, show):
    (tmp_path / "sources").mkdir()
    Image.new("L", (1200, 900)).save(tmp_path / "sources/plot.png")
    points = "- A point about the jury, of some length\n"
    picture = "![A plot](plot.png)\n"
    bodies = [points * 3 + picture, points * 7 + picture, f"{picture}\n{points}@pause\n{picture}"]
    assert build("".join(f"## Mine\n{body}" for body in bodies)) == 0
    page = show(tmp_path / "mine.html")
    assert page.evaluate(FAULTS) == []
    widths = []
    for number in (1, 2, 3):
        page.evaluate(f"Reveal.slide({number})")
        assert page.locator("section.present").evaluate("slide => slide.style.fontSize") == ""
        boxes = [image.bounding_box() for image in page.locator(".present img").all()]
        widths.append(boxes[0]["width"])
    assert widths[0] == 810 > widths[1] >= 450
    assert boxes[0]["y"] + boxes[0]["height"] == boxes[1]["y"]


def sides_and_answers(pdf):
    pages = [" ".join(page.get_textpage().get_text_bounded().split()) for page in pdf]
    (start,) = [number for number, text in enumerate(pages) if text.startswith("Answers")]
    return pages[:start], " ".join(pages[start:])


def test_what_follows_a_pause_is_printed_with_the_answers(build, tmp_path, show):
    deck = "Guess.\n\n@pause\nOnCover\n\n## Mine\nHow often?\n\n@pause\nFirst\n\n@pause Second"
    assert build(deck) == 0
    page = show(tmp_path / "mine.html", "Mine")
    page.keyboard.press("Space")
    for _ in range(2):
        (side,), answers = sides_and_answers(pypdfium2.PdfDocument(page.pdf()))
        assert "How often?" in side and not re.search("OnCover|First|Second", side)
        assert "OnCover Slide 2. Mine First Second" in answers
    expect(page.locator(".present .paused:visible")).to_have_text(["First"])
    page.keyboard.press("Space")
    expect(page.locator(".present .paused:visible")).to_have_text(["First", "Second"])


def test_a_printed_deck_has_every_step_no_notes_and_its_answers_apart(out, decks, show):
    deck = decks["one-class"]
    answer = read_polls()[1].explanation[:20]
    page = show(out / "one-class.html", "Poll 1")
    page.keyboard.press("Space")
    for paper in ("A4", "Letter"):
        pdf = pypdfium2.PdfDocument(page.pdf(format=paper))
        sides, answers = sides_and_answers(pdf)
        assert len(sides) == (len(deck.slides) + 2) // 2
        for number, slide in enumerate(deck.slides, 1):
            assert slide.title[:12].lower() in sides[number // 2].lower()
        everything = " ".join(sides)
        assert "no cross is counted twice" in everything
        assert "Minutes" not in everything and "✓" not in everything
        assert answer not in everything and answer in answers
    assert answer in page.inner_text("section.present")


def test_a_crowded_slide_is_printed_whole_though_it_was_never_shown(build, tmp_path, show):
    points = "".join(f"- Point {number}\n" for number in range(16))
    assert build("## Other\n" * 6 + f"## Crowded\n{points}") == 0
    *_, side = pypdfium2.PdfDocument(show(tmp_path / "mine.html").pdf())
    assert "Point 15" in side.get_textpage().get_text_bounded()


def test_the_index_opens_a_deck_whose_proofs_and_answers_wait_for_a_key(out, decks, new_page):
    page = new_page(1280, 720)
    poll = read_polls()[1]
    page.goto((out / "index.html").as_uri())
    expect(page.get_by_role("link")).to_have_count(len(decks))
    page.get_by_role("link", name="Voting in one class").click()
    page.wait_for_url("**/one-class.html")
    ready(page)
    while "two crosses" not in "".join(title(page).all_inner_texts()):
        page.keyboard.press("Space")
    for shown in range(4):
        expect(page.locator(".present .steps > div:visible")).to_have_count(shown)
        page.keyboard.press("Space")

    slide = page.locator("section.present")
    looks = "items => new Set(items.map(item => getComputedStyle(item).backgroundColor)).size"
    assert poll.options[poll.right] in slide.inner_text()
    assert poll.explanation[:20] not in slide.inner_text()
    assert "accuracies fix" not in slide.inner_text()
    assert slide.locator("li").evaluate_all(looks) == 1
    page.keyboard.press("PageDown")
    assert poll.explanation[:20] in slide.inner_text()
    assert "accuracies fix" in slide.inner_text()
    assert slide.locator("li").evaluate_all(looks) == 2


def test_a_slider_keeps_the_arrows_and_the_clicker_still_works(out, show):
    page = show(out / "one-class.html", "Scattered mistakes")
    slider = page.locator(".present input").first
    sentence = page.locator(".present [role=status]")
    before = sentence.inner_text()
    slider.click()
    for key in ["Home", "ArrowLeft", "ArrowRight", "ArrowDown", "ArrowUp", "End", "ArrowRight"]:
        page.keyboard.press(key)
        expect(title(page)).to_contain_text("Scattered mistakes")
    expect(sentence).not_to_have_text(before)

    for keys in [["PageDown"], ["Space"], ["Escape", "ArrowRight"]]:
        slider.focus()
        page.keyboard.press("Home")
        for key in keys:
            page.keyboard.press(key)
        expect(title(page)).to_contain_text("A vote needs")
        page.keyboard.press("PageUp")
        expect(slider).to_have_value("0")


def open_speakers_view(page):
    with page.expect_popup() as opened:
        page.keyboard.press("s")
    speaker = opened.value
    return speaker, [speaker.frame_locator(f"#{x}-slide iframe") for x in ("current", "upcoming")]


def test_the_speakers_view_keeps_the_proof_and_the_clicker_works_from_every_part(out, show):
    page = show(out / "one-class.html", "two crosses")
    steps = ".present .steps > .visible"
    page.keyboard.press("Space")
    speaker, (current, upcoming) = open_speakers_view(page)
    expect(current.locator(steps)).to_have_count(1, timeout=PATIENCE)
    expect(upcoming.locator(steps)).to_have_count(2, timeout=PATIENCE)
    page.wait_for_timeout(1000)  # The view holds back what it sends for half a second.
    expect(page.locator(steps)).to_have_count(1)

    for part, key, shown in [
        ("#upcoming-slide", "PageDown", 2),
        ("#current-slide", "PageUp", 1),
        (".speaker-controls-notes", "PageUp", 0),
    ]:
        speaker.click(part)
        speaker.keyboard.press(key)
        expect(page.locator(steps)).to_have_count(shown)
        expect(upcoming.locator(steps)).to_have_count(shown + 1)

    speaker.click("#upcoming-slide")
    speaker.keyboard.press("g")
    expect(current.locator(".jump-to-slide-input")).to_be_focused()
    speaker.keyboard.type("3\n")
    expect(page.locator(".slide-number")).to_have_text("3")


def test_the_speaker_sees_the_plan_and_drives_the_projector(out, show):
    page = show(out / "one-class.html", "Scattered mistakes")
    slider = ".present input >> nth=0"
    sentence = ".present [role=status]"
    page.locator(slider).fill("0")
    speaker, (current, _) = open_speakers_view(page)
    notes = speaker.locator(".speaker-controls-notes .value")
    expect(notes).to_contain_text("Minutes 40 to 47.", timeout=PATIENCE)
    expect(notes).to_contain_text("Try this.")

    expect(current.locator(slider)).to_have_value("0", timeout=PATIENCE)
    for mover, follower, value in [(current, page, "10"), (page, current, "5")]:
        mover.locator(slider).fill(value)
        expect(follower.locator(slider)).to_have_value(value)
        expect(follower.locator(sentence)).to_have_text(mover.locator(sentence).inner_text())

    page.bring_to_front()
    for _ in range(3):
        page.keyboard.press("PageDown")
    expect(notes).to_contain_text("Minutes 47 to 52, can be cut.")
    number = notes.inner_text().split("press G, ")[1].split()[0]
    page.keyboard.press("g")
    page.locator(".jump-to-slide-input").fill(number)
    page.keyboard.press("Enter")
    expect(page.locator("section.present")).to_have_attribute("data-section", "Eight outcomes")
