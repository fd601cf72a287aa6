export { host } from './host.js';
export { profile } from './profile.js';
