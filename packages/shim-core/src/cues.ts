// How people lay down a rule or a decision, by language. In a list, `|` parts the phrases, `^` is the start of a sentence,
// and a comma stands for any punctuation. Phrases, not patterns: a hook would spend longer compiling those than running them.

export interface Cues {
  /** It has no spaces between words, or joins endings to them. */
  isJoined?: boolean;
  /** "From now on". */
  lasting: string;
  /** "Always" and "never". */
  always: string;
  /** What makes a sentence an order. With either of the above, that is a rule. */
  orders: string;
  /** "No" and "only". Straight after a `lasting` phrase, they give an order with no verb. */
  limits?: string;
  /** What is only supposed, or complained of. */
  doubts: string;
  decided: string;
}

/** In any language, what a person puts before a colon to introduce words of their own. */
export const OWN_LABELS = `rule|rules|remember|reminder|important|note|thing|things|convention|policy|ps|btw|also|repo|project
  |wichtig|regel|merke|importante|regla|regra|règle|важно|правило|запомни|注意|重要|规则|记住|ルール|중요|규칙`;

/** Its orders are told by their place in the sentence, and a `lasting` phrase needs no more. */
export const ENGLISH = {
  lasting: `from now on|going forward|from here on|^ in future|^ in the future|don't ever|do not ever|as a rule|our rule is
    |our convention is|our policy is|^ the rule is|house rule|new rule ,|^ rule ,|^ remember ,|^ remember that|^ remember to always
    |^ whenever you|^ every time you|^ any time you|^ each time you|we must not|you must not|we must never|you must never`,
  doubts: `may|might|maybe|perhaps|probably|could|would|for now|this time|for this one|today|i think|i guess|i wonder|not sure
    |so we|so that|^ what|^ why|^ how|^ should|^ do we|^ do you|^ is|^ are|^ does|^ did|^ whether|^ if we`,
  /** With these, a `lasting` phrase opens a prospect, and gives no order. */
  prospects: 'we can|we may|we might|we could|i may|i might|it will|this will|that will|will be',
  /** With these, "whenever you" and its like report what happens. */
  occasions: 'whenever you|time you',
  reports: 'you click|it the|, the|, it|, there|i get|i see',
  /** These hold only for the moment. */
  passing: 'for now|this time|for this one|at the moment|right now|yesterday|last week',
  /** What comes before "always" or "never" when it is an order, and not a complaint. */
  ordering: `^|,|please|, and|^ and|^ but|, but|^ also|we|we should|we must|you should|you must|sure to|sure you|remember to|you to`,
  /** What comes after them when it is not. */
  notOrders: `mind|got|get|had|has|have|saw|seen|said|did|knew|been|forget|thought|heard|as|the|a|an|same|again|ever ,|,|in|on|at
    |with|true|false|null|0|empty|end|seem|see|ran|made|took|went|had|wrote|found|happen|fail|work|know|want|need|hit`,
  /** "Always show the toolbar" may ask for a feature, and "always show me the diff" does not. */
  featureVerbs: 'show|display|render|hide|redirect|expand|collapse|scroll',
  /** These may be meant for good, or only for the task at hand. */
  leaning: `i prefer|we prefer|i told you|stop using|stop doing|stop adding|don't use|do not use|should always|should never
    |must always|must never|i always|i never want|next time|i don't want you to`,
  decided: `we decided|i decided|we've decided|i've decided|have decided|we agreed|we've agreed|we chose|i chose|we've chosen
    |we picked|settled on|we went with|we switched|we've switched|i switched|we prefer|i prefer|let's use|lets use|let's go with
    |lets go with|let's stick with|let's switch to|let's keep|let's store|we'll use|we will use|we'll go with|we'll stick with
    |we'll keep|we'll store|we're going with|we are going with|we're switching|we're moving to|we're dropping|^ we use|we now use
    |^ we store|standardise on|standardize on|our decision|the decision is|final decision|^ decision ,|^ no , use|^ actually , use`,
};

export const OTHER_LANGUAGES: Record<string, Cues> = {
  German: {
    lasting: 'ab jetzt|ab sofort|von nun an|von jetzt an|in zukunft|künftig|zukünftig',
    always: 'immer|nie|niemals|stets',
    orders:
      'bitte|verwende|verwenden|benutze|benutzen|nutze|nutzen|nimm|schreib|schreibe|schreiben|antworte|führe|ausführen|committe|pushe|pushen|statt',
    limits: 'kein|keine|keinen|nur|nicht mehr',
    doubts: 'vielleicht|könnte|könnten|eventuell|warum|immer noch|immer wieder',
    decided: 'wir haben uns für|haben entschieden|haben beschlossen',
  },
  Spanish: {
    lasting: 'a partir de ahora|de ahora en adelante|desde ahora|de aquí en adelante',
    always: 'siempre|nunca|jamás',
    orders:
      'por favor|usa|uses|usar|utiliza|utilices|utilizar|escribe|escribas|haz|hagas|ejecuta|ejecutes|responde',
    limits: 'nada de|no más|solo|sólo|sin',
    doubts: 'quizá|quizás|tal vez|podría|podríamos|por qué|falla',
    decided: 'decidimos|hemos decidido',
  },
  French: {
    lasting: "désormais|dorénavant|à partir de maintenant|à l'avenir",
    always: 'toujours|jamais',
    orders:
      "s'il te plaît|utilise|utilisez|utiliser|n'utilise|n'utilisez|écris|écrivez|fais|faites|réponds|lance|il faut|ne pousse|ne fais",
    limits: 'pas de|uniquement|seulement|aucun|aucune',
    doubts: 'peut-être|pourrait|pourrions|pourquoi|il utilise|elle utilise|toujours pas',
    decided: 'avons décidé|on a décidé|avons choisi',
  },
  Portuguese: {
    lasting: 'a partir de agora|de agora em diante|daqui para frente|daqui pra frente|daqui em diante',
    always: 'sempre|nunca|jamais',
    orders: 'por favor|use|usa|usar|utilize|escreva|faça|execute|rode|responda',
    limits: 'nada de|sem|só|apenas|somente',
    doubts: 'talvez|poderia|poderíamos|por que|falha',
    decided: 'decidimos|escolhemos',
  },
  Russian: {
    lasting: 'отныне|с этого момента|с этих пор|впредь|в дальнейшем|теперь всегда|с сегодняшнего дня',
    always: 'всегда|никогда',
    orders:
      'пожалуйста|используй|используйте|использовать|используем|пиши|пишите|делай|делайте|запускай|отвечай|коммить|пушь',
    limits: 'никаких|без|только',
    doubts: 'возможно|может быть|наверное|почему',
    decided: 'мы решили|мы выбрали',
  },
  Chinese: {
    isJoined: true,
    lasting:
      '从现在开始|从现在起|从今以后|今后|以后都|以后请|以后一律|以后不要|以后一直|從現在開始|從現在起|今後|以後都',
    always: '^ 总是|请总是|要总是|起总是|始总是|后总是|始终|永远|一律|^ 總是|請總是|始終|永遠',
    orders: '请|不要|必须|使用|都用|要用|一直用|請|必須',
    doubts: '可能|也许|为什么|吗|报错|失败|也許|為什麼|嗎',
    decided: '我们决定|我决定|决定使用|决定用|我們決定',
  },
  Japanese: {
    isJoined: true,
    lasting: '今後は|今後、|これからは|今からは|以後は|次回から|今度から|をルールに|をルールとして',
    always: '常に|必ず|絶対に|いつも|毎回',
    orders: 'ください|下さい|使って|使うこと|すること|しないで|使わないで',
    doubts: 'かもしれ|でしょうか|ですか|ますか|なぜ|非常に|正常に|になるので|になります|になって',
    decided: 'に決めました|に決定しました|ことにしました',
  },
  Korean: {
    isJoined: true,
    lasting: '앞으로|이제부터|지금부터',
    always: '항상|절대|반드시|언제나',
    orders: '세요|해줘|해 줘|사용해|써줘|써 줘|지 마|할 것|만 써',
    doubts: '아마|수도|왜 |나와요|절대 경로|절대경로|앞으로 가기',
    decided: '기로 했|기로 결정',
  },
};
