// Presents a deck. reveal.js moves between the slides and scales them to the screen.

import { book, published } from "./book.mjs";
import { button, element } from "./dom.mjs";
import { activateExplorer } from "./explorer.mjs";
import { arrange, keepFitted } from "./fit.mjs";
import { paginate } from "./paginate.mjs";

const root = document.documentElement;
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

root.dataset.deck = "measuring";
const { default: Reveal } = await import(published(book.reveal));
await MathJax.startup.promise;
root.getBoundingClientRect(); // a font is not fetched until a layout needs it
await document.fonts.ready;

// No frame is drawn between here and "ready", so no explorer is seen and Python does not start.
all(".ml-explorer").forEach(activateExplorer);
all(".ml-explorer").forEach((box) => box.toggleAttribute("data-prevent-swipe"));
all(".ml-slide:not(.ml-slide-title, .ml-slide-figure)").forEach(paginate);
all(".ml-slide:not(.ml-slide-title)").forEach(arrange);
all(".ml-slide-explorer").forEach(keepFitted);
all(".ml-slide").forEach(addPauses);
all(".ml-slide-question").forEach(offerAnswer);
root.dataset.deck = "ready";

const deck = new Reveal(document.querySelector(".reveal"), {
  width: 1280,
  height: 680, // the bar below makes it 720
  margin: 0,
  minScale: 0.05,
  maxScale: 10,
  display: "flex",
  center: false,
  controls: false,
  hash: true,
  transition: "none",
  backgroundTransition: "none",
  scrollActivationWidth: null,
  postMessage: false,
  keyboardCondition: isForTheDeck,
});
await deck.initialize();
fillBar(document.querySelector(".ml-bar"));

/** A block that pauses is hidden until its turn, with those that follow it. */
function addPauses(slide) {
  let step = -1;
  for (const block of all(".ml-body > :not(:first-child)", slide)) {
    if ("pause" in block.dataset) step++;
    if (step < 0) continue;
    block.classList.add("fragment");
    block.dataset.fragmentIndex = step;
  }
}

/** The button stands where the answer will be, or last if the answer has a slide of its own. */
function offerAnswer(slide) {
  const answer = slide.querySelector(".is-answer.fragment");
  const isOverleaf = slide.nextElementSibling?.querySelector(".is-answer[data-pause]:first-child");
  if (!answer && !isOverleaf) return;
  slide.append(button("Show the answer", () => deck.next(), { class: "ml-button ml-show" }));
}

/** A control keeps its keys, except those of a clicker. Esc leaves it. */
function isForTheDeck(event) {
  const { key, target } = event;
  if (!target.closest("input, select, textarea, .ml-messages")) return key !== " " || !target.closest("button");
  if (["Escape", "PageUp", "PageDown"].includes(key)) target.blur();
  return key.startsWith("Page");
}

function fillBar(bar) {
  const chapter = bar.querySelector("a");
  const position = element("span", { class: "ml-position" });
  const action = (label, act, attributes) => button(label, act, { class: "ml-link", ...attributes });
  const fill = () => (document.fullscreenElement ? document.exitFullscreen() : root.requestFullscreen());
  bar.append(
    action("Overview", () => deck.toggleOverview()),
    document.fullscreenEnabled ? action("Full screen", fill) : "",
    action("Light or dark", () => (root.dataset.theme = root.dataset.theme === "dark" ? "light" : "dark")),
    action("←", () => deck.prev(), { "aria-label": "Previous", class: "ml-link ml-move" }),
    position,
    action("→", () => deck.next(), { "aria-label": "Next", class: "ml-link ml-move" }),
  );

  function follow() {
    position.textContent = `${deck.getIndices().h + 1} / ${deck.getTotalSlides()}`;
    chapter.hash = deck.getCurrentSlide().dataset.anchor;
    all(".ml-messages", deck.getCurrentSlide()).forEach((chat) => (chat.scrollTop = chat.scrollHeight));
  }
  deck.on("slidechanged", follow);
  follow();
  // A button that was clicked would otherwise take the next press of the space bar.
  addEventListener("click", ({ target, detail }) => detail && target.closest("button")?.blur());
}
