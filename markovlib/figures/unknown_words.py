"""The diagrams of "Words it has never seen"."""

from collections.abc import Mapping

from markovlib.draw.svg import Canvas, Figure

WIDTH, HEIGHT, PITCH = 330, 26, 78  # of a bar, and from one bar to the next
HUES = {"PRODUCT": "blue", "OTHER": "orange"}


def back_off(
    overall: Mapping[str, float], clues: Mapping[str, Mapping[str, float]], weight: float
) -> Figure:
    """A bar of real and imaginary votes for each clue. κ is `weight` for each tag with votes."""
    canvas, share = Canvas(), overall["PRODUCT"]
    _bar(canvas, 0, "any token", [share, 0, 0, 1 - share])
    spoken = [f"any token, {share:g}"]
    for row, (clue, votes) in enumerate(clues.items(), 1):
        kappa = weight * len(votes)
        parts = [votes.get("PRODUCT", 0), kappa * share, kappa * (1 - share), votes.get("OTHER", 0)]
        share = _bar(canvas, row * PITCH, clue, parts)
        _sums(canvas, row * PITCH + 24, parts)
        spoken.append(f"{clue}, {share:g}")
    canvas.text(-58j, "PRODUCT", HUES["PRODUCT"], anchor="start", bold=True)
    canvas.text(WIDTH - 58j, "OTHER", HUES["OTHER"], anchor="end", bold=True)
    return canvas.figure(f"PRODUCT's share of the votes, clue by clue: {'; '.join(spoken)}.")


def two_ways_on(step: Mapping[str, float], scores: Mapping[str, float]) -> Figure:
    """The two tags that *gloves* can take after *buy*, each with its transition and its score."""
    canvas = Canvas()
    best = max(scores, key=lambda tag: step[tag] * scores[tag])
    canvas.text(-88j, "buy", bold=True)
    canvas.text(165 - 88j, "gloves", bold=True)
    canvas.text(268 - 88j, "multiplied", "muted", size=13)
    canvas.box(0, 70 + 34j, "wash", "muted", radius=8)
    canvas.text(0, "OTHER")
    for tag, y in zip(scores, (-42j, 42j), strict=True):
        hue, width = ("blue", 3) if tag == best else ("muted", 1.5)
        canvas.line([37 + y / 5, 111 + y], hue, width=width, arrow=True)
        canvas.text(64 + y * 1.02, f"{step[tag]:g}", size=13)
        canvas.box(165 + y, 104 + 50j, "wash", hue, radius=8, width=width)
        canvas.text(165 + y - 10j, tag)
        canvas.text(165 + y + 11j, f"score {scores[tag]:g}", size=13)
        canvas.text(268 + y, f"{step[tag] * scores[tag]:.4f}", hue, bold=tag == best)
    return canvas.figure(f"Two ways on from buy. Transition times score is greater for {best}.")


def _bar(canvas: Canvas, y: float, clue: str, parts: list[float]) -> float:
    """Draw PRODUCT's real and imaginary votes, then OTHER's imaginary and real. Give its share."""
    left, total = 0.0, sum(parts)
    hues = [HUES["PRODUCT"]] * 2 + [HUES["OTHER"]] * 2
    for votes, hue, real in zip(parts, hues, (True, False, False, True), strict=True):
        width = WIDTH * votes / total
        if votes:
            centre = complex(left + width / 2, y)
            canvas.box(centre, complex(width, HEIGHT), hue, hue, opacity=0.5 * real, width=1)
        left += width
    share = (parts[0] + parts[1]) / total
    x = WIDTH * share
    canvas.line([complex(x, y - 19), complex(x, y + HEIGHT / 2)], "ink", width=2.5)
    canvas.text(complex(x, y - 28), f"{share:g}", bold=True)
    canvas.text(complex(-8, y), clue, size=13, anchor="end")
    return share


def _sums(canvas: Canvas, y: float, parts: list[float]) -> None:
    """Write each tag's votes under its own end of the bar, where narrow parts cannot crowd them."""
    left = "{:g} real + {:g} imaginary".format(*parts[:2])
    right = "{:g} imaginary + {:g} real".format(*parts[2:])
    canvas.text(complex(0, y), left, HUES["PRODUCT"], size=13, anchor="start")
    canvas.text(complex(WIDTH, y), right, HUES["OTHER"], size=13, anchor="end")
