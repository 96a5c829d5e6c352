// Makes what a slide shows as large as its room allows. See --zoom in slides.css.

export const LEGIBLE = 1.3;
const [SMALLEST, LARGEST] = [0.3, 2.8];
const FULLEST_WHEN_LARGE = 0.8;
const WORTH_A_CHANGE = 1.08;

const TALL = ["beside tall", "beside wrapped tall", "beside columns tall"];

// The layouts of slides.css that each kind of slide may take, the plainest first.
const LAYOUTS = {
  "[data-layout=aside]": ["aside"],
  ".ml-slide-figure": ["", "beside", "tall"],
  ".ml-slide-explorer": ["", "wrapped", "beside", "beside wrapped", ...TALL],
  ".ml-slide": [""],
};

/** Choose the layout that shows the slide's exhibits largest. */
export function arrange(slide) {
  if (!slide.querySelector(".is-exhibit")) return sizeText(slide);
  const [, layouts] = Object.entries(LAYOUTS).find(([kind]) => slide.matches(kind));
  let best = { zoom: 0 };
  for (const layout of layouts) {
    if (layout.includes("tall") && best.zoom >= LEGIBLE) break; // it displaces the title
    slide.dataset.layout = layout;
    const floor = best.zoom * WORTH_A_CHANGE;
    if (!best.zoom || (floor < LARGEST && fits(slide, floor))) best = { layout, zoom: fit(slide, LARGEST, floor) };
  }
  slide.dataset.layout = best.layout;
  slide.style.setProperty("--zoom", best.zoom);
}

/** A slide with few lines takes a larger size, if that still leaves room to spare, and a full one a smaller. */
function sizeText(slide) {
  const { firstElementChild: first, lastElementChild: last, clientHeight } = slide.querySelector(".ml-body");
  slide.dataset.layout = "large";
  const filled = (last.offsetTop + last.offsetHeight - first.offsetTop) / clientHeight;
  if (filled > FULLEST_WHEN_LARGE || overflows(slide)) slide.dataset.layout = "";
  if (overflows(slide)) slide.dataset.layout = "compact";
}

/** A later frame of an explorer shrinks if it must, but never grows, so the picture holds still. */
export function keepFitted(slide) {
  const first = Number(slide.style.getPropertyValue("--zoom"));
  new MutationObserver(() => fit(slide, first)).observe(slide.querySelector(".ml-screen"), { childList: true });
}

/** Set the largest zoom between `low` and `high` at which nothing overflows. */
function fit(slide, high, low = 0) {
  if (fits(slide, high)) return high;
  low = Math.max(low, SMALLEST);
  while (high - low > 0.04) {
    const middle = (low + high) / 2;
    if (fits(slide, middle)) low = middle;
    else high = middle;
  }
  slide.style.setProperty("--zoom", low);
  return low;
}

export function fits(slide, zoom) {
  slide.style.setProperty("--zoom", zoom);
  return !overflows(slide);
}

function overflows(slide) {
  return [...slide.querySelectorAll(".ml-body, .is-exhibit, .ml-screen")].some(
    (room) => room.scrollHeight > room.clientHeight + 1 || room.scrollWidth > room.clientWidth + 1,
  );
}
