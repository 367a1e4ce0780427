//! Tests of the parser, and what they share: parsing a text, and writing its tree on one line.

mod agreement;
mod errors;
mod limits;
mod reading;
mod recovery;
mod shorthand;
mod spelling;
mod trees;

use super::Dialect;
use super::parse::SyntaxTree;
use super::tree::*;
use crate::budget::Budget;
use crate::diagnostic::Diagnostic;
use crate::source::Source;
use crate::span::SourceId;

fn source(text: &str) -> Source {
    Source::new(SourceId(0), "test", text)
}

fn parse(text: &str, dialect: Dialect) -> SyntaxTree {
    SyntaxTree::parse(&source(text), dialect, &Budget::default())
}

fn parsed(text: &str) -> Block {
    let tree = parse(text, Dialect::Interactive);
    assert!(tree.errors.is_empty(), "{text:.200}: {}", tree.errors[0]);
    tree.statements
}

fn errors(text: &str) -> Vec<Diagnostic> {
    let errors = parse(text, Dialect::File).errors;
    assert!(!errors.is_empty(), "{text:.200} parses");
    errors
}

/// The tree of `text`, with every grouping in parentheses.
fn tree(text: &str) -> String {
    block(&parsed(text))
}

fn joined<T>(items: impl IntoIterator<Item = T>, joint: &str, write: impl Fn(T) -> String) -> String {
    items.into_iter().map(write).collect::<Vec<_>>().join(joint)
}

fn block(statements: &Block) -> String {
    joined(statements, "; ", |statement| match &statement.kind {
        StatementKind::Declare(game) => {
            let settings =
                joined(&game.settings, ", ", |(name, value)| format!("{}: {}", name.text, expr(value)));
            format!("{} {} {{{settings}}}", game.keyword, game.name.text)
        }
        StatementKind::Let(name, value) => format!("let {} = {}", name.text, expr(value)),
        StatementKind::Function(function) => {
            let parameters = joined(&function.parameters, ", ", |name| name.text.to_string());
            format!("let {}({parameters}) = {}", function.name.text, expr(&function.body))
        }
        StatementKind::Show(values) => format!("show {}", joined(values, ", ", expr)),
        StatementKind::Bare(value) => expr(value),
        StatementKind::Expect(value) => format!("expect {}", expr(value)),
        StatementKind::ExpectError(code, body) => format!("raises {} {{{}}}", code.text, block(body)),
        StatementKind::Test(title, body) => format!("test {} {{{}}}", title.text, block(body)),
        StatementKind::For(each, body) => format!("{} {{{}}}", binder(each), block(body)),
        StatementKind::If(branches, otherwise) => {
            let branches =
                joined(branches, " else ", |(test, body)| format!("if {} {{{}}}", expr(test), block(body)));
            branches + &joined(otherwise, "", |body| format!(" else {{{}}}", block(body)))
        }
        StatementKind::Save(save) => format!("save {} to {}", expr(&save.value), expr(&save.path)),
        StatementKind::Use(path) => format!("use {}", path.text),
    })
}

fn binder(binder: &Binder) -> String {
    format!("for {} in {}", binder.name.text, expr(&binder.list))
}

fn arguments(arguments: &[Argument]) -> String {
    let name = |argument: &Argument| joined(&argument.name, "", |name| format!("{}: ", name.text));
    format!("({})", joined(arguments, ", ", |argument| name(argument) + &expr(&argument.value)))
}

fn clauses(clauses: &[Clause]) -> String {
    joined(clauses, " ", |clause| match clause {
        Clause::For(each) => binder(each),
        Clause::If(test) => format!("if {}", expr(test)),
    })
}

fn expr(value: &Expr) -> String {
    match &value.kind {
        ExprKind::Integer(integer) => integer.to_string(),
        ExprKind::Decimal(decimal) => format!("{}e{}", decimal.digits, decimal.exponent),
        ExprKind::Text(text) => format!("{text:?}"),
        ExprKind::Truth(truth) => format!("<{truth}>"),
        ExprKind::Dice { count, sides } => format!("<{count}d{sides}>"),
        ExprKind::Name(name) => name.to_string(),
        ExprKind::Call(call) => call.name.text.to_string() + &arguments(&call.arguments),
        ExprKind::List(items) => format!("[{}]", joined(items, ", ", expr)),
        ExprKind::Comprehension(list) => format!("[{} {}]", expr(&list.item), clauses(&list.clauses)),
        ExprKind::Rolls(rolls) => {
            let name = if rolls.asks_chance { "chance" } else { "die" };
            format!("{name}({} {})", expr(&rolls.item), clauses(&rolls.clauses))
        }
        ExprKind::Record(record) => {
            let fields = record.fields.iter().zip(&record.values);
            format!("{{{}}}", joined(fields, ", ", |(name, value)| format!("{name}: {}", expr(value))))
        }
        ExprKind::If(choice) => {
            let branches =
                joined(&choice.branches, "", |(test, value)| format!("{} ? {} : ", expr(test), expr(value)));
            format!("({branches}{})", expr(&choice.otherwise))
        }
        ExprKind::Prefix(prefix) => {
            format!("({}{})", format!("{:?} ", prefix.operator).repeat(prefix.count), expr(&prefix.operand))
        }
        ExprKind::Chain(chain) => {
            let links =
                joined(&chain.links, "", |(operator, value)| format!(" {operator:?} {}", expr(value)));
            format!("({}{links})", expr(&chain.first))
        }
        ExprKind::Power(power) => {
            let sign = |exponent: &Exponent| if exponent.negated { "^-" } else { "^" };
            let exponents =
                joined(&power.exponents, "", |exponent| sign(exponent).to_string() + &expr(&exponent.value));
            format!("({}{exponents})", expr(&power.base))
        }
        ExprKind::Close(close) => {
            let tolerance = joined(&close.tolerance, "", |tolerance| format!(" within {}", expr(tolerance)));
            format!("({} ~= {}{tolerance})", expr(&close.left), expr(&close.right))
        }
        ExprKind::Suffixed(suffixed) => {
            let suffixes = joined(&suffixed.suffixes, "", |suffix| match &suffix.kind {
                SuffixKind::Query(name, given) => {
                    format!(".{}{}", name.text, joined(given, "", |given| arguments(given)))
                }
                SuffixKind::Index(position) => format!("[{}]", expr(position)),
            });
            expr(&suffixed.receiver) + &suffixes
        }
    }
}

fn comments(text: &str) -> Vec<std::ops::Range<usize>> {
    super::tokens(text)
        .filter(|token| token.kind == super::TokenKind::Comment)
        .map(|token| token.range)
        .collect()
}
