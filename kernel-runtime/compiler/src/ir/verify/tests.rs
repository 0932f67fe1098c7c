use super::*;
use crate::description::Scalar;
use crate::ir::{Binary, Comparison, Intrinsic, LoopRole};
use crate::template::Location;

const U32: Type = Type::Scalar(Scalar::U32);

fn stmts(actions: impl IntoIterator<Item = Action>) -> Vec<Stmt> {
    actions.into_iter().map(|action| action.at(Location::default())).collect()
}

fn looped(label: Label, body: Vec<Stmt>) -> Loop {
    Loop {
        label,
        body,
        unroll: None,
        may_be_endless: true,
        is_counted: false,
        reads_atomics: false,
        may_wait: false,
        cooperates: false,
        role: LoopRole::Plain,
    }
}

/// A routine of `(at: &u32, n: usize) -> u32` with a local `x: u32`, which is passed those three.
fn routine(body: impl FnOnce([Term; 3], Label) -> Vec<Action>) -> Routine {
    let mut routine = Routine::default();
    let variables = [("at", U32.reference()), ("n", Type::USIZE), ("x", U32)];
    let ids = variables.map(|(name, ty)| routine.variable(Some(name.into()), &ty));
    (routine.symbol, routine.params, routine.result) = ("f".into(), ids[..2].into(), U32);
    routine.body = stmts(body(ids.map(|id| routine.term(id)), routine.label("done")));
    routine
}

fn one() -> Term {
    Term::int(1, Scalar::U32)
}

fn fetch_add(at: &Term) -> Term {
    Term::intrinsic(Intrinsic::FetchAdd, U32, vec![at.clone(), one()])
}

fn sound() -> Routine {
    routine(|[at, n, x], done| {
        let is_past = x.cast(Scalar::Usize).compare(Comparison::AtLeast, &n);
        let turn = [
            Action::Effect(x.variable(), fetch_add(&at)),
            Action::If(is_past, stmts([Action::Exit(done)]), Vec::new()),
        ];
        let sum = x.binary(Binary::Add, &at.apply(Op::Deref, U32));
        vec![Action::Loop(looped(done, stmts(turn))), Action::Return(Some(sum))]
    })
}

#[track_caller]
fn assert_breaks(rule: &str, body: impl FnOnce([Term; 3], Label) -> Vec<Action>) {
    let error = verify("lower", &routine(body), &[sound()], &Types::new(|_| ())).unwrap_err().0;
    let first = error.lines().next().unwrap();
    assert!(first.starts_with("after `lower`") && first.contains(rule), "{error}");
    assert!(error.contains("fn f(at%0: &u32, n%1: usize) -> u32 {"), "{error}");
}

#[test]
fn a_sound_routine_passes_and_prints() {
    let (routine, types) = (sound(), &Types::new(|_| ()));
    verify("lower", &routine, &[], types).unwrap();
    let expected = "\
fn f(at%0: &u32, n%1: usize) -> u32 {
  'done.1: loop {
    x%2: u32 = do FetchAdd(at%0, 1_u32)
    if ((x%2 as usize) >= n%1) {
      exit 'done.1
    }
  }
  return (x%2 + (*at%0))
}
";
    assert_eq!(Printer { routine: &routine, types }.routine(), expected);
}

#[test]
fn variables_exist_and_are_assigned_first() {
    assert_breaks("before it is assigned", |[.., x], _| vec![Action::Return(Some(x))]);
    assert_breaks("before it is assigned", |[.., x], _| vec![Action::Assign(x.clone(), x.not())]);
    assert_breaks("%7 is no variable", |[at, ..], _| vec![Action::Effect(Some(7), fetch_add(&at))]);
    assert_breaks("no place", |_, _| vec![Action::Assign(one(), one())]);
}

#[test]
fn types_agree() {
    let returns = |value: Term| vec![Action::Return(Some(value))];
    assert_breaks("another type", |[_, n, x], _| vec![Action::Assign(x, n)]);
    assert_breaks("wrong type", |[_, n, _], _| returns(n));
    assert_breaks("wrong type", |[at, ..], _| vec![Action::Effect(Some(1), fetch_add(&at))]);
    assert_breaks("no `bool`", |[_, n, _], _| vec![Action::If(n, Vec::new(), Vec::new())]);
    assert_breaks("take (usize, u32)", |[_, n, _], _| returns(n.binary(Binary::Xor, &one())));
    assert_breaks("take (usize) and", |[_, n, _], _| returns(n.apply(Op::Deref, U32)));
    assert_breaks("take (&u32) and", |[at, ..], _| returns(at.len()));
    assert_breaks("`n%1` cannot", |_, _| returns(Term::nullary(Op::Variable(1), U32)));
}

#[test]
fn control_flow_is_structured() {
    let empty = |label| Action::Block(label, Vec::new());
    assert_breaks("outside its target", |_, done| vec![empty(done), Action::Exit(done)]);
    assert_breaks("number of its own", |_, done| vec![empty(done), empty(done)]);
    assert_breaks("no result", |_, done| {
        vec![Action::Loop(looped(done, stmts([Action::Exit(done)])))]
    });
}

#[test]
fn calls_match_their_routines() {
    let call = |id, args| vec![Action::Effect(None, Term::new(Op::Call(id), U32, args))];
    assert_breaks("no earlier routine", |[at, n, _], _| call(1, vec![at, n]));
    assert_breaks("does not match", |[at, ..], _| call(0, vec![at]));
    assert_breaks("does not match", |[at, n, _], _| call(0, vec![n, at]));
}

#[test]
fn effects_are_statements() {
    assert_breaks("has an effect", |[at, _, x], _| vec![Action::Assign(x, fetch_add(&at))]);
    assert_breaks("has an effect", |[at, n, _], _| {
        vec![Action::Return(Some(Term::new(Op::Call(0), U32, vec![at, n]).not()))]
    });
    assert_breaks("is a pure term", |_, _| vec![Action::Effect(None, one())]);
    assert_breaks("threads meet", |_, done| {
        let barrier = Term::intrinsic(Intrinsic::SyncThreads, Type::Unit, Vec::new());
        vec![Action::Loop(looped(done, stmts([Action::Effect(None, barrier)])))]
    });
}
