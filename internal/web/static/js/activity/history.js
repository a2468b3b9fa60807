/** @param {{id: string}} _ */
export const ItemHistory = _ => null;
