"""What a deck takes from a chapter, as docs/slides.md describes it."""

import pytest
from bs4 import BeautifulSoup

from web.slides.formulas import widened
from web.slides.outline import outline
from web.slides.sentences import sentences

PICTURE = '<div class="cell"><div class="cell_output"><svg></svg></div></div>'
TABLE = "<table><tbody><tr><td>0.5</td></tr></tbody></table>"


def parse(html):
    return BeautifulSoup(html, "html.parser")


def topics(body, after=""):
    """The topics of a chapter with this section, less its opening."""
    article = parse(
        '<section id="rain"><h1><span class="section-number">3. </span>Rain</h1><p>Will it?</p>'
        f'<section id="clouds"><h2>Clouds</h2>{body}</section>{after}</section>'
    )
    deck = outline(article, "chapters/rain")
    assert (deck.number, deck.title, texts(deck.topics[0])) == ("3", "Rain", ["Will it?"])
    return deck.topics[1:]


def texts(topic):
    return [parse(block.html).get_text().strip() for block in topic.blocks]


def box(kind, body):
    return (
        f'<div class="ml-box ml-box-{kind}" id="{kind}-wet"><p class="ml-box-title">'
        f'<span class="ml-label">{kind} 3.1</span>Wet</p>{body}</div>'
    )


def cell(output):
    return f'<div class="cell"><pre>code()</pre><div class="cell_output">{output}</div></div>'


def exercise(kind):
    return (
        f'<div class="ml-exercise" id="e" data-exercise="errors-removed" data-kind="{kind}">'
        '<div class="ml-title"><p><span class="ml-label">Exercise 1</span>Errors</p></div>'
        '<div class="ml-question"><p>How many? Give a fraction or a decimal.</p></div>'
        '<details class="ml-hint"><summary>Hint</summary><p>Count.</p></details>'
        '<details class="ml-solution"><summary>Solution</summary><p>Divide.</p></details></div>'
    )


@pytest.mark.parametrize(
    "expected",
    [
        ["It is 0.5.", "Why?", "Nobody knows."],
        ["Mr. Bob says <em>stop. Go</em> twice.", "<code>x</code> is next."],
        ["<strong>Step 1.</strong> Count.", "Add (once. Only once) to it."],
    ],
)
def test_a_paragraph_is_cut_only_between_sentences(expected):
    found = sentences(parse(f"<p>{' '.join(expected)}</p>").p)
    assert [sentence.html for sentence in found] == expected


@pytest.mark.parametrize("last", ["It pours.", "It drizzles."])
def test_a_slide_says_what_its_box_says_a_sentence_to_a_line(last):
    [topic] = topics(box("definition", f"<p>It rains. {last}</p>"))
    assert (topic.label, topic.title, topic.anchor) == ("definition 3.1", "Wet", "definition-wet")
    assert texts(topic) == ["It rains.", last]


def test_a_figure_takes_its_title_from_its_caption():
    caption = '<p><span class="ml-label">Figure 3.1</span> A cloud. It is grey.</p>'
    [topic] = topics(f'{PICTURE}<div class="ml-box ml-box-figure" id="figure-1">{caption}</div>')
    assert (topic.title, texts(topic)) == ("A cloud", ["", "It is grey."])
    assert "<svg>" in topic.blocks[0].html


def test_an_answer_waits_and_a_function_is_not_asked_for():
    [topic] = topics(exercise("number") + exercise("function"))
    assert texts(topic) == ["How many?", "Answer: 1/4", "Divide."]
    assert [block.pause for block in topic.blocks] == [False, True, False]


def test_running_text_gives_only_its_terms_and_what_they_depend_on():
    [topic] = topics(
        "<p>Nothing here is new.</p>"
        "<p>Next comes water. Water falls. This is <strong>rain</strong>. Let us go in.</p>"
    )
    assert (topic.title, texts(topic)) == ("Rain", ["Water falls.", "This is rain."])


def test_the_terms_of_two_paragraphs_are_two_topics():
    found = topics("<p>Water is <strong>wet</strong>.</p><p>Ice is <strong>cold</strong>.</p>")
    assert [topic.title for topic in found] == ["Wet", "Cold"]


def test_a_term_that_has_a_box_is_defined_once():
    found = topics("<p>We call it <strong>wet</strong>.</p>" + box("definition", "<p>Damp.</p>"))
    assert [topic.kind for topic in found] == ["definition"]


def test_a_table_comes_with_its_lead_and_its_remark_but_no_talk_of_code():
    lead = "<p>We count the days. The library does it. It is quick.</p>"
    [topic] = topics(f"{lead}{cell(TABLE)}<p>Half are wet. Next we draw them.</p>")
    assert (topic.title, texts(topic)) == ("Clouds", ["We count the days.", "0.5", "Half are wet."])


def test_output_that_needs_its_code_is_left_out():
    assert topics("<p>Here they are.</p>" + cell("<pre>[1]\n[2]\n[3]\n[4]</pre>")) == []


def test_a_long_table_is_dealt_out_with_no_row_lost():
    rows = "".join(f"<tr><td>{n} </td></tr>" for n in range(14))
    [topic] = topics(f"<table><tbody>{rows}</tbody></table>")
    assert texts(topic) == ["0 1 2 3 4 5 6", "7 8 9 10 11 12 13"]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (r"a &= 1 \\ &\quad + 2 \\ &= 3 \\[1ex] b &= 4", r"a &= 1 + 2 = 3 \\[1ex] b &= 4"),
        (r"a &= 1 \\ & b", None),
        (rf"a &= {'1' * 40} \\ &+ {'2' * 40}", None),
    ],
)
def test_a_formula_that_was_broken_for_a_phone_is_rejoined_where_it_fits(rows, expected):
    def html(rows):
        return rf"\begin{{aligned}}{rows}\end{{aligned}}".replace("&", "&amp;")

    assert widened(html(rows)) == html(expected or rows)


def test_proofs_follow_the_summary_and_homework_is_left_out():
    summary = '<section id="summary"><h2>Summary</h2><p>It rains.</p></section>'
    problems = f'<section id="problems"><h2>Problems</h2>{exercise("number")}</section>'
    found = topics(box("proof", "<p>Look.</p>"), after=summary + problems)
    assert [topic.section for topic in found] == ["Summary", "Proofs"]


def test_a_link_leads_from_the_slides_to_the_book():
    [topic] = topics(box("pitfall", '<p><a href="sun.html#a">Sun</a>, <a href="#b">hail</a></p>'))
    links = [link["href"] for link in parse(topic.blocks[0].html).select("a")]
    assert links == ["../chapters/sun.html#a", "../chapters/rain.html#b"]
