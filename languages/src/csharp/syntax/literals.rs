//! The contents and types of literals.

/// Without delimiters, or the suffix of a number.
pub fn content(literal: &str) -> &str {
    if let Some(comment) = literal.strip_prefix("/*") {
        return comment.split("*/").next().unwrap_or(comment).trim_start_matches('*').trim();
    }
    if literal.starts_with("//") {
        return literal.trim_start_matches('/').trim();
    }
    if is_number(literal) {
        let suffixes = if has_radix(literal) { "uUlL" } else { "uUlLfFdDmM" };
        return literal.trim_end_matches(|c| suffixes.contains(c));
    }
    let quoted = literal.trim_start_matches(['@', '$']);
    let inside = |quote| quoted.strip_prefix(quote)?.strip_suffix(quote);
    let raw = (!literal.starts_with('@')).then_some("\"\"\"");
    raw.into_iter().chain(["\"", "'"]).find_map(inside).unwrap_or(literal)
}

/// The type that the compiler gives it. None for one that no constant can hold.
pub fn type_of(literal: &str) -> Option<&'static str> {
    if !is_number(literal) {
        let ends = [("\"", "string"), ("'", "char"), ("true", "bool"), ("false", "bool")];
        return ends.into_iter().find(|(end, _)| literal.ends_with(end)).map(|(_, name)| name);
    }
    let digits = content(literal);
    let suffix = literal[digits.len()..].to_lowercase();
    match suffix.as_str() {
        "m" => Some("decimal"),
        "f" => Some("float"),
        "d" => Some("double"),
        _ if !has_radix(digits) && digits.contains(['.', 'e', 'E']) => Some("double"),
        _ => whole_type(&digits.replace('_', "").to_lowercase(), &suffix),
    }
}

fn whole_type(digits: &str, suffix: &str) -> Option<&'static str> {
    let size = digits.trim_start_matches('-');
    let (start, radix) = [("0x", 16), ("0b", 2)].into_iter().find(|it| size.starts_with(it.0)).unwrap_or(("", 10));
    let value = u64::from_str_radix(&size[start.len()..], radix).ok()?;
    let types = [("int", i32::MAX as u64), ("uint", u32::MAX.into()), ("long", i64::MAX as u64), ("ulong", u64::MAX)];
    let allows = |name: &str| {
        (!suffix.contains('u') || name.starts_with('u')) && (!suffix.contains('l') || name.ends_with("long"))
    };
    let (name, _) = types.into_iter().find(|(name, most)| value <= *most && allows(name))?;
    match name {
        _ if size == digits => Some(name),
        // The lowest of each signed type has no opposite in it, and the language makes an exception.
        "uint" if value == 1 << 31 && suffix.is_empty() => Some("int"),
        "ulong" => (value == 1 << 63 && !suffix.contains('u')).then_some("long"),
        "uint" => Some("long"),
        _ => Some(name),
    }
}

fn is_number(literal: &str) -> bool {
    literal.trim_start_matches(['-', '.']).starts_with(|c: char| c.is_ascii_digit())
}

fn has_radix(number: &str) -> bool {
    number.contains(['x', 'X', 'b', 'B'])
}
