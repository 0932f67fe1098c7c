//! The C++ that turns a value into words.

use crate::description::Scalar;
use crate::ir::Term;
use crate::types::wire::words;
use crate::types::{Type, Types};

/// Statements that write to `to`, an `rs_Words`, and leave its cursor at the end. `place` is C++
/// text, whose type [can travel](crate::types::wire::can_travel).
pub(super) fn to_cursor(types: &Types, place: &str, ty: &Type) -> Vec<String> {
    let mut encoding = Encoding::new(types, |ahead, word| format!("rs_put(to, {ahead}, {word});"));
    encoding.value(place, ty);
    encoding.catch_up();
    encoding.lines
}

/// Statements that fill a panic's payload with straight values, written `$1`, `$2` and so on.
pub(super) fn to_payload(types: &Types, operands: &[Term]) -> Vec<String> {
    let mut encoding = Encoding::new(types, |at, word| format!("panic.payload[{at}] = {word};"));
    for (index, operand) in operands.iter().enumerate() {
        encoding.value(&format!("${}", index + 1), &operand.ty);
    }
    encoding.lines
}

/// The statements that send one value.
struct Encoding<'a> {
    types: &'a Types,
    /// Gives the statement that writes a word, so far past the cursor.
    write: fn(usize, String) -> String,
    lines: Vec<String>,
    /// How far the next word is past the cursor, which moves only where it has to.
    ahead: usize,
    loops: usize,
}

impl<'a> Encoding<'a> {
    fn new(types: &'a Types, write: fn(usize, String) -> String) -> Self {
        Self { types, write, lines: Vec::new(), ahead: 0, loops: 0 }
    }

    fn put(&mut self, word: String) {
        self.lines.push((self.write)(self.ahead, word));
        self.ahead += 1;
    }

    fn catch_up(&mut self) {
        if let ahead @ 1.. = std::mem::take(&mut self.ahead) {
            self.lines.push(format!("to.at += {ahead};"));
        }
    }

    fn value(&mut self, place: &str, ty: &Type) {
        match ty {
            _ if words(self.types, ty) == Some(0) => {}
            Type::Scalar(Scalar::F32) => self.put(format!("rs_bit_cast(u32, {place})")),
            Type::Scalar(Scalar::F64) => self.put(format!("rs_bit_cast(u64, {place})")),
            Type::Scalar(Scalar::I128 | Scalar::U128) => {
                self.put(format!("(u64){place}"));
                self.put(format!("(u64)({place} >> 64)"));
            }
            Type::Ptr(to) if matches!(**to, Type::Slice(_)) => {
                self.put(format!("(u64){place}.ptr"));
                self.put(format!("{place}.len"));
            }
            Type::Scalar(_) | Type::Text | Type::Ptr(_) => self.put(format!("(u64){place}")),
            // A slice is written as its reference.
            Type::Ref(to) if matches!(**to, Type::Slice(_)) => self.value(place, to),
            Type::Ref(to) => self.value(&format!("(*{place})"), to),
            Type::Slice(element) => {
                self.put(format!("{place}.len"));
                self.elements(&format!("{place}.ptr"), &format!("{place}.len"), element);
            }
            Type::Array(element, len) => {
                self.elements(&format!("{place}.at"), &len.to_string(), element);
            }
            Type::Named(_) | Type::Unit | Type::Never => self.record(place, ty),
        }
    }

    fn elements(&mut self, first: &str, len: &str, element: &Type) {
        self.loops += 1;
        let index = format!("i{}", self.loops);
        let start = match words(self.types, element) {
            Some(0) => return,
            Some(each) => format!("rs_skip_unless_room(to, {len}, {each})"),
            None => "0".into(),
        };
        self.catch_up();
        self.lines.push(format!("for (usize {index} = {start}; {index} < {len}; ++{index}) {{"));
        self.value(&format!("{first}[{index}]"), element);
        self.catch_up();
        self.lines.push("}".into());
    }

    fn record(&mut self, place: &str, ty: &Type) {
        let Some(record) = self.types.record(ty) else { return };
        let fields = |this: &mut Self, variant| {
            for field in this.types.fields(record, variant) {
                this.value(&format!("{place}.{}", field.name), &field.ty);
            }
        };
        if !record.tagged {
            return fields(self, 0);
        }
        self.put(format!("(u64){place}.tag"));
        let padded = words(self.types, ty).map(|all| all - 1);
        for variant in 0..record.variants.len() {
            if record.variants[variant].fields.is_empty() {
                continue;
            }
            let (before, start, loops) = (self.lines.len(), self.ahead, self.loops);
            self.lines.push(format!("if ({place}.tag == {variant}) {{"));
            fields(self, variant);
            // Whichever variant it is, the cursor ends `start` short of what comes next.
            if padded.is_none() {
                self.catch_up();
                self.lines.push(format!("to.at -= {start};"));
            } else if self.loops > loops {
                self.lines.insert(before + 1, format!("u64 at{loops} = to.at;"));
                self.lines.push(format!("to.at = at{loops};"));
            }
            self.lines.push("}".into());
            self.ahead = start;
        }
        self.ahead += padded.unwrap_or(0);
    }
}
