/** Chooses the address's project. */
export const ProjectFilter = () => null;
