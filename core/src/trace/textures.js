// Textures as pictures, whose texels can be read by pointer, touch and keyboard.

/**
 * @typedef {object} Binding An array as a step saw it.
 * @property {string} [place]
 * @property {string} [variable]
 * @property {string} [like]
 * @property {string} array
 * @property {string} shape
 * @property {number} elements
 * @property {boolean} folded
 * @property {number} texture
 * @property {string} format
 * @property {number} channels
 * @property {number[]} size
 * @property {number[]} area The x, y, width and height of what is kept.
 * @property {number[]} [worst] The x, y and channel of a failure.
 * @property {number} texels Its place among the trace's texels.
 *
 * @typedef {Float64Array | Float32Array | Uint32Array | Int32Array | Uint8Array} Numbers
 */

/** Zooming ends when a texel is at least this many pixels wide. */
const LARGEST_TEXEL = 32;
/** @type {Record<string, number[]>} */
const MOVES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * Strings become text nodes, so nothing from a trace is ever read as markup.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag @param {string} className @param {(Node | string)[]} children
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

const probe = Object.assign(element("pre", ""), { id: "probe", role: "status", hidden: true });
document.body.append(probe);

export function hideProbe() {
  probe.hidden = true;
}

/** @param {HTMLElement} node @param {Binding} binding */
function identify(node, binding) {
  // The golden angle keeps the hues of neighbouring numbers far apart.
  node.style.setProperty("--identity", `hsl(${(binding.texture * 137.5) % 360} 70% 68%)`);
  return node;
}

/** @param {Binding} binding @param {string} text */
export function chip(binding, text) {
  return identify(element("span", "chip", text), binding);
}

/** @param {string} format @param {string} base64 @returns {Numbers} */
function numbersOf(format, base64) {
  const bytes = Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0));
  if (format === "F64") return new Float64Array(bytes.buffer);
  if (format.endsWith("32F")) return new Float32Array(bytes.buffer);
  if (format.endsWith("32UI")) return new Uint32Array(bytes.buffer);
  if (format.endsWith("32I")) return new Int32Array(bytes.buffer);
  return bytes;
}

/** The shortest decimal that is this 32-bit float and no other. @param {number} value */
function spellFloat(value) {
  if (Object.is(value, -0)) return "-0";
  for (let digits = 1; digits <= 9 && Number.isFinite(value); digits++) {
    const rounded = Number(value.toPrecision(digits));
    if (Math.fround(rounded) === value) return String(rounded);
  }
  return String(value);
}

/** @param {Numbers} numbers @param {number} index */
function spell(numbers, index) {
  if (numbers instanceof Uint8Array) return `${numbers[index]}/255`;
  if (numbers instanceof Float64Array) return String(numbers[index]);
  const bits = new Uint32Array(numbers.buffer)[index];
  if (numbers instanceof Uint32Array) return `${bits}  (0b${bits.toString(2).padStart(32, "0")})`;
  const text = numbers instanceof Float32Array ? spellFloat(numbers[index]) : numbers[index];
  return `${text}  (0x${bits.toString(16).padStart(8, "0")})`;
}

/** Three digits, rounded down or up, so that a range holds all its values. @param {number} value @param {1 | -1} way */
function roundedOutwards(value, way) {
  let brief = Number(value.toPrecision(3));
  const unit = 10 ** (Number(value.toExponential().split("e")[1]) - 2);
  if (way * (value - brief) > 0 && Math.fround(brief) !== value) brief = Number((brief + way * unit).toPrecision(3));
  return brief === 0 || (Math.abs(brief) < 1e5 && Math.abs(brief) >= 1e-3) ? String(brief) : brief.toExponential();
}

/** Zero is dark, positive amber, negative blue, and the rest magenta. @param {number} value @param {number} largest */
function colourOf(value, largest) {
  if (!Number.isFinite(value)) return [255, 0, 255];
  const strength = value === 0 ? 0 : 0.12 + 0.88 * (Math.abs(value) / largest) ** 0.75;
  const full = value > 0 ? [255, 200, 100] : [90, 170, 255];
  return full.map((byte) => 14 + strength * (byte - 14));
}

export function colourKey() {
  /** @param {number[]} values */
  const swatch = (...values) => {
    const made = element("span", "swatch");
    made.style.background = `linear-gradient(90deg, ${values.map((value) => `rgb(${colourOf(value, 1)})`)})`;
    return made;
  };
  const scale = [swatch(-1, -0.5, -0.01), "negative", swatch(0, 0), "zero", swatch(0.01, 0.5, 1), "positive"];
  const remarks = "Each picture has its own scale, and row 0 on top.";
  return element("p", "key", ...scale, swatch(NaN, NaN), `NaN or infinite. ${remarks}`);
}

/** @param {Binding} binding @param {Numbers} numbers @param {number[]} texel */
function describeTexel(binding, numbers, [column, row]) {
  const [left, top, width] = binding.area;
  const [x, y] = [left + column, top + row];
  const index = y * binding.size[0] + x;
  const folded = index < binding.elements ? `, element ${index}` : ", padding";
  const lines = [`texel (${x}, ${y})${binding.folded ? folded : ""}`];
  for (let channel = 0; channel < binding.channels; channel++) {
    lines.push(`${"rgba"[channel]} = ${spell(numbers, (row * width + column) * binding.channels + channel)}`);
  }
  return lines.join("\n");
}

/** Centres a mark on a texel. @param {HTMLElement} mark @param {HTMLCanvasElement} canvas @param {number[]} texel */
function place(mark, canvas, [column, row]) {
  mark.style.left = `${(100 * (column + 0.5)) / canvas.width}%`;
  mark.style.top = `${(100 * (row + 0.5)) / canvas.height}%`;
  return mark;
}

/**
 * Lets a pointer, a finger or the arrow keys pick a texel. Returns the mark that shows which.
 * @param {HTMLCanvasElement} canvas @param {number[]} texel The first. @param {(texel: number[]) => string} describe
 */
function cursorOn(canvas, texel, describe) {
  const cursor = element("span", "cursor");
  const sides = [canvas.width, canvas.height];
  Object.assign(cursor.style, { width: `${100 / sides[0]}%`, height: `${100 / sides[1]}%` });
  /** @param {number[]} wanted @param {boolean} scrolls */
  const pick = (wanted, scrolls) => {
    texel = wanted.map((at, axis) => Math.max(0, Math.min(sides[axis] - 1, Math.floor(at))));
    place(cursor, canvas, texel);
    if (scrolls) cursor.scrollIntoView({ block: "nearest", inline: "nearest" });
    const { x, y, width, height } = cursor.getBoundingClientRect();
    probe.textContent = describe(texel);
    probe.hidden = false;
    // Above the texel, where no finger hides it.
    const above = y + height / 2 - 20 - probe.offsetHeight;
    probe.style.left = `${Math.max(0, Math.min(x + width / 2 + 16, innerWidth - probe.offsetWidth))}px`;
    probe.style.top = `${above > 0 ? above : y + height + 20}px`;
  };
  /** @param {PointerEvent} event */
  const point = ({ clientX, clientY }) => {
    const { x, y, width, height } = canvas.getBoundingClientRect();
    pick([(sides[0] * (clientX - x)) / width, (sides[1] * (clientY - y)) / height], false);
  };
  place(cursor, canvas, texel);
  canvas.addEventListener("pointermove", point);
  canvas.addEventListener("pointerdown", point);
  canvas.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && hideProbe());
  canvas.addEventListener("focus", () => pick(texel, false));
  canvas.addEventListener("blur", hideProbe);
  canvas.addEventListener("keydown", (event) => {
    const move = MOVES[event.key];
    if (!move || event.altKey || event.metaKey) return;
    event.preventDefault();
    const stride = event.shiftKey ? 8 : 1;
    pick([texel[0] + stride * move[0], texel[1] + stride * move[1]], true);
  });
  return cursor;
}

/** @param {Binding} binding @param {Numbers} numbers @param {number} channel @param {number} pixelsPerTexel */
function channelPicture(binding, numbers, channel, pixelsPerTexel) {
  const [left, top, width, height] = binding.area;
  const values = Array.from(numbers).filter((_, index) => index % binding.channels === channel);
  const finite = values.filter(Number.isFinite);
  const [least, most] = [Math.min, Math.max].map((pick) => finite.reduce((a, b) => pick(a, b), finite[0] ?? NaN));
  const image = new ImageData(width, height);
  values.forEach((value, texel) => image.data.set([...colourOf(value, Math.max(-least, most)), 255], 4 * texel));

  const name = "rgba"[channel];
  const canvas = Object.assign(element("canvas", ""), { width, height, tabIndex: 0, role: "application" });
  canvas.ariaLabel = `${binding.array}, channel ${name}. The arrow keys read its texels.`;
  canvas.getContext("2d")?.putImageData(image, 0, 0);
  const worst = binding.worst && [binding.worst[0] - left, binding.worst[1] - top];
  const cursor = cursorOn(canvas, worst ?? [0, 0], (texel) => describeTexel(binding, numbers, texel));
  const picture = element("div", "picture", canvas, cursor);
  picture.style.width = `max(12px, ${width * pixelsPerTexel}px * var(--zoom, 1))`;
  picture.style.height = `max(12px, ${height * pixelsPerTexel}px * var(--zoom, 1))`;
  if (worst && binding.worst?.[2] === channel) picture.append(place(element("span", "worst"), canvas, worst));
  const exact = numbers instanceof Float32Array ? spellFloat(least) : String(least);
  const range = least < most ? `${roundedOutwards(least, -1)} to ${roundedOutwards(most, 1)}` : exact;
  return element("div", "channel", element("div", "lens", picture), element("div", "range", `${name}: ${range}`));
}

/** @param {HTMLElement} card @param {number} pixelsPerTexel */
function zoomButton(card, pixelsPerTexel) {
  const button = element("button", "zoom", "Zoom");
  let zoom = 1;
  button.addEventListener("click", () => {
    zoom = zoom * pixelsPerTexel < LARGEST_TEXEL ? 2 * zoom : 1;
    button.textContent = zoom > 1 ? `Zoom ×${zoom}` : "Zoom";
    card.style.setProperty("--zoom", String(zoom));
    card.classList.toggle("zoomed", zoom > 1);
  });
  return button;
}

/** @param {Binding} binding @param {string} texels In base64. @param {number} side Pixels for each channel. */
export function textureCard(binding, texels, side) {
  const [left, top, width, height] = binding.area;
  const size = binding.size.join("x");
  const facts = [binding.place ? `texture ${binding.texture}, ${size} ${binding.format}` : size];
  if (binding.like) facts.push(`laid out like “${binding.like}”, which has as many numbers`);
  if (binding.folded) facts.push(`${binding.shape} elements, folded into rows`);
  if (width < binding.size[0] || height < binding.size[1]) {
    facts.push(`only x ${left}–${left + width - 1}, y ${top}–${top + height - 1} is kept`);
  }
  const [numbers, pixelsPerTexel] = [numbersOf(binding.format, texels), side / Math.max(width, height)];
  const pictures = Array.from({ length: binding.channels }, (_, channel) =>
    channelPicture(binding, numbers, channel, pixelsPerTexel),
  );
  const card = identify(element("figure", "texture"), binding);
  const caption = element(
    "figcaption",
    "",
    binding.place ? element("div", "place", `${binding.place}: ${binding.variable}`) : "",
    chip(binding, binding.array),
    pixelsPerTexel < LARGEST_TEXEL ? zoomButton(card, pixelsPerTexel) : "",
    ...facts.map((fact) => element("div", "facts", fact)),
  );
  card.append(caption, element("div", "channels", ...pictures));
  return card;
}
