"use strict";
// A cartoon of C-alpha frames. 3Dmol.js turns a ribbon by its oxygens, so each residue gets a
// stand-in for one, across the bend of the chain.

const FLEXIBLE = ["#2456c4", "#49b6c9", "#f2d04b", "#d8342a"];

class Cartoon {
  constructor(box, side, data, limits) {
    Object.assign(this, { side, data, size: data.residues.length });
    this.values = new Int16Array(Uint8Array.from(atob(side.frames), letter => letter.charCodeAt(0)).buffer);
    this.colours = side.rmsf.map(value => blend(FLEXIBLE, (value - limits[0]) / (limits[1] - limits[0])));
    this.view = $3Dmol.createViewer(box, { backgroundColor: "white", antialias: true, disableFog: true });
    this.show([0]);
    this.view.zoomTo();
    this.view.zoom(Math.min(1.15, (0.95 * box.clientWidth) / box.clientHeight));
    this.view.render();
  }

  atoms(frame) {
    const { segments, secondary } = this.data, atoms = [];
    const at = row => new $3Dmol.Vector3(...this.values.subarray(3 * (frame * this.size + row), 3 * (frame * this.size + row + 1))).multiplyScalar(this.side.unit);
    for (let row = 0; row < this.size; row++) {
      const joined = other => segments[other] === segments[row];
      const middle = Math.min(Math.max(row + !joined(row - 1) - !joined(row + 1), 1), this.size - 2);
      const across = at(middle).sub(at(middle - 1)).cross(at(middle + 1).sub(at(middle))).normalize();
      const code = secondary[row], ends = other => !joined(other) || secondary[other] !== code;
      const along = at(middle + 1).sub(at(middle - 1)).normalize();
      const shared = { chain: "A", reschain: segments[row], resi: row + 2 * segments[row], resn: "ALA", row, bonds: [], bondOrder: [], ss: { H: "h", E: "s" }[code] ?? "c", ssbegin: ends(row - 1), ssend: ends(row + 1) };
      const oxygen = at(row).add(across.add(along.multiplyScalar(code === "H" ? 0.6 : 0)).multiplyScalar(2));
      for (const [atom, { x, y, z }] of [["CA", at(row)], ["O", oxygen]]) atoms.push({ ...shared, atom, elem: atom[0], x, y, z, serial: atoms.length, index: atoms.length });
    }
    return atoms;
  }

  // The first of the frames is drawn as a ribbon, and any others as thin traces.
  show(frames) {
    this.view.removeAllModels();
    frames.forEach((frame, place) => {
      const model = this.view.addModel(), thin = place > 0 || this.size > 8000;
      model.addAtoms(this.atoms(frame));
      const shape = thin ? { style: "trace", thickness: place ? 0.14 : 0.6 } : { arrows: true };
      model.setStyle({}, { cartoon: { ...shape, colorfunc: atom => this.colours[atom.row] } });
    });
    this.view.render();
  }
}
