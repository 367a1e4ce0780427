//! What legal scripts parse to.

use super::{parsed, tree};
use crate::syntax::tree::{ExprKind, StatementKind};

#[track_caller]
fn check(cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        assert_eq!(tree(text), *expected, "for {text:?}");
    }
}

#[test]
fn precedence() {
    check(&[
        ("a or b and not c == d", "(a Or (b And (Not (c Equal d))))"),
        ("x in 1..n + 1", "(x In (1 Range (n Add 1)))"),
        ("1 - 2 + 3 * 4 div 5 mod 6 / 7", "(1 Subtract 2 Add (3 Multiply 4 Div 5 Mod 6 Divide 7))"),
        ("3 -> n + 1 != t", "((3 Teleport (n Add 1)) NotEqual t)"),
        (
            "a < b or a <= b or a > b or a >= b",
            "((a Less b) Or (a AtMost b) Or (a Greater b) Or (a AtLeast b))",
        ),
        ("-2^2 * 3", "((Minus (2^2)) Multiply 3)"),
        ("2^-3^--4 * 5", "((2^-3^4) Multiply 5)"),
        ("-a.b[1]^c.d", "(Minus (a.b[1]^c.d))"),
        ("1 - - -2", "(1 Subtract (Minus Minus 2))"),
        ("not not a and b", "((Not Not a) And b)"),
        ("a == not b or c", "((a Equal (Not b)) Or c)"),
        ("(1 + 2) * (3)", "((1 Add 2) Multiply 3)"),
        ("a ~= b + 1 within c + 2 and d", "((a ~= (b Add 1) within (c Add 2)) And d)"),
        ("if a then b else if c then d else e or f", "(a ? b : c ? d : (e Or f))"),
        ("if if a then b else c then if d then e else f else g", "((a ? b : c) ? (d ? e : f) : g)"),
        ("1 + if a then 2 else 3 + 4", "(1 Add (a ? 2 : (3 Add 4)))"),
    ]);
}

#[test]
fn numbers_and_dice() {
    check(&[
        ("[1_000, 0.25, 25%, 12.5%, 1e-9, 1.5E+3]", "[1000, 025e-2, 25e-2, 125e-3, 1e-9, 15e2]"),
        ("[9223372036854775807, 9223372036854775808]", "[9223372036854775807, 9223372036854775808e0]"),
        ("1.5e-99999999999999999999", "15e-9223372036854775808"),
        ("[1..6, 1.5..2, 7% -2]", "[(1 Range 6), (15e-1 Range 2), (7e-2 Subtract 2)]"),
        ("[d6, 2d6.mean, d(6), dice, d6x, d, d_1]", "[<1d6>, <2d6>.mean, d(6), dice, d6x, d, d_1]"),
        ("99999999999d99999999999", "<4294967295d4294967295>"),
    ]);
}

#[test]
fn words_are_keywords_only_where_the_grammar_expects_them() {
    check(&[
        ("board board { last: board.last }", "board board {last: board.last}"),
        (
            "let error = 1; expect error == 1; expect error",
            "let error = 1; expect (error Equal 1); expect error",
        ),
        ("expect error \"a::b\" { show 1 }", "raises a::b {show 1}"),
        ("within ~= within within within\nshells", "(within ~= within within within); shells"),
        ("{ if: 1, in: 2, d6: 3, true: true }.if", "{if: 1, in: 2, d6: 3, true: <true>}.if"),
        ("save to to to; save d6.mean to \"a.json\"", "save to to to; save <1d6>.mean to \"a.json\""),
        ("f(1, if: 2, not: 3, save: 4).in\nx", "f(1, if: 2, not: 3, save: 4).in; x"),
        ("[letter, shown, iffy, order, notes, truest, _]", "[letter, shown, iffy, order, notes, truest, _]"),
    ]);
}

#[test]
fn statements() {
    check(&[
        ("", ""),
        (" # nothing\n;;\n", ""),
        ("let f(a, b,) = a; let g() = 1", "let f(a, b) = a; let g() = 1"),
        ("use \"a.game\"; show(1), [2]", "use a.game; show 1, [2]"),
        ("test \"t\" { for x in xs { show x } }", "test t {for x in xs {show x}}"),
        ("if a { } else if b { show 1 } else { show 2 }", "if a {} else if b {show 1} else {show 2}"),
        ("shells s {}\nsupersix t { a: 1; b: 2, a: 3, }", "shells s {}; supersix t {a: 1, b: 2, a: 3}"),
        ("[x for x in xs if x for y in ys,]", "[x for x in xs if x for y in ys]"),
    ]);
}

#[test]
fn line_ends() {
    check(&[
        ("let x =\n1 + # why\n\n2", "let x = (1 Add 2)"),
        ("a\n-b\n(c)\n[d]", "a; (Minus b); c; [d]"),
        ("a\n  # why\n  .b.\nc", "a.b.c"),
        ("show if a\nthen\nb\nelse\nc,\nd", "show (a ? b : c), d"),
        ("if a {\n}\n# why\nelse {\n}", "if a {} else {}"),
        ("(1\n-2)\nx", "(1 Subtract 2); x"),
        ("[1\n- 2, 3\n-> 4\n, 5\n+6,\n-7]", "[(1 Subtract 2), (3 Teleport 4), (5 Add 6), (Minus 7)]"),
        ("[{\na:\n1\nin: 2\nelse: 3\n}\n]", "[{a: 1, in: 2, else: 3}]"),
        ("f(\na\n:\n1\n,\n)", "f(a: 1)"),
        ("a ~= b within\n1", "(a ~= b within 1)"),
    ]);
}

#[test]
fn texts_and_word_processors() {
    check(&[
        (r#""a\"b\\n\n\t # “c” −""#, r#""a\"b\\n\n\t # “c” −""#),
        ("[“a \"b\"”, „c“, „d”, ”e”, \"\"]", r#"["a \"b\"", "c", "d", "e", ""]"#),
        (
            "[3\u{A0}→\t−1, 1e−2, 2 − 1, 1 −> 2]",
            "[(3 Teleport (Minus 1)), 1e-2, (2 Subtract 1), (1 Teleport 2)]",
        ),
        ("ja\u{301}te\u{301}kos + 名前", "(játékos Add 名前)"),
    ]);
}

#[test]
fn spans_hold_exactly_their_text() {
    let text = "  show (1 + 2) , -f(x) .y [3] , if a then b else c ^ 2 # why\n";
    let statement = &parsed(text)[0];
    assert_eq!(&text[statement.span.range()], "show (1 + 2) , -f(x) .y [3] , if a then b else c ^ 2");
    let StatementKind::Show(values) = &statement.kind else { panic!() };
    let written: Vec<_> = values.iter().map(|value| &text[value.span.range()]).collect();
    assert_eq!(written, ["(1 + 2)", "-f(x) .y [3]", "if a then b else c ^ 2"]);
    let ExprKind::Prefix(prefix) = &values[1].kind else { panic!() };
    let ExprKind::Suffixed(suffixed) = &prefix.operand.kind else { panic!() };
    let written: Vec<_> = suffixed.suffixes.iter().map(|suffix| &text[suffix.span.range()]).collect();
    assert_eq!(written, [".y", "[3]"]);
}
