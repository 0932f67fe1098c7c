//! The C++ that turns a value into words.

use crate::description::Scalar;
use crate::ir::Term;
use crate::listing::Listing;
use crate::types::wire::words;
use crate::types::{Type, Types};

enum Step {
    /// Writes a word, so far past the cursor.
    Put(usize, String),
    Line(String),
}

/// The statements that send one value.
pub(super) struct Encoding<'a> {
    types: &'a Types,
    steps: Vec<Step>,
    /// How far the next word is past the cursor, which moves only where it has to.
    ahead: usize,
    loops: usize,
}

impl<'a> Encoding<'a> {
    /// `place` is C++ text, whose type [can travel](crate::types::wire::can_travel).
    pub fn of(types: &'a Types, place: &str, ty: &Type) -> Self {
        let mut encoding = Self { types, steps: Vec::new(), ahead: 0, loops: 0 };
        encoding.value(place, ty);
        encoding
    }

    /// For values that follow each other, and are written `$1`, `$2` and so on.
    pub fn of_operands(types: &'a Types, operands: &[Term]) -> Self {
        let mut encoding = Self::of(types, "", &Type::Unit);
        for (index, operand) in operands.iter().enumerate() {
            encoding.value(&format!("${}", index + 1), &operand.ty);
        }
        encoding
    }

    /// The statements of a straight encoding, which fill `array`.
    pub fn into_array(self, array: &str) -> Vec<String> {
        self.lines(&|index, word| format!("{array}[{index}] = {word};"))
    }

    /// Statements that write to `to`, an `rs_Words`, and leave its cursor at the end.
    pub fn into_cursor(mut self) -> Vec<String> {
        self.catch_up();
        self.lines(&|ahead, word| format!("rs_put(to, {ahead}, {word});"))
    }

    fn lines(self, put: &dyn Fn(usize, String) -> String) -> Vec<String> {
        let text = |step| match step {
            Step::Put(ahead, word) => put(ahead, word),
            Step::Line(line) => line,
        };
        self.steps.into_iter().map(text).list()
    }

    fn put(&mut self, word: String) {
        self.steps.push(Step::Put(self.ahead, word));
        self.ahead += 1;
    }

    fn line(&mut self, line: impl Into<String>) {
        self.steps.push(Step::Line(line.into()));
    }

    fn catch_up(&mut self) {
        if let ahead @ 1.. = std::mem::take(&mut self.ahead) {
            self.line(format!("to.at += {ahead};"));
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
        self.line(format!("for (usize {index} = {start}; {index} < {len}; ++{index}) {{"));
        self.value(&format!("{first}[{index}]"), element);
        self.catch_up();
        self.line("}");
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
            let (before, start, loops) = (self.steps.len(), self.ahead, self.loops);
            self.line(format!("if ({place}.tag == {variant}) {{"));
            fields(self, variant);
            // Whichever variant it is, the cursor ends `start` short of what comes next.
            if padded.is_none() {
                self.catch_up();
                self.line(format!("to.at -= {start};"));
            } else if self.loops > loops {
                self.steps.insert(before + 1, Step::Line(format!("u64 at{loops} = to.at;")));
                self.line(format!("to.at = at{loops};"));
            }
            self.line("}");
            self.ahead = start;
        }
        self.ahead += padded.unwrap_or(0);
    }
}
