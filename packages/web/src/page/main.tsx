import { render } from 'preact';
import { App } from './app.js';
import { keepFocus } from './focus.js';
import { onKey } from './keyboard.js';
import { keepReadingPlace } from './reading-place.js';
import { applyTheme } from './theme.js';
import { takeToken } from './token.js';
import './styles/index.css';

applyTheme();
document.addEventListener('keydown', onKey);
const root = document.getElementById('app') as HTMLElement;
keepFocus(root);
keepReadingPlace();
void takeToken().then(() => render(<App />, root));
