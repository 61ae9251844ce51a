// A spreadsheet in the style of ES5: constructor functions, prototypes, var, and objects as dictionaries.

function inherits(child, parent) {
  child.prototype = Object.create(parent.prototype);
  child.prototype.constructor = child;
}

function Emitter() {
  this.listeners = {};
}

Emitter.prototype.on = function (event, listener) {
  (this.listeners[event] || (this.listeners[event] = [])).push(listener);
};

Emitter.prototype.emit = function (event) {
  var listeners = this.listeners[event];
  if (!listeners) return;
  var args = Array.prototype.slice.call(arguments, 1);
  for (var i = 0; i < listeners.length; i++) listeners[i].apply(this, args);
};

function Formula() {}

Formula.prototype.eachInput = function () {};

function Constant(value) {
  Formula.call(this);
  this.value = value;
}
inherits(Constant, Formula);

Constant.prototype.evaluate = function () {
  return this.value;
};

function Reference(cell) {
  Formula.call(this);
  this.cell = cell;
}
inherits(Reference, Formula);

Reference.prototype.evaluate = function () {
  return this.cell.getValue();
};

Reference.prototype.eachInput = function (visit) {
  visit(this.cell);
};

function Operation(operator, left, right) {
  Formula.call(this);
  this.operator = operator;
  this.left = left;
  this.right = right;
}
inherits(Operation, Formula);

Operation.prototype.evaluate = function () {
  var left = this.left.evaluate();
  var right = this.right.evaluate();
  switch (this.operator) {
    case "+":
      return left + right;
    case "-":
      return left - right;
    case "*":
      return left * right;
    case "/":
      return right === 0 ? 0 : left / right;
    default:
      return left > right ? 1 : 0;
  }
};

Operation.prototype.eachInput = function (visit) {
  this.left.eachInput(visit);
  this.right.eachInput(visit);
};

function Call(name, args) {
  Formula.call(this);
  this.name = name;
  this.args = args;
}
inherits(Call, Formula);

Call.functions = {
  SUM: function (values) {
    var total = 0;
    for (var i = 0, n = values.length; i < n; i++) total += values[i];
    return total;
  },
  AVERAGE: function (values) {
    return this.SUM(values) / values.length;
  },
  MAX: function (values) {
    return Math.max.apply(null, values);
  },
  IF: function (values) {
    return values[0] ? values[1] : values[2];
  },
};

Call.prototype.evaluate = function () {
  var values = this.args.map(function (arg) {
    return arg.evaluate();
  });
  return Call.functions[this.name](values);
};

Call.prototype.eachInput = function (visit) {
  this.args.forEach(function (arg) {
    arg.eachInput(visit);
  });
};

function Cell(sheet, name) {
  this.sheet = sheet;
  this.name = name;
  this.formula = new Constant(0);
  this.value = 0;
  this.stale = false;
  this.dependents = [];
}

Cell.prototype = {
  constructor: Cell,

  setFormula: function (formula) {
    var self = this;
    this.formula.eachInput(function (input) {
      input.dependents.splice(input.dependents.indexOf(self), 1);
    });
    this.formula = formula;
    formula.eachInput(function (input) {
      input.dependents.push(self);
    });
    this.invalidate();
  },

  invalidate: function () {
    if (this.stale) return;
    this.stale = true;
    for (var i = 0; i < this.dependents.length; i++) this.dependents[i].invalidate();
  },

  getValue: function () {
    if (this.stale) {
      var old = this.value;
      this.value = this.formula.evaluate();
      this.stale = false;
      if (Math.abs(this.value - old) > 20) this.sheet.emit("jump", this, old);
    }
    return this.value;
  },
};

function Sheet() {
  Emitter.call(this);
  this.cells = {};
}
inherits(Sheet, Emitter);

Sheet.prototype.cell = function (column, row) {
  var name = String.fromCharCode(65 + column) + (row + 1);
  if (!this.cells.hasOwnProperty(name)) this.cells[name] = new Cell(this, name);
  return this.cells[name];
};

Sheet.prototype.at = function (column, row) {
  return new Reference(this.cell(column, row));
};

Sheet.prototype.range = function (column, firstRow, lastRow) {
  var references = [];
  for (var row = Math.max(firstRow, 0); row <= lastRow; row++) references.push(this.at(column, row));
  return references;
};

Sheet.prototype.total = function () {
  var total = 0;
  for (var name in this.cells) total += this.cells[name].getValue();
  return total;
};

var ROWS = 120;

function ledger() {
  var sheet = new Sheet();
  for (var row = 0; row < ROWS; row++) {
    sheet.cell(0, row).setFormula(new Constant((row * 37) % 101));
    sheet.cell(1, row).setFormula(new Constant(1 + (row % 7) / 4));
    sheet.cell(2, row).setFormula(new Operation("*", sheet.at(0, row), sheet.at(1, row)));
    var carried = row === 0 ? new Constant(0) : new Operation("*", sheet.at(3, row - 1), new Constant(0.9));
    sheet.cell(3, row).setFormula(new Operation("+", carried, sheet.at(2, row)));
    sheet.cell(4, row).setFormula(new Call("AVERAGE", sheet.range(3, row - 5, row)));
    var rising = new Operation(">", sheet.at(3, row), sheet.at(4, row));
    var gain = new Operation("-", sheet.at(3, row), sheet.at(4, row));
    sheet.cell(5, row).setFormula(new Call("IF", [rising, gain, new Constant(0)]));
    var peak = new Call("MAX", sheet.range(5, row - 3, row));
    sheet.cell(6, row).setFormula(new Operation("/", sheet.at(5, row), peak));
  }
  sheet.cell(7, 0).setFormula(new Call("SUM", sheet.range(6, 0, ROWS - 1)));
  return sheet;
}

var ROUNDS = 14;
var checksum = 0;
var jumps = 0;
for (var round = 0; round < ROUNDS; round++) {
  var sheet = ledger();
  sheet.on("jump", function (cell, old) {
    jumps += cell.value > old ? 2 : 1;
  });
  for (var edit = 0; edit < 300; edit++) {
    sheet.cell(0, (edit * 53 + round) % ROWS).setFormula(new Constant((edit * 29) % 113));
    checksum += sheet.cell(7, 0).getValue();
    if (edit % 25 === 0) checksum += sheet.total() / 1000;
  }
}
console.log(Math.round(checksum), jumps);
