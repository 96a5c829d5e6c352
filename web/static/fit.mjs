// Makes what a slide shows as large as its room allows. See --zoom in slides.css.

const [SMALLEST, LARGEST] = [0.3, 2.8];
const FULLEST_WHEN_LARGE = 0.8;
const WORTH_A_CHANGE = 1.08;

// The layouts of slides.css that each kind of slide may take, the plainest first.
const LAYOUTS = {
  "[data-layout=aside]": ["aside"],
  ".ml-slide-figure": ["", "beside"],
  ".ml-slide-explorer": ["", "wrapped", "beside", "beside wrapped"],
  ".ml-slide": [""],
};

/** Choose the layout that shows the slide's exhibits largest. */
export function arrange(slide) {
  if (!slide.querySelector(".is-exhibit")) return enlargeText(slide);
  const [, layouts] = Object.entries(LAYOUTS).find(([kind]) => slide.matches(kind));
  let best = { zoom: 0 };
  for (const layout of layouts) {
    slide.dataset.layout = layout;
    const zoom = fit(slide, LARGEST);
    if (zoom > best.zoom * WORTH_A_CHANGE) best = { layout, zoom };
  }
  slide.dataset.layout = best.layout;
  slide.style.setProperty("--zoom", best.zoom);
}

/** A slide with few lines takes a larger size, if that still leaves room to spare. */
function enlargeText(slide) {
  const { firstElementChild: first, lastElementChild: last, clientHeight } = slide.querySelector(".ml-body");
  slide.dataset.layout = "large";
  const filled = (last.offsetTop + last.offsetHeight - first.offsetTop) / clientHeight;
  if (filled > FULLEST_WHEN_LARGE || overflows(slide)) slide.dataset.layout = "";
}

/** A later frame of an explorer shrinks if it must, but never grows, so the picture holds still. */
export function keepFitted(slide) {
  const first = Number(slide.style.getPropertyValue("--zoom"));
  new MutationObserver(() => fit(slide, first)).observe(slide.querySelector(".ml-screen"), { childList: true });
}

/** Set the largest zoom, up to `high`, at which nothing overflows. */
function fit(slide, high) {
  const fits = (zoom) => (slide.style.setProperty("--zoom", zoom), !overflows(slide));
  if (fits(high)) return high;
  let low = SMALLEST;
  while (high - low > 0.03) {
    const middle = (low + high) / 2;
    if (fits(middle)) low = middle;
    else high = middle;
  }
  fits(low);
  return low;
}

export function overflows(slide) {
  return [...slide.querySelectorAll(".ml-body, .is-exhibit, .ml-screen")].some(
    (room) => room.scrollHeight > room.clientHeight + 1 || room.scrollWidth > room.clientWidth + 1,
  );
}
