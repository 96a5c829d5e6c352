// What only the browser can do for the PDF: typeset, measure and fit. press.py calls it.

const SMALLEST = 0.68; // a table or a formula shrinks no further than this
const SMALLEST_CODE = 0.86; // if code needs more, its lines wrap instead
// A block no taller than this, in px, is never split between pages.
const SHORT = { p: 60, pre: 130, ".ml-box, .ml-back, dl.py": 190, "table, .ml-exercise": 250, ".output:has(table)": 330 };
const GAP = 70; // px: a page may end this early
const PICTURE = "figure, .cell:has(.ml-explorer)";

window.MathJax = {
  startup: { typeset: false },
  chtml: { matchFontHeight: false, scale: 1.06 },
  options: { enableMenu: false, enableAssistiveMml: false, menuOptions: { settings: { assistiveMml: false } } },
};

const all = (selector) => [...document.querySelectorAll(selector)];

/** Make the book ready to print, and return a description of whatever cannot be. */
async function prepare() {
  await MathJax.startup.promise;
  await MathJax.typesetPromise(all(".math"));
  document.body.getBoundingClientRect(); // a layout, which asks for the fonts
  await document.fonts.ready;
  shrink(all("pre"), SMALLEST_CODE);
  document.body.classList.add("ml-wrapping");
  const wide = shrink(all("table, div.math > mjx-container"), SMALLEST);
  const short = Object.entries(SHORT).flatMap(([kind, most]) => all(kind).filter((one) => one.offsetHeight <= most));
  for (const block of short) block.classList.add("ml-whole");
  all(".ml-chapter:has(> section)").forEach(makeUpPages);
  return [
    ...wide.map((block) => describe(block, "too wide")),
    ...all("mjx-merror").map((error) => describe(error, error.dataset.mjxError)),
  ];
}

/** Shrink each block that is wider than its place, and return those that would become too small. */
function shrink(blocks, limit) {
  const fits = blocks.map((block) => [block, (block.parentElement.clientWidth + 0.5) / block.scrollWidth]);
  for (const [block, fit] of fits) {
    if (limit <= fit && fit < 1) block.style.zoom = 0.99 * fit;
  }
  return fits.filter(([, fit]) => fit < limit).map(([block]) => block);
}

/** A script cannot see pages, so columns of their size stand in for them. */
function makeUpPages(chapter) {
  chapter.classList.add("ml-in-columns");
  floatPictures(chapter);
  const width = chapter.scrollWidth;
  chapter.classList.add("ml-tight"); // and kept, if it saves a last page of a few lines
  chapter.classList.toggle("ml-tight", chapter.scrollWidth < width);
  chapter.classList.remove("ml-in-columns");
}

/** Close the gap before a picture that starts a page: shrink the picture, or else bring text forward. */
function floatPictures(chapter) {
  const end = (element) => [...element.getClientRects()].at(-1);
  const blocks = [...chapter.querySelectorAll("section > :not(section, span, h2, h3, h4)")];
  for (const picture of blocks.filter((block) => block.matches(PICTURE) && block.previousElementSibling)) {
    let place = picture.previousElementSibling;
    const before = end(place);
    const fits = (block) => end(block).left < before.right;
    if (fits(picture) || end(chapter).bottom - before.bottom < GAP) continue;
    picture.classList.add("ml-small");
    if (fits(picture)) continue;
    picture.classList.remove("ml-small");
    for (const next of blocks.slice(blocks.indexOf(picture) + 1)) {
      if (next.matches(PICTURE)) break;
      next.after(picture);
      if (!fits(next)) break;
      place = next;
    }
    place.after(picture);
  }
}

function describe(element, fault) {
  const chapter = element.closest(".ml-chapter").querySelector("h1").textContent.trim();
  const formula = MathJax.startup.document.getMathItemsWithin(element.closest(".math") ?? element)[0];
  return `${chapter}: ${fault}: ${(formula?.math ?? element.innerText).replace(/\s+/g, " ").slice(0, 80)}`;
}

function quotePages(pages) {
  for (const number of all("[data-page]")) number.textContent = pages[number.closest("a").hash.slice(1)];
}
