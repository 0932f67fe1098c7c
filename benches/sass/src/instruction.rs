//! Parses one line of a listing, such as `@!P0 LDG.E.64 R2, desc[UR4][R2.64+0x10]`.

/// Uniform registers and predicates are numbered after the others, and each thread has a copy.
pub const ZERO: usize = 255;
const UNIFORM: usize = 256;
pub const TRUE: usize = 7;
const UNIFORM_FLAGS: usize = 8;

#[derive(Clone, Copy)]
pub struct Flag {
    pub number: usize,
    pub is_negated: bool,
}

#[derive(Default)]
pub struct Address {
    /// Each register, and whether it is a pair.
    pub registers: Vec<(usize, bool)>,
    pub offset: i64,
}

pub enum Source {
    Register(usize),
    Integer(i64),
    Float(f64),
    /// In bank 0, which has the parameters.
    Constant(Address),
    Memory(Address),
    /// A special register, a convergence barrier, or whatever else.
    Named(String),
}

pub struct Operand {
    pub source: Source,
    pub is_negated: bool,
    pub is_inverted: bool,
    pub is_absolute: bool,
}

pub struct Instruction {
    pub text: String,
    pub guard: Flag,
    /// Without the `U` of the uniform forms.
    pub name: String,
    pub modifiers: Vec<String>,
    /// All but the predicates, with the destination first.
    pub operands: Vec<Operand>,
    pub flags: Vec<Flag>,
    /// How many of `flags` stand before the last operand, which is to say that they are results.
    results: usize,
}

impl Instruction {
    pub fn parse(text: &str) -> Self {
        let mut words = text.split([' ', ',']).filter(|word| !word.is_empty()).peekable();
        let guard = words.next_if(|word| word.starts_with('@')).and_then(|word| flag(&word[1..]));
        let mut modifiers = words.next().unwrap_or_default().split('.');
        let name = modifiers.next().unwrap_or_default();
        let (mut operands, mut flags, mut results) = (Vec::new(), Vec::new(), 0);
        for word in words {
            if let Some(flag) = flag(word) {
                flags.push(flag);
            } else {
                operands.push(operand(word));
                results = flags.len();
            }
        }
        Self {
            text: text.replace(".reuse", ""),
            guard: guard.unwrap_or(Flag { number: TRUE, is_negated: false }),
            name: name.strip_prefix('U').unwrap_or(name).into(),
            modifiers: modifiers.map(Into::into).collect(),
            operands,
            flags,
            results,
        }
    }

    pub fn has(&self, modifier: &str) -> bool {
        self.modifiers.iter().any(|own| own == modifier)
    }

    pub fn flags_out(&self) -> &[Flag] {
        &self.flags[..self.results]
    }

    pub fn flags_in(&self) -> &[Flag] {
        &self.flags[self.results..]
    }

    /// The name of an operand that is no register, number or address.
    pub fn named(&self, operand: usize) -> &str {
        if let Source::Named(name) = &self.operands[operand].source { name } else { "" }
    }
}

pub fn hexadecimal(word: &str) -> Option<i64> {
    let (sign, digits) = word.strip_prefix('-').map_or((1, word), |rest| (-1, rest));
    Some((u64::from_str_radix(digits.strip_prefix("0x")?, 16).ok()? as i64).wrapping_mul(sign))
}

fn flag(word: &str) -> Option<Flag> {
    let name = word.trim_start_matches('!');
    let number = match name {
        "PT" | "UPT" => TRUE,
        _ if name.starts_with('U') => {
            UNIFORM_FLAGS + name.strip_prefix("UP")?.parse::<usize>().ok()?
        }
        _ => name.strip_prefix('P')?.parse().ok()?,
    };
    Some(Flag { number, is_negated: name != word })
}

fn register(word: &str) -> Option<usize> {
    match word.split(['.', '|']).next()? {
        "RZ" | "URZ" | "SRZ" => Some(ZERO),
        name if name.starts_with('U') => {
            Some(UNIFORM + name.strip_prefix("UR")?.parse::<usize>().ok()?)
        }
        name => name.strip_prefix('R')?.parse().ok(),
    }
}

/// From the last pair of brackets. Each register is a pair after a descriptor.
fn address(word: &str) -> Option<Address> {
    let mut address = Address::default();
    for term in word.rsplit_once('[')?.1.split(']').next()?.split('+') {
        match register(term) {
            Some(number) => address.registers.push((number, term.ends_with(".64"))),
            None => address.offset += hexadecimal(term)?,
        }
    }
    Some(address)
}

fn operand(word: &str) -> Operand {
    let bare = word.trim_start_matches(['-', '~', '|']);
    let literal = hexadecimal(word)
        .map(Source::Integer)
        .or_else(|| word.replace("QNAN", "NAN").parse().ok().map(Source::Float));
    let is_negated = literal.is_none() && word.starts_with('-');
    let place = || match address(bare) {
        Some(address) if bare.starts_with("c[0x0]") => Some(Source::Constant(address)),
        Some(address) if !bare.starts_with('c') => Some(Source::Memory(address)),
        _ => register(bare).map(Source::Register),
    };
    Operand {
        source: literal.or_else(place).unwrap_or_else(|| Source::Named(word.into())),
        is_negated,
        is_inverted: word.starts_with('~'),
        is_absolute: word.contains('|'),
    }
}
