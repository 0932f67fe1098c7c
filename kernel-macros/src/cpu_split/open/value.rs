//! Opens the blocks and branches that have a value, which each arm gives to one variable.

use super::Opener;
use super::operands::Inert;
use crate::cpu_split::expected::{Expected, Numbers};
use crate::cpu_split::tree::{KeptCode, Node};
use crate::cpu_split::uses::Uses;
use crate::cpu_split::variables::Var;
use crate::syntax::{bare, hygienic};
use syn::{Expr, Stmt, parse_quote};

pub(super) struct Value {
    /// What each arm gives its value to.
    result: Var,
    expected: Expected,
    /// For each arm so far, whether its value [can move](Numbers::can_move).
    arms: Vec<bool>,
}

impl Opener {
    pub(super) fn is_number(&self, expr: &Expr) -> bool {
        Numbers { variables: &self.variables, resolve: &|name| self.variable(name) }.has(expr)
    }

    pub(super) fn can_move(&self, expr: &Expr, expected: Expected) -> bool {
        Numbers { variables: &self.variables, resolve: &|name| self.variable(name) }
            .can_move(expr, expected)
    }

    /// The variable's name takes the place of `expr`.
    pub(super) fn open_value(
        &mut self,
        expr: &mut Expr,
        expected: Expected,
        nodes: &mut Vec<Node>,
    ) -> Option<()> {
        let name = self.variables.fresh_name();
        let result = self.variables.declare(&mut self.scope, &name, false);
        (self.variables[result].is_uniform, self.variables[result].is_pinned) = (false, true);
        let mut value = Some(Value { result, expected, arms: Vec::new() });
        self.structure(std::mem::replace(expr, parse_quote!(#name)), &mut value, nodes)?;
        let Value { expected, arms, .. } = value?;
        self.variables[result].is_number = expected == Expected::Number;
        // Rust may coerce several arms to one type, which a slot would not.
        (expected == Expected::Number || arms == [true]).then_some(())
    }

    /// Ends an arm with its `tail`.
    pub(super) fn give(&mut self, tail: Stmt, to: &mut Value, nodes: &mut Vec<Node>) -> Option<()> {
        let Stmt::Expr(mut value, None) = tail else { return None };
        self.lift(&mut value, to.expected, &mut Inert::default(), nodes)?;
        if self.is_number(&value) {
            to.expected = Expected::Number;
        }
        to.arms.push(self.can_move(&value, to.expected));
        if to.expected != Expected::Number {
            value = detached(&value);
        }
        let name = &self.variables[to.result].name;
        let mut statement = parse_quote!(let #name = #value;);
        let uses = Uses::of(&mut statement, &self.variables, &self.scope, false);
        uses.can_stay_whole().then_some(())?;
        let declares = vec![to.result];
        nodes.push(Node::Code(KeptCode { statement, uses, declares, is_uniform: false }));
        Some(())
    }
}

/// A thread's `value` that will be stored. It may borrow a temporary, which its statement kept alive
/// and a `let` does not. The compiler then finds the reference, so the copy need only compile.
pub(super) fn detached(value: &Expr) -> Expr {
    // The end of a block or an arm drops its temporaries, unless a `let` keeps them alive.
    match bare(value).clone() {
        Expr::If(_) => return value.clone(),
        Expr::Block(mut inner) => {
            if let Some(Stmt::Expr(tail, None)) = inner.block.stmts.last_mut() {
                *tail = detached(tail);
            }
            return Expr::Block(inner);
        }
        _ => {}
    }
    let [slot, made] = ["__slot", "__made"].map(hygienic);
    parse_quote!(match (::kernel_runtime::__private::split::ThreadArray::UNUSED, #value) {
        (#slot, #made) => { if false { loop {} #slot.holds(&#made); } #slot.adopt(#made) }
    })
}
