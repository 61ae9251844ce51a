// Date. Its one slot holds the time. The zone is UTC, so each local method does what its UTC twin does.

const datePrototype: value = newPrototype(objectPrototype);

function newDate(prototype: value, time: f64): value {
  const date = newInstance(KIND_DATE, prototype, 1);
  setSlot(date, 0, time);
  return date;
}

function timeOfDate(date: value): f64 {
  if (!hasKind(date, KIND_DATE)) throwTypeError("this is not a Date object.");
  return asNumber(slotOf(date, 0));
}

function thisTime(date: value, method: value): f64 {
  if (!hasKind(date, KIND_DATE)) throwIncompatible(date, `Date.prototype.${method}`);
  return timeOfDate(date);
}

function setTimeOfDate(date: value, time: f64): f64 {
  setSlot(date, 0, clipTime(time));
  return clipTime(time);
}

function currentTime(): f64 {
  return floor(clockOrigin + readClock());
}

/** Years from 0 to 99 mean those of the twentieth century. */
function fullYear(year: f64): f64 {
  return trunc(year) >= 0 && trunc(year) <= 99 ? 1900 + trunc(year) : year;
}

/** The time that the arguments of `new Date` or `Date.UTC` give. */
function timeOfArguments(list: value): f64 {
  const fields = [F64_NAN, 0, 1, 0, 0, 0, 0];
  for (let i: i32 = 0; i < minI32(denseLength(list), 7); i++) setElementAt(fields, i, toNumber(elementAt(list, i)));
  setElementAt(fields, DATE_YEAR, fullYear(dateField(fields, DATE_YEAR)));
  return clipTime(timeOfFields(fields));
}

function timeOfValue(v: value): f64 {
  if (hasKind(v, KIND_DATE)) return timeOfDate(v);
  const primitive = isObject(v) ? toPrimitive(v, "default") : v;
  return isString(primitive) ? parseDate(flatten(primitive)) : clipTime(toNumber(primitive));
}

const dateConstructor: value = defineConstructor(
  "Date",
  function (...list: value[]): value {
    if (isUndefined(new.target)) return dateText(currentTime(), SHOW_DATE | SHOW_TIME);
    let time: f64 = 0;
    if (denseLength(list) === 0) time = currentTime();
    else time = denseLength(list) === 1 ? timeOfValue(elementAt(list, 0)) : timeOfArguments(list);
    return newDate(prototypeFor(new.target, datePrototype), time);
  },
  datePrototype,
);
setFunctionLength(dateConstructor, 7);
defineMethods(dateConstructor, {
  now: () => currentTime(),
  parse: (text: value) => parseDate(flatText(text)),
  UTC: (...list: value[]) => timeOfArguments(list),
});
setFunctionLength(dateConstructor.UTC, 7);

/** Sets up to `count` fields from `first` on. The arguments are converted even if the date is invalid. */
function setDateFields(date: value, first: i32, count: i32, list: value, method: value): f64 {
  const time = thisTime(date, method);
  const invalid = isNaNFloat(time);
  const fields = fieldsOfTime(invalid ? 0 : time);
  if (denseLength(list) === 0) arrayPush(list, undefined);
  for (let i: i32 = 0; i < minI32(denseLength(list), count); i++) {
    setElementAt(fields, first + i, toNumber(elementAt(list, i)));
  }
  if (method === "setYear") setElementAt(fields, DATE_YEAR, fullYear(dateField(fields, DATE_YEAR)));
  return invalid && first !== DATE_YEAR ? time : setTimeOfDate(date, timeOfFields(fields));
}

function readDateField(date: value, field: i32): f64 {
  const time = timeOfDate(date);
  return isNaNFloat(time) ? time : dateField(fieldsOfTime(time), field);
}

/** Defines the getter of a field, and the setter that takes it and the `count - 1` fields after it. */
function defineDateField(name: value, field: value, count: value): void {
  const setter = `set${name}`;
  defineMethods(datePrototype, {
    [`get${name}`](): value {
      return readDateField(this, field);
    },
  });
  if (count === 0) return;
  defineMethods(datePrototype, {
    [setter](...list: value[]): value {
      return setDateFields(this, field, count, list, setter);
    },
  });
  setFunctionLength(datePrototype[setter], count);
}

function defineDateFields(zone: value): void {
  defineDateField(`${zone}Date`, DATE_DAY, 1);
  defineDateField(`${zone}Day`, DATE_WEEKDAY, 0);
  defineDateField(`${zone}FullYear`, DATE_YEAR, 3);
  defineDateField(`${zone}Hours`, DATE_HOUR, 4);
  defineDateField(`${zone}Milliseconds`, DATE_MILLISECOND, 1);
  defineDateField(`${zone}Minutes`, DATE_MINUTE, 3);
  defineDateField(`${zone}Month`, DATE_MONTH, 2);
  defineDateField(`${zone}Seconds`, DATE_SECOND, 2);
}

function defineDateText(name: value, parts: value): void {
  defineMethods(datePrototype, {
    [name](): value {
      return dateText(thisTime(this, name), parts);
    },
  });
}

function defineLocaleDateText(name: value, parts: value): void {
  defineMethods(datePrototype, {
    [name](locale: value = undefined, options: value = undefined): value {
      return localeDateText(thisTime(this, name), parts, locale, options, name);
    },
  });
}

defineDateText("toString", SHOW_DATE | SHOW_TIME);
defineDateText("toDateString", SHOW_DATE);
defineDateText("toTimeString", SHOW_TIME);
defineMethods(datePrototype, {
  toISOString(): value {
    if (isNaNFloat(thisTime(this, "toISOString"))) throwRangeError("Invalid time value");
    return isoText(timeOfDate(this));
  },
});
defineDateText("toUTCString", SHOW_AS_HTTP);
defineOwn(datePrototype, "toGMTString", datePrototype.toUTCString, HIDDEN);
defineDateFields("");
defineMethods(datePrototype, {
  getTime(): value {
    return timeOfDate(this);
  },
  setTime(time: value): value {
    thisTime(this, "setTime");
    return setTimeOfDate(this, toNumber(time));
  },
  getTimezoneOffset(): value {
    return isNaNFloat(timeOfDate(this)) ? F64_NAN : 0;
  },
});
defineDateFields("UTC");
defineMethods(datePrototype, {
  valueOf(): value {
    return timeOfDate(this);
  },
  getYear(): value {
    return readDateField(this, DATE_YEAR) - 1900;
  },
  setYear(year: value): value {
    return setDateFields(this, DATE_YEAR, 1, [year], "setYear");
  },
  toJSON(_key: value): value {
    const object = toObject(this);
    const time = toPrimitive(object, "number");
    return isNumber(time) && !isFiniteFloat(asNumber(time)) ? null : object.toISOString();
  },
});
defineLocaleDateText("toLocaleString", SHOW_DATE | SHOW_TIME);
defineLocaleDateText("toLocaleDateString", SHOW_DATE);
defineLocaleDateText("toLocaleTimeString", SHOW_TIME);

defineOwn(
  datePrototype,
  symToPrimitive,
  {
    [symToPrimitive](hint: value): value {
      if (!isObject(this)) throwIncompatible(this, "Date.prototype [ @@toPrimitive ]");
      if (hint !== "number" && hint !== "string" && hint !== "default")
        throwTypeError(`Invalid hint: ${describe(hint)}`);
      return ordinaryToPrimitive(this, hint !== "number");
    },
  }[symToPrimitive],
  CONFIGURABLE,
);

/** What the console writes for a date, before its properties. */
function dateHeading(date: value, name: value, tag: value): value {
  const text = isNaNFloat(timeOfDate(date)) ? "Invalid Date" : isoText(timeOfDate(date));
  const heading = classHeading(name, tag, "Date", "");
  return heading === "Date" ? text : `${heading} ${text}`;
}
