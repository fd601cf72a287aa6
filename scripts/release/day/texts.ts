// What is said in the home that a release keeps. Each text comes by one route, so a test can find a frame by its words.
export const REPOSITORIES = {
  shop: 'https://example.com/acme/shop',
  vault: 'https://example.com/acme/vault',
  blog: 'https://example.com/acme/blog',
};

export const REMEMBERED = {
  decision: 'We decided to store cart totals as integer cents.',
  reply: 'Totals go through toCents() now.',
  question: 'Why are cart totals integer cents?',
  answer: 'Floats lost a cent on refunds.',
  interruptedPrompt: 'Rename the basket module.',
  midTurnPrompt: 'Update its imports too.',
  interruptedReply: 'The module and its imports are renamed.',
  scriptedPrompt: 'Always answer with one line of JSON.',
  scriptedReply: 'The nightly lint found nothing.',
  runningPrompt: 'Tidy the coupon form.',

  unseenPrompt: 'Which queue sends the receipts?',
  unseenMidTurnPrompt: 'Check the retry limit as well.',
  unseenReply: 'The mailer queue sends them, with five retries.',
  passage: 'The kiln is fired on Thursdays.',
  chatPrompt: 'How long should a glaze dry?',
  chatReply: 'A glaze should dry overnight.',
  linesPrompt: 'Which courier takes the fragile parcels?',
  linesReply: 'Heron Freight takes them.',
  routine: 'Read the invoice templates.',

  note: 'Deploys go out on Tuesdays.',
  correction: 'Deploys go out on Mondays now.',
  personal: 'Call me Zoë, and keep answers short. 谢谢',
  isolated: 'The vault rotates its keys monthly.',
  usersRule: 'Never log card numbers.',
  agentsRule: 'Always run the linter before a commit.',
  prefixed: 'Always deploy on Fridays.',
  name: 'Zoë Okafor',
  role: 'Payments engineer',
  openTask: 'Move the coupons to the new table.',
  flag: 'The tax tables are frozen.',
  workspace: 'Supplier research',
  workspaceNote: 'The porcelain supplier ships quarterly.',
  person: 'Marta Lindqvist',
  service: 'Ledgerline',
  relation: 'maintains',

  hermesMemory: 'The greenhouse sensor reports hourly.',
  hermesSkill: 'Print the labels, then weigh each parcel.',
  gatewayPrompt: 'When does the market open?',
  gatewayReply: 'The market opens at nine.',

  pulledPrompt: 'We decided to ship gift cards in March.',
  pulledReply: 'Gift cards are behind a flag until then.',
  pulledNote: 'The warehouse closes at six.',
  pulledAgentsNote: 'Gift card codes have sixteen letters.',
  unsynced: 'The blog is built with Eleventy.',
  unsent: 'Returns are free for thirty days.',

  spooledPrompt: 'Never round cart totals before tax.',
  spooledReply: 'Rounding happens last, in checkout.',
  spooledNote: 'Invoices are numbered by year.',
  spooledAgentsNote: 'Never cache the stock count.',
  spooledHistoryPrompt: 'List the unused stylesheets.',
  spooledHistoryReply: 'Only print.css is unused.',

  task: 'Port the refund tests',
  message: 'I am changing the cart.',
  lock: 'port:3000',
  handoff: 'Refunds still use floats.',
};

/** No answer may hold these once the spool is drained. */
export const ERASED = {
  forgotten: 'The staging box is called walrus.',
  forgottenSinceSync: 'The old courier was called Pelican.',
  paused: 'This was said under pause.',
  pausedHistory: 'This was printed under pause.',
  firstSkill: 'Print the labels by hand.',
  retracted: 'The greenhouse door sticks.',
};
