import { render } from 'preact';
import { App } from './app.js';
import { onKey } from './keyboard.js';
import { applyTheme } from './theme.js';
import { takeToken } from './token.js';
import './styles/index.css';

applyTheme();
document.addEventListener('keydown', onKey);
void takeToken().then(() => render(<App />, document.getElementById('app') as HTMLElement));
