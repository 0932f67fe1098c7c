//! Expressions without effects. Their constructor folds what is plain to see.

use super::fold::fold;
use super::{Binary, Comparison, Count, Group, Intrinsic, Position, RoutineId, VariableId};
use crate::description::Scalar;
use crate::listing::Listing;
use crate::types::{Member, Type};
use std::rc::Rc;

#[derive(Clone, Debug, PartialEq)]
pub enum Op {
    /// An integer, `bool` or `char`, or the number of a string.
    Int(i128),
    /// The bits of a float.
    Float(u64),
    /// The value of any type whose parts are all zero.
    Zero,
    /// A value that nothing will look at.
    Unset,
    Variable(VariableId),
    /// A constant in global memory.
    Static(usize),
    /// A struct's member by its position and name. A slice is a struct of `ptr` and `len`.
    Member(usize, Rc<str>),
    /// An array, and an index.
    Element,
    /// A pointer, and a number of elements.
    Offset,
    Deref,
    Address,
    /// A struct, slice or array, from all its parts.
    Build,
    /// A wide enum, from its tag and the members from this position on. The others are zero.
    Variant(usize),
    /// Between pointers, or between scalars unless from a float to an integer.
    Cast,
    Not,
    /// Integers wrap, and a shift takes its count modulo the width. A division has been checked.
    Binary(Binary),
    /// An operation that is known not to overflow.
    Exact(Binary),
    Overflows(Binary),
    Compare(Comparison),
    /// `&&`
    Both,
    /// `||`
    Either,
    Count(Count),
    Position(Position, usize),
    WarpSize,
    Lane,
    /// Whether all the threads of the group are known to come here. It is assigned at once.
    IsWhole(Group),
    /// A pointer to an offset in shared memory.
    Shared(usize),
    SharedBytes,
    /// The same pointer, which is known to be a multiple of this.
    Aligned(usize),
    /// A number whose lowest four bits are those of a pointer.
    LowAddress,
    /// One that is ordered is only in an effect, and only at its top.
    Intrinsic(Intrinsic),
    /// The name of an [`Extern`](super::Extern), as an intrinsic's operand.
    Symbol(Rc<str>),
    /// Only an effect has one, and only at its top.
    Call(RoutineId),
}

#[derive(PartialEq)]
pub struct Node {
    pub op: Op,
    pub ty: Type,
    pub args: Vec<Term>,
    /// The number of nodes.
    pub size: usize,
}

#[derive(Clone, PartialEq)]
pub struct Term(Rc<Node>);

impl std::ops::Deref for Term {
    type Target = Node;

    fn deref(&self) -> &Node {
        &self.0
    }
}

impl Term {
    pub fn new(op: Op, ty: Type, args: Vec<Self>) -> Self {
        fold(&op, &ty, &args).unwrap_or_else(|| {
            let size = args.iter().fold(1, |size: usize, arg| size.saturating_add(arg.size));
            Self(Rc::new(Node { op, ty, args, size }))
        })
    }

    pub fn nullary(op: Op, ty: Type) -> Self {
        Self::new(op, ty, Vec::new())
    }

    pub fn int(value: i128, scalar: Scalar) -> Self {
        Self::nullary(Op::Int(scalar.wrap(value)), Type::Scalar(scalar))
    }

    pub fn usize(value: usize) -> Self {
        Self::int(value as i128, Scalar::Usize)
    }

    pub fn intrinsic(intrinsic: Intrinsic, ty: Type, args: Vec<Self>) -> Self {
        Self::new(Op::Intrinsic(intrinsic), ty, args)
    }

    pub fn symbol(name: &str) -> Self {
        Self::nullary(Op::Symbol(name.into()), Type::Unit)
    }

    pub fn apply(&self, op: Op, ty: Type) -> Self {
        Self::new(op, ty, vec![self.clone()])
    }

    pub fn cast(&self, to: Scalar) -> Self {
        self.apply(Op::Cast, Type::Scalar(to))
    }

    pub fn not(&self) -> Self {
        self.apply(Op::Not, self.ty.clone())
    }

    /// An operation whose result has this term's type.
    pub fn with(&self, op: Op, right: &Self) -> Self {
        Self::new(op, self.ty.clone(), vec![self.clone(), right.clone()])
    }

    pub fn binary(&self, operator: Binary, right: &Self) -> Self {
        self.with(Op::Binary(operator), right)
    }

    pub fn compare(&self, comparison: Comparison, right: &Self) -> Self {
        Self::new(Op::Compare(comparison), Type::BOOL, vec![self.clone(), right.clone()])
    }

    pub fn overflows(&self, operator: Binary, right: &Self) -> Self {
        Self::new(Op::Overflows(operator), Type::BOOL, vec![self.clone(), right.clone()])
    }

    /// One of the [`parts`](crate::types::Types::parts) of a value, by its position.
    pub fn part(&self, index: usize, part: &Member) -> Self {
        if let Type::Array(..) = self.ty {
            return self.element(&Self::usize(index), &part.ty);
        }
        self.apply(Op::Member(index, part.name.as_str().into()), part.ty.clone())
    }

    /// An element of an array, which has the type `ty`.
    pub fn element(&self, index: &Self, ty: &Type) -> Self {
        Self::new(Op::Element, ty.clone(), vec![self.clone(), index.clone()])
    }

    /// The pointer of a slice.
    pub fn ptr(&self) -> Self {
        let element = self.ty.slice_element().cloned().unwrap_or(Type::Unit);
        self.apply(Op::Member(0, "ptr".into()), element.reference())
    }

    /// The length of a slice.
    pub fn len(&self) -> Self {
        self.apply(Op::Member(1, "len".into()), Type::USIZE)
    }

    /// The value of an integer or `bool`, if it is known and an `i128` holds it.
    pub fn known(&self) -> Option<i128> {
        let Op::Int(value) = self.op else { return None };
        (value >= 0 || self.ty.scalar()?.is_signed()).then_some(value)
    }

    pub fn variable(&self) -> Option<VariableId> {
        if let Op::Variable(id) = self.op { Some(id) } else { None }
    }

    /// What is left of a place without its members and elements.
    pub fn base(&self) -> &Self {
        if matches!(self.op, Op::Member(..) | Op::Element) { self.args[0].base() } else { self }
    }

    /// The variable that a place is part of, unless it lies behind a pointer.
    pub fn root(&self) -> Option<VariableId> {
        self.base().variable()
    }

    /// Whether it is a variable, or a part of one that is always the same part.
    pub fn is_fixed_place(&self) -> bool {
        match self.op {
            Op::Member(..) => self.args[0].is_fixed_place(),
            Op::Element => self.args[1].known().is_some() && self.args[0].is_fixed_place(),
            _ => self.variable().is_some(),
        }
    }

    pub fn any(&self, test: &dyn Fn(&Self) -> bool) -> bool {
        test(self) || self.args.iter().any(|arg| arg.any(test))
    }

    pub fn visit(&self, visit: &mut dyn FnMut(&Self)) {
        visit(self);
        self.args.iter().each(|arg| arg.visit(visit));
    }

    /// The same operation on other operands.
    pub fn with_args(&self, args: Vec<Self>) -> Self {
        let is_same = args.iter().zip(&self.args).all(|(new, old)| Rc::ptr_eq(&new.0, &old.0));
        if is_same { self.clone() } else { Self::new(self.op.clone(), self.ty.clone(), args) }
    }

    pub fn map_args(&self, change: &mut dyn FnMut(&Self) -> Self) -> Self {
        self.with_args(self.args.iter().map(change).list())
    }

    /// Puts what `replace` gives in place of each variable.
    pub fn substituted(&self, replace: &dyn Fn(VariableId) -> Option<Self>) -> Self {
        match self.op {
            Op::Variable(id) => replace(id).unwrap_or_else(|| self.clone()),
            _ => self.map_args(&mut |arg| arg.substituted(replace)),
        }
    }
}
