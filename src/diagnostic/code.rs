//! The table of error codes, which `expect error`, `:help` and `docs/errors.md` all read.

macro_rules! codes {
    ($($variant:ident $name:literal $summary:literal)*) => {
        /// A kind of error. Its name is promised to scripts for ever.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(crate) enum Code {
            $($variant,)*
        }

        impl Code {
            pub const ALL: &[Code] = &[$(Code::$variant),*];

            pub fn name(self) -> &'static str {
                match self { $(Code::$variant => $name,)* }
            }

            /// When it is raised, in a sentence.
            pub fn summary(self) -> &'static str {
                match self { $(Code::$variant => $summary,)* }
            }
        }
    };
}

codes! {
    SyntaxUnexpected "syntax::unexpected" "Something stands where it cannot, or is missing."
    SyntaxUnclosed "syntax::unclosed" "A bracket or a text is opened and never closed."
    SyntaxDuplicate "syntax::duplicate" "A record has two fields, or a function two parameters, of the same name."
    SyntaxEncoding "syntax::encoding" "The file is neither UTF-8 nor UTF-16 with a byte order mark."

    UnknownName "eval::unknown_name" "Nothing has that name at that place."
    UnknownQuery "eval::unknown_query" "The value has no such query or field."
    Type "eval::type" "A value is of the wrong kind."
    Value "eval::value" "A value is of the right kind, but out of range."
    Arguments "eval::arguments" "An argument is missing, extra, repeated or unknown."
    DivisionByZero "eval::division_by_zero" "A number is divided by zero."
    Approximate "eval::approximate" "An approximate number is compared with `==` or `!=`."
    Shadow "eval::shadow" "A `let` hides a name that it seems to change, a name hides one of its `game`, or a name in a question could mean two things."

    ExpectFailed "expect::failed" "The condition of an `expect` is false."
    ExpectError "expect::error" "The block of an `expect error` raised no error, or another one."

    SetupUnknown "setup::unknown" "This kind of game has no such setting."
    SetupMissing "setup::missing" "A required setting is left out."
    SetupDuplicate "setup::duplicate" "A setting, an aim or `setup` is given twice, or two variables, `let`s, procedures, moves or strategies have one name."
    SetupInvalid "setup::invalid" "A setting is of the wrong kind or out of range, or a `game` has what its rules may not, such as a reserved name or a tally that is read."

    ShellsAction "shells::action" "Bad shorthand, a shell that is not there, or a shell swapped with itself."
    ShellsContradiction "shells::contradiction" "The lifts cannot all be true."
    ShellsUndetermined "shells::undetermined" "`ball` is asked, but it may be under several shells."

    BoardTeleporter "board::teleporter" "A teleporter is malformed, off the board, starts on `last` or repeats a source."
    BoardLoop "board::loop" "With `chain: true`, teleporters lead round in a circle."
    BoardUnfinishable "board::unfinishable" "`shortest_dice` is asked, but `last` cannot be reached."

    PlayExtraDice "play::extra_dice" "Dice are left over when the game ends."
    PlayImpossibleRoll "play::impossible_roll" "One of the dice is a result that the die cannot give."
    PlayIllegalMove "play::illegal_move" "One of the moves is not legal when its time comes."
    PlayExtraMoves "play::extra_moves" "Moves are left over when the game ends."

    RulesStuck "rules::stuck" "A player of a `game` has no legal move, and no ending says what then happens."
    RulesNoMove "rules::no_move" "A player has a choice, and no line of their strategy applies."
    RulesExpect "rules::expect" "The condition of an `expect` in the rules of a `game` is false."

    SolveNoEquilibrium "solve::no_equilibrium" "No strategies were found that are each the best answer to the others."
    SolvePrecision "solve::precision" "The answer cannot be given within 1e-10, or is too large for an approximate number."

    LimitSource "limit::source" "A file is larger than 32 MB."
    LimitNesting "limit::nesting" "Brackets, blocks, calls, used files or values go more than 100 levels deep."
    LimitSize "limit::size" "A list, text, number, die, board or table of players is too large."
    LimitMemory "limit::memory" "The run needs more memory than `--max-memory` allows."
    LimitTime "limit::time" "The run takes longer than `--timeout` allows."

    CsvFormat "csv::format" "The file given to `read` is empty, a workbook, or something else that is no CSV file."
    CsvQuote "csv::quote" "A quoted cell of a CSV file is never closed, or goes on after its closing quote."
    CsvShape "csv::shape" "A row of a CSV file has too many or too few cells, or two columns have one name."
    CsvAmbiguous "csv::ambiguous" "A number or a line of a CSV file can be read in two ways."

    JsonSyntax "json::syntax" "The file given to `read_json` is not JSON, or two keys of an object give one field."

    IoRead "io::read" "A file cannot be read."
    IoWrite "io::write" "A file cannot be written."
    IoOutside "io::outside" "The path of a `save` is absolute, starts with `~`, holds `..`, or has a link that leaves the output folder."
    IoCycle "io::cycle" "Files `use` each other in a circle."
    IoOutput "io::output" "The output cannot be written."

    Interrupted "run::interrupted" "Ctrl-C stopped the run."
}

impl Code {
    pub fn named(name: &str) -> Option<Code> {
        Code::ALL.iter().copied().find(|code| code.name() == name)
    }
}
