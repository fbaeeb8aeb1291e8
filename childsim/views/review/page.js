"use strict";
// All text from the sheet goes in through textContent, so that it stays text.

const $ = id => document.getElementById(id);
const whole = number => Math.round(number).toLocaleString("en");
const mine = JSON.parse(sessionStorage.answers ?? "[]");  // the numbers of this tab's answers
const history = new Map();  // the counts after each number of checked rows
let state, busy = false, polling;
let picked;  // {from, to} among the words, null for "none", undefined for the link as it stands
let proposed;  // the type that Enter gives, if any

function element(tag, text, className) {
  return Object.assign(document.createElement(tag), {textContent: text, className: className ?? ""});
}

async function post(request) {
  const response = await fetch("review", {method: "POST", body: JSON.stringify(request)});
  if (!response.ok) throw new Error(response.statusText);
  return response.json();
}

// A key that is pressed before the next row shows is not an answer to it.
async function ask(action, more = {}) {
  if (busy) return;
  busy = true;
  try {
    state = await post({action, ...more});
    if (state.answered) mine.push(state.answered);
    if (action == "undo") mine.pop();
    sessionStorage.answers = JSON.stringify(mine);
    show();
    if (!state.answered && more.key && more.key == state.row?.key) $("comment").value = more.comment;
  } catch {
    notify("childsim has stopped, so that may not have been saved. Earlier answers are safe. " +
           "Run childsim corpus review again.");
  } finally {
    busy = false;
  }
}

function answer(type) {
  if (!state.row || !type) return;
  const link = picked === undefined ? null : pickedText();
  const {key, version} = state.row;
  ask("answer", {key, version, type, link, comment: $("comment").value.trim()});
}

function notify(text) {
  $("notice").hidden = !text;
  $("notice").textContent = text ?? "";
}

function show() {
  const {row} = state;
  $("sheet").textContent = state.sheet + (state.blind ? ": blind review" : "");
  $("progress").textContent = `${whole(state.checked)} of ${whole(state.rows)} rows checked` +
    (state.blind ? ` (the first person checked ${whole(state.first_checked)})` : "");
  $("row").hidden = !row;
  $("end").hidden = !!row;
  $("methods").textContent = state.methods ?? "";
  $("undo").disabled = !mine.length;
  $("finish").hidden = state.checked == state.rows;
  $("finish").lastChild.textContent = row ? "Finish, and show the methods paragraph" : "Go on checking";
  if (row) showRow(row);
  showCounts(state);
  showSaved(state);
}

// Each request makes childsim try again to write a sheet that it could not.
function showSaved({saved, fault, notice}) {
  $("saved").textContent = saved ? "All answers are in the sheet" : "Saved; updating the sheet…";
  notify(state.notice || notice || fault);
  clearTimeout(polling);
  if (!saved) polling = setTimeout(() => post({action: "show"}).then(showSaved, () => {}), 1000);
}

function showRow(row) {
  picked = undefined;
  let place = 0;
  const turns = row.turns.map(({speaker, words}) => {
    const turn = element("div", "", "turn"), said = element("span", "");
    for (const word of words) {
      const token = element("span", word, place == row.word ? "token word" : "token");
      token.dataset.place = place++;
      said.append(token, " ");
    }
    turn.append(element("span", speaker, "speaker"), said);
    return turn;
  });
  $("talk").replaceChildren(...turns.reverse());
  $("talk").scrollTop = 0;
  $("place").textContent = row.place;
  $("rule").textContent = state.rule;
  $("comment").value = $("other").value = "";
  $("typing").hidden = !state.open_types;
  $("picking").hidden = $("link").hidden = !state.link_name;
  $("link-name").textContent = state.link_name;
  showLink();
}

function showAnswers({type, reason}) {
  const {given, comment} = state.row;
  proposed = type;
  $("proposal").replaceChildren();
  if (type) $("proposal").append("The coder says ", element("b", type), reason && `: ${reason}`, ". ");
  else if (isRelinked()) $("proposal").append("Now give the type that goes with it. ");
  if (given) $("proposal").append("It was answered ", element("b", given), ". ");
  if (comment) $("proposal").append(`Comment: ${comment}`);
  const accept = state.blind ? [] : [{key: "Enter", type, meaning: "the coder is right"}];
  $("answers").replaceChildren(...[...accept, ...state.answers].map(({key, type, meaning}) => {
    const button = element("button", "");
    const label = key.length > 1 ? key : key.toUpperCase();
    button.append(element("kbd", label), " ", element("b", type ?? ""), " ", element("span", meaning, "quiet"));
    return Object.assign(button, {disabled: !type, onclick: () => answer(type)});
  }));
}

const tokens = () => [...$("talk").querySelectorAll(".token")].sort((a, b) => a.dataset.place - b.dataset.place);

function span() {
  if (picked === undefined) return state.row.span;
  return picked && [Math.min(picked.from, picked.to), Math.max(picked.from, picked.to)];
}

function pickedText() {
  if (!picked) return "(none)";
  const [first, last] = span();
  return tokens().slice(first, last + 1).map(token => token.textContent).join(" ").replace(/[\s.,;:!?]+$/, "");
}

const isRelinked = () => picked !== undefined && String(span()) != String(state.row.span);

function showLink() {
  const [first, last] = span() ?? [];
  tokens().forEach((token, place) => token.classList.toggle("link", first <= place && place <= last));
  const text = picked === undefined ? state.row.link || (state.blind ? "not picked" : "none") : pickedText();
  const unseen = picked === undefined && state.row.link && !span() ? " (not in the lines above)" : "";
  $("link").replaceChildren(`The ${state.link_name}: `, element("b", text), unseen);
  showAnswers(isRelinked() ? {} : state.row);
  if (!isRelinked()) return;
  const asked = picked;  // by the time of the reply, another word or row may be showing
  post({action: "propose", key: state.row.key, link: pickedText()})
    .then(found => state.row && picked === asked && showAnswers(found), () => {});
}

function pick(place, extend) {
  if (!state.link_name) return;
  const all = tokens(), to = Math.max(0, Math.min(place, all.length - 1));
  picked = {from: extend ? picked?.from ?? span()?.[0] ?? to : to, to};
  all[to]?.scrollIntoView({block: "nearest"});
  showLink();
}

function move(key, extend) {
  const now = picked?.to ?? span()?.[1] ?? state.row.word ?? 0;
  let end = -1;
  const ends = state.row.turns.map(turn => end += turn.words.length);
  const turn = ends.findIndex(last => now <= last);
  const to = {ArrowLeft: now - 1, ArrowRight: now + 1, ArrowUp: ends[turn - 1], ArrowDown: ends[turn + 1]};
  pick(to[key] ?? now, extend);
}

function showCounts({counts, checked, precision}) {
  $("counts").hidden = !counts;
  if (!counts) return;
  history.set(checked, counts);
  for (const later of history.keys()) if (later > checked) history.delete(later);
  if (document.activeElement != $("precision")) $("precision").value = precision;
  $("estimates").replaceChildren(...counts.map(({type, estimate, low, high, rows_needed: needed}) => {
    const box = element("div", "", "estimate");
    const more = needed ? `About ${whole(needed)} more rows for ±${precision}%` : `Within ±${precision}%`;
    box.append(element("b", type), ` ${whole(estimate)} (${whole(low)} to ${whole(high)})`, band(type),
               element("span", needed === null ? "None so far" : more, "quiet"));
    return box;
  }));
}

// The interval and the estimate after each answer, from left to right.
function band(type) {
  const steps = [...history.values()].flatMap(counts => counts.filter(each => each.type == type));
  if (steps.length == 1) steps.push(steps[0]);
  const top = Math.max(...steps.map(each => each.high)), bottom = Math.min(...steps.map(each => each.low));
  const points = name => steps.map((each, i) => `${i / (steps.length - 1)},${(top - each[name]) / (top - bottom || 1)}`);
  const svg = $("band").content.firstElementChild.cloneNode(true);
  svg.children[0].setAttribute("points", [...points("high"), ...points("low").reverse()].join(" "));
  svg.children[1].setAttribute("points", points("estimate").join(" "));
  return svg;
}

const undo = () => mine.length && ask("undo", {number: mine.at(-1)});
const finish = () => ask(state.row ? "finish" : "show");
const COMMANDS = {
  enter: () => answer(proposed),
  u: undo,
  backspace: undo,
  f: finish,
  c: () => $("comment").focus(),
  t: () => $("other").focus(),
  p: () => $("precision").select(),
  n: () => { if (state.row && state.link_name) { picked = null; showLink(); } },
};

document.onkeydown = event => {
  const {key, target} = event;
  if (!state || event.ctrlKey || event.metaKey || event.altKey) return;
  if (target.matches("input")) {
    if (key == "Enter" && target == $("other")) answer(target.value.trim());
    if (key == "Enter" || key == "Escape") target.blur();
    return;
  }
  if (key == "Enter" && target.matches("button")) return;
  const type = state.answers.find(each => each.key == key.toLowerCase())?.type;
  const act = key.startsWith("Arrow") && state.row && state.link_name ? () => move(key, event.shiftKey)
    : type ? () => answer(type) : COMMANDS[key.toLowerCase()];
  if (!act) return;
  event.preventDefault();
  if (!event.repeat || key.startsWith("Arrow")) act();  // a key held down would answer unread rows
};
$("talk").onclick = ({target, shiftKey}) => target.dataset.place && pick(+target.dataset.place, shiftKey);
$("undo").onclick = ({currentTarget}) => { currentTarget.blur(); undo(); };
$("finish").onclick = ({currentTarget}) => { currentTarget.blur(); finish(); };
$("precision").onchange = ({target}) =>
  target.reportValidity() && post({action: "show", precision: +target.value}).then(showCounts, () => {});
ask("show");
