// What only the browser can do for the PDF: typeset, measure and fit. press.py calls it.

const SMALLEST = 0.68; // a table or a formula shrinks no further than this
const SMALLEST_CODE = 0.86; // after which its lines wrap
const SHORT = 190; // px: a block no taller than this is never split between pages
const GAP = 70; // px: a page may end this early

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
  const blocks = all(".ml-box, .ml-exercise, .ml-back, pre, table, dl.py");
  for (const block of blocks.filter((block) => block.offsetHeight <= SHORT)) block.classList.add("ml-whole");
  all(".ml-chapter:has(figure, .ml-explorer)").forEach(floatPictures);
  return [
    ...wide.map((block) => describe(block, "too wide")),
    ...all("mjx-merror").map((error) => describe(error, error.dataset.mjxError)),
  ];
}

/** Shrink each block that is wider than its place, and return those that are then still too wide. */
function shrink(blocks, limit) {
  const fits = blocks.map((block) => [block, (block.parentElement.clientWidth + 0.5) / block.scrollWidth]);
  for (const [block, fit] of fits) {
    if (fit < 1) block.style.zoom = Math.max(limit, 0.99 * fit);
  }
  return fits.filter(([, fit]) => fit < limit).map(([block]) => block);
}

/** Fill the gap before a picture that starts a page. A script sees no pages, so columns stand in for them. */
function floatPictures(chapter) {
  chapter.classList.add("ml-in-columns");
  const end = (element) => [...element.getClientRects()].at(-1);
  for (const picture of chapter.querySelectorAll("section > :is(figure, .cell:has(.ml-explorer))")) {
    const last = end(picture.previousElementSibling);
    const fits = (element) => end(element).left < last.right;
    if (fits(picture) || end(chapter).bottom - last.bottom < GAP) continue;
    picture.classList.add("ml-small");
    if (fits(picture)) continue;
    picture.classList.remove("ml-small");
    let next;
    while ((next = picture.nextElementSibling)?.matches(":not(section, figure, :has(.ml-explorer))")) {
      picture.before(next);
      if (fits(next)) continue;
      picture.after(next);
      break;
    }
  }
  chapter.classList.remove("ml-in-columns");
}

function describe(element, fault) {
  const chapter = element.closest(".ml-chapter").querySelector("h1").textContent.trim();
  const formula = MathJax.startup.document.getMathItemsWithin(element.closest(".math") ?? element)[0];
  return `${chapter}: ${fault}: ${(formula?.math ?? element.innerText).replace(/\s+/g, " ").slice(0, 80)}`;
}

function quotePages(pages) {
  for (const number of all("[data-page]")) number.textContent = pages[number.closest("a").hash.slice(1)];
}
