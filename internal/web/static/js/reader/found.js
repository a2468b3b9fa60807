// Marks, in a passage or a message, the words by which a search found it.
/**
 * Of a passage's blocks, only those with one of the words stay marked.
 * @param {HTMLElement} prose
 * @param {string[]} words
 */
export function markFound(prose, words) {
  const choices = words.filter(Boolean).map(word => word.replace(/[$()*+./?[\\\]^{|}]/g, '\\$&'));
  if (choices.length === 0) return;
  // "art" is not marked in "party". Some scripts have no spaces between their words.
  const pattern = new RegExp(`(?<![\\p{sc=Latin}\\d])(${choices.join('|')})(?![\\p{sc=Latin}\\d])`, 'iu');
  const blocks = prose.closest('.marked') ? [prose] : [...prose.querySelectorAll('.marked')];
  for (const text of blocks.flatMap(textsIn)) {
    text.replaceWith(...text.data.split(pattern).map((part, i) => i % 2 === 1 ? markOf(part) : part));
  }
  if (!prose.querySelector('.found')) return;
  for (const block of blocks.filter(each => !each.querySelector('.found'))) block.classList.remove('marked');
}

/**
 * @param {Node} node
 * @returns {Text[]}
 */
const textsIn = node => node instanceof Text ? [node] : [...node.childNodes].flatMap(textsIn);

/** @param {string} word */
const markOf = word => Object.assign(document.createElement('mark'), { className: 'found', textContent: word });
