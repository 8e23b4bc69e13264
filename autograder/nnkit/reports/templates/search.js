// Every word must be there, in any order and with or without its accents.
function searcher(items, textOf) {
  const SPELT_OUT = { "ø": "o", "ł": "l", "đ": "d", "ı": "i", "ß": "ss", "æ": "ae", "œ": "oe" };
  const plain = text => text.toLowerCase().normalize("NFKD").replace(/[\p{M}'’]/gu, "").replace(/[øłđıßæœ]/g, letter => SPELT_OUT[letter]);
  const words = text => plain(text).split(/[\s,/_()-]+/);
  const known = new Map(items.map(item => [item, words(textOf(item))]));
  return text => {
    const wanted = words(text);
    const by = fits => items.filter(item => wanted.every(part => known.get(item).some(word => fits(word, part))));
    const starting = by((word, part) => word.startsWith(part));
    return starting.length ? starting : by((word, part) => word.includes(part));
  };
}
