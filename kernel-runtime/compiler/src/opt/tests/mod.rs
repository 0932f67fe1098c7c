//! The IR before and after each pass. Each pass has code that it must change, and code that it must leave.

mod kernel;

use super::*;
use crate::abi::{Assumptions, Launches};
use crate::ir::Printer;

type Pass = fn(&mut Passes<'_>) -> Result<(), Refusal>;

const NOTHING: Pass = |_| Ok(());
const TAKE_APART: Pass = |it| it.take_apart();
const PROVE: Pass = |it| {
    let (assumptions, types) = (Assumptions::default(), it.types);
    let mut prover = Prover::new(&assumptions, None, Launches::Typical);
    it.take_apart().and_then(|()| it.run("prove", |routine| prover.improve(routine, types)))
};

/// Shows what `pass` makes of each body, once `before` has prepared it.
fn snapshot(name: &str, before: Pass, pass: impl Fn(&mut Routine, &Passes<'_>), bodies: &[&str]) {
    let cases = bodies.iter().map(|body| {
        let context = kernel::lowered(body);
        let ((kernel, callees), types) =
            (context.unit.routines.split_last().unwrap(), &context.types);
        let mut passes = Passes { routine: kernel.clone(), callees, types };
        before(&mut passes).unwrap();
        let mut routine = passes.routine.clone();
        pass(&mut routine, &passes);
        verify(name, &routine, callees, types).unwrap();
        let [old, new] =
            [&passes.routine, &routine].map(|routine| Printer { routine, types }.routine());
        let diff = similar::TextDiff::from_lines(&old, &new);
        let changes = diff.unified_diff().context_radius(2).to_string();
        format!(
            "{}\n{}",
            Vec::from_iter(body.split_whitespace()).join(" "),
            if changes.is_empty() { "is unchanged\n" } else { &changes }
        )
    });
    let text = Vec::from_iter(cases).join("\n");
    insta::with_settings!({ omit_expression => true, prepend_module_to_snapshot => false }, {
        insta::assert_snapshot!(name, text);
    });
}

#[test]
fn inline() {
    let pass = |routine: &mut Routine, passes: &Passes<'_>| {
        let all = [passes.callees, std::slice::from_ref(routine)].concat();
        *routine = Inliner::new(&all, passes.types).expanded(all.len() - 1);
    };
    snapshot(
        "inline",
        NOTHING,
        pass,
        &["($cell(out[n]) = $magnitude(x));", "($cell(out[n]) = x);"],
    );
}

#[test]
fn simplify_cfg() {
    snapshot(
        "simplify_cfg",
        NOTHING,
        |it, _| simplify_cfg::control_flow(it),
        &[
            "auto y = x; { if ((x == (($u32)0))) { goto done; } (y = (x * x)); } done:; ($cell(out[n]) = y);",
            "{ ($cell(out[n]) = x); goto done; } done:;",
            "auto y = x; for (;;) { (y = (y * y)); if ((y < x)) { break; } }",
        ],
    );
}

#[test]
fn sroa() {
    snapshot(
        "sroa",
        NOTHING,
        |it, passes| _ = sroa::aggregates(it, passes.types),
        &[
            "auto both = $pair::Tuple{.0 = n, .1 = x}; (both.0 = (n + n)); ($cell(out[both.0]) = both.1);",
            "auto two = $indices{n, n}; ($cell(out[two[(($usize)1)]]) = x);",
            "auto two = $indices{n, n}; ($cell(out[two[n]]) = x);",
        ],
    );
}

#[test]
fn copy_prop() {
    let pass = |it: &mut Routine, _: &Passes<'_>| {
        copy_prop::copies(it);
        copy_prop::recent_copies(it);
        copy_prop::single_uses(it);
    };
    snapshot(
        "copy_prop",
        NOTHING,
        pass,
        &[
            "const auto y = x; const auto seven = (($u32)7); ($cell(out[n]) = (y + seven));",
            "auto y = x; const auto at = (&mutable y); ((*at) = (x + x)); ($cell(out[n]) = y);",
            "auto y = x; (y = (y * y)); const auto old = y; (y = (y + x)); ($cell(out[n]) = (old - y));",
        ],
    );
}

#[test]
fn dce() {
    snapshot(
        "dce",
        NOTHING,
        |it, _| dce::dead_code(it),
        &[
            "auto y = (x * x); if ((n < (n * n))) { (y = (y + x)); }",
            "auto y = x; for (;;) { (y = (y * y)); if ((y < x)) { break; } }",
            "const auto y = $load($cell(out[n]));",
        ],
    );
}

#[test]
fn unroll() {
    let walk = "auto two = $indices{n, (n + n)}; auto i = (($usize)0);
        for (;;) { if ((!(i < (($usize)2)))) { break; } ($cell(out[two[i]]) = x); (i = (i + (($usize)1))); }";
    let pass = |it: &mut Routine, passes: &Passes<'_>| _ = unroll::short_loops(it, passes.types);
    snapshot(
        "unroll",
        TAKE_APART,
        pass,
        &[walk, "auto two = $indices{n, n}; ($cell(out[two[n]]) = x);"],
    );
}

const GUARDED: &str =
    "const auto i = (($usize)$lane()); if ((i < $len((*out)))) { ($cell(out[i]) = x); }";
const COUNTED: &str = "auto i = (($usize)0);
    for (;;) { if ((!(i < n))) { break; } ($cell(out[i]) = x); (i = (i + (($usize)1))); }";
const LOADED: &str = "const auto i = (($usize)$load($cell(out[n]))); ($cell(out[i]) = x);";

#[test]
fn prove() {
    let pass = |it: &mut Routine, passes: &Passes<'_>| {
        Prover::new(&Assumptions::default(), None, Launches::Typical).improve(it, passes.types);
    };
    snapshot("prove", TAKE_APART, pass, &[GUARDED, COUNTED, LOADED]);
}

#[test]
fn narrow() {
    snapshot("narrow", PROVE, |it, _| narrow::variables(it), &[GUARDED, COUNTED, LOADED]);
}

#[test]
fn uniformity() {
    let under = |test: &str| format!("if ({test}) {{ const auto is = $is_whole(); }}");
    let (same, own) = (under("(n == (($usize)0))"), under("($lane() < x)"));
    let after_leaving = "if (($lane() < x)) { return {}; } const auto is = $is_whole();";
    let pass = |it: &mut Routine, _: &Passes<'_>| uniformity::answer(it, Some([64, 1, 1]), &[]);
    snapshot("uniformity", NOTHING, pass, &[&same, &own, after_leaving]);
}

const MOVED: &str = "auto first = $table{x ...}; auto second = first; (second[n] = x);";
const KEPT: &str = "auto first = $table{x ...}; auto second = first; (second[n] = first[n]);";

#[test]
fn coalesce() {
    snapshot("coalesce", NOTHING, |it, _| coalesce::moves(it), &[MOVED, KEPT]);
}

#[test]
fn long_copies() {
    let short = "auto first = $indices{n, n}; auto second = first;";
    snapshot(
        "long_copies",
        NOTHING,
        |it, passes| long_copies::as_loops(it, passes.types),
        &[KEPT, short],
    );
}
