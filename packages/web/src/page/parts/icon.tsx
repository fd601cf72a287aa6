const PATHS = {
  memory: 'M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13zM15.5 15.5 20 20',
  sessions: 'M4 5h16v11h-9l-5 4v-4H4zM8 9h8M8 12.5h5',
  wiki: 'M12 7c-2-2-5-2-8-2v13c3 0 6 0 8 2 2-2 5-2 8-2V5c-3 0-6 0-8 2zv13',
  mesh: 'M12 3a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5zM5 15a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5zM19 15a2.5 2.5 0 1 0 0 5 2.5 2.5 0 0 0 0-5zM10.5 8l-4 7M13.5 8l4 7M8 17.5h8',
  health: 'M3 12h4l3-7 4 14 3-7h4',
  rules: 'M4 6.5 5.5 8 8 5M11 6.5h9M4 12.5 5.5 14 8 11M11 12.5h9M4 18.5 5.5 20 8 17M11 18.5h9',
  terminals: 'M3 5h18v14H3zM7 9.5l3 2.5-3 2.5M12.5 15H17',
  pin: 'M9 4h6l-.5 6 3.5 4H6l3.5-4zM12 14v6',
  correct: 'M4 20l1-4L16 5l3 3L8 19zM14 7l3 3',
  forget: 'M5 7h14M10 7V4h4v3M7 7l1 13h8l1-13',
  back: 'M14 6l-6 6 6 6',
  plus: 'M12 5v14M5 12h14',
  lock: 'M6 11h12v9H6zM9 11V8a3 3 0 0 1 6 0v3',
  theme: 'M12 4a8 8 0 1 0 0 16 8 8 0 0 0 0-16zv16M12 8l4.5-2.5M12 12.5l7.5-3.5M12 17l7.5-3.5',
};

export type IconName = keyof typeof PATHS;

export const Icon = ({ name }: { name: IconName }) => (
  <svg class="icon" viewBox="0 0 24 24" aria-hidden="true">
    <path d={PATHS[name]} />
  </svg>
);
