//! A script as flat lists of expressions, statements, variables and functions, with every name resolved.
//!
//! An expression comes after all of its parts, so the lints can walk a script of any depth with a plain loop.

use std::ops::Range;

use super::Span;

/// A position in [`Tree::expressions`].
pub type Id = usize;

/// A parsed script. The order of its statements and the blocks around them are not kept.
#[derive(Default)]
pub struct Tree {
    pub expressions: Vec<Expression>,
    pub statements: Vec<Statement>,
    pub conditions: Vec<Condition>,
    pub variables: Vec<Variable>,
    /// The counter of each numeric `for` that counts upward.
    pub rising_counters: Vec<Id>,
    /// The expressions of each block that ends with `break` or `return`.
    pub blocks_that_exit: Vec<Range<Id>>,
    /// The first function is the script as a whole.
    pub functions: Vec<Function>,
    /// The calls that are whole statements.
    pub calls: Vec<Id>,
    /// The targets of the statements `function name(...)`.
    pub function_names: Vec<Id>,
    pub for_in_loops: Vec<ForInLoop>,
    /// The bytes at which the body of each other loop begins, and each `goto`.
    pub rounds: Vec<usize>,
}

/// `for targets in values do ... end`
pub struct ForInLoop {
    pub targets: Vec<Id>,
    pub values: Vec<Id>,
    /// From `for` to `do`, both included.
    pub header: Span,
    /// The byte after its `end`.
    pub end: usize,
}

/// One expression, and where it is written.
pub struct Expression {
    pub kind: Kind,
    pub span: Span,
}

/// The form of an expression.
pub enum Kind {
    Nil,
    Flag(bool),
    Number(f64),
    /// A string literal, or the name in `owner.name` or in `{ name = value }`.
    Text(String),
    /// A string literal with escapes or line breaks, whose value is not worked out.
    OtherText,
    /// A number whose value is not worked out: a loop's counter, or a hexadecimal literal.
    OtherNumber,
    /// `...`
    Varargs,
    /// A position in [`Tree::variables`].
    Variable(usize),
    /// A position in [`Tree::functions`].
    Function(usize),
    /// A table constructor: each entry's key, if it has one, and its value.
    Table(Vec<(Option<Id>, Id)>),
    Index {
        owner: Id,
        key: Id,
    },
    Call {
        callee: Id,
        arguments: Vec<Id>,
    },
    Parentheses(Id),
    Not(Id),
    Length(Id),
    /// A minus sign or a bitwise not.
    Negation(Id),
    Binary {
        operator: Operator,
        left: Id,
        right: Id,
    },
}

/// An operator between two expressions.
#[derive(Clone, Copy, PartialEq)]
pub enum Operator {
    And,
    Or,
    Compare(Comparison),
    Concatenate,
    /// Any operator that makes a number of two numbers.
    Arithmetic,
}

/// One of `==`, `~=`, `<`, `<=`, `>` and `>=`.
#[derive(Clone, Copy, PartialEq)]
pub enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

/// A statement that gives values to variables or to keys of tables.
pub enum Statement {
    /// An assignment, a `local`, a named function, or the counter of a numeric `for`.
    Assign { targets: Vec<Id>, values: Vec<Id> },
    /// `for targets in values do`
    ForIn { targets: Vec<Id>, values: Vec<Id> },
}

/// The test of an `if`, `elseif`, `while` or `until`.
pub struct Condition {
    pub test: Id,
    pub is_of_while: bool,
    /// For an `elseif`, the position in [`Tree::conditions`] of the branch above.
    pub previous_branch: Option<usize>,
}

/// One local variable or parameter, or all uses of one global name.
#[derive(Default)]
pub struct Variable {
    pub name: String,
    pub is_global: bool,
    pub is_parameter: bool,
    /// How many assignments name the variable, counting its `local`.
    pub assignments: usize,
    /// The first expression that is assigned to the variable.
    pub first_value: Option<Id>,
}

/// A function that the script defines.
#[derive(Default)]
pub struct Function {
    /// Positions in [`Tree::variables`].
    pub parameters: Vec<usize>,
    pub takes_varargs: bool,
    /// The byte after its parameters.
    pub body_start: usize,
    /// Whether there is any call in its body.
    pub has_calls: bool,
    /// The values of each `return`. An empty list also stands for reaching the function's end.
    pub returns: Vec<Vec<Id>>,
}

impl Tree {
    pub fn kind(&self, id: Id) -> &Kind {
        &self.expressions[id].kind
    }

    pub fn span(&self, id: Id) -> Span {
        self.expressions[id].span.clone()
    }

    /// The expression inside any parentheses around `id`.
    pub fn unwrapped(&self, mut id: Id) -> Id {
        while let Kind::Parentheses(inner) = self.kind(id) {
            id = *inner;
        }
        id
    }

    /// The position in [`Self::variables`] of an expression that is just a name.
    pub fn variable(&self, id: Id) -> Option<usize> {
        if let Kind::Variable(variable) = self.kind(self.unwrapped(id)) { Some(*variable) } else { None }
    }

    /// The value of a string literal or of a written key.
    pub fn text(&self, id: Id) -> Option<&str> {
        if let Kind::Text(text) = self.kind(self.unwrapped(id)) { Some(text) } else { None }
    }

    /// The value of a number literal.
    pub fn number(&self, id: Id) -> Option<f64> {
        if let Kind::Number(number) = self.kind(self.unwrapped(id)) { Some(*number) } else { None }
    }

    /// The operator and the two sides of a comparison.
    pub fn comparison(&self, id: Id) -> Option<(Comparison, Id, Id)> {
        match *self.kind(self.unwrapped(id)) {
            Kind::Binary { operator: Operator::Compare(comparison), left, right } => {
                Some((comparison, left, right))
            }
            _ => None,
        }
    }

    /// The one value that a variable is ever assigned, if `id` is such a variable.
    pub fn only_value(&self, id: Id) -> Option<Id> {
        let Kind::Variable(variable) = *self.kind(self.unwrapped(id)) else { return None };
        let variable = &self.variables[variable];
        variable.first_value.filter(|_| variable.assignments == 1 && !variable.is_parameter)
    }

    /// Whether `id` is a string literal or a number literal.
    pub fn is_literal(&self, id: Id) -> bool {
        self.text(id).is_some() || self.number(id).is_some()
    }

    /// Whether the expression is the global variable `name`.
    pub(super) fn is_global(&self, id: Id, name: &str) -> bool {
        let Kind::Variable(variable) = *self.kind(id) else { return false };
        self.variables[variable].is_global && self.variables[variable].name == name
    }

    /// Whether every use of a global function is a call whose first argument is a string literal.
    pub(super) fn calls_only_with_a_text(&self, name: &str) -> bool {
        let is_such_a_call = |id: &Id| match self.kind(*id) {
            Kind::Call { callee, arguments } if self.is_global(*callee, name) => {
                arguments.first().is_some_and(|&first| self.text(first).is_some())
            }
            _ => false,
        };
        let all = || 0..self.expressions.len();
        all().filter(|&id| self.is_global(id, name)).count() == all().filter(is_such_a_call).count()
    }

    pub(super) fn sets_global(&self, name: &str) -> bool {
        self.variables
            .iter()
            .any(|variable| variable.is_global && variable.assignments > 0 && variable.name == name)
    }
}

impl Comparison {
    pub fn holds(self, left: f64, right: f64) -> bool {
        match self {
            Self::Equal => left == right,
            Self::Unequal => left != right,
            Self::Less => left < right,
            Self::AtMost => left <= right,
            Self::Greater => left > right,
            Self::AtLeast => left >= right,
        }
    }

    /// The comparison that says the same with its two sides swapped.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Equal | Self::Unequal => self,
            Self::Less => Self::Greater,
            Self::AtMost => Self::AtLeast,
            Self::Greater => Self::Less,
            Self::AtLeast => Self::AtMost,
        }
    }

    pub fn is_equality(self) -> bool {
        matches!(self, Self::Equal | Self::Unequal)
    }
}
