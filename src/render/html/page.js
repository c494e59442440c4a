// Search and filters for the exported page, which reads well without them. Nothing here writes markup.

/** With this many matches or fewer, they are opened and their words are marked. */
const FEW = 30;

/**
 * @param {string} id
 * @returns {HTMLInputElement}
 */
const control = (id) => /** @type {HTMLInputElement} */ (document.getElementById(id));

/**
 * @param {string} text
 * @returns {string}
 */
const fold = (text) => text.normalize("NFKC").toLowerCase();

const sections = [...document.querySelectorAll("section")].map((section) => ({
  section,
  entries: [...section.querySelectorAll("details")].map((element) => ({
    element,
    text: fold(element.textContent ?? ""),
    tags: [...element.querySelectorAll(".tag")].map((tag) => tag.textContent),
    openedBySearch: false,
  })),
}));

/**
 * @param {Element} element
 * @param {string[]} words
 * @returns {Range[]}
 */
function occurrences(element, words) {
  const ranges = [];
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
  for (let node = walker.nextNode(); node; node = walker.nextNode()) {
    const written = node.nodeValue ?? "";
    const text = fold(written);
    // Where folding changes the length, offsets in one are no use in the other.
    for (const word of text.length === written.length ? words : []) {
      for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + word.length)) {
        const range = new Range();
        range.setStart(node, at);
        range.setEnd(node, at + word.length);
        ranges.push(range);
      }
    }
  }
  return ranges;
}

/** @returns {void} */
function filter() {
  const words = fold(control("words").value).split(/\s+/).filter(Boolean);
  const [kind, status, tag, author] = ["kind", "status", "tag", "author"].map((id) => control(id).value);
  const shown = sections.flatMap(({ section, entries }) => {
    for (const { element, text, tags } of entries) {
      element.hidden = !(
        (!kind || section.id === kind) &&
        (!status || element.dataset.status === status) &&
        (!author || element.dataset.author === author) &&
        (!tag || tags.includes(tag)) &&
        words.every((word) => text.includes(word))
      );
    }
    const left = entries.filter(({ element }) => !element.hidden);
    section.hidden = left.length === 0;
    section.getElementsByClassName("count")[0].textContent = String(left.length);
    return left;
  });
  control("nothing").hidden = shown.length > 0;

  const marked = words.length > 0 && shown.length <= FEW ? shown : [];
  for (const entry of sections.flatMap(({ entries }) => entries)) {
    const wanted = marked.includes(entry);
    if (wanted ? !entry.element.open : entry.openedBySearch) {
      entry.element.open = entry.openedBySearch = wanted;
    }
  }
  CSS.highlights?.set("found", new Highlight(...marked.flatMap(({ element }) => occurrences(element, words))));
}

/**
 * Opens the entry that a link names, clearing any filter that hides it.
 * @param {string} hash
 * @returns {void}
 */
function reveal(hash) {
  const target = document.getElementById(hash.slice(1));
  if (!(target instanceof HTMLDetailsElement)) return;
  if (target.hidden) {
    for (const id of ["words", "kind", "status", "tag", "author"]) control(id).value = "";
    filter();
  }
  target.open = true;
  target.scrollIntoView();
}

const toolbar = document.getElementsByTagName("search")[0];
toolbar.hidden = sections.length === 0;
toolbar.addEventListener("input", filter);
addEventListener("hashchange", () => reveal(location.hash));
addEventListener("click", ({ target }) => {
  if (target instanceof HTMLAnchorElement && target.getAttribute("href") === location.hash) reveal(location.hash);
});
addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== control("words")) {
    event.preventDefault();
    control("words").focus();
  }
});
reveal(location.hash);
