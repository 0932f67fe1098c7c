//! Finds the kernels in a source text, so that the driver can be told about each.

/// A line of C++ for each `extern "C" __global__ void name(...)`.
pub(super) fn descriptors(source: &str) -> String {
    let tokens = tokens(source);
    let starts = (0..tokens.len()).filter(|&at| tokens[at..].starts_with(&["extern", "\"C\""]));
    starts.filter_map(|at| descriptor(&tokens[at + 2..])).collect()
}

fn descriptor(tokens: &[&str]) -> Option<String> {
    let end = tokens.iter().position(|&token| token == "{" || token == ";")?;
    let head = &tokens[..end];
    if tokens[end] == ";" || !head.iter().any(|&token| token == "__global__" || token == "global") {
        return None;
    }
    let bound = head.windows(3).find(|three| three[0] == "__launch_bounds__").map(|three| three[2]);
    // The parameters are the last parenthesis, and the name comes before them.
    let mut depth = 0;
    let open = head.iter().rposition(|&token| {
        depth += i32::from(token == ")") - i32::from(token == "(");
        depth == 0
    })?;
    let name = head.get(open.checked_sub(1)?)?;
    Some(format!("__EMULATOR_KERNEL({name}, {})\n", bound.unwrap_or("1024")))
}

/// Words, literals and single marks, without comments and preprocessor lines.
fn tokens(mut rest: &str) -> Vec<&str> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_';
    let mut tokens = Vec::new();
    while let Some(first) = rest.chars().next() {
        let mut escaped = true;
        let mut is_unescaped = |c: char, wanted: char| {
            let found = c == wanted && !escaped;
            escaped = c == '\\' && !escaped;
            found
        };
        let (len, keep) = match first {
            '#' => (rest.find(|c| is_unescaped(c, '\n')), false),
            '/' if rest.starts_with("//") => (rest.find('\n'), false),
            '/' if rest.starts_with("/*") => (rest.find("*/").map(|at| at + 2), false),
            '"' | '\'' => (rest.find(|c| is_unescaped(c, first)).map(|at| at + 1), true),
            _ if is_word(first) => (rest.find(|c| !is_word(c)), true),
            _ => (Some(first.len_utf8()), !first.is_whitespace()),
        };
        let (token, after) = rest.split_at(len.unwrap_or(rest.len()));
        tokens.extend(keep.then_some(token));
        rest = after;
    }
    tokens
}
