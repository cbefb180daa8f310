//! Turns the parser's syntax tree into a flat [`Tree`], and resolves each name by Lua's rules of scope.
//!
//! The parser's enums are open to other dialects of Lua. A method returns `None` on meeting such a form.

use std::collections::HashMap;

use full_moon::ast::{self, Ast, BinOp, UnOp};
use full_moon::tokenizer::{Symbol, TokenReference, TokenType};

use super::tree::{Expression, ForInLoop, Function, Variable};
use super::{Comparison, Condition, Id, Kind, Operator, Span, Statement, Tree, span_of};

/// Returns `None` if the script has a form that is not plain Lua 5.4.
pub fn lower(ast: &Ast) -> Option<Tree> {
    let mut lowering = Lowering::default();
    lowering.tree.functions.push(Function::default());
    lowering.block(ast.nodes())?;
    Some(lowering.tree)
}

/// The tree so far, and the scope at the point that has been reached.
#[derive(Default)]
struct Lowering {
    tree: Tree,
    /// The local variables in scope, with the latest last.
    locals: Vec<usize>,
    globals: HashMap<String, usize>,
    /// The function whose body is being read.
    function: usize,
}

impl Lowering {
    fn add(&mut self, kind: Kind, span: Span) -> Id {
        self.tree.expressions.push(Expression { kind, span });
        self.tree.expressions.len() - 1
    }

    fn add_variable(&mut self, variable: Variable) -> usize {
        self.tree.variables.push(variable);
        self.tree.variables.len() - 1
    }

    /// Brings a new local variable into scope.
    fn declare(&mut self, name: String, is_parameter: bool) -> usize {
        let variable = self.add_variable(Variable { name, is_parameter, ..Variable::default() });
        self.locals.push(variable);
        variable
    }

    fn new_local(&mut self, name: &TokenReference) -> Id {
        let variable = self.declare(name.token().to_string(), false);
        self.add(Kind::Variable(variable), span_of(name))
    }

    fn name(&mut self, token: &TokenReference) -> Id {
        let name = token.token().to_string();
        let local = self.locals.iter().rfind(|&&local| self.tree.variables[local].name == name);
        let variable = local.or(self.globals.get(&name)).copied().unwrap_or_else(|| {
            self.globals.insert(name.clone(), self.tree.variables.len());
            self.add_variable(Variable { name, is_global: true, ..Variable::default() })
        });
        self.add(Kind::Variable(variable), span_of(token))
    }

    fn key(&mut self, name: &TokenReference) -> Id {
        self.add(Kind::Text(name.token().to_string()), span_of(name))
    }

    fn member(&mut self, owner: Id, name: &TokenReference) -> Id {
        let key = self.key(name);
        self.add(Kind::Index { owner, key }, self.tree.span(owner).start..span_of(name).end)
    }

    fn assign(&mut self, targets: Vec<Id>, values: Vec<Id>) {
        for (position, &target) in targets.iter().enumerate() {
            if let Kind::Variable(variable) = *self.tree.kind(target) {
                let variable = &mut self.tree.variables[variable];
                variable.assignments += 1;
                variable.first_value = variable.first_value.or(values.get(position).copied());
            }
        }
        self.tree.statements.push(Statement::Assign { targets, values });
    }

    /// Runs `read`, and then takes the variables that it declared out of scope.
    fn scoped<T>(&mut self, read: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.locals.len();
        let result = read(self);
        self.locals.truncate(outer);
        result
    }

    fn block(&mut self, block: &ast::Block) -> Option<()> {
        self.scoped(|inner| inner.statements(block))
    }

    fn statements(&mut self, block: &ast::Block) -> Option<()> {
        let first = self.tree.expressions.len();
        for statement in block.stmts() {
            self.statement(statement)?;
        }
        if block.last_stmt().is_some() {
            self.tree.blocks_that_exit.push(first..self.tree.expressions.len());
        }
        if let Some(ast::LastStmt::Return(statement)) = block.last_stmt() {
            let values = self.expressions(statement.returns())?;
            self.tree.functions[self.function].returns.push(values);
        }
        Some(())
    }

    fn statement(&mut self, statement: &ast::Stmt) -> Option<()> {
        self.tree.rounds.extend(start_of_a_round(statement));
        match statement {
            ast::Stmt::Assignment(assignment) => {
                let targets = assignment.variables().iter().map(|target| self.variable(target));
                let targets = targets.collect::<Option<_>>()?;
                let values = self.expressions(assignment.expressions())?;
                self.assign(targets, values);
            }
            ast::Stmt::LocalAssignment(assignment) => {
                let values = self.expressions(assignment.expressions())?;
                let targets = assignment.names().iter().map(|name| self.new_local(name)).collect();
                self.assign(targets, values);
            }
            ast::Stmt::LocalFunction(function) => {
                let target = self.new_local(function.name());
                let value = self.function(function.function_token(), function.body(), false)?;
                self.assign(vec![target], vec![value]);
            }
            ast::Stmt::FunctionDeclaration(function) => {
                let method = function.name().method_name();
                let mut names = function.name().names().iter().chain(method);
                let first = self.name(names.next()?);
                let target = names.fold(first, |owner, name| self.member(owner, name));
                self.tree.function_names.push(target);
                let value = self.function(function.function_token(), function.body(), method.is_some())?;
                self.assign(vec![target], vec![value]);
            }
            ast::Stmt::FunctionCall(call) => {
                let call = self.suffixed(call.prefix(), call.suffixes())?;
                self.tree.calls.push(call);
            }
            ast::Stmt::Do(statement) => self.block(statement.block())?,
            ast::Stmt::If(statement) => self.branches(statement)?,
            ast::Stmt::While(statement) => {
                self.condition(statement.condition(), true, None)?;
                self.block(statement.block())?;
            }
            ast::Stmt::Repeat(statement) => self.scoped(|inner| {
                inner.statements(statement.block())?;
                inner.condition(statement.until(), false, None).map(drop)
            })?,
            ast::Stmt::NumericFor(statement) => self.scoped(|inner| {
                inner
                    .expressions([statement.start(), statement.end()].into_iter().chain(statement.step()))?;
                let counter = inner.add(Kind::OtherNumber, span_of(statement.index_variable()));
                let target = inner.new_local(statement.index_variable());
                inner.assign(vec![target], vec![counter]);
                if statement.step().is_none() {
                    inner.tree.rising_counters.push(target);
                }
                inner.block(statement.block())
            })?,
            ast::Stmt::GenericFor(statement) => self.scoped(|inner| {
                let values = inner.expressions(statement.expressions())?;
                let targets: Vec<Id> = statement.names().iter().map(|name| inner.new_local(name)).collect();
                for &variable in &inner.locals[inner.locals.len() - targets.len()..] {
                    inner.tree.variables[variable].assignments += 1;
                }
                let (header, end) = (
                    between(statement.for_token(), statement.do_token()),
                    span_of(statement.end_token()).end,
                );
                inner.tree.for_in_loops.push(ForInLoop {
                    targets: targets.clone(),
                    values: values.clone(),
                    header,
                    end,
                });
                inner.tree.statements.push(Statement::ForIn { targets, values });
                inner.block(statement.block())
            })?,
            ast::Stmt::Goto(_) | ast::Stmt::Label(_) => {}
            _ => return None,
        }
        Some(())
    }

    fn branches(&mut self, statement: &ast::If) -> Option<()> {
        let mut previous = self.condition(statement.condition(), false, None)?;
        self.block(statement.block())?;
        for branch in statement.else_if().into_iter().flatten() {
            previous = self.condition(branch.condition(), false, Some(previous))?;
            self.block(branch.block())?;
        }
        statement.else_block().map_or(Some(()), |block| self.block(block))
    }

    fn condition(
        &mut self,
        test: &ast::Expression,
        is_of_while: bool,
        previous_branch: Option<usize>,
    ) -> Option<usize> {
        let test = self.expression(test)?;
        self.tree.conditions.push(Condition { test, is_of_while, previous_branch });
        Some(self.tree.conditions.len() - 1)
    }

    fn function(
        &mut self,
        keyword: &TokenReference,
        body: &ast::FunctionBody,
        is_method: bool,
    ) -> Option<Id> {
        let number = self.tree.functions.len();
        let outer = std::mem::replace(&mut self.function, number);
        self.scoped(|inner| {
            let body_start = span_of(body.parameters_parentheses().tokens().1).end;
            let mut function = Function { body_start, ..Function::default() };
            if is_method {
                function.parameters.push(inner.declare("self".to_owned(), true));
            }
            for parameter in body.parameters() {
                match parameter {
                    ast::Parameter::Name(name) => {
                        function.parameters.push(inner.declare(name.token().to_string(), true));
                    }
                    _ => function.takes_varargs = true,
                }
            }
            if !always_returns(body.block()) {
                function.returns.push(Vec::new());
            }
            inner.tree.functions.push(function);
            inner.statements(body.block())
        })?;
        self.function = outer;
        Some(self.add(Kind::Function(number), between(keyword, body.end_token())))
    }

    fn expressions<'a>(&mut self, list: impl IntoIterator<Item = &'a ast::Expression>) -> Option<Vec<Id>> {
        list.into_iter().map(|expression| self.expression(expression)).collect()
    }

    fn expression(&mut self, expression: &ast::Expression) -> Option<Id> {
        Some(match expression {
            ast::Expression::BinaryOperator { .. } => self.chain(expression)?,
            ast::Expression::Parentheses { contained, expression } => {
                let inner = self.expression(expression)?;
                let (open, close) = contained.tokens();
                self.add(Kind::Parentheses(inner), between(open, close))
            }
            ast::Expression::UnaryOperator { unop, expression } => {
                let operand = self.expression(expression)?;
                let kind = match (unop, self.tree.number(operand)) {
                    (UnOp::Not(_), _) => Kind::Not(operand),
                    (UnOp::Hash(_), _) => Kind::Length(operand),
                    (UnOp::Minus(_), Some(number)) => Kind::Number(-number),
                    _ => Kind::Negation(operand),
                };
                self.add(kind, span_of(unop.token()).start..self.tree.span(operand).end)
            }
            ast::Expression::Function(function) => {
                self.function(function.function_token(), function.body(), false)?
            }
            ast::Expression::FunctionCall(call) => self.suffixed(call.prefix(), call.suffixes())?,
            ast::Expression::TableConstructor(table) => self.table(table)?,
            ast::Expression::Number(token)
            | ast::Expression::String(token)
            | ast::Expression::Symbol(token) => self.literal(token),
            ast::Expression::Var(variable) => self.variable(variable)?,
            _ => return None,
        })
    }

    /// Reads `a + b + c ...` in a loop, since Lua puts no limit on its length.
    fn chain(&mut self, mut expression: &ast::Expression) -> Option<Id> {
        let mut links = Vec::new();
        while let ast::Expression::BinaryOperator { lhs, binop, rhs } = expression {
            links.push((operator(binop), rhs));
            expression = lhs;
        }
        let mut left = self.expression(expression)?;
        for (operator, right) in links.into_iter().rev() {
            let right = self.expression(right)?;
            let span = self.tree.span(left).start..self.tree.span(right).end;
            left = self.add(Kind::Binary { operator, left, right }, span);
        }
        Some(left)
    }

    fn literal(&mut self, token: &TokenReference) -> Id {
        let kind = match token.token_type() {
            TokenType::Number { text } => text.parse().map_or(Kind::OtherNumber, Kind::Number),
            TokenType::StringLiteral { literal, .. } if literal.contains(['\\', '\n']) => Kind::OtherText,
            TokenType::StringLiteral { literal, .. } => Kind::Text(literal.to_string()),
            TokenType::Symbol { symbol: Symbol::Nil } => Kind::Nil,
            TokenType::Symbol { symbol: Symbol::True } => Kind::Flag(true),
            TokenType::Symbol { symbol: Symbol::False } => Kind::Flag(false),
            _ => Kind::Varargs,
        };
        self.add(kind, span_of(token))
    }

    fn table(&mut self, table: &ast::TableConstructor) -> Option<Id> {
        let mut entries = Vec::new();
        for field in table.fields() {
            entries.push(match field {
                ast::Field::NameKey { key, value, .. } => (Some(self.key(key)), self.expression(value)?),
                ast::Field::ExpressionKey { key, value, .. } => {
                    (Some(self.expression(key)?), self.expression(value)?)
                }
                ast::Field::NoKey(value) => (None, self.expression(value)?),
                _ => return None,
            });
        }
        let (open, close) = table.braces().tokens();
        Some(self.add(Kind::Table(entries), between(open, close)))
    }

    fn variable(&mut self, variable: &ast::Var) -> Option<Id> {
        match variable {
            ast::Var::Name(name) => Some(self.name(name)),
            ast::Var::Expression(path) => self.suffixed(path.prefix(), path.suffixes()),
            _ => None,
        }
    }

    /// Reads a name or a bracket with the keys and calls after it, as in `me.deck[1].name:upper()`.
    fn suffixed<'a>(
        &mut self,
        prefix: &ast::Prefix,
        suffixes: impl Iterator<Item = &'a ast::Suffix>,
    ) -> Option<Id> {
        let mut owner = match prefix {
            ast::Prefix::Name(name) => self.name(name),
            ast::Prefix::Expression(expression) => self.expression(expression)?,
            _ => return None,
        };
        for suffix in suffixes {
            owner = match suffix {
                ast::Suffix::Index(ast::Index::Dot { name, .. }) => self.member(owner, name),
                ast::Suffix::Index(ast::Index::Brackets { brackets, expression }) => {
                    let key = self.expression(expression)?;
                    let span = self.tree.span(owner).start..span_of(brackets.tokens().1).end;
                    self.add(Kind::Index { owner, key }, span)
                }
                ast::Suffix::Call(ast::Call::AnonymousCall(arguments)) => {
                    self.call(owner, None, arguments)?
                }
                ast::Suffix::Call(ast::Call::MethodCall(call)) => {
                    let method = self.member(owner, call.name());
                    self.call(method, Some(owner), call.args())?
                }
                _ => return None,
            };
        }
        Some(owner)
    }

    fn call(&mut self, callee: Id, receiver: Option<Id>, arguments: &ast::FunctionArgs) -> Option<Id> {
        let (written, last_token) = match arguments {
            ast::FunctionArgs::Parentheses { parentheses, arguments } => {
                (self.expressions(arguments)?, parentheses.tokens().1)
            }
            ast::FunctionArgs::String(text) => (vec![self.literal(text)], text),
            ast::FunctionArgs::TableConstructor(table) => {
                (vec![self.table(table)?], table.braces().tokens().1)
            }
            _ => return None,
        };
        self.tree.functions[self.function].has_calls = true;
        let arguments = receiver.into_iter().chain(written).collect();
        Some(
            self.add(Kind::Call { callee, arguments }, self.tree.span(callee).start..span_of(last_token).end),
        )
    }
}

/// The byte at which a `goto` begins, or the body of any loop but `for ... in`.
fn start_of_a_round(statement: &ast::Stmt) -> Option<usize> {
    Some(match statement {
        ast::Stmt::While(statement) => span_of(statement.do_token()).end,
        ast::Stmt::Repeat(statement) => span_of(statement.repeat_token()).end,
        ast::Stmt::NumericFor(statement) => span_of(statement.do_token()).end,
        ast::Stmt::Goto(statement) => span_of(statement.goto_token()).start,
        _ => return None,
    })
}

fn between(first: &TokenReference, last: &TokenReference) -> Span {
    span_of(first).start..span_of(last).end
}

fn operator(operator: &BinOp) -> Operator {
    match operator {
        BinOp::And(_) => Operator::And,
        BinOp::Or(_) => Operator::Or,
        BinOp::TwoDots(_) => Operator::Concatenate,
        BinOp::TwoEqual(_) => Operator::Compare(Comparison::Equal),
        BinOp::TildeEqual(_) => Operator::Compare(Comparison::Unequal),
        BinOp::LessThan(_) => Operator::Compare(Comparison::Less),
        BinOp::LessThanEqual(_) => Operator::Compare(Comparison::AtMost),
        BinOp::GreaterThan(_) => Operator::Compare(Comparison::Greater),
        BinOp::GreaterThanEqual(_) => Operator::Compare(Comparison::AtLeast),
        _ => Operator::Arithmetic,
    }
}

/// Whether a block ends in `return`, or in an `if` with an `else` whose branches all do.
fn always_returns(block: &ast::Block) -> bool {
    match (block.last_stmt(), block.stmts().last()) {
        (Some(last), _) => matches!(last, ast::LastStmt::Return(_)),
        (None, Some(ast::Stmt::If(statement))) => {
            always_returns(statement.block())
                && statement.else_if().into_iter().flatten().all(|branch| always_returns(branch.block()))
                && statement.else_block().is_some_and(always_returns)
        }
        _ => false,
    }
}
