// Searching the sentences, and drawing their trees.

const PAGE = 8; // sentences drawn at a time

function drawArc(tree, word, gold) {
  const head = tree.heads[word];
  const kind = head === word ? "root" : head < word ? "forward" : "backward";
  const arc = element("div", { className: `arc ${kind}` });
  const [left, right] = [Math.min(head, word), Math.max(head, word)];
  const lines = head === word ? [2 * word + 1, 2 * word + 3] : [2 * left + 2, 2 * right + 2];
  arc.style.gridColumn = lines.join(" / ");
  arc.style.setProperty("--level", tree.levels[word]);
  if (tree.headSure) {
    const sure = tree.headSure[word] / 100;
    arc.style.setProperty("--sure", sure);
    arc.classList.toggle("doubtful", sure < data.sentences.doubtful);
  }
  arc.classList.toggle("wrong", Boolean(gold?.heads) && gold.heads[word] !== head);
  return arc;
}

function drawWord(form, tree, word, label) {
  const cell = element(
    "div",
    { className: `word c${tree.tags[word]}` },
    element("bdi", {}, form),
    element("span", { className: "chip" }, label),
    tree.tagSure && element("i", { className: "sure", style: `--sure: ${tree.tagSure[word]}%` }),
  );
  cell.style.gridColumn = `${2 * word + 1} / span 2`;
  cell.title = [
    tree.tagSure && `class: ${tree.tagSure[word]}% sure`,
    tree.headSure && `head: ${tree.headSure[word]}% sure`,
  ].filter(Boolean).join("\n");
  return cell;
}

/** Draw one analysis of a passage: 0 is the model's, and 1 the treebank's. */
function drawTree(passage, analysis, found) {
  const tree = passage.trees[analysis];
  const grid = element("div", { className: "tree" });
  passage.forms.forEach((form, word) => {
    const cell = drawWord(form, tree, word, data.labels[analysis][tree.tags[word]]);
    cell.classList.toggle("found", found.has(word));
    grid.append(cell);
    if (!tree.levels?.[word]) return;
    const arc = grid.appendChild(drawArc(tree, word, passage.trees[analysis + 1]));
    cell.onpointerenter = () => arc.classList.add("lit");
    cell.onpointerleave = () => arc.classList.remove("lit");
  });
  return grid;
}

function drawPassage({ passage, found }) {
  const part = passage.first ? `, from word ${passage.first + 1}` : "";
  const trees = passage.trees.map((_, analysis) => drawTree(passage, analysis, found));
  return element(
    "article",
    { className: "sentence card" },
    element("small", {}, `Sentence ${passage.number}${part}`),
    element("div", { className: "scroll", dir: passage.rtl ? "rtl" : "ltr" }, ...trees),
  );
}

/** Scroll a sentence that is wider than its card to the first word that was found. */
function revealMatch(card) {
  const [word, frame] = [one(".found", card), one(".scroll", card)];
  const middle = (node) => node.getBoundingClientRect().x + node.offsetWidth / 2;
  if (word) frame.scrollBy(middle(word) - middle(frame), 0);
}

/** A test of folded words. A lone * is the asterisk itself; elsewhere it is any letters. */
function matcher(term) {
  if (term === "*" || !term.includes("*")) return (word) => word === term;
  const pieces = term.split(/\*+/).map((piece) => piece.replace(/[\\^$.+?()[\]{}|]/g, "\\$&"));
  const pattern = new RegExp(`^${pieces.join(".*")}$`);
  return (word) => pattern.test(word);
}

/** The words of each place where the phrase occurs, with the class among them if one is asked. */
function occurrences(passage, phrase, tag) {
  const found = new Set();
  const words = (passage.folded ??= passage.forms.map(fold));
  const fits = (word) => tag === null || passage.trees[0].tags[word] === tag;
  words.forEach((form, start) => {
    if (form === phrase.whole || !phrase.terms.length) {
      if (fits(start)) found.add(start);
    } else if (phrase.terms.every((test, i) => words[start + i] && test(words[start + i]))) {
      const span = phrase.terms.map((_, i) => start + i);
      if (span.some(fits)) span.forEach((word) => found.add(word));
    }
  });
  return found;
}

function confidence({ trees: [tree] }) {
  const sure = tree.headSure ?? tree.tagSure;
  // Three imagined words at 50% keep the shortest sentences from filling both ends of the list.
  return sure.reduce((sum, value) => sum + value, 150) / (sure.length + 3);
}

const ORDERS = {
  readable: (passage) => Math.max(8 - passage.forms.length, passage.forms.length - 14, 0),
  text: () => 0,
  surest: (passage) => -confidence(passage),
  doubtful: confidence,
};

function setUpSearch(form) {
  const { words, tag, order, found: count } = form.elements;
  const [list, more] = [one("#sentences"), one("#more")];
  let results = [];

  function showMore() {
    const shown = list.childElementCount;
    const cards = results.slice(shown, shown + PAGE).map(drawPassage);
    list.append(...cards);
    cards.forEach(revealMatch);
    more.hidden = list.childElementCount === results.length;
  }

  function search() {
    const whole = fold(words.value).trim();
    const phrase = { whole, terms: whole.split(/\s+/).filter(Boolean).map(matcher) };
    const wanted = tag.value === "" ? null : Number(tag.value);
    const everything = !whole && wanted === null;
    results = data.sentences.passages
      .map((passage) => ({
        passage,
        found: everything ? new Set() : occurrences(passage, phrase, wanted),
        rank: ORDERS[order.value](passage),
      }))
      .filter(({ found }) => everything || found.size)
      .sort((a, b) => a.rank - b.rank);
    count.value = counted(new Set(results.map(({ passage }) => passage.number)).size, "sentence");
    list.replaceChildren();
    showMore();
  }

  form.oninput = search;
  form.onsubmit = (event) => event.preventDefault();
  more.onclick = showMore;
  document.addEventListener("click", ({ target }) => {
    if (!target.matches("[data-find]")) return;
    words.value = target.textContent;
    tag.value = target.closest("[data-tag]")?.dataset.tag ?? "";
    search();
    form.scrollIntoView();
  });
  search();
}

setUpSearch(one("#search"));
