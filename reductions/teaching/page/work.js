// A reader's work on a board: a digit or a ? for each open place. It has a history, and outlasts a reload.

const MOST_UNDONE = 200;

class Work {
  constructor(data, key) {
    this.data = data;
    this.key = `reductions ${key} ${data.id}`;
    this.blank = "?".repeat(data.index.length);
    Object.assign(this, { states: [this.blank], position: 0 });
    this.catchUp();
  }

  // Takes over what another tab has stored since. A tab that was asleep has had no word of that.
  catchUp() {
    const saved = stored(this.key);
    const fits = saved?.states?.[saved.position]?.length === this.blank.length;
    if (fits && JSON.stringify(saved) !== this.seen) Object.assign(this, saved);
    this.seen = JSON.stringify(saved);
  }

  get values() {
    return this.states[this.position];
  }

  canMove(by) {
    return this.position + by in this.states;
  }

  move(by) {
    this.catchUp();
    if (this.canMove(by)) this.position += by;
    stored(this.key, { states: this.states, position: this.position });
    this.seen = JSON.stringify(stored(this.key));
  }

  become(values) {
    this.catchUp();
    if (values === this.values) return;
    this.states = [...this.states.slice(0, this.position + 1), values].slice(-MOST_UNDONE);
    this.position = this.states.length - 1;
    this.move(0);
  }

  // The values with one changed, and with it all that must be like it.
  changed(place, value) {
    const { alike } = this.data;
    return [...this.values].map((old, other) => (alike[other] === alike[place] ? value : old)).join("");
  }

  // The whole board's answer.
  answer(values = this.values) {
    const answer = Int8Array.from(this.data.fixed);
    this.data.index.forEach((index, place) => (answer[index] = values[place] === "?" ? UNKNOWN : values[place]));
    return answer;
  }

  broken(values = this.values) {
    return violations(this.data.puzzle, this.answer(values));
  }
}
