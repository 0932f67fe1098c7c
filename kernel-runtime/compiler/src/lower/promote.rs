//! Constant promotion: a borrowed temporary that depends on nothing but constants lives for ever.
//!
//! Every such temporary is promoted, which takes in all that rustc promotes. Any temporary lasts as
//! long as its function, so this is needed only where a reference can get out of that.

use super::{Body, Form, Lowered, Value};
use crate::description::Scalar;
use crate::ir::{Action, Op, Term, VariableId};
use crate::template::{Expr, HoleId};
use crate::types::Type;
use rustc_hash::FxHashMap;
use std::cell::Cell;

/// Up to this length, `[x; N]` is written out, which keeps a small array in registers.
const LONGEST_WRITTEN_REPEAT: usize = 8;
/// Up to this length and this many parts, a constant one is too, and can then be a table.
const LARGEST_CONSTANT_REPEAT: [usize; 2] = [1 << 10, 1 << 14];
/// Above this many bytes, it could not stay in registers.
const LARGEST_UNROLLED_REPEAT: usize = 1 << 12;
/// The most bytes that a promoted `[x; N]` may have, since a static initialiser lists each element.
const LARGEST_PROMOTED_REPEAT: usize = 1 << 19;

/// The temporaries that nothing writes to after they get their values.
#[derive(Default)]
pub(super) struct Temporaries {
    /// Each one's value, or for `[x; N]` that of its elements.
    sources: FxHashMap<VariableId, Term>,
    is_oversized: Cell<bool>,
}

impl Body<'_> {
    /// A temporary that may yet be promoted.
    pub(super) fn held(&mut self, value: &Value) -> Value {
        let temporary = self.temporary(value);
        self.note_source(&temporary, &value.term);
        temporary
    }

    fn note_source(&mut self, temporary: &Value, source: &Term) {
        if let Some(id) = temporary.term.variable() {
            self.temporaries.sources.insert(id, source.clone());
        }
    }

    /// The result of the call that has just been lowered, which may yet be promoted.
    pub(super) fn held_result(&mut self, result: Value) -> Value {
        if let Some(Action::Effect(Some(id), call)) = self.routine.body.last().map(|it| &it.action)
            && result.term.variable() == Some(*id)
        {
            self.temporaries.sources.insert(*id, call.clone());
        }
        result
    }

    pub(super) fn never_promote(&mut self, place: &Value) {
        place.term.root().and_then(|root| self.temporaries.sources.remove(&root));
    }

    /// The same value in global memory, if it is a constant temporary or part of one.
    pub(super) fn promoted(&mut self, value: Value) -> Value {
        let whole = match value.form {
            Form::Computed => &value.term,
            Form::Place { root: Some(root), .. }
                if self.temporaries.sources.contains_key(&root) =>
            {
                value.term.base()
            }
            _ => return value,
        };
        let constant = self.may_leak().then(|| self.evaluated(whole, &|id| self.value_of(id)));
        let Some(constant) = constant.flatten() else { return value };
        let stored = self.stored(Value::constant(constant));
        let Form::Place { root, fixed } = value.form else {
            return Value { ty: value.ty, ..stored };
        };
        let term = value.term.substituted(&|id| (root == Some(id)).then(|| stored.term.clone()));
        Value { term, form: Form::Place { root: None, fixed }, ..value }
    }

    fn value_of(&self, id: VariableId) -> Option<Term> {
        let value = self.evaluated(self.temporaries.sources.get(&id)?, &|id| self.value_of(id))?;
        match &self.routine.variables[id].ty {
            ty @ Type::Array(_, len) if *ty != value.ty => {
                let is_oversized =
                    self.context.types.size_and_align(ty).0 > LARGEST_PROMOTED_REPEAT;
                self.temporaries.is_oversized.update(|was| was || is_oversized);
                (!is_oversized).then(|| Term::new(Op::Build, ty.clone(), vec![value; *len]))
            }
            _ => Some(value),
        }
    }

    /// Fails once a temporary has been too large to promote.
    pub(super) fn check_promotions(&self) -> Lowered<()> {
        match self.temporaries.is_oversized.get() {
            false => Ok(()),
            true => self.error(format_args!(
                "in GPU code, a borrowed `[x; N]` may have at most {LARGEST_PROMOTED_REPEAT} bytes: \
                 pass a buffer to the kernel"
            )),
        }
    }

    /// Whether the function can return a pointer, or store one where its caller finds it.
    fn may_leak(&self) -> bool {
        let types = &self.context.types;
        let holds_pointer = |ty: &Type| {
            let ty = if let Type::Slice(element) = ty { element } else { ty };
            types.contains(ty, &|it| it.is_pointer() || types.is_opaque(it))
        };
        let leads_to_pointer = |ty: &Type| match ty {
            Type::Ref(to) | Type::Ptr(to) => holds_pointer(to),
            _ => types.is_opaque(ty),
        };
        // A closure's first parameter leads only to its captures.
        let params = self.routine.params.iter().skip(usize::from(self.is_closure));
        let mut params = params.map(|&id| &self.routine.variables[id].ty);
        holds_pointer(&self.routine.result)
            || self.captured.iter().any(|place| holds_pointer(&place.ty))
            || params.any(|ty| types.contains(ty, &leads_to_pointer))
    }

    /// `[x; N]`, which is a loop unless it is short.
    pub(super) fn repeat(&mut self, hole: HoleId, element: &Expr) -> Lowered {
        let (ty, element_type, len) = self.array_type(hole)?;
        let element = self.coerced(element, &element_type)?;
        let is_zero = matches!(element.term.op, Op::Int(0) | Op::Float(0) | Op::Zero);
        if is_zero || self.context.types.is_empty(&ty) {
            return Ok(Value::zero(&ty));
        }
        let [longest, most_parts] = LARGEST_CONSTANT_REPEAT;
        if element.form == Form::Constant && len <= longest && element.term.size * len <= most_parts
        {
            return Ok(Value::array(&ty, &vec![element; len]));
        }
        let element = self.reusable(element);
        if len <= LONGEST_WRITTEN_REPEAT {
            return Ok(Value::array(&ty, &vec![element; len]));
        }
        let array = self.declared(None, &ty, None);
        let (start, end) = (Term::int(0, Scalar::Usize), Term::usize(len));
        let is_large = self.context.types.size_and_align(&ty).0 > LARGEST_UNROLLED_REPEAT;
        self.count(None, [start, end], false, &mut |this, index| {
            // NVRTC takes each copy of an array for one step, and would write all of them out.
            this.unroll = (is_large && element_type.scalar().is_none()).then_some(1);
            let place = this.element(&array, index)?;
            this.push(Action::Assign(place.term, element.term.clone()));
            Ok(())
        })?;
        self.note_source(&array, &element.term);
        Ok(array)
    }
}
