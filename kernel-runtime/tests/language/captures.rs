//! Which places a closure captures.

use kernel_runtime::prelude::*;

#[gpu_device]
pub struct Token(pub u64);

#[gpu_device]
impl Token {
    fn raise(&mut self) {
        self.0 += 1;
    }

    pub fn spend(self) -> u64 {
        self.0
    }
}

#[gpu_device]
struct Cursor<'a> {
    source: &'a u64,
    values: &'a [u64],
    target: &'a mut u64,
    steps: u64,
}

#[gpu_device]
pub fn add_to(target: &mut u64, amount: &u64) {
    *target += *amount;
}

#[gpu_device]
fn pointers_are_followed_at_once(seed: u64) -> u64 {
    let (source, values, mut first, mut second) = (seed % 9, [1, 2, 3], 10, 20);
    let mut cursor = Cursor { source: &source, values: &values, target: &mut first, steps: 0 };
    let mut step = || {
        *cursor.target += *cursor.source + cursor.values[1];
        cursor.steps += 1;
    };
    (cursor.source, cursor.values, cursor.target) = (&500, &values[1..], &mut second);
    step();
    let cursor = &mut cursor;
    let mut pass_on = || add_to(cursor.target, cursor.source);
    cursor.source = &7000;
    pass_on();
    cursor.steps + first * 10 + second * 1000
}

#[gpu_device]
fn patterns_capture_what_they_bind(seed: u64) -> u64 {
    let (near, far) = (seed % 7, 100);
    let mut parts = (&near, Token(5), 0, Some(3));
    let mut whole = &mut parts;
    let mut count = || {
        let (&read, _, ref mut total, ..) = *whole;
        *total += read;
        let _ = *whole;
    };
    whole.0 = &far;
    whole.1.raise();
    count();
    whole = &mut parts;
    let before = whole.2;
    let take = || match parts {
        (_, token, _, Some(extra)) => token.spend() + extra,
        _ => 0,
    };
    parts.1 = Token(900);
    take() + before * 100 + parts.1.0
}

#[gpu_device]
fn the_rest_of_a_struct_is_its_fields(seed: u64) -> u64 {
    struct Pair {
        kept: Token,
        left: Token,
    }
    let mut pair = Pair { kept: Token(seed % 5), left: Token(1) };
    let rebuild = || {
        pair.left.raise();
        Pair { left: Token(30), ..pair }
    };
    pair.kept = Token(700);
    let rebuilt = rebuild();
    let mut token = Token(4);
    let mut copy_and_raise = || {
        let copy = Token { ..token };
        token.raise();
        copy.0
    };
    assert!(copy_and_raise() + 1 == token.0);
    rebuilt.kept.0 + rebuilt.left.0 + pair.kept.0 + pair.left.0 * 1000
}

#[gpu_device]
fn what_is_copy_is_borrowed(seed: u64) -> u64 {
    let (mut count, mut token) = (seed % 5, Token(3));
    let both = || {
        count += 1;
        token.raise();
        (count, token)
    };
    token = Token(50);
    let (seen, spent) = both();
    seen + spent.0 * 10 + count * 100 + token.0 * 1000
}

#[gpu_device]
fn changed_and_given_back<T>(mut value: T, other: T, change: impl Fn(&mut T)) -> (T, T) {
    let mut calls = 0_u64;
    let finish = || {
        change(&mut value);
        calls += 1;
        (value, calls)
    };
    value = other;
    let (first, seen) = finish();
    assert!(seen == calls);
    (first, value)
}

#[gpu_device]
fn a_parameter_with_no_bound_is_moved(seed: u64) -> u64 {
    let (first, second) = changed_and_given_back(seed % 9, 40, |value| *value += 1);
    first + second * 100
}

#[gpu_device]
fn bindings_move_or_copy(seed: u64) -> u64 {
    enum State {
        Counting(u64),
        Holding(Token),
    }
    let mut state = State::Counting(seed % 4);
    let mut advance = || {
        if let State::Counting(count) = state {
            state = State::Holding(Token(count + 1));
        }
    };
    advance();
    let finish = || {
        if let State::Holding(token) = &mut state {
            token.raise();
        }
        if let State::Holding(token) = state { token.spend() } else { 0 }
    };
    state = State::Counting(70);
    finish() + if let State::Counting(count) = state { count } else { 0 }
}

#[gpu_device]
#[allow(unused_variables)]
fn what_is_not_moved_stays_borrowed(seed: u64) -> u64 {
    enum State {
        Idle,
        Running(u64, Option<u64>),
    }
    struct Lent<'a> {
        target: &'a mut u64,
    }
    let (mut state, mut total) = (State::Idle, seed % 5);
    let mut lent = Lent { target: &mut total };
    let mut step = || {
        state = match state {
            State::Idle => State::Running(1, None),
            State::Running(count, last) => State::Running(count + 1, Some(count)),
        };
        *Lent { target: lent.target }.target += 1;
        let again: &mut u64 = { lent.target };
        *again += 2;
        let _whole = &mut lent;
    };
    step();
    step();
    total + if let State::Running(count, _) = state { count * 100 } else { 0 }
}

#[gpu_device]
fn code_that_never_runs_captures(seed: u64) -> u64 {
    let mut token = Token(seed % 6);
    let look = || {
        token.raise();
        if false { token.spend() } else { token.0 }
    };
    token = Token(90);
    look() + token.0
}

#[gpu_device]
fn closures_in_closures(seed: u64) -> u64 {
    let (table, mut pair) = ([seed % 3, 4, 5], (Token(1), 0));
    let reader = |scale: u64| (0..3).map(|index| table[index]).map(move |value| value * scale);
    let outer = || {
        pair.1 += 1;
        move || pair.0.spend()
    };
    pair.0 = Token(60);
    let inner = outer();
    let mut token = Token(2);
    let spend = || {
        token.raise();
        token.spend()
    };
    let mut kept = None;
    for turn in 0..3 {
        let mut token = Token(turn);
        let spend = || {
            token.raise();
            token.spend()
        };
        let call = || spend();
        kept = kept.or(Some(call));
    }
    reader(2).sum::<u64>() + inner() * 100 + pair.1 * 1000 + spend() + kept.unwrap()() * 10_000
}

#[gpu_device]
fn a_binding_is_shadowed_in_its_own_condition(seed: u64) -> u64 {
    let (mut chained, mut guarded) = (None, None);
    for turn in 0..seed % 3 + 2 {
        let (mut first, mut second) = (Some(Token(turn)), Some(Token(turn)));
        let chain = || {
            first.iter_mut().for_each(|it| it.raise());
            if let Some(it) = first
                && let it @ 1.. = it.spend()
            {
                it
            } else {
                0
            }
        };
        let guard = || {
            second.iter_mut().for_each(|it| it.raise());
            match second {
                Some(it) if (1..3).all(|it| it > 0) => it.spend(),
                _ => 0,
            }
        };
        if turn == 0 {
            (chained, guarded) = (Some(chain), Some(guard));
        }
    }
    chained.unwrap()() * 100 + guarded.unwrap()()
}

agrees_with_rustc!(places: pointers_are_followed_at_once, patterns_capture_what_they_bind, the_rest_of_a_struct_is_its_fields, closures_in_closures);
agrees_with_rustc!(moves: what_is_copy_is_borrowed, a_parameter_with_no_bound_is_moved, bindings_move_or_copy, what_is_not_moved_stays_borrowed, code_that_never_runs_captures, a_binding_is_shadowed_in_its_own_condition);

#[gpu_device]
fn a_non_exhaustive_enum_is_captured_whole(seed: u64) -> u64 {
    #[non_exhaustive]
    enum Open {
        Only(Token, u64),
    }
    let mut open = Open::Only(Token(seed % 9), 1);
    let finish = || {
        let Open::Only(token, ref mut count) = open;
        *count += 1;
        token.spend() + *count
    };
    open = Open::Only(Token(50), 500);
    let (result, Open::Only(_, count)) = (finish(), open);
    result + count * 1000
}

#[gpu_device]
fn an_empty_field_is_captured_alone(seed: u64) -> u64 {
    struct Spaced {
        token: Token,
        gap: [u8; 0],
        count: u64,
    }
    let mut spaced = Spaced { token: Token(seed % 9), gap: [], count: 1 };
    let finish = || {
        spaced.count += 1;
        spaced.gap.len() as u64 + spaced.token.spend()
    };
    finish() + spaced.count * 10
}

#[gpu_device]
struct Tally<T = u64> {
    value: T,
    turns: u64,
}

#[gpu_device]
fn restarted<T>(mut tally: Tally<T>) -> Tally<T> {
    let restart = || {
        let turns = &mut tally;
        turns.turns += 1;
        Tally { turns: turns.turns * 2, ..tally }
    };
    restart()
}

#[gpu_device]
pub fn look_at<T>(_: &T) {}

#[gpu_device]
fn a_borrow_or_a_move_gives_one_result(seed: u64) -> u64 {
    let mut total = seed % 9;
    let (target, add) = (&mut total, |target: &mut u64| *target += 1);
    let mut step = || {
        look_at(&target);
        add(target);
    };
    step();
    (0..3).for_each(|_| step());
    let mut tally = Tally { value: Some(total), turns: 0 };
    for _ in 0..2 {
        let mut copy = || {
            Tally { turns: tally.turns, .. } = Tally { value: (), turns: tally.turns + 1 };
            look_at(&tally);
            Tally { turns: 7, ..tally }
        };
        total += (|| copy().value.unwrap() + copy().turns)();
    }
    total + tally.turns * 1000 + restarted(Tally { value: seed, turns: 4 }).turns * 10_000
}

#[gpu_device]
struct Ticket {
    token: Token,
    seat: Option<u64>,
    price: u64,
}

#[gpu_device]
fn repriced(ticket: Ticket) -> impl FnOnce() -> Ticket {
    || {
        look_at(&ticket);
        Ticket { price: 1, ..ticket }
    }
}

#[gpu_device]
fn the_rest_of_a_struct_moves_or_copies(seed: u64) -> u64 {
    let ticket = |price| Ticket { token: Token(seed % 9), seat: Some(price), price };
    let (first, second) = (repriced(ticket(2)), repriced(ticket(3)));
    let mut kept = ticket(4);
    let mut reissue = || {
        let whole = &mut kept;
        whole.price += 1;
        Ticket { token: Token(5), ..kept }
    };
    let total = reissue().price + reissue().price + kept.price;
    kept = first();
    total + kept.token.0 * 100 + second().seat.unwrap() * 1000
}

agrees_with_rustc!(parts: a_non_exhaustive_enum_is_captured_whole, an_empty_field_is_captured_alone, a_borrow_or_a_move_gives_one_result, the_rest_of_a_struct_moves_or_copies);

#[gpu_device]
struct Halving;

#[gpu_device]
impl Halving {
    fn of(&self, value: u64) -> u64 {
        value / 2
    }
}

#[gpu_device]
fn clones_a_borrow_of_an_empty_field(seed: u64) -> u64 {
    let pair = (Halving, seed % 9);
    let lent = &pair;
    let halves = (0..pair.1).map(|it| pair.0.of(it)).map(move |it| it + lent.0.of(it));
    halves.clone().sum::<u64>() + halves.count() as u64
}

agrees_with_rustc!(clones: clones_a_borrow_of_an_empty_field);
