/** How many requests and findings wait for the person. @returns {number} */
export const useWaiting = () => 0;
