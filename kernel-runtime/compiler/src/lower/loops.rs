//! Loops.

use super::stmt::goes_on;
use super::{Body, Lowered, Value, continues};
use crate::ir::{Action, Binary, Comparison, Loop, LoopRole, Term};
use crate::template::{ForLoop, Name, PlaceUse, Stmt};
use crate::types::Type;

type Turn<'a, 'b> = &'a mut dyn FnMut(&mut Body<'b>) -> Lowered<()>;

impl<'b> Body<'b> {
    pub(super) fn repeatedly(&mut self, may_be_endless: bool, turn: Turn<'_, 'b>) -> Lowered<()> {
        let (location, outer_hint) = (self.location, self.unroll.take());
        let before = (self.atomic_reads.count, self.barriers, self.collectives);
        let label = self.routine.label("done");
        self.loops.push([label, self.routine.label("next")]);
        let (body, lowered) = self.nested(turn);
        self.loops.pop();
        continues(lowered)?;
        // Each of its turns after the first follows another thread's progress.
        let is_lock_free = self.is_library() && self.source.name == "fetch_update";
        let it = Loop {
            label,
            body,
            unroll: std::mem::replace(&mut self.unroll, outer_hint),
            may_be_endless,
            is_counted: !may_be_endless || is_lock_free,
            reads_atomics: self.atomic_reads.count > before.0,
            may_wait: may_be_endless && self.barriers > before.1,
            cooperates: self.collectives > before.2,
            role: LoopRole::Plain,
        };
        self.routine.body.push(Action::Loop(it).at(location));
        goes_on(self.reached.contains(&label.number))
    }

    /// The statements of the innermost loop, whose end is where `continue` goes.
    pub(super) fn turn(&mut self, body: &[Stmt]) -> Lowered<()> {
        let Some(&[_, next]) = self.loops.last() else { return self.bug("a loop is missing") };
        self.labelled(next, body)
    }

    fn break_if(&mut self, condition: Term) {
        if let Some(&[done, _]) = self.loops.last() {
            self.reached.insert(done.number);
            let exit = Action::Exit(done).at(self.location);
            self.push(Action::If(condition, vec![exit], Vec::new()));
        }
    }

    pub(super) fn for_loop(&mut self, for_loop: &ForLoop) -> Lowered<()> {
        let source = self.expr(&for_loop.source)?;
        let record = self.context.types.record(&source.ty).filter(|record| record.finite);
        if let Some(name @ ("Range" | "Inclusive")) = record.map(|record| record.name) {
            let range = self.temporary(&source);
            // Stepping a `char` skips the surrogates.
            if self.field(&range, 0, "start")?.ty.integer().is_some() {
                return self.range_loop(for_loop, &range, name == "Inclusive");
            }
        }
        let into_iter = self.callee_hole(Some(for_loop.into_iter))?;
        let is_spent = self.callee_hole(Some(for_loop.is_spent))?;
        let next = self.callee_hole(Some(for_loop.next))?;
        let iterator = self.call_with(into_iter, vec![source])?;
        let may_be_endless = self.may_be_endless(&iterator.ty);
        let iterator = self.address_of(iterator, PlaceUse::Write);
        self.repeatedly(may_be_endless, &mut |this| {
            let is_spent = this.call_with(is_spent, vec![iterator.clone()])?;
            this.break_if(is_spent.term);
            let item = this.call_with(next, vec![iterator.clone()])?;
            let item = this.reusable(item);
            let some = this.variant_index(&item.ty, "Some")?;
            this.break_if(this.is_variant(&item, some).term.not());
            let item = this.field(&item, some, "0")?;
            let place = this.declared(Some(for_loop.item), &item.ty, Some(item.term));
            this.locals.insert(for_loop.item, place);
            this.turn(&for_loop.body)
        })
    }

    fn range_loop(&mut self, for_loop: &ForLoop, range: &Value, is_inclusive: bool) -> Lowered<()> {
        let ends = [self.field(range, 0, "start")?.term, self.field(range, 0, "end")?.term];
        let location = self.location;
        let (stmts, lowered) = self.nested(|this| {
            this.count(Some(for_loop.item), ends, is_inclusive, &mut |this, counter| {
                this.locals.insert(for_loop.item, counter.clone());
                this.turn(&for_loop.body)
            })
        });
        let is_exhausted =
            if is_inclusive { self.field(range, 0, "exhausted")? } else { Value::bool(false) };
        self.routine.body.push(Action::If(is_exhausted.term.not(), stmts, Vec::new()).at(location));
        lowered
    }

    /// The form of loop that the vendors' compilers unroll best.
    pub(super) fn count(
        &mut self,
        name: Option<Name>,
        [start, end]: [Term; 2],
        is_inclusive: bool,
        turn: &mut dyn FnMut(&mut Self, &Value) -> Lowered<()>,
    ) -> Lowered<()> {
        let Some(scalar) = start.ty.scalar() else { return self.bug("a range has no numbers") };
        let (counter, location) =
            (self.declared(name, &Type::Scalar(scalar), Some(start)), self.location);
        let past = if is_inclusive { Comparison::Greater } else { Comparison::AtLeast };
        let it = &counter.term;
        self.repeatedly(false, &mut |this| {
            this.break_if(it.compare(past, &end));
            turn(this, &counter)?;
            let after = std::mem::replace(&mut this.location, location);
            if is_inclusive {
                this.break_if(it.compare(Comparison::AtLeast, &Term::int(scalar.max(), scalar)));
            }
            this.push(Action::Assign(it.clone(), it.binary(Binary::Add, &Term::int(1, scalar))));
            this.location = after;
            Ok(())
        })
    }

    fn may_be_endless(&self, iterator: &Type) -> bool {
        let types = &self.context.types;
        types.declares(iterator, &|ty| match ty {
            Type::Ref(to) => types.record(to).is_some_and(|r| !r.finite) || self.may_be_endless(to),
            _ => types.record(ty).is_some_and(|record| !record.finite),
        })
    }
}
