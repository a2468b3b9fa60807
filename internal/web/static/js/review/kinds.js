// The kinds of finding, as a person calls them.

export const kinds = new Map([
  ['contradiction', 'Contradiction'],
  ['outdated', 'Maybe outdated'],
  ['duplicate', 'Duplicate'],
  ['low_confidence', 'Uncertain fact'],
  ['undistilled', 'Chat with no facts'],
  ['orphan', 'Unconnected'],
  ['hub', 'Very many links'],
  ['dangling_edge', 'Broken link'],
  ['repeated_edge', 'Repeated link'],
  ['schema_violation', 'Does not fit its type'],
  ['similar_types', 'Similar types'],
  ['undeclared_type', 'New type'],
  ['undeclared_property', 'New property'],
  ['cold', 'Long unused'],
  ['unsourced', 'No source'],
]);

/** @param {string} kind */
export const kindName = kind => kinds.get(kind) ?? kind;
