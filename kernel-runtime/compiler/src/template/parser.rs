//! Parses a template. The macros bracket every operator, so there is no precedence.

use super::lexer::{Token, tokens};
use super::syntax::*;
use crate::listing::Listing;

/// `None` means that the macros and this parser disagree, which is a bug of ours.
pub(crate) fn parse(text: &'static str) -> Option<Template> {
    let mut parser = Parser { tokens: tokens(text)?, at: 0, location: Location::default() };
    let Token::Line(location) = parser.next() else { return None };
    parser.location = location;
    parser.function()
}

struct Parser {
    tokens: Vec<Token>,
    at: usize,
    location: Location,
}

impl Parser {
    fn peek(&self, ahead: usize) -> Token {
        self.tokens.get(self.at + ahead).copied().unwrap_or(Token::End)
    }

    fn next(&mut self) -> Token {
        let token = self.peek(0);
        self.at += 1;
        token
    }

    fn eat(&mut self, text: &str) -> bool {
        let found = matches!(self.peek(0), Token::Word(next) | Token::Symbol(next) if next == text);
        self.at += usize::from(found);
        found
    }

    fn expect(&mut self, texts: &[&str]) -> Option<()> {
        texts.iter().all(|text| self.eat(text)).then_some(())
    }

    fn word(&mut self) -> Option<Name> {
        if let Token::Word(word) = self.next() { Some(word) } else { None }
    }

    fn hole(&mut self) -> Option<HoleId> {
        let Token::Hole(hole) = self.peek(0) else { return None };
        self.at += 1;
        Some(hole)
    }

    fn list<T>(&mut self, end: &str, item: fn(&mut Self) -> Option<T>) -> Option<Vec<T>> {
        let mut items = Vec::new();
        while !self.eat(end) {
            items.push(item(self)?);
            self.eat(",");
        }
        Some(items)
    }

    fn arguments(&mut self) -> Option<Vec<Expr>> {
        self.expect(&["("])?;
        self.list(")", Self::expr)
    }

    fn function(&mut self) -> Option<Template> {
        let (location, result, name) = (self.location, self.hole()?, self.word()?);
        self.expect(&["("])?;
        let params = self.list(")", Self::local)?;
        Some(Template { name, location, result, params, body: self.block()? })
    }

    fn local(&mut self) -> Option<Local> {
        let mutable = !self.eat("const");
        let ty = if self.eat("auto") { None } else { Some(self.hole()?) };
        let is_reference = self.eat("&");
        Some(Local { name: self.word()?, mutable, ty, is_reference })
    }

    fn block(&mut self) -> Option<Vec<Stmt>> {
        self.expect(&["{"])?;
        self.list("}", Self::stmt)
    }

    fn stmt(&mut self) -> Option<Stmt> {
        let stmt = match (self.peek(0), self.peek(1)) {
            (Token::Line(location), _) => {
                self.at += 1;
                self.location = location;
                return Some(Stmt::Line(location));
            }
            (Token::Word("if"), _) => {
                self.expect(&["if", "("])?;
                let condition = self.expr()?;
                self.expect(&[")"])?;
                let then = self.block()?;
                let otherwise = if self.eat("else") { self.block()? } else { Vec::new() };
                return Some(Stmt::If(condition, then, otherwise));
            }
            (Token::Word("for"), _) => return self.for_loop(),
            (Token::Symbol("{"), _) if self.peek(2) != Token::Symbol(";") => {
                let stmt = Stmt::Labelled(self.block()?, self.word()?);
                self.expect(&[":"])?;
                stmt
            }
            (Token::Word("auto"), Token::Symbol("&&")) => {
                self.at += 2;
                let name = self.word()?;
                self.expect(&["="])?;
                Stmt::Alias(name, self.expr()?)
            }
            (Token::Word("auto" | "const"), _) | (Token::Hole(_), Token::Word(_)) => {
                let local = self.local()?;
                Stmt::Let(local, if self.eat("=") { Some(self.expr()?) } else { None })
            }
            _ if self.eat("break") => Stmt::Break,
            _ if self.eat("continue") => Stmt::Continue,
            _ if self.eat("goto") => Stmt::Goto(self.word()?),
            _ if self.eat("return") => Stmt::Return(self.expr()?),
            _ => Stmt::Expr(self.expr()?),
        };
        self.expect(&[";"])?;
        Some(stmt)
    }

    fn for_loop(&mut self) -> Option<Stmt> {
        self.expect(&["for", "("])?;
        if !self.eat("auto") {
            self.expect(&[";", ";", ")"])?;
            return Some(Stmt::Loop(self.block()?));
        }
        let item = self.word()?;
        self.expect(&[":"])?;
        let (into_iter, is_spent, next) = (self.hole()?, self.hole()?, self.hole()?);
        let source = self.expr()?;
        self.expect(&[")"])?;
        Some(Stmt::For(ForLoop { item, into_iter, is_spent, next, source, body: self.block()? }))
    }

    fn expr(&mut self) -> Option<Expr> {
        let mut expr = self.primary()?;
        loop {
            expr = match self.peek(0) {
                Token::Position(location) => {
                    self.at += 1;
                    Expr::At(location, Box::new(expr))
                }
                Token::Symbol(".") if self.peek(1) == Token::Builtin("call") => {
                    self.at += 2;
                    Expr::CallValue(self.hole()?, Box::new(expr), self.arguments()?)
                }
                _ if self.eat(".") => match self.hole() {
                    Some(method) => {
                        let mut arguments = self.arguments()?;
                        arguments.insert(0, expr);
                        Expr::Method(method, arguments)
                    }
                    None => Expr::Field(Box::new(expr), self.word()?),
                },
                _ if self.eat("[") => {
                    let index = self.expr()?;
                    self.expect(&["]"])?;
                    let impls = std::iter::from_fn(|| self.hole()).list();
                    Expr::Index(Box::new(Indexing { base: expr, index, impls }))
                }
                _ => return Some(expr),
            };
        }
    }

    fn primary(&mut self) -> Option<Expr> {
        Some(match self.next() {
            Token::Word("true") => Expr::Bool(true),
            Token::Word("false") => Expr::Bool(false),
            Token::Word(name) => Expr::Local(name),
            Token::Number(text) => Expr::Number(text),
            Token::Builtin(name) => Expr::Builtin(name, self.arguments()?),
            Token::Hole(hole) => self.after_hole(hole)?,
            Token::Symbol("(") => self.bracketed()?,
            Token::Symbol("[") => self.closure()?,
            Token::Symbol("{") if self.eat("}") => Expr::Unit,
            _ => return None,
        })
    }

    fn after_hole(&mut self, hole: HoleId) -> Option<Expr> {
        Some(if self.peek(0) == Token::Symbol("(") {
            Expr::Call(hole, self.arguments()?)
        } else if self.eat("?") {
            Expr::Choice(hole, self.arguments()?)
        } else if self.eat("::") {
            self.record(hole)?
        } else if self.eat("{") {
            let mut elements = Vec::new();
            while !self.eat("}") {
                let element = self.expr()?;
                if self.eat("...") {
                    self.expect(&["}"])?;
                    return Some(Expr::Repeat(hole, Box::new(element)));
                }
                elements.push(element);
                self.eat(",");
            }
            Expr::Array(hole, elements)
        } else {
            Expr::Constant(hole)
        })
    }

    fn record(&mut self, ty: HoleId) -> Option<Expr> {
        let mut record = RecordLiteral { ty, variant: self.word()?, fields: vec![], rest: None };
        self.expect(&["{"])?;
        while self.eat(".") {
            let name = self.word()?;
            self.expect(&["="])?;
            record.fields.push((name, self.expr()?));
            self.eat(",");
        }
        if self.eat("...") {
            record.rest = Some(self.expr()?);
        }
        self.expect(&["}"])?;
        Some(Expr::Record(Box::new(record)))
    }

    fn closure(&mut self) -> Option<Expr> {
        let moves = self.next() == Token::Symbol("=");
        let (ty, captures_places) = (self.hole()?, self.hole());
        self.eat(",");
        let copyable = self.list("]", |this| Some((this.expr()?, this.hole()?)))?;
        let function = self.function()?;
        Some(Expr::Closure(Box::new(Closure { ty, moves, captures_places, copyable, function })))
    }

    /// What follows an opening bracket, up to and including the closing one.
    fn bracketed(&mut self) -> Option<Expr> {
        let expr = match (self.peek(0), self.peek(1)) {
            (Token::Hole(ty), Token::Symbol(")")) if self.starts_expression(2) => {
                self.at += 2;
                return Some(Expr::Cast(ty, Box::new(self.expr()?)));
            }
            (Token::Symbol("{"), next) if next != Token::Symbol("}") => {
                let mut stmts = self.block()?;
                let Stmt::Expr(value) = stmts.pop()? else { return None };
                Expr::Block(stmts, Box::new(value))
            }
            (Token::Symbol(operator @ ("-" | "!")), _) => {
                self.at += 1;
                Expr::Unary(operator, self.operator_impl(), Box::new(self.expr()?))
            }
            _ if self.eat("*") => Expr::Deref(Box::new(self.expr()?)),
            _ if self.eat("&") => {
                let access = if self.eat("mutable") { PlaceUse::Write } else { PlaceUse::Read };
                Expr::Borrow(access, Box::new(self.expr()?))
            }
            _ => {
                let left = Box::new(self.expr()?);
                let Token::Symbol(operator) = self.next() else { return None };
                if operator == ")" {
                    return Some(*left);
                }
                Expr::Binary(operator, self.operator_impl(), left, Box::new(self.expr()?))
            }
        };
        self.expect(&[")"])?;
        Some(expr)
    }

    fn starts_expression(&self, ahead: usize) -> bool {
        match self.peek(ahead) {
            Token::Symbol("[") => matches!(self.peek(ahead + 1), Token::Symbol("&" | "=")),
            Token::Symbol(symbol) => symbol == "(" || symbol == "{",
            token => !matches!(token, Token::Line(_) | Token::Position(_) | Token::End),
        }
    }

    /// The `@$3` after an operator.
    fn operator_impl(&mut self) -> Option<HoleId> {
        if self.eat("@") { self.hole() } else { None }
    }
}
