/** @param {{id: string}} _ */
export const ItemSummary = _ => null;
