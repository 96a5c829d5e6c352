// Makes what a slide shows as large as its room allows. See --zoom in slides.css.

export const LEGIBLE = 1.3;
const [SMALLEST, LARGEST] = [0.7, 2.8];
const FULLEST_WHEN_LARGE = 0.8;
const WORTH_A_CHANGE = 1.08;

const FLOWS = ["", "wrapped", "columns"]; // of the parts of an explorer's frame
const flowing = (place) => FLOWS.map((flow) => `${place} ${flow}`.trim());

// The layouts of slides.css that each kind of slide may take, the plainest first.
const LAYOUTS = {
  "[data-layout=aside]": ["aside"],
  ".ml-slide-figure": ["", "beside", "tall"],
  ".ml-slide-explorer": ["", "beside", "beside tall"].flatMap(flowing),
  ".ml-slide": [""],
};

export function arrange(slide) {
  if (!slide.querySelector(".is-exhibit")) return sizeText(slide);
  const [, layouts] = Object.entries(LAYOUTS).find(([kind]) => slide.matches(kind));
  chooseLayout(slide, layouts, LARGEST);
}

/** Take the layout that shows the slide's exhibits largest, up to the zoom `high`. */
function chooseLayout(slide, layouts, high) {
  let best = { zoom: 0 };
  for (const layout of layouts) {
    if (layout.includes("tall") && best.zoom >= LEGIBLE) break; // it displaces the title
    slide.dataset.layout = layout;
    const low = Math.max(SMALLEST, best.zoom * (best.zoom < 1 ? 1 : WORTH_A_CHANGE));
    if (!best.zoom || (low < high && fits(slide, low))) best = { layout, zoom: fit(slide, low, high) };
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

/** A later frame of an explorer shrinks, and then scrolls, but never grows or moves the controls. */
export function keepFitted(slide) {
  const { layout } = slide.dataset;
  const place = layout.split(" ").filter((word) => !FLOWS.includes(word));
  const first = Number(slide.style.getPropertyValue("--zoom"));
  const screen = slide.querySelector(".ml-screen");
  new MutationObserver(() => {
    screen.style.overflow = "";
    chooseLayout(slide, [layout, ...flowing(place.join(" "))], first);
    if (overflows(slide)) screen.style.overflow = "auto";
  }).observe(screen, { childList: true });
}

/** Set the largest zoom between `low` and `high` at which nothing overflows. */
function fit(slide, low, high) {
  if (fits(slide, high)) return high;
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
