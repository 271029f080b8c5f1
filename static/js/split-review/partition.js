// A partition is a list of sessions, each a sorted list of turn numbers. Every edit returns a new one.

const tidy = (sessions) =>
  sessions
    .filter((turns) => turns.length)
    .map((turns) => turns.toSorted((a, b) => a - b))
    .sort((a, b) => a[0] - b[0]);

export const sessionOf = (sessions, turn) => sessions.findIndex((turns) => turns.includes(turn));

/** Puts the turns into the session of that index, which is a new one past the last, or into none for -1. */
export function moved(sessions, turns, index) {
  const rest = [...sessions, []].map((others) => others.filter((turn) => !turns.includes(turn)));
  rest[Math.min(index, sessions.length)]?.push(...turns);
  return tidy(rest);
}

const companions = (sessions, turn) => sessions[sessionOf(sessions, turn)] ?? [turn];

export const splitAt = (sessions, turn) => moved(sessions, companions(sessions, turn).filter((other) => other >= turn), sessions.length);

export const rejected = (sessions, turn) => moved(sessions, companions(sessions, turn), -1);

/** Joins the turn's session to the nearest other one above it. */
export function mergedUp(sessions, turn) {
  const own = companions(sessions, turn);
  const above = sessions.flat().filter((other) => other < turn && !own.includes(other));
  return above.length ? moved(sessions, own, sessionOf(sessions, Math.max(...above))) : sessions;
}
