/** @param {{name: string, args: object}} _ */
export const Consequences = _ => null;
