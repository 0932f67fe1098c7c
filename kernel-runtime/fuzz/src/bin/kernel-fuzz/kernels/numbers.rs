//! Expressions of type `usize`, and conditions. Each is written so that any operator can follow it.
//!
//! Most numbers are small. The parameter `big` lies at an edge of some integer type.

use super::Writer;
use super::scope::{Role, Spread};
use crate::dice::Dice;

impl Writer {
    /// A number on which groups of `spread` agree.
    pub(super) fn number(&mut self, spread: Spread) -> String {
        self.expression(spread, 2)
    }

    pub(super) fn expression(&mut self, spread: Spread, depth: u32) -> String {
        self.node(true, |this, is_pruned| {
            if is_pruned {
                return "1_usize".into();
            } else if depth == 0 || this.percent(45) {
                return this.leaf(spread);
            }
            let part = |this: &mut Self| this.expression(spread, depth - 1);
            this.one_of(&[
                (5, &|this| {
                    Some(format!(
                        "({} {} {})",
                        part(this),
                        this.pick(&["+", "+", "^", "&"]),
                        part(this)
                    ))
                }),
                (4, &|this| {
                    Some(format!(
                        "({} {})",
                        part(this),
                        this.pick(&["* 2", "/ 2", "/ 16", "% 3", "% 32", ">> 1"])
                    ))
                }),
                (2, &|this| {
                    let method = this.pick(&["min", "max", "saturating_sub", "abs_diff"]);
                    Some(format!("{}.{method}({})", part(this), part(this)))
                }),
                (2, &|this| Some(format!("(x[{} % x.len()] as usize)", part(this)))),
                (2, &|this| Some(format!("(a[{}] as usize % 64)", part(this)))),
                (5, &|this| {
                    this.scope.tile.map(|len| format!("(tile[{} % {len}] % 64)", part(this)))
                }),
                (4, &|this| (spread == Spread::Thread).then(|| this.rising())),
                (3, &|this| this.collective(spread, depth - 1)),
                (3, &|this| {
                    Some(format!(
                        "({{ {0} ^= 1; {0} }})",
                        this.changeable(Role::Mutable, spread)?.name
                    ))
                }),
                (4, &|this| this.users_number(spread, depth - 1)),
            ])
        })
    }

    pub(super) fn leaf(&mut self, spread: Spread) -> String {
        self.one_of(&[
            (3, &|this| Some(format!("{}_usize", this.pick(&[0, 1, 2, 3, 5, 16, 20, 33])))),
            (3, &|this| Some(this.pick(&["n", "n", "n", "x.len()", "block_dim().x"]).into())),
            (1, &|this| Some(format!("{}().x", this.ours("block_idx")))),
            (6, &|this| Some(this.variable(|it| it.role.is_number() && it.spread <= spread)?.name)),
            (6, &|this| this.scope.tile.and(this.named(Role::OfTile, spread))),
            (4, &|this| (spread == Spread::Thread).then(|| this.pick(&["t", "g"]).into())),
            (1, &|_| (spread == Spread::Thread).then(|| "(seen % 61)".into())),
            (6, &|this| {
                (spread == Spread::Warp).then(|| format!("(t / {}::size())", this.ours("warp")))
            }),
            (6, &|this| (spread == Spread::Thread).then(|| this.impostor())?),
        ])
    }

    fn impostor(&mut self) -> Option<String> {
        Some(match self.plan.impostor? {
            "grid_stride" => return None,
            "sync_threads_count" => "sync_threads_count(t < n)".into(),
            "warp" => "warp::lane()".into(),
            "block" => "block::sum(t)".into(),
            position => format!("{position}().x"),
        })
    }

    /// A number that looks to be the same for all threads. It is, if `spread` asks for that.
    pub(super) fn steady(&mut self, spread: Spread) -> String {
        self.one_of(&[
            (2, &|this| (spread == Spread::Thread).then(|| this.users_number(spread, 0))?),
            (3, &|this| (spread == Spread::Thread).then(|| this.impostor())?),
            (6, &|this| Some(this.expression(Spread::Block, 1))),
        ])
    }

    /// A number that rises by one from thread to thread, or nearly does.
    pub(super) fn rising(&mut self) -> String {
        let base = self.one_of(&[
            (6, &|this| Some(this.pick(&["t", "g"]).into())),
            (1, &|this| {
                Some(this.pick(&["thread_idx().x", "global_idx().x", "warp::lane()"]).into())
            }),
            (4, &|this| this.named(Role::Rising, Spread::Thread)),
            (4, &Self::impostor),
        ]);
        let steady = |this: &mut Self| this.steady(Spread::Thread);
        self.one_of(&[
            (10, &|_| Some(base.clone())),
            (3, &|this| Some(format!("({base} + {})", steady(this)))),
            (3, &|this| Some(format!("({} + {base})", steady(this)))),
            (3, &|this| {
                Some(format!(
                    "({base} {} {})",
                    this.pick(&["%", "%", "/"]),
                    this.pick(&["16", "20", "32", "(n + 1)"])
                ))
            }),
            (2, &|this| {
                let edges = ["+ big - big", "+ big - big", "+ big", "- 3", "- n", "- big"];
                Some(format!("({base} {})", this.pick(&edges)))
            }),
            (8, &|this| {
                let (ring, operator) =
                    (this.ring(Spread::Thread)?, this.pick(&["+", "+", "+", "-", "/", "%"]));
                Some(if this.percent(50) {
                    format!("({ring} {operator} {base})")
                } else {
                    format!("({base} {operator} {ring})")
                })
            }),
            (8, &|this| {
                Some(format!("({}{} + {base})", this.queue()?, this.pick(&["", ".len()"])))
            }),
        ])
    }

    pub(super) fn ring(&mut self, spread: Spread) -> Option<String> {
        let named = self.plan.has_users_types.then(|| self.named(Role::Ring, spread))?;
        named.or_else(|| Some(format!("Ring({})", self.leaf(Spread::Block))))
    }

    pub(super) fn queue(&mut self) -> Option<String> {
        self.scope.tile.and(self.named(Role::Queue, Spread::Block))
    }

    /// What a method or an operator with a familiar name gives.
    fn users_number(&mut self, spread: Spread, depth: u32) -> Option<String> {
        self.plan.has_users_types.then_some(())?;
        let part = |this: &mut Self| this.expression(spread, depth);
        let is_personal = spread == Spread::Thread;
        let can_wait = self.plan.helpers_wait && self.can_meet(Spread::Block);
        Some(self.one_of(&[
            (1, &|this| Some(format!("({} + {})", this.ring(spread)?, part(this)))),
            (6, &|this| Some(format!("{}.len()", this.queue()?))),
            (2, &|this| Some(format!("{}.min({})", this.queue()?, part(this)))),
            (1, &|_| is_personal.then(|| "Mine.len()".into())),
            (1, &|this| is_personal.then(|| this.pick(&["Mine[n]", "Mine::from(n)"]).into())),
            (6, &|this| {
                let tally = this.changeable(Role::Tally, spread)?;
                Some(format!("{}.{}", tally.name, this.pick(&["len()", "max(3)"])))
            }),
            (3, &|this| can_wait.then(|| this.pick(&["Crowd.len()", "(Crowd * t)"]).into())),
        ]))
    }

    /// A condition on which groups of `spread` agree. An operator may not follow it.
    pub(super) fn condition(&mut self, spread: Spread) -> String {
        let first = self.comparison(spread);
        if self.percent(80) {
            return first;
        }
        let second = self.scoped(spread, |this| this.comparison(spread));
        format!("{first} {} {second}", self.pick(&["&&", "&&", "||"]))
    }

    fn comparison(&mut self, spread: Spread) -> String {
        let operator = self.pick(&["<", "<", "<", "<", ">=", ">=", "<=", ">", "==", "!="]);
        let (is_personal, is_users) = (spread == Spread::Thread, self.plan.has_users_types);
        self.one_of(&[
            (3, &|this| {
                Some(format!("{} {operator} {}", this.expression(spread, 1), this.leaf(spread)))
            }),
            (6, &|this| {
                is_personal.then(|| format!("{} {operator} {}", this.rising(), this.steady(spread)))
            }),
            (1, &|this| {
                is_personal.then(|| format!("{} {operator} {}", this.steady(spread), this.rising()))
            }),
            (1, &|this| is_personal.then(|| format!("{} {operator} big", this.rising()))),
            (1, &|this| {
                let (ty, limit) = (this.pick(&["u8", "u32", "i32"]), this.pick(&["n", "big"]));
                is_personal
                    .then(|| format!("({} as {ty}) {operator} ({limit} as {ty})", this.rising()))
            }),
            (1, &|this| {
                (is_personal && is_users).then(|| format!("{} {operator} Ring(n)", this.rising()))
            }),
            (1, &|this| {
                (is_personal && is_users)
                    .then(|| format!("Place(2) + {} {operator} Place(n)", this.rising()))
            }),
        ])
    }
}
