// Regular expressions: the matcher, the String methods, errors, and what a program may replace.
const show = (...values) => console.log(...values);
const attempt = (f) => {
  try {
    show(f());
  } catch (error) {
    show(`${error.name}: ${error.message}`);
  }
};

show(/(?<year>\d{4})-(?<month>\d\d)/d.exec("on 2024-05-06"));
show("2024-05-06".replace(/(?<y>\d+)-(\d+)-(\d+)/, "$3/$2/$<y> $$ $0 $4 $01 [$`|$&|$']"));
show([..."a1b22".matchAll(/[a-z](\d+)/g)].map((m) => `${m.index}:${m[1]}`), "a, b;c".split(/\s*([,;])\s*/, 4));
show("aXbX".replaceAll(/x/gi, (m, at) => at), "abc".search(/c/), "abc".match("b"), "".match(/x/g), "😀😀".split(/(?:)/u));
show(/(?<a>x)|(?<a>y)/.exec("y").groups, /(?:(?<a>x)|(?<a>y))\k<a>/.test("yy"));
show(/(?<=(\d+)(\d+))$/.exec("1053").slice(1), /(?<!\$)\b\d+/.exec("$10 20")[0], /(?<=\1(a))b/.test("aab"));
show(/(z)((a+)?(b+)?(c))*/.exec("zaacbbbcac").slice(), /(a*)*/.exec("b").slice(), /(?:a{2}){2,3}?/.exec("aaaaaaa")[0]);
show(/(?=(a+))a*b\1/.exec("baaabac").slice(), /^(?:a|ab)*?c$/.test("abac"), /^b$/m.test("a\nb\n"), /a.b/s.test("a\nb"));
show(/(?i:a)b/.test("Ab"), /(?i:a)b/.test("AB"), /\u212a/i.test("k"), /\u212a/iu.test("k"), /(σ)\1/i.test("σΣ"));
show("añΩ中😀1".match(/\p{L}/gu), /\p{Script=Greek}/u.test("Ω"), /\p{scx=Hira}/u.test("ー"), /^.$/u.test("😀"));
show("abcde".match(/[\p{Ll}--[aeiou]]/gv), /[\w&&\d]/v.test("a"), "abc".match(/[\q{abc|ab}a]/v)[0]);
show("x12️⃣🏴󠁧󠁢󠁷󠁬󠁳󠁿".match(/[\p{Emoji_Keycap_Sequence}\p{RGI_Emoji_Tag_Sequence}\d]/gv).map((emoji) => emoji.length));
show(/]{/.test("]{"), /\8\07\c/.test("8\x07\\c"), /[\d-x]/.test("-"), /a{,2}/.test("a{,2}"), /[(`"]/.test("`"));

const sticky = /a/y;
show(sticky.test("aab"), sticky.lastIndex, sticky.test("aab"), sticky.test("aab"), sticky.lastIndex);
/(b)(c)?/.test("abd");
show(RegExp.$1, RegExp.$2, RegExp.lastMatch, RegExp["$`"], RegExp.rightContext, RegExp.input);
show(RegExp.escape("1.5 (a-b)\n"), new RegExp("a/b\n[/]", "yg"), RegExp(""), /a/.compile("b", "i"), "x".link('"'));
show({ plain: /a/g, more: Object.assign(/b/, { n: 1 }) }, new (class Sub extends RegExp {})("c"), structuredClone(/d/i));
show(Object.prototype.toString.call(/a/), JSON.stringify(/a/), /a/ === /a/);

// A long text needs no stack.
show(/^(?:a|b)*$/.test("ab".repeat(100000)));

for (const source of ["(", "a**", "[b-a]", "(?<a>.)(?<a>.)", "\\p{Nope}", "\\k<a>", "a{2,1}", "[^\\q{ab}]", "(?ii:a)"]) {
  attempt(() => new RegExp(source, "v"));
}
attempt(() => new RegExp("a", "gg"));
attempt(() => "a".replaceAll(/a/, ""));
attempt(() => "a".startsWith(/a/));
attempt(() => Object.freeze(/a/g).test("a"));

const exec = RegExp.prototype.exec;
let calls = 0;
RegExp.prototype.exec = function (text) {
  calls++;
  return exec.call(this, text);
};
show("a-b-c".replace(/-/g, "+"), "a-b".split(/-/), /b/.test("b"), calls);
