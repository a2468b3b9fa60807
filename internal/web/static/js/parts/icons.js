// Line icons, each one path on a grid of 24.
import { html } from '../ui.js';

/** @type {Record<string, string>} */
const paths = {
  activity: 'M3 12h4l3-7 4 14 3-7h4',
  calendar: 'M4 6h16v14H4zM4 11h16M8 3v5M16 3v5',
  chats: 'M4 5h16v11H10l-4 4v-4H4z',
  check: 'M5 13l4 4 10-10',
  clock: 'M12 3a9 9 0 1 0 .01 0zM12 7v5l3 2',
  close: 'M6 6l12 12M18 6L6 18',
  down: 'M6 9l6 6 6-6',
  edit: 'M4 20l1-5L16 4l4 4L9 19zM14 6l4 4',
  fact: 'M12 3a6 6 0 0 0-3.5 10.9V17h7v-3.1A6 6 0 0 0 12 3zM10 20.5h4',
  facts: 'M9 6h11M9 12h11M9 18h7M4.5 6h.01M4.5 12h.01M4.5 18h.01',
  graph: 'M6 4a2.5 2.5 0 1 0 .01 0zM18 6a2.5 2.5 0 1 0 .01 0zM11 16a2.5 2.5 0 1 0 .01 0zM8.5 7l7 1M7 9l3 7M16.5 10.5l-4 6',
  home: 'M4 11l8-7 8 7v9h-5v-6H9v6H4z',
  keyboard: 'M3 6h18v12H3zM7 10h.01M12 10h.01M17 10h.01M8 14h8',
  left: 'M15 6l-6 6 6 6',
  menu: 'M4 7h16M4 12h16M4 17h16',
  moon: 'M20 14A8 8 0 1 1 10 4a7 7 0 0 0 10 10z',
  more: 'M5 11a1 1 0 1 0 .01 0zM12 11a1 1 0 1 0 .01 0zM19 11a1 1 0 1 0 .01 0z',
  notes: 'M6 3h8l5 5v13H6zM13 3v6h6M9 13h7M9 17h5',
  plus: 'M12 5v14M5 12h14',
  project: 'M3 6h6l2 2.5h10V19H3z',
  review: 'M12 3a9 9 0 1 0 .01 0zM8 12l3 3 5-6',
  redo: 'M15 5l5 5-5 5M20 10H9a5 5 0 0 0 0 10h3',
  right: 'M9 6l6 6-6 6',
  schema: 'M9 3h6v5H9zM3 16h6v5H3zM15 16h6v5h-6zM12 8v4M6 16v-4h12v4',
  search: 'M11 4a6.5 6.5 0 1 0 .01 0zM16 15.5l4.5 4.5',
  settings: 'M4 7h9M17 7h3M4 17h3M11 17h9M15 5a2 2 0 1 0 .01 0zM9 15a2 2 0 1 0 .01 0z',
  sun: 'M12 8a4 4 0 1 0 .01 0zM12 2v2M12 20v2M2 12h2M20 12h2M5 5l1.5 1.5M17.5 17.5L19 19M5 19l1.5-1.5M17.5 6.5L19 5',
  task: 'M9 3h6v4H9zM9 5H5v16h14V5h-4M9 12h6M9 16h4',
  things: 'M12 3l8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9',
  undo: 'M9 5L4 10l5 5M4 10h11a5 5 0 0 1 0 10h-3',
  warning: 'M12 4l9 16H3zM12 10v4M12 17h.01',
};

/** @param {{name: string}} props */
export const Icon = ({ name }) => html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${paths[name]} /></svg>`;
