/** An answer to the lowering in testdata/course/lesson.md, which may forget the `finally` of its return. */
export function lowered({ onReturn = true } = {}) {
  const printing = (name) => `%${name} = call %log, %console, "finally" ("console.log") !5:5-5:27`;
  return `unwind-ir 1
source "main.ts"
passes build closures cleanups finally

func @module() -> value name "" {
entry:
  %pick = closure @pick
  %console = builtin "console"
  %log = get %console, "log"
  %1 = call %pick, undefined, 1 ("pick") !10:13-10:20
  %2 = call %log, %console, %1 ("console.log") !10:1-10:21
  return undefined
}

func @pick(%n: value) -> value constructor {
entry:
  %console = builtin "console"
  %log = get %console, "log"
  %1: i1 = truthy %n
  if %1 {
  then:
    ${onReturn ? printing(2) : ""}
    return 1
  }
  ${printing(3)}
  return 2
}
`;
}
