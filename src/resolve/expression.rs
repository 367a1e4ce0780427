//! Resolves the names in an expression.

use arcstr::ArcStr;

use super::definition::{BuiltinLookup, Definition, DefinitionKind, RuleWord, Visibility, call_symbol};
use super::queries;
use super::resolution::{NameError, OpenName, Reference, Resolution, UnknownName};
use crate::diagnostic::{Code, Diagnostic};
use crate::limits::with_stack;
use crate::span::Span;
use crate::syntax::tree::{Argument, CallExpr, Clause, Expr, ExprKind, LetRule, Name, SuffixKind, Suffixed};

/// Walks one statement. A name is looked for in `visible`, and then in `words`, `globals` and `builtins`.
pub(super) struct Resolver<'a> {
    globals: &'a dyn Fn(&ArcStr) -> Option<Definition>,
    builtins: BuiltinLookup<'a>,
    /// What the statement itself defines at this point, outermost first.
    pub visible: Vec<Definition>,
    /// The `let`s with parameters among `visible`.
    pub functions: Vec<Definition>,
    pub words: &'static [RuleWord],
    /// The name of a `let` that would hide one from outside its `for` or `if`, and so must not read it.
    pub hiding: Option<&'a Name>,
    /// For the expression of a question, whether a loop or a function around it binds a name.
    pub is_bound: &'a dyn Fn(&str) -> bool,
    /// Within a question whose game is not yet known: the global that holds it, if one does.
    question: Option<Option<ArcStr>>,
    setting: Option<ArcStr>,
    most_errors: usize,
    pub found: Resolution,
}

impl<'a> Resolver<'a> {
    pub fn new(
        globals: &'a dyn Fn(&ArcStr) -> Option<Definition>,
        builtins: BuiltinLookup<'a>,
        most_errors: usize,
    ) -> Self {
        let found = Resolution::default();
        Self {
            globals,
            builtins,
            visible: vec![],
            functions: vec![],
            words: &[],
            hiding: None,
            is_bound: &|_| false,
            question: None,
            setting: None,
            most_errors,
            found,
        }
    }

    pub fn expr(&mut self, expr: &Expr) {
        match &expr.kind {
            ExprKind::Integer(_)
            | ExprKind::Decimal(_)
            | ExprKind::Text(_)
            | ExprKind::Truth(_)
            | ExprKind::Dice { .. } => {}
            ExprKind::Name(name) => self.note(name, expr.span, self.lookup(name)),
            ExprKind::Call(call) => self.call(call),
            ExprKind::List(items) => self.each(items),
            ExprKind::Comprehension(list) => self.clauses(&list.item, &list.clauses),
            ExprKind::Rolls(rolls) => self.clauses(&rolls.item, &rolls.clauses),
            ExprKind::Record(record) => self.each(&record.values),
            ExprKind::If(choice) => {
                self.each(choice.branches.iter().flat_map(|(a, b)| [a, b]).chain([&choice.otherwise]))
            }
            ExprKind::Prefix(prefix) => self.each([&prefix.operand]),
            ExprKind::Chain(chain) => self.each(chain.operands()),
            ExprKind::Power(power) => {
                self.each([&power.base].into_iter().chain(power.exponents.iter().map(|e| &e.value)))
            }
            ExprKind::Close(close) => {
                self.each([&close.left, &close.right].into_iter().chain(&close.tolerance))
            }
            ExprKind::Suffixed(suffixed) => self.suffixed(suffixed),
        }
    }

    fn clauses(&mut self, item: &Expr, clauses: &[Clause]) {
        let outer = self.visible.len();
        for clause in clauses {
            match clause {
                Clause::For(binder) => {
                    self.each([&binder.list]);
                    self.define(&binder.name, DefinitionKind::Local);
                }
                Clause::If(condition) => self.each([condition]),
            }
        }
        self.each([item]);
        self.visible.truncate(outer);
    }

    pub fn each<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) {
        with_stack(|| exprs.into_iter().for_each(|expr| self.expr(expr)));
    }

    /// The value of a setting or an argument.
    pub fn named(&mut self, name: Option<&Name>, value: &Expr) {
        let outer = std::mem::replace(&mut self.setting, name.map(|name| name.text.clone()));
        self.each([value]);
        self.setting = outer;
    }

    pub fn define(&mut self, name: &Name, kind: DefinitionKind) {
        self.visible.push(Definition::declared(name, kind));
    }

    pub fn define_let(&mut self, index: usize, rule: &LetRule) {
        let definition = Definition::declared(&rule.name, DefinitionKind::Let(index));
        self.functions.extend(rule.parameters.is_some().then(|| definition.clone()));
        self.visible.push(definition);
    }

    pub fn refer(&mut self, span: Span, definition: Definition) {
        self.found.references.push(Reference { span, definition });
    }

    fn call(&mut self, call: &CallExpr) {
        let Name { text: name, span } = &call.name;
        self.note(name, *span, self.lookup_call(name));
        self.arguments(&call.arguments);
    }

    /// What `name` stands for before a `(`.
    pub fn lookup_call(&self, name: &ArcStr) -> Option<Definition> {
        // A move may keep a result under the name `roll` or `draw`, and still roll or draw.
        let ours = match self.word(name) {
            Some(roll) if roll.kind == DefinitionKind::Word(RuleWord::Roll) => return Some(roll),
            Some(draw) if draw.kind == DefinitionKind::Word(RuleWord::Draw) => draw,
            _ if let Some(builtin) = self.builtin(name, Visibility::InCalls) => builtin,
            _ => return self.lookup(name),
        };
        let own = self.functions.iter().find(|own| own.name == *name).cloned();
        own.or_else(|| (self.globals)(&call_symbol(name).into())).or(Some(ours))
    }

    pub fn arguments(&mut self, arguments: &[Argument]) {
        arguments.iter().for_each(|argument| self.named(argument.name.as_ref(), &argument.value));
    }

    fn suffixed(&mut self, suffixed: &Suffixed) {
        use RuleWord::{All, Next, Player, Previous};
        let receiver = self.found.references.len();
        self.each([&suffixed.receiver]);
        // In `next.score`, what follows the dot is a variable or a `let`. Any other query depends on a value.
        if let ExprKind::Name(_) | ExprKind::Call(_) = suffixed.receiver.kind
            && let Some(word) = self.found.references.get(receiver)
            && let DefinitionKind::Word(Next | Previous | All | Player) = word.definition.kind
            && let SuffixKind::Query(name, arguments) = &suffixed.suffixes[0].kind
            && let Some(variable) = self.of_the_game(&name.text)
            && (arguments.is_none() || matches!(variable.kind, DefinitionKind::Let(_)))
        {
            self.refer(name.span, variable.clone());
        }
        for (at, suffix) in suffixed.suffixes.iter().enumerate() {
            match &suffix.kind {
                SuffixKind::Query(query, arguments) => {
                    let arguments = arguments.as_deref().unwrap_or_default();
                    for (index, argument) in arguments.iter().enumerate() {
                        if queries::is_of_the_rules(&query.text, arguments, index) {
                            let outer = self.question.replace(self.game_before(suffixed, at));
                            self.each([&argument.value]);
                            self.question = outer;
                        } else {
                            let question = Some(query).filter(|query| queries::is_question(&query.text));
                            self.named(question.or(argument.name.as_ref()), &argument.value);
                        }
                    }
                }
                SuffixKind::Index(position) => self.each([position]),
            }
        }
    }

    /// The global whose rules the suffix at `index` asks about, if the text shows that.
    fn game_before(&self, suffixed: &Suffixed, index: usize) -> Option<ArcStr> {
        let ExprKind::Name(name) = &suffixed.receiver.kind else { return None };
        let keeps_the_rules = suffixed.suffixes[..index].iter().all(
            |suffix| matches!(&suffix.kind, SuffixKind::Query(query, _) if queries::keeps_the_rules(&query.text)),
        );
        self.lookup(name)
            .filter(|game| keeps_the_rules && game.kind == DefinitionKind::Global)
            .map(|game| game.name)
    }

    /// The parameter, variable or `let` of the `game` that is called `name`.
    pub fn of_the_game(&self, name: &str) -> Option<&Definition> {
        self.visible.iter().find(|own| {
            own.name == name && matches!(own.kind, DefinitionKind::Variable(_) | DefinitionKind::Let(_))
        })
    }

    fn word(&self, name: &ArcStr) -> Option<Definition> {
        let word = self.words.iter().find(|word| word.name() == name)?;
        Some(Definition { name: name.clone(), span: None, kind: DefinitionKind::Word(*word) })
    }

    fn builtin(&self, name: &ArcStr, visibility: Visibility) -> Option<Definition> {
        let definition = || Definition { name: name.clone(), span: None, kind: DefinitionKind::Builtin };
        ((self.builtins)(name) == Some(visibility)).then(definition)
    }

    fn lookup(&self, name: &ArcStr) -> Option<Definition> {
        let own = self.visible.iter().rfind(|own| own.name == *name).cloned();
        let word = || self.word(name).filter(|word| word.kind != DefinitionKind::Word(RuleWord::Draw));
        let declared = own.or_else(word).or_else(|| (self.globals)(name));
        declared.or_else(|| self.builtin(name, Visibility::UnlessHidden))
    }

    /// Notes what `name` stands for at `span`, or that it is unknown.
    fn note(&mut self, name: &ArcStr, span: Span, definition: Option<Definition>) {
        let has_room = self.found.errors.len() < self.most_errors;
        let unknown = |this: &Self| UnknownName {
            name: name.clone(),
            span,
            visible: this.visible.clone(),
            words: this.words,
            setting: this.setting.clone(),
        };
        match definition {
            Some(definition) => {
                if let (DefinitionKind::Global, Some(outer)) = (definition.kind, definition.span)
                    && let Some(new) =
                        self.hiding.filter(|new| has_room && new.text == *name && self.question.is_none())
                {
                    let error = does_not_change(new).label(span, "this reads the outer one");
                    self.found.errors.push(NameError::Invalid(error.label(outer, "the outer one").with_help(
                        "to add things up, write `sum([x for x in xs])`; to choose, `let y = if c then a else b`; or pick another name",
                    )));
                }
                if let DefinitionKind::Variable(_) | DefinitionKind::Let(_) | DefinitionKind::Word(_) =
                    definition.kind
                    && has_room
                    && (self.is_bound)(name)
                {
                    self.found.errors.push(NameError::Invalid(ambiguous(&definition, span)));
                }
                self.refer(span, definition);
            }
            None if let Some(game) = self.question.clone() => {
                self.found.open.push(OpenName { game, name: unknown(self) });
            }
            None if has_room => self.found.errors.push(NameError::Unknown(unknown(self))),
            None => {}
        }
    }
}

/// In an `if` or a `for`, `let n = n + 1` looks as if it changed the outer `n`.
pub(super) fn does_not_change(name: &Name) -> Diagnostic {
    let message = format!("this `let` makes a new `{}`, and does not change the outer one", name.text);
    Diagnostic::new(Code::Shadow, message).label(name.span, "this one ends with the block")
}

/// For a use at `span` of a name that is both the game's `own` and bound around the question.
fn ambiguous(own: &Definition, span: Span) -> Diagnostic {
    let name = &own.name;
    let message = format!("`{name}` is both the game's and a loop variable or parameter here");
    let error = Diagnostic::new(Code::Shadow, message).label(span, "this could be either");
    own.span
        .into_iter()
        .fold(error, |error, declared| error.label(declared, "the game's own"))
        .with_help(format!("give the loop variable or parameter another name, such as `my_{name}`"))
}
