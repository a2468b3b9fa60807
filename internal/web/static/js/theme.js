// Light or dark: the system's choice, until the person makes another.
import { Store } from './store.js';

const system = matchMedia('(prefers-color-scheme: dark)');

function apply() {
  const theme = localStorage.getItem('theme') ?? (system.matches ? 'dark' : 'light');
  document.documentElement.dataset.theme = theme;
  return theme === 'dark';
}

export const isDark = new Store(apply());

system.addEventListener('change', () => {
  isDark.value = apply();
});

export function switchTheme() {
  localStorage.setItem('theme', isDark.value ? 'light' : 'dark');
  isDark.value = apply();
}
