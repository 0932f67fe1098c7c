//! Lowers a template that is written by hand, with no macro and no runtime.

use crate::abi::Assumptions;
use crate::description::*;
use crate::intrinsic::Intrinsic;
use crate::lower::{self, Context};
use crate::reach::Reached;
use std::alloc::Layout;
use std::any::TypeId;
use std::cell::Cell;

const USER: FunctionKind = FunctionKind::User { overflow_checks: false, track_caller: false };
const U32: Hole = Hole::Type(name::<u32>);
const USIZE: Hole = Hole::Type(name::<usize>);
const UNIT: Hole = Hole::Type(name::<()>);

/// What a template may write after `$`, in place of a hole's number.
const HOLES: &[(&str, Hole)] = &[
    ("unit", UNIT),
    ("u32", U32),
    ("usize", USIZE),
    (
        "pair",
        Hole::Type(|facts| {
            shaped::<(usize, u32)>(facts, |facts| {
                plain_record("Tuple", vec![("0", name::<usize>(facts)), ("1", name::<u32>(facts))])
            })
        }),
    ),
    ("indices", Hole::Type(array::<usize, 2>)),
    ("table", Hole::Type(array::<u32, 512>)),
    (
        "output",
        Hole::Type(|facts| {
            // SAFETY: it is a slice of those.
            unsafe { facts.learn(name::<[Cell<u32>]>, Fact::Slice(TypeId::of::<Cell<u32>>())) };
            shaped::<&[Cell<u32>]>(facts, |_| Shape::SliceReference(TypeId::of::<[Cell<u32>]>()))
        }),
    ),
    ("lane", callee::<[(); 0]>(|| intrinsic(Intrinsic::Lane, &[U32]))),
    (
        "is_whole",
        callee::<[(); 1]>(|| intrinsic(Intrinsic::WarpIsWhole, &[Hole::Type(name::<bool>)])),
    ),
    (
        "magnitude",
        callee::<[(); 2]>(|| {
            let text = "#line 1 \"\"\n$0 magnitude(const $1 x) {
            if ((x < (($1)10))) { return (($1)0); }
            return (($1)1);
        }";
            Function::new("magnitude", 1, text, USER, &[U32, U32])
        }),
    ),
];

const fn callee<Identity: 'static>(define: fn() -> Function) -> Hole {
    Hole::Callee(Callee { id: TypeId::of::<Identity>(), define, written: None })
}

fn intrinsic(intrinsic: Intrinsic, holes: &[Hole]) -> Function {
    Function::new("", holes.len() - 1, "", FunctionKind::Intrinsic(intrinsic), holes)
}

fn array<T: 'static, const N: usize>(facts: &mut Facts) -> TypeId {
    shaped::<[T; N]>(facts, |facts| Shape::Array(name::<T>(facts), N))
}

fn shaped<T: 'static>(facts: &mut Facts, shape: fn(&mut Facts) -> Shape) -> TypeId {
    let layout = Layout::new::<T>();
    let reflection = Reflection {
        split: |_, _| None,
        join: |_, _, _| None,
        layout,
        offsets: &[],
        copyable: &[],
    };
    // SAFETY: it reads and builds no values, and that is the layout of `T` and of its cell.
    unsafe { facts.learn_shape(name::<T>, shape, reflection, TypeId::of::<Cell<T>>()) }
}

/// The kernel has the parameters `n: usize`, `x: u32` and `out: &mut [u32]`.
pub fn lowered(body: &str) -> Context {
    thread_local!(static TEXT: Cell<&'static str> = const { Cell::new("") });
    let mut text = format!(
        "#line 1 \"\"\n$unit kernel(const $usize n, const $u32 x, const $output& out) {{ {body} }}"
    );
    for (number, (name, _)) in HOLES.iter().enumerate() {
        text = text.replace(&format!("${name}"), &format!("${number}"));
    }
    TEXT.set(text.leak());
    let input = Input {
        kernel: || {
            Function::new(
                "kernel",
                0,
                TEXT.get(),
                USER,
                &Vec::from_iter(HOLES.iter().map(|it| it.1)),
            )
        },
        options: Options::NONE,
        primitives: |facts| {
            shaped::<u32>(facts, |_| Shape::Scalar(Scalar::U32));
            shaped::<usize>(facts, |_| Shape::Scalar(Scalar::Usize));
            shaped::<bool>(facts, |_| Shape::Scalar(Scalar::Bool));
        },
        library: Module(""),
    };
    let mut context = Context::new(Reached::by(&input));
    lower::kernel(&mut context, &Assumptions::default()).unwrap();
    context
}
