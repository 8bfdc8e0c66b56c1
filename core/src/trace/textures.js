// Textures as pictures, with the exact value of the texel under the pointer.

const trace = JSON.parse(document.getElementById("trace").textContent);
const probe = document.getElementById("probe");

// Strings become text nodes, so nothing from the trace is ever read as markup.
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

function identify(node, binding) {
  // The golden angle keeps the hues of neighbouring numbers far apart.
  node.style.setProperty("--identity", `hsl(${(binding.texture * 137.5) % 360} 70% 68%)`);
  return node;
}

function chip(binding, text) {
  return identify(element("span", "chip", text), binding);
}

function numbersOf(binding) {
  const bytes = Uint8Array.from(atob(trace.texels[binding.texels]), (letter) => letter.charCodeAt(0));
  if (binding.format === "F64") return new Float64Array(bytes.buffer);
  if (binding.format.endsWith("32F")) return new Float32Array(bytes.buffer);
  if (binding.format.endsWith("32UI")) return new Uint32Array(bytes.buffer);
  if (binding.format.endsWith("32I")) return new Int32Array(bytes.buffer);
  return bytes;
}

// The shortest decimal that is this 32-bit float and no other.
function spellFloat(value) {
  if (Object.is(value, -0)) return "-0";
  for (let digits = 1; digits <= 9 && Number.isFinite(value); digits++) {
    const rounded = Number(value.toPrecision(digits));
    if (Math.fround(rounded) === value) return String(rounded);
  }
  return String(value);
}

function spell(numbers, index) {
  if (numbers instanceof Uint8Array) return `${numbers[index]}/255`;
  if (numbers instanceof Float64Array) return String(numbers[index]);
  const bits = new Uint32Array(numbers.buffer)[index];
  if (numbers instanceof Uint32Array) return `${bits}  (0b${bits.toString(2).padStart(32, "0")})`;
  const text = numbers instanceof Float32Array ? spellFloat(numbers[index]) : numbers[index];
  return `${text}  (0x${bits.toString(16).padStart(8, "0")})`;
}

// Zero is dark, positive amber, negative blue, and what is not finite magenta.
function colourOf(value, largest) {
  if (!Number.isFinite(value)) return [255, 0, 255];
  const strength = value === 0 ? 0 : 0.12 + 0.88 * (Math.abs(value) / largest) ** 0.75;
  const full = value > 0 ? [255, 200, 100] : [90, 170, 255];
  return full.map((byte) => 14 + strength * (byte - 14));
}

function describeTexel(binding, numbers, column, row) {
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

function showProbe(event, binding, numbers) {
  const canvas = event.target;
  const box = canvas.getBoundingClientRect();
  const within = (share, count) => Math.max(0, Math.min(count - 1, Math.floor(share * count)));
  const column = within((event.clientX - box.left) / box.width, canvas.width);
  const row = within((event.clientY - box.top) / box.height, canvas.height);
  probe.textContent = describeTexel(binding, numbers, column, row);
  probe.hidden = false;
  probe.style.left = `${Math.max(0, Math.min(event.clientX + 16, innerWidth - probe.offsetWidth))}px`;
  probe.style.top = `${Math.min(event.clientY + 16, innerHeight - probe.offsetHeight)}px`;
}

// Marks the worst element of a failure.
function ringAround({ worst, area }, canvas) {
  const ring = element("span", "worst");
  const along = (axis, side) => `calc(${side} * ${(worst[axis] - area[axis] + 0.5) / area[axis + 2]})`;
  Object.assign(ring.style, { left: along(0, canvas.style.width), top: along(1, canvas.style.height) });
  return ring;
}

function channelPicture(binding, numbers, channel, pixelsPerTexel) {
  const [, , width, height] = binding.area;
  const values = numbers.filter((_, index) => index % binding.channels === channel);
  const finite = values.filter(Number.isFinite);
  const [least, greatest] = [Math.min, Math.max].map((pick) => finite.reduce((a, b) => pick(a, b), finite[0] ?? NaN));
  const image = new ImageData(width, height);
  values.forEach((value, texel) => image.data.set([...colourOf(value, Math.max(-least, greatest)), 255], 4 * texel));

  const canvas = Object.assign(element("canvas", ""), { width, height });
  canvas.getContext("2d").putImageData(image, 0, 0);
  canvas.style.width = `${Math.max(12, width * pixelsPerTexel)}px`;
  canvas.style.height = `${Math.max(12, height * pixelsPerTexel)}px`;
  canvas.addEventListener("pointermove", (event) => showProbe(event, binding, numbers));
  canvas.addEventListener("pointerleave", () => (probe.hidden = true));
  const brief = (value) => (Math.abs(value) < 1e5 ? Number(value.toPrecision(2)) : value.toExponential(1));
  const [low, high] = [least, greatest].map(brief);
  const picture = element("div", "picture", canvas);
  if (binding.worst?.[2] === channel) picture.append(ringAround(binding, canvas));
  return element("div", "", picture, `${"rgba"[channel]}: ${low === high ? low : `${low} to ${high}`}`);
}

// `side` is the room, in pixels, for each of the texture's channels.
function textureCard(binding, side) {
  const [left, top, width, height] = binding.area;
  const size = binding.size.join("x");
  const facts = [binding.place ? `texture ${binding.texture}, ${size} ${binding.format}` : size];
  if (binding.like) facts.push(`laid out like “${binding.like}”, which has as many numbers`);
  if (binding.folded) facts.push(`${binding.shape} elements, folded into rows`);
  if (width < binding.size[0] || height < binding.size[1]) {
    facts.push(`only x ${left}–${left + width - 1}, y ${top}–${top + height - 1} is kept`);
  }
  const numbers = numbersOf(binding);
  const pictures = Array.from({ length: binding.channels }, (_, channel) =>
    channelPicture(binding, numbers, channel, side / Math.max(width, height)),
  );
  const caption = element(
    "figcaption",
    "",
    binding.place ? element("div", "place", `${binding.place}: ${binding.variable}`) : "",
    chip(binding, binding.array),
    ...facts.map((fact) => element("div", "facts", fact)),
  );
  return identify(element("figure", "texture", caption, element("div", "channels", ...pictures)), binding);
}
