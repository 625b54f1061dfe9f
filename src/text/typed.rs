//! Numbers as people type them in a field, on any keyboard.

/// A comma that could be the decimal mark, or set the thousands apart.
#[derive(Debug, PartialEq, thiserror::Error)]
#[error("{0} could be {1} or {2}. Type one of those")]
pub(crate) struct DoubtfulComma(String, String, String);

/// Turns an input method's full-width digits and signs, and every kind of minus, into ASCII.
pub(crate) fn narrowed(typed: &str) -> String {
    let narrow = |c: char| match c {
        '！'..='～' => char::from((u32::from(c) - u32::from('！')) as u8 + b'!'),
        '−' | '–' | 'ー' => '-',
        '。' => '.',
        '、' => ',',
        c if c.is_whitespace() => ' ',
        c => c,
    };
    typed.trim().chars().map(narrow).collect()
}

/// A typed number in ASCII, with a decimal point and no commas. One comma is a decimal comma, and
/// more are between thousands. Commas that can be neither are left, for the parser to refuse.
pub(crate) fn with_decimal_point(typed: &str) -> Result<String, DoubtfulComma> {
    let text = narrowed(typed);
    let (whole, fraction) = text.split_once('.').unwrap_or((&text, ""));
    let groups: Vec<_> = whole.trim_start_matches(['-', '+']).split(',').collect();
    let is_thousands = |group: &&str| group.len() == 3 && group.bytes().all(|c| c.is_ascii_digit());
    let is_grouped = (1..=3).contains(&groups[0].len())
        && !groups[0].starts_with('0')
        && groups[1..].iter().all(is_thousands)
        && !fraction.contains(',');
    let [joined, parted] = ["", "."].map(|with| text.replace(',', with));
    match (groups.len() == 2 && !text.contains('.'), is_grouped) {
        (true, true) => Err(DoubtfulComma(text, joined, parted)),
        (true, false) => Ok(parted),
        (false, true) => Ok(joined),
        (false, false) => Ok(text),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comma_or_full_width_digits_give_the_same_number() {
        for typed in ["-1.5", " −1,5 ", "－１．５", "ー１。５", "-１，５\u{3000}"] {
            assert_eq!(with_decimal_point(typed).unwrap(), "-1.5", "{typed}");
        }
        for (typed, plain) in [
            ("0,125", "0.125"),
            ("1234,500", "1234.500"),
            ("2,5e-3", "2.5e-3"),
            ("1,000,000", "1000000"),
            ("1,200.5", "1200.5"),
            ("1,5,2", "1,5,2"),
            ("1.000,5", "1.000,5"),
        ] {
            assert_eq!(with_decimal_point(typed).unwrap(), plain);
        }
        let doubt = with_decimal_point("1,500").unwrap_err().to_string();
        assert!(doubt.starts_with("1,500 could be 1500 or 1.500"));
    }
}
