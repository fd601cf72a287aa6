// In a young project every word looks rare, so how much a word can say is partly known beforehand. These are stems.

const stems = (list: string) => new Set(list.replaceAll('\n', ' ').split(' '));

/** What people say to any agent in any project. A prompt of only these recalls nothing. */
const WORKADAY = stems(`
  actual add ago ahead alreadi anoth anyon anyth anyway awesom back basic bit branch btw bug build came chang
  check code come commit continu cool creat decid diff differ done either els end error etc even ever everyon
  everyth exampl explain fail file find fine finish first fix gave get give go gonna good got great happen help
  hey hi hm hmm honest idea instead issu k keep kind know last later lgtm like lint littl lol longer look lot made
  make may mayb mean merg might morn much must nah need new next nice nope noth nvm oh ok okay one open option
  perfect pleas pls pr pretti probabl problem proceed push put quick quit rather readi realli reason rebas recal
  rememb remind remov rerun revert right run said say second see seem set settl shall ship shorter show sinc small
  somebodi someon someth somewher sorri sort sound start still stop stuff summar summari sure take tell test thank
  thing think tho thru thx time today told tomorrow took tri two ty typo undo updat use versus vs wait wanna want
  way well went whether without work write wrong y yeah yep yes yet
  確認 修正 内容 追加 作成 変更 更新 対応 実行 問題 确认 修改 检查 添加 继续 问题 一下 这个 什么 我们`);

/** Everyday English, and words that every program has. */
const COMMON = stems(`
  abl accept across act action agre allow almost alon along alway among amount answer api app appear appli applic
  approach area argument around array arriv ask assum async avail avoid away bad base becom begin behind believ
  best better beyond big bottom break bring broke broken call care carri case catch caus certain chanc choic choos
  chose class clean clear close command comment common compar complet compon config configur confirm consid const
  contain correct cost count coupl cours cover current cut data day deal debug decis default defin depend describ
  detail dev direct directori doc document drop due earli easi edit effect endpoint enough entir exact except
  exist expect extra fact fall fals far fast featur feel field figur fill final fit five flag folder follow forget
  form format forward found four free front full function futur general generat gone group grow guess half hand
  handl hard head hear helper high hit hold hope hour huge implement import includ increas input insid instal
  instanc interfac involv item js json larg late latest lead learn least leav left less level lib librari line
  list live load local log long loop lose lost low main manag matter md mention messag method middl mind minut
  miss mode modul moment month move name near never night normal note notic null number object often old origin
  output outsid packag page paramet part particular pass past path peopl per person pick piec place plain point
  possibl practic prefer present previous print process project proper properti provid pull py question random
  reach read real recent refactor remain renam replac repo report repositori request requir respons rest result
  return review rule safe save script send sens sent separ server servic setup sever share short side similar
  simpl singl size slow soon sourc special specif spend src stand stay step straight string stuck suggest support
  suppos switch syntax system talk task team ten third though thought three togeth tool top total touch true ts
  turn twice txt type understand unless user usual util valu variabl various version warn week weird whatev whole
  word worth year yesterday`);

/** Japanese writes its grammar in these, and its topics in the other scripts. */
const HIRAGANA = /[\u3040-\u309f]/;

export const WORKADAY_SPECIFICITY = 0.25;
const COMMON_SPECIFICITY = 0.65;

/** 1 for a term that can name a topic. */
export function specificity(term: string): number {
  if (WORKADAY.has(term) || (term > '~' && HIRAGANA.test(term))) return WORKADAY_SPECIFICITY;
  return COMMON.has(term) || (term < 'a' && Number.isInteger(+term)) ? COMMON_SPECIFICITY : 1;
}
