"use strict";
// Draws the charts that charts.py describes. Text only ever goes in as text.

function element(parent, tag, text = "", className = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text, className }));
}

function blend(colours, share) {
  const at = Math.min(Math.max(share, 0), 0.9999) * (colours.length - 1), k = Math.floor(at);
  const channel = (colour, place) => parseInt(colour.substr(place, 2), 16);
  const mixed = [1, 3, 5].map(p => channel(colours[k], p) * (1 + k - at) + channel(colours[k + 1], p) * (at - k));
  return "#" + mixed.map(value => Math.round(value).toString(16).padStart(2, "0")).join("");
}

function addScale(parent, low, colours, high) {
  const key = element(parent, "span", low);
  element(key, "span", "", "swatch scale").style.background = `linear-gradient(90deg, ${colours})`;
  key.append(high);
}

function roundTicks([low, high]) {
  const power = 10 ** Math.floor(Math.log10((high - low) / 5));
  const step = [1, 2, 5, 10].map(k => k * power).find(size => (high - low) / size <= 6), ticks = [];
  for (let k = Math.ceil(low / step); k * step <= high; k++) ticks.push([k * step, String(+(k * step).toPrecision(8))]);
  return ticks;
}

class Chart {
  constructor(section, spec) {
    this.spec = spec;
    this.kind = spec.series[0].kind;
    element(section, "h2", spec.title);
    const legend = element(section, "div", "", "legend");
    for (const series of spec.series) {
      if (series.kind === "cells") addScale(legend, series.limits[0], series.scale, series.limits[1]);
      else {
        const entry = element(legend, "span");
        element(entry, "span", "", "swatch").style.background = series.colour;
        entry.append(series.label);
      }
    }
    this.canvas = element(section, "canvas", "", "chart");
    this.canvas.setAttribute("role", "img");
    this.canvas.setAttribute("aria-label", spec.title);
    this.draw();
    addEventListener("resize", () => this.draw());
  }

  range(axis) {
    if (this.kind === "cells") return [-0.5, this.spec.series[0].count - 0.5];
    const values = this.spec.series.flatMap(series => series[axis].flat());
    const high = values.reduce((a, b) => Math.max(a, b));
    const low = axis === "y" && this.kind !== "points" ? 0 : values.reduce((a, b) => Math.min(a, b));
    const room = axis === "x" && this.spec.ticks.length ? 0 : 0.05 * (high - low) || 0.5;
    return [low - (axis === "y" && this.kind !== "points" ? 0 : room), high + room];
  }

  draw(chosen = this.chosen) {
    const { canvas, spec } = this, width = canvas.clientWidth, zoom = devicePixelRatio;
    const square = this.kind === "cells" || this.kind === "points";
    const height = square ? Math.min(width - 20, this.kind === "cells" ? 900 : 470) : 210;
    Object.assign(canvas, { width: width * zoom, height: height * zoom });
    const pen = canvas.getContext("2d"), box = { left: 62, right: width - 8, top: 8, bottom: height - 42 };
    const xs = this.range("x"), ys = this.range("y");
    this.x = value => box.left + ((box.right - box.left) * (value - xs[0])) / (xs[1] - xs[0]);
    this.y = value => box.bottom - ((box.bottom - box.top) * (value - ys[0])) / (ys[1] - ys[0]);
    pen.scale(zoom, zoom);
    for (const series of spec.series) {
      pen.fillStyle = pen.strokeStyle = series.colour;
      this[series.kind](pen, series, box);
    }
    pen.strokeStyle = "#aab2bd";
    pen.lineWidth = 1;
    pen.strokeRect(box.left, box.top, box.right - box.left, box.bottom - box.top);
    for (const at of spec.breaks) {
      pen.strokeRect(this.x(at), box.top, 0, box.bottom - box.top);
      if (this.kind === "cells") pen.strokeRect(box.left, this.y(at), box.right - box.left, 0);
    }
    this.axes(pen, box, spec.ticks.length ? spec.ticks : roundTicks(xs), this.kind === "cells" ? spec.ticks : roundTicks(ys));
    if ((this.chosen = chosen)) {
      const series = spec.series[chosen.side];
      Object.assign(pen, { strokeStyle: "#c0362c", lineWidth: 2.5 });
      pen.beginPath();
      pen.arc(this.x(series.x[chosen.frame]), this.y(series.y[chosen.frame]), 7, 0, 7);
      pen.stroke();
    }
  }

  axes(pen, box, across, up) {
    Object.assign(pen, { fillStyle: "#48525f", font: "12px system-ui, sans-serif", textAlign: "center" });
    let free = 0;
    for (const [at, name] of across) {
      const half = pen.measureText(name).width / 2;
      if (this.x(at) - half < free || this.x(at) + half > box.right + 8) continue;
      pen.fillRect(this.x(at), box.bottom, 1, 4);
      pen.fillText(name, this.x(at), box.bottom + 17);
      free = this.x(at) + half + 8;
    }
    pen.fillText(this.spec.x_label, (box.left + box.right) / 2, box.bottom + 36, box.right - box.left);
    pen.textAlign = "right";
    for (const [at, name] of up) {
      pen.fillRect(box.left - 4, this.y(at), 4, 1);
      pen.fillText(name, box.left - 7, this.y(at) + 4, 40);
    }
    pen.save();
    pen.textAlign = "center";
    pen.rotate(-Math.PI / 2);
    pen.fillText(this.spec.y_label, -(box.top + box.bottom) / 2, 11);
    pen.restore();
  }

  line(pen, series) {
    const starts = new Set(series.starts);
    pen.beginPath();
    series.x.forEach((x, k) => pen[starts.has(k) ? "moveTo" : "lineTo"](this.x(x), this.y(series.y[k])));
    pen.lineWidth = series.x.length > 1500 ? 0.8 : 1.6;
    pen.stroke();
    pen.fillStyle = series.colour + "26";
    if (series.filled) pen.fill();
  }

  points(pen, series) {
    const given = series.label === "input";
    pen.fillStyle = series.colour + (given ? "" : "a0");
    series.x.forEach((x, k) => {
      pen.beginPath();
      if (given) pen.rect(this.x(x) - 5, this.y(series.y[k]) - 5, 10, 10);
      else pen.arc(this.x(x), this.y(series.y[k]), 3.5, 0, 7);
      pen.fill();
    });
  }

  bands(pen, series, box) {
    for (const [from, to] of series.x) pen.fillRect(this.x(from), box.top, this.x(to) - this.x(from), box.bottom - box.top);
  }

  mark(pen, series, box) {
    pen.fillRect(this.x(series.x[0]) - 0.75, box.top, 1.5, box.bottom - box.top);
  }

  cells(pen, { x, y, values, cell, scale, limits: [low, high] }) {
    const width = this.x(cell) - this.x(0), height = this.y(0) - this.y(cell);
    values.forEach((value, k) => {
      pen.fillStyle = blend(scale, (value - low) / (high - low));
      pen.fillRect(this.x(x[k] * cell - 0.5), this.y(y[k] * cell - 0.5) - height, width + 0.3, height + 0.3);
    });
  }

  // The frame whose point is nearest to a click, if any is near.
  pick(event) {
    let best = null, least = 24;
    this.spec.series.slice(0, -1).forEach((series, side) => series.x.forEach((x, frame) => {
      const apart = Math.hypot(this.x(x) - event.offsetX, this.y(series.y[frame]) - event.offsetY);
      if (apart < least) [best, least] = [{ side, frame }, apart];
    }));
    return best;
  }
}
