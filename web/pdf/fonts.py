"""The PDF's typefaces, so that it is set alike on every machine."""

from pathlib import Path

import matplotlib
from fontTools.ttLib import TTFont
from fontTools.varLib.instancer import instantiateVariableFont

from web.pdf import CannotPrint
from web.runtime import NODE_MODULES

FAMILIES = {"Source Sans 3": "source-sans-3", "Source Serif 4": "source-serif-4"}
WEIGHTS = (400, 600)
SUBSETS = {"normal": ("greek", "latin"), "italic": ("greek", "latin")}
# For code, and for the signs that the book's own typefaces lack. They come with matplotlib.
DEJAVU = {
    ("DejaVu Sans Mono", "normal", 400): "DejaVuSansMono.ttf",
    ("DejaVu Sans Mono", "normal", 600): "DejaVuSansMono-Bold.ttf",
    ("DejaVu Sans Mono", "italic", 400): "DejaVuSansMono-Oblique.ttf",
    ("DejaVu Sans", "normal", 400): "DejaVuSans.ttf",
    ("DejaVu Sans", "normal", 600): "DejaVuSans-Bold.ttf",
}


def style_sheet(folder: Path) -> str:
    """Write a font of each weight to `folder`, and return the rules that load them.

    Chromium embeds a variable font as drawings of its letters, which print and search less well.
    """
    bundled = Path(matplotlib.get_data_path(), "fonts", "ttf")
    rules = [_rule(*face, bundled / file) for face, file in DEJAVU.items()]
    for family, name in FAMILIES.items():
        for style, subsets in SUBSETS.items():
            for subset in subsets:
                source = NODE_MODULES / "@fontsource-variable" / name / "files"
                source /= f"{name}-{subset}-wght-{style}.woff2"
                rules += (_rule(family, style, w, _instance(source, w, folder)) for w in WEIGHTS)
    return "\n".join(rules)


def _instance(source: Path, weight: int, folder: Path) -> Path:
    if not source.exists():
        raise CannotPrint("the book's typefaces are missing. Install Node.js, and build it again.")
    font = instantiateVariableFont(TTFont(source), {"wght": weight})
    path = folder / f"{source.stem.replace('wght', str(weight))}.ttf"
    for record in font["name"].names:
        if record.nameID == 6:  # the PostScript name, by which a PDF knows a font
            record.string = path.stem
    font.flavor = None
    font.save(path)
    return path


def _rule(family: str, style: str, weight: int, path: Path) -> str:
    face = f'font-family: "{family}"; font-style: {style}; font-weight: {weight}'
    return f'@font-face {{ {face}; src: url("{path.as_uri()}"); }}'
