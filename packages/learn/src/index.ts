export { offerLearning } from './offer.js';
export { type LearningHost, type OneShot, Unavailable } from './run/learner.js';
export { LEARN_COMMAND } from './slash-command.js';
export { backgroundLearning } from './wake.js';
