
if (location.protocol.startsWith("http")) {
  const root = new URL(document.documentElement.dataset.root, location.href).href.slice(0, -1);
  // It goes into a command, where some characters of a path would need quotes.
  if (/^[\w:/.~%-]+$/.test(root)) {
    for (const address of document.querySelectorAll(".address")) address.textContent = root;
  }
}
const filter = document.querySelector(".filter");
if (filter) {
  const [input, output] = filter.children;
  const groups = [...document.querySelectorAll(".group")].map((section) => ({
    section,
    cards: [...section.querySelectorAll("li")].map((card) => {
      const [name, description] = [...card.children].map((part) => part.textContent);
      const group = section.id === "other" ? "" : section.firstChild.textContent;
      return { card, name, text: `${name} ${description} ${group}`.toLowerCase() };
    }),
  }));
  const apply = () => {
    const words = input.value.toLowerCase().split(/\s+/).filter(Boolean);
    const shown = new Set();
    for (const { section, cards } of groups) {
      for (const { card, name, text } of cards) {
        card.hidden = !words.every((word) => text.includes(word));
        if (!card.hidden) shown.add(name);
      }
      section.hidden = cards.every(({ card }) => card.hidden);
    }
    document.querySelector(".chips").hidden = words.length > 0;
    output.value = words.length ? `${shown.size} found` : "";
  };
  filter.hidden = false;
  input.addEventListener("input", apply);
  addEventListener("pageshow", apply);
}
