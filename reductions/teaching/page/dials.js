// A setting gives each dial a position. It is one number, in which the first dial turns fastest.

class Dials {
  constructor(dials) {
    this.all = dials.map(([name, positions, item]) => ({
      name,
      item,
      positions: positions.map(([label, literals, colour, isOn, value]) => ({ label, literals, colour, isOn, value })),
    }));
    this.sizes = this.all.map(({ positions }) => positions.length);
  }

  indices(setting) {
    return this.sizes.map((size) => {
      const index = setting % size;
      setting = Math.floor(setting / size);
      return index;
    });
  }

  setting(indices, dials = [...this.sizes.keys()]) {
    return dials.reduceRight((number, dial) => number * this.sizes[dial] + indices[dial], 0);
  }

  positions(setting) {
    return this.indices(setting).map((index, dial) => this.all[dial].positions[index]);
  }

  // A 0 or 1 for each variable.
  bits(setting) {
    const bits = [];
    for (const literal of this.positions(setting).flatMap(({ literals }) => literals)) bits[Math.abs(literal) - 1] = Number(literal > 0);
    return bits;
  }

  // A table names the dials that it depends on, and has a character for each of their settings.
  lookUp(tables, setting) {
    const indices = this.indices(setting);
    return tables.map(([dials, text]) => text[this.setting(indices, dials)]);
  }

  turned(setting, dial, index = this.indices(setting)[dial] + 1) {
    return this.setting(this.indices(setting).map((own, other) => (other === dial ? index % this.sizes[dial] : own)));
  }

  // A true variable's dial goes on to its next position, and a false one's to where it is true.
  flipped(setting, variable) {
    const hasIt = ({ literals }) => literals.includes(variable);
    const dial = this.all.findIndex(({ positions }) => positions.some(hasIt));
    return this.bits(setting)[variable - 1] ? this.turned(setting, dial) : this.turned(setting, dial, this.all[dial].positions.findIndex(hasIt));
  }

  spelt(setting) {
    return this.indices(setting).map((index) => index.toString(36)).join("");
  }

  read(text) {
    const indices = [...text].map((digit) => parseInt(digit, 36));
    const fits = indices.length === this.sizes.length && indices.every((index, dial) => index < this.sizes[dial]);
    return fits ? this.setting(indices) : null;
  }
}
