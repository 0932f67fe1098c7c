//! Declarations and assignments. The CPU's split copy must carry each variable over barriers.

use super::Writer;
use super::scope::{Role, Spread, Variable};
use crate::dice::Dice;

/// A value that holds two numbers, and the places of those in a variable `@`.
const PAIRS: [(&str, &str, [&str; 2]); 4] = [
    ("(", ")", ["@.0", "@.1"]),
    ("[", "]", ["@[0]", "@[1]"]),
    ("Owned((", "))", ["@.0.0", "@.0.1"]),
    ("&mut (", ")", ["@.0", "@.1"]),
];

impl Writer {
    pub(super) fn declaration(&mut self) -> String {
        let (spread, is_users) = (self.any_spread(), self.plan.has_users_types);
        let declaration = self.one_of(&[
            (6, &|this| {
                let value = this.rising();
                Some(this.number_named(Spread::Thread, Role::Rising, &value))
            }),
            (10, &|this| {
                let (value, role) =
                    (this.number(spread), this.pick(&[Role::Number, Role::Mutable]));
                Some(this.number_named(spread, role, &value))
            }),
            (24, &|this| {
                let value =
                    this.queue()? + this.pick(&[".len() + t", ".len() + g", " + t", ".min(t)"]);
                Some(this.number_named(Spread::Thread, Role::Rising, &value))
            }),
            (4, &|this| {
                let (ty, role) =
                    is_users.then(|| this.pick(&[("Ring", Role::Ring), ("Tally", Role::Tally)]))?;
                let (value, keyword) =
                    (this.leaf(spread), if role == Role::Tally { "let mut" } else { "let" });
                Some(format!("{keyword} {} = {ty}({value});\n", this.declare(spread, role)))
            }),
            (4, &|this| Some(this.pair(spread))),
            (2, &|this| Some(this.chosen(spread))),
            (3, &|this| Some(this.indirect(spread))),
        ]);
        // What follows may change what the value was made from.
        let change = self.percent(40).then(|| self.exchange().or_else(|| self.assignment()));
        declaration + &change.flatten().unwrap_or_default()
    }

    /// It may take the name of an earlier number.
    fn number_named(&mut self, spread: Spread, role: Role, value: &str) -> String {
        let earlier = self
            .variable(|it| it.can_be_shadowed && it.role.is_number())
            .filter(|_| self.percent(30));
        let name = earlier.map_or_else(|| self.fresh("v"), |it| it.name);
        self.scope
            .variables
            .iter_mut()
            .filter(|it| it.name == name)
            .for_each(|it| it.role = Role::Shadowed);
        self.declare_as(&name, spread, role).can_be_shadowed = true;
        format!("let {}{name} = {value};\n", if role == Role::Mutable { "mut " } else { "" })
    }

    fn pair(&mut self, spread: Spread) -> String {
        let spreads = [spread, self.any_spread()];
        let values = spreads.map(|spread| self.number(spread)).join(", ");
        if self.percent(25) {
            let (first, second) =
                (self.declare(spreads[0], Role::Number), self.declare(spreads[1], Role::Mutable));
            return format!("let ({first}, mut {second}) = ({values});\n");
        }
        let (name, (open, close, places)) = (self.fresh("v"), self.pick(&PAIRS));
        for (place, spread) in places.into_iter().zip(spreads) {
            self.declare_as(&place.replace('@', &name), spread, Role::Mutable);
        }
        format!("let mut {name} = {open}{values}{close};\n")
    }

    /// A variable whose value depends on a branch.
    fn chosen(&mut self, spread: Spread) -> String {
        let test = self.condition(spread);
        let [first, second] =
            [(); 2].map(|()| self.scoped(spread, |this| this.expression(spread, 1)));
        let stem = self.pick(&["v", "V"]);
        let name = self.fresh(stem);
        self.declare_as(&name, spread, Role::Number);
        match self.rng.u32(..3) {
            0 => format!(
                "let {name};\nif {test} {{ {name} = {first}; }} else {{ {name} = {second}; }}\n"
            ),
            1 => format!(
                "let {name} = 'value: {{ if {test} {{ break 'value {first}; }} {second} }};\n"
            ),
            _ if self.plan.returns => {
                format!(
                    "let Some({name} @ _) = (if {test} {{ None }} else {{ Some({first}) }}) else {{ return }};\n"
                )
            }
            _ => format!("let {name} = if {test} {{ {first} }} else {{ {second} }};\n"),
        }
    }

    /// A closure or a part of a slice, through which a number is read later.
    fn indirect(&mut self, spread: Spread) -> String {
        let role = self.pick(&[Role::Number, Role::Mutable]);
        let (name, at) = (self.fresh("v"), self.named(role, spread));
        let at = at.unwrap_or_else(|| if spread == Spread::Thread { "t" } else { "n" }.into());
        // A closure would keep a variable from changing.
        let kinds = if role == Role::Mutable { 2 } else { 3 };
        let (slice, len, role) = match self.scope.tile.filter(|_| self.percent(70)) {
            Some(len) => ("tile", len, Role::OfTile),
            None => ("x", 8, Role::Number),
        };
        let (value, read) = match self.rng.u32(..kinds) {
            0 => (format!("&{slice}[{at} % {len}..]"), format!("{name}[0]")),
            1 => (format!("{slice}.split_at({at} % {len}).1"), format!("{name}[0]")),
            _ => (format!("|by: usize| {slice}[({at} ^ by) % {len}]"), format!("{name}(n)")),
        };
        self.declare_as(&format!("({read} as usize % 64)"), spread, role);
        format!("let {}{name} = {value};\n", if self.percent(25) { "ref " } else { "" })
    }

    /// A variable that all who agree on it would change together, and whose spread is at most `spread`.
    pub(super) fn changeable(&mut self, role: Role, spread: Spread) -> Option<Variable> {
        let here = self.scope.spread;
        self.variable(|it| it.role == role && here <= it.spread && it.spread <= spread)
    }

    pub(super) fn assignment(&mut self) -> Option<String> {
        let Variable { name, spread, .. } = self.changeable(Role::Mutable, Spread::Thread)?;
        let fits = |it: &Variable| {
            it.role == Role::Mutable
                && it.spread == spread
                && it.name != name
                && !it.name.ends_with(']')
        };
        if let Some(other) = self.variable(fits).filter(|_| self.percent(30)) {
            return Some(format!("std::mem::swap(&mut {name}, &mut {});\n", other.name));
        }
        Some(format!("{name} {} {} % 64;\n", self.pick(&["=", "+=", "^="]), self.number(spread)))
    }
}
