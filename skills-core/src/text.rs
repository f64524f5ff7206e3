//! Text handling that works in `const` code, where `core::fmt` and most of `str` do not.

use core::cmp::Ordering;
use core::fmt::{self, Write};

/// The length of a text in each way that hosts count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    /// UTF-8 bytes.
    pub bytes: usize,
    /// UTF-16 code units.
    pub units: usize,
    /// Bytes inside a JSON string.
    pub json_bytes: usize,
}

impl Size {
    /// Measures `text`.
    pub const fn of(text: &str) -> Self {
        let mut size = Self { bytes: 0, units: 0, json_bytes: 0 };
        let mut rest = text.as_bytes();
        while let [byte, tail @ ..] = rest {
            (size, rest) = (size.plus(Self::of_byte(*byte)), tail);
        }
        size
    }

    /// A character's units count at its first byte.
    pub(crate) const fn of_byte(byte: u8) -> Self {
        let units = match byte {
            0x80..=0xBF => 0,
            0xF0.. => 2,
            _ => 1,
        };
        let json_bytes = match byte {
            b'"' | b'\\' | b'\n' | b'\r' | b'\t' | 0x08 | 0x0C => 2,
            0..0x20 => 6,
            _ => 1,
        };
        Self { bytes: 1, units, json_bytes }
    }

    /// The size of both texts together.
    pub const fn plus(self, other: Self) -> Self {
        Self {
            bytes: self.bytes + other.bytes,
            units: self.units + other.units,
            json_bytes: self.json_bytes + other.json_bytes,
        }
    }
}

/// Measures all that is pushed, and keeps the leading pieces that fit its buffer.
#[derive(Debug)]
pub struct Text<'a> {
    buffer: &'a mut [u8],
    kept: usize,
    size: Size,
}

impl<'a> Text<'a> {
    /// Writes into `buffer`. An empty buffer only measures.
    pub const fn new(buffer: &'a mut [u8]) -> Self {
        Self { buffer, kept: 0, size: Size::of("") }
    }

    /// Appends `piece`.
    pub const fn push(&mut self, piece: &str) -> &mut Self {
        self.size = self.size.plus(Size::of(piece));
        if self.size.bytes <= self.buffer.len() {
            let free = self.buffer.split_at_mut(self.kept).1;
            free.split_at_mut(piece.len()).0.copy_from_slice(piece.as_bytes());
            self.kept = self.size.bytes;
        }
        self
    }

    /// Appends `number` in decimal.
    pub const fn number(&mut self, number: usize) -> &mut Self {
        if number >= 10 {
            self.number(number / 10);
        }
        self.push("0123456789".split_at(number % 10).1.split_at(1).0)
    }

    /// The size of all that was pushed.
    pub const fn size(&self) -> Size {
        self.size
    }

    /// What the buffer holds.
    pub const fn finish(self) -> &'a str {
        match str::from_utf8(self.buffer.split_at(self.kept).0) {
            Ok(text) => text,
            // Only whole strings are ever copied in.
            Err(_) => unreachable!(),
        }
    }
}

/// Runs `write` once to measure and once to fill a string.
#[cfg(feature = "alloc")]
pub fn render(write: impl Fn(&mut Text)) -> alloc::string::String {
    let mut measured = Text::new(&mut []);
    write(&mut measured);
    let mut buffer = alloc::vec![0; measured.size().bytes];
    let mut text = Text::new(&mut buffer);
    write(&mut text);
    text.finish().into()
}

/// `Ord::cmp`, bytewise.
pub const fn compare(left: &str, right: &str) -> Ordering {
    let mut left = left.as_bytes();
    let mut right = right.as_bytes();
    loop {
        match (left, right) {
            ([a, left_tail @ ..], [b, right_tail @ ..]) if *a == *b => {
                (left, right) = (left_tail, right_tail)
            }
            ([a, ..], [b, ..]) if *a < *b => return Ordering::Less,
            ([], []) => return Ordering::Equal,
            ([], _) => return Ordering::Less,
            _ => return Ordering::Greater,
        }
    }
}

/// `str::strip_prefix`.
pub const fn strip_prefix<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    match text.split_at_checked(prefix.len()) {
        Some((head, rest)) if compare(head, prefix).is_eq() => Some(rest),
        _ => None,
    }
}

/// Splits at the first `separator`, which is ASCII.
pub const fn split_once(text: &str, separator: u8) -> (&str, Option<&str>) {
    let mut at = 0;
    while at < text.len() {
        if text.as_bytes()[at] == separator {
            return (text.split_at(at).0, Some(text.split_at(at + 1).1));
        }
        at += 1;
    }
    (text, None)
}

/// Displays users' text on one line, escaping whatever a terminal would obey instead of show.
#[derive(Clone, Copy, Debug)]
pub struct Printable<'a>(pub &'a str);

impl Printable<'_> {
    /// Whether a terminal would obey `c`, or show nothing for it.
    pub fn escapes(c: char) -> bool {
        c.is_control()
            || matches!(c, '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}' | '\u{E0000}'..='\u{E007F}')
    }
}

impl fmt::Display for Printable<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|c| {
            if Self::escapes(c) { write!(f, "{}", c.escape_default()) } else { f.write_char(c) }
        })
    }
}
