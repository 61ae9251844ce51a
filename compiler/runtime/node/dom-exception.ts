// DOMException.

/** The old numeric codes, from 1. Each has the name of its constant, and that of its exception if it still has one. */
const domCodes: value = splitText(
  "INDEX_SIZE:IndexSize DOMSTRING_SIZE:DOMStringSize HIERARCHY_REQUEST:HierarchyRequest WRONG_DOCUMENT:WrongDocument " +
    "INVALID_CHARACTER:InvalidCharacter NO_DATA_ALLOWED:NoDataAllowed NO_MODIFICATION_ALLOWED:NoModificationAllowed " +
    "NOT_FOUND:NotFound NOT_SUPPORTED:NotSupported INUSE_ATTRIBUTE:InUseAttribute INVALID_STATE:InvalidState " +
    "SYNTAX:Syntax INVALID_MODIFICATION:InvalidModification NAMESPACE:Namespace INVALID_ACCESS:InvalidAccess " +
    "VALIDATION:Validation TYPE_MISMATCH:TypeMismatch SECURITY:Security NETWORK:Network ABORT:Abort " +
    "URL_MISMATCH:URLMismatch QUOTA_EXCEEDED:QuotaExceeded TIMEOUT:Timeout INVALID_NODE_TYPE:InvalidNodeType " +
    "DATA_CLONE:DataClone",
  " ",
  F64_INFINITY,
);
const domCodeOfName: value = newObject(null);

const DomException: value = class DOMException {
  constructor(message: value = "", options: value = "Error") {
    const error = newErrorBelow(new.target, prototypeFor(new.target, DomException.prototype), undefined);
    const text = toStringValue(message);
    const name = toStringValue(isObject(options) ? (options.name ?? "Error") : options);
    giveState(error, "DOMException", { message: text, name, code: domCodeOfName[name] ?? 0 });
    if (isObject(options) && "cause" in options) defineOwn(error, "cause", options.cause, HIDDEN);
    // biome-ignore lint/correctness/noConstructorReturn: an instance must be an error, with a stack
    return error;
  }
};
setPrototype(DomException.prototype, errorPrototype);
defineStateGetters(DomException, "name message code");
defineWebClass(DomException);

for (let i: i32 = 0; i < denseLength(domCodes); i++) {
  const names = splitText(elementAt(domCodes, i), ":", 2);
  domCodeOfName[`${names[1]}Error`] = i + 1;
  defineOwn(DomException, toKey(`${names[0]}_ERR`), i + 1, ENUMERABLE);
  defineOwn(DomException.prototype, toKey(`${names[0]}_ERR`), i + 1, ENUMERABLE);
}

/** @upcall */
function throwWebError(name: value, message: value): never {
  throw new DomException(message, name);
}
