//! Statements as lines of C++. A panic notes its site, and then returns through every caller.

use super::Writer;
use super::resume::{always_panics, surviving_arm};
use crate::ir::{Action, Binary, Label, Loop, Op, Stmt, Term, VariableId, is_doomed};
use crate::listing::Listing;
use crate::template::Location;
use crate::types::identifier;

/// C++ may assume that a loop without effects ends, and delete it with the checks that it guards.
const KEEP_LOOP: &str = "asm volatile(\"\");";

impl Writer<'_, '_> {
    pub(super) fn stmts(&mut self, stmts: &[Stmt]) {
        let outer = self.resume.clone();
        for (index, stmt) in stmts.iter().enumerate() {
            let mut declared = self.scopes.take(stmt);
            let initialised =
                stmt.written().filter(|id| declared.contains(id) && initialises(stmt, *id));
            declared.retain(|&id| Some(id) != initialised);
            for id in declared {
                let text = self.declaration(id) + ";";
                self.page.line(stmt.at, &text);
            }
            self.stmt(stmt, initialised, &stmts[index + 1..]);
        }
        self.resume = outer;
    }

    fn nested(&mut self, stmts: &[Stmt]) {
        self.depth += 1;
        self.stmts(stmts);
        self.depth -= 1;
    }

    fn stmt(&mut self, stmt: &Stmt, initialised: Option<VariableId>, rest: &[Stmt]) {
        let at = stmt.at;
        match &stmt.action {
            Action::If(condition, then, otherwise) => {
                self.branch(at, condition, [then, otherwise], rest);
            }
            Action::Block(label, body) => {
                self.page.line(at, "{");
                self.nested(body);
                self.close(at, *label);
            }
            Action::Loop(it) => self.repeat(at, it),
            _ => {
                let text = self.simple(stmt, initialised);
                if !text.is_empty() {
                    self.page.line(at, &text);
                }
            }
        }
    }

    /// An `if`, which `rest` follows.
    fn branch(&mut self, at: Location, condition: &Term, arms: [&[Stmt]; 2], rest: &[Stmt]) {
        let (condition, [then, otherwise]) = (self.bare(condition), arms);
        let survivor = self.polls.then(|| surviving_arm(arms, rest)).flatten();
        let label = survivor.filter(|&arm| !arms[arm].is_empty()).map(|_| {
            self.resumptions += 1;
            format!("resume_r{}", self.resumptions)
        });
        let resume = label.as_ref().map_or(String::new(), |label| format!(" goto {label};"));
        let outer = self.resume.clone();
        let resume_in = |arm| match survivor {
            Some(survivor) => (arm != survivor).then(|| resume.clone()),
            None => outer.clone(),
        };

        let is_plain = |it: &Stmt| it.written().is_none() && !it.is_compound();
        let is_short = then.len() == 1 && then[0].jumps() || then.len() <= 2 && is_doomed(then);
        if is_short
            && otherwise.is_empty()
            && label.is_none()
            && then.iter().all(|it| is_plain(it) && !self.scopes.declares_before(it))
        {
            self.resume = resume_in(0);
            let all = then.iter().map(|it| self.simple(it, None)).joined(" ");
            let at = if is_doomed(then) { at } else { then[0].at };
            self.page.line(at, &format!("if ({condition}) {{ {all} }}"));
        } else {
            let heads = [format!("if ({condition}) {{"), "} else {".into()];
            for arm in (0..2).filter(|&arm| arm == 0 || !otherwise.is_empty()) {
                self.page.line(at, &heads[arm]);
                if let Some(label) = label.as_ref().filter(|_| survivor == Some(arm)) {
                    self.page.line(at, &format!("{label}:;"));
                }
                self.resume = resume_in(arm);
                self.nested(arms[arm]);
            }
            self.page.line(at, "}");
        }
        let ends_later = survivor.is_some_and(|arm| !always_panics(arms[1 - arm]));
        self.resume = if ends_later { Some(resume) } else { outer };
    }

    /// The text of a statement that holds no others.
    fn simple(&mut self, stmt: &Stmt, initialised: Option<VariableId>) -> String {
        let declaration = initialised.map(|id| self.declaration(id));
        match &stmt.action {
            Action::Assign(_, value) if value.op == Op::Unset => {
                declaration.map_or(String::new(), |text| text + ";")
            }
            Action::Assign(place, value) => {
                let place = declaration.unwrap_or_else(|| self.bare(place));
                format!("{place} = {};", self.bare(value))
            }
            Action::Effect(result, effect) => {
                let place = declaration.or_else(|| result.map(|id| self.name(id)));
                let mut text = place.map_or(String::new(), |place| place + " = ");
                text += &(self.term(effect) + ";");
                if stmt.callee().is_some_and(|id| self.callees[id]) {
                    let opaque = if self.polls { " && rs_opaque_true()" } else { "" };
                    text += &format!(" if (panic.site{opaque}) {}", self.unwind);
                }
                text
            }
            Action::Exit(label) if self.innermost[0] == Some(*label) => "break;".into(),
            Action::Exit(label) if self.innermost[1] == Some(*label) => "continue;".into(),
            Action::Exit(label) => {
                self.gone_to.insert(label.number);
                format!("goto {};", label_name(*label))
            }
            Action::Return(Some(value)) => format!("return {};", self.bare(value)),
            Action::Return(None) => "return;".into(),
            Action::Panic(site) if self.polls => format!(
                "panic.site = {site}; rs_stop_others(panic); if (rs_opaque_true()) {}{}",
                self.unwind,
                self.resume.as_deref().unwrap_or_default()
            ),
            Action::Panic(site) => format!("panic.site = {site}; {}", self.unwind),
            _ if let Some(resume) = &self.resume => {
                format!("if (rs_opaque_true()) __builtin_unreachable();{resume}")
            }
            _ => "__builtin_unreachable();".into(),
        }
    }

    fn close(&mut self, at: Location, label: Label) {
        match self.gone_to.contains(&label.number) {
            true => self.page.line(at, &format!("}} {}:;", label_name(label))),
            false => self.page.line(at, "}"),
        }
    }

    fn repeat(&mut self, at: Location, it: &Loop) {
        let (mut body, mut test, mut step) = (&it.body[..], String::new(), String::new());
        if let [Stmt { action: Action::If(condition, then, otherwise), .. }, rest @ ..] = body
            && let ([Stmt { action: Action::Exit(label), .. }], []) = (&then[..], &otherwise[..])
            && *label == it.label
            && self.is_declared(condition)
        {
            (body, test) = (rest, format!(" {}", self.bare(&condition.not())));
        }
        if let [rest @ .., Stmt { action: Action::Assign(place, value), .. }] = body
            && matches!(value.op, Op::Binary(Binary::Add) | Op::Exact(_))
            && value.args[0] == *place
            && value.ty.integer().is_some()
            && self.is_declared(value)
        {
            (body, step) = (rest, format!(" {} = {}", self.bare(place), self.bare(value)));
        }
        let is_plain = self.counts_by_shifts(it);
        let hint = self.unroll_hint(it, is_plain);
        // The poll counts turns, so that a short loop, such as one round a compare-exchange, never
        // touches the flag.
        let turns = format!("turns_n{}", it.label.number);
        if it.polls() {
            self.page.line(at, &format!("u32 {turns} = 0;"));
        }
        self.page.line(at, &format!("{hint}for (;{test};{step}) {{"));
        if it.polls() {
            let (unwind, mut site) = (&self.unwind, 0);
            if it.may_wait_for_ever() {
                self.globals.waits.push(at);
                site = self.unit.sites.len() + self.globals.waits.len();
            }
            self.page.line(at, &format!("if (rs_must_stop(panic, {turns}, {site})) {unwind}"));
        }
        if it.may_be_endless {
            self.page.line(at, KEEP_LOOP);
        } else if !is_plain {
            self.page.line(at, "rs_keep_counting();");
        }
        let next = match body.last().map(|last| &last.action) {
            Some(Action::Block(label, _)) => Some(*label),
            _ => None,
        };
        let outer = std::mem::replace(&mut self.innermost, [Some(it.label), next]);
        self.nested(body);
        self.innermost = outer;
        self.close(at, it.label);
    }

    /// Whether all the term's variables are in scope outside the statement being written.
    fn is_declared(&self, term: &Term) -> bool {
        !term.any(&|part| part.variable().is_some_and(|id| self.scopes.depths[id] > self.depth))
    }
}

/// Whether the statement can be the variable's declaration too.
fn initialises(stmt: &Stmt, id: VariableId) -> bool {
    let is_it = |term: &Term| term.variable() == Some(id);
    match &stmt.action {
        Action::Assign(place, value) => is_it(place) && !value.any(&is_it),
        _ => true,
    }
}

fn label_name(label: Label) -> String {
    format!("{}_l{}", identifier(label.name), label.number)
}
