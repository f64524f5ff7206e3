
const all = (selector) => [...document.querySelectorAll(selector)];

// Puts the place of these pages into the commands, as one word of a shell.
const root = new URL(document.documentElement.dataset.root, location.href);
const isFile = root.protocol === "file:";
const place = (isFile ? decodeURIComponent(root.pathname).replace(/^\/(?=\w:)/, "") : root.href).slice(0, -1);
for (const part of all(isFile ? ".address, .folder" : ".address")) {
  if (part.matches(".replace")) part.hidden = true;
  else part.textContent = /^[\w:/.~%-]+$/.test(place) ? place : `'${place.replaceAll("'", "'\\''")}'`;
}

for (const code of all(".commands:not(.powers) code")) {
  const button = Object.assign(document.createElement("button"), { textContent: "Copy", ariaLive: "polite" });
  button.onclick = () => {
    // `navigator.clipboard` is missing on a plain HTTP server.
    getSelection().selectAllChildren(code);
    if (document.execCommand("copy")) button.textContent = "Copied";
  };
  button.onblur = () => (button.textContent = "Copy");
  code.after(button);
}

// As the index has them: in lower case, without accents, and Chinese, Japanese and Korean in pairs.
function wordsOf(text) {
  const plain = text.toLowerCase().normalize("NFD").replace(/[\u0300-\u036f]/g, "").normalize("NFC");
  const spaced = plain.replace(/[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff]+/g, (run) => {
    const pairs = [...run].slice(1).map((second, at) => run[at] + second);
    return ` ${pairs.join(" ") || run} `;
  });
  return spaced.match(/\b[a-z](?:\+\+|#)|[\p{L}\p{N}\p{M}]+/gu) ?? [];
}

// Gives a function from a query to the score of each skill that matches, by its place in the catalog.
function ranking(index) {
  const stems = new Map(Object.entries(index.stems));
  const forms = new Map(Object.entries(index.forms));
  const stop = new Set(index.stop);
  // The stems that count for a word, and what each is worth.
  const matches = (word, isLast) => {
    const found = new Map();
    const prefixes = [...word].map((_, cut) => word.slice(0, word.length - cut));
    const starts = prefixes.filter((start) => stems.has(start) && (start === word || start.length >= 4));
    const own = forms.get(word) ?? starts.find((start) => word.length - start.length <= 5);
    // The last word may be only half typed.
    if (word.length >= 5 || (isLast && !own)) {
      for (const stem of stems.keys()) if (stem.startsWith(word)) found.set(stem, own ? 0.5 : 0.8);
    }
    if (!own && /^\p{Script=Han}/u.test(word)) {
      for (const stem of stems.keys()) if (stem.includes(word[0])) found.set(stem, 0.3);
    }
    for (const start of starts) if (start.length >= 5) found.set(start, 0.5);
    for (const alias of index.aliases.find((names) => names.includes(own ?? word)) ?? []) found.set(alias, 0.8);
    return own ? found.set(own, 1) : found;
  };
  return (query) => {
    const words = [...new Set(wordsOf(query.slice(0, 2000)))];
    const telling = words.filter((word) => !stop.has(word));
    const scores = new Map();
    for (const word of telling.length ? telling : words) {
      const best = new Map();
      for (const [stem, worth] of matches(word, word === words.at(-1))) {
        let skill = 0;
        for (const [, distance, step] of (stems.get(stem) ?? "").matchAll(/([0-9a-f]+)([A-Z])/g)) {
          skill += parseInt(distance, 16);
          best.set(skill, Math.max(best.get(skill) ?? 0, worth * (step.charCodeAt() - 64) ** 2));
        }
      }
      for (const [skill, score] of best) scores.set(skill, (scores.get(skill) ?? 0) + score);
    }
    return scores;
  };
}

const [filter] = all(".filter");
if (filter) {
  const MAX_SHOWN = 60;
  const [input, output] = filter.children;
  const [results, whole] = all(".results, .all");
  const [list, nothing] = results.children;
  const cards = new Map(all(".all li").map((card) => [Number(card.dataset.place), card]));
  const places = new Map([...cards].map(([place, card]) => [card.firstChild.textContent, place]));
  let rank;
  const show = () => {
    const query = input.value.trim();
    results.hidden = !query;
    whole.hidden = Boolean(query);
    output.value = "";
    if (!query) return list.replaceChildren();
    rank ??= ranking(JSON.parse(document.getElementById("page:index").textContent));
    const scores = rank(query);
    // Whoever gives a skill's exact name wants that skill.
    if (places.has(query.toLowerCase())) scores.set(places.get(query.toLowerCase()), Infinity);
    const best = [...scores].sort((a, b) => b[1] - a[1] || a[0] - b[0]).slice(0, MAX_SHOWN);
    list.replaceChildren(...best.map(([place]) => cards.get(place).cloneNode(true)));
    nothing.hidden = best.length > 0;
    output.value = scores.size > MAX_SHOWN ? `best ${MAX_SHOWN} of ${scores.size}` : `${scores.size} found`;
  };
  input.oninput = () => {
    show();
    const query = input.value ? `?${new URLSearchParams({ q: input.value })}` : "";
    history.replaceState(null, "", location.pathname + query);
    const gap = (results.hidden ? whole : results).getBoundingClientRect().top - filter.offsetHeight;
    if (gap < 0) scrollBy(0, gap);
  };
  // Back returns to the card that was opened.
  addEventListener("click", ({ target }) => {
    const card = target.closest(".cards li");
    if (card) history.replaceState({ card: all(".cards li").indexOf(card) }, "");
  });
  addEventListener("pageshow", () => all(".cards li")[history.state?.card]?.firstChild.focus());
  filter.hidden = false;
  input.value = new URLSearchParams(location.search).get("q") ?? "";
  show();
}
