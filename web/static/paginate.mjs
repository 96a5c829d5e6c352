// Deals a topic's blocks into slides. Only the browser knows how tall they are.

import { LEGIBLE, fits } from "./fit.mjs";

const MAX_WORDS = 80;
const MAX_BLOCKS = 8;
const SLACK = 8; // pixels, for a subscript that hangs below its line
const COST_OF_A_SLIDE = 3; // beside that of breaking a bond: see slides/blocks.py
const COST_OF_EXCESS = 20; // of twice the words or blocks, which only a firm bond can outweigh

export function paginate(topic) {
  const body = topic.querySelector(".ml-body");
  const dropRemarksWhile = (test) => {
    while (body.lastElementChild.matches(".is-spare") && test(body)) body.lastElementChild.remove();
  };
  dropRemarksWhile(isWordy);
  if (isCrowded(body) && squeeze(topic, body)) return;
  dropRemarksWhile(isCrowded); // a remark on a table or formula is worth nothing on another slide
  const blocks = [...body.children];
  const starts = bestStarts(blocks, body.clientHeight - SLACK);
  const slides = starts.map((start, i) => {
    const slide = topic.cloneNode();
    const part = body.cloneNode();
    part.append(...blocks.slice(start, starts[i + 1]));
    slide.append(topic.querySelector("header").cloneNode(true), part);
    if (i) slide.id += `-part-${i + 1}`;
    if (starts[1]) slide.querySelector("h2").dataset.part = `${i + 1}/${starts.length}`;
    return slide;
  });
  topic.replaceWith(...slides);
}

const isCrowded = (body) => bestStarts([...body.children], body.clientHeight - SLACK).length > 1;

/** Keep a topic on one slide if it can be, with a narrow table beside the text or with smaller type. */
function squeeze(topic, body) {
  const layout = ["compact", "aside"][body.querySelectorAll(".is-exhibit").length];
  if (!layout || isWordy(body)) return false;
  topic.dataset.layout = layout;
  if (body.children.length <= MAX_BLOCKS + 1 && fits(topic, LEGIBLE)) return true;
  delete topic.dataset.layout;
  topic.removeAttribute("style");
  return false;
}

const isWordy = (body) => [...body.children].reduce((sum, block) => sum + wordsIn(block), 0) > MAX_WORDS;
const wordsIn = (block) => (block.matches(".is-line") && block.textContent.match(/[a-z’]+/gi)?.length) || 0;

/** Where each slide starts, so that they are few, evenly filled and parted at weak bonds. */
function bestStarts(blocks, room) {
  const tops = blocks.map((block) => block.offsetTop);
  const bottoms = blocks.map((block) => block.offsetTop + block.offsetHeight);
  const words = blocks.map(wordsIn);
  const best = [{ cost: 0, starts: [] }];
  for (let end = 1; end <= blocks.length; end++) {
    best[end] = { cost: Infinity };
    for (let start = end - 1, count = 0; start >= 0; start--) {
      count += words[start];
      const height = (bottoms[end - 1] - tops[start]) / room;
      if (height > 1 && end - start > 1) break;
      const filled = Math.max(height, count / MAX_WORDS, (end - start) / MAX_BLOCKS);
      const crowding = 2 * filled ** 2 + COST_OF_EXCESS * Math.max(0, filled - 1);
      const parting = start ? Number(blocks[start].dataset.bond) : 0;
      const cost = best[start].cost + COST_OF_A_SLIDE + parting + crowding;
      if (cost < best[end].cost) best[end] = { cost, starts: [...best[start].starts, start] };
    }
  }
  return best.at(-1).starts;
}
