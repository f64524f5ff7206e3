//! How much text fits an answer, in each way that hosts count.

use crate::Size;

/// Limits on one text. `usize::MAX` is none.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// UTF-8 bytes.
    pub bytes: usize,
    /// UTF-16 code units.
    pub units: usize,
    /// Bytes inside a JSON string.
    pub json_bytes: usize,
    /// Line breaks.
    pub lines: usize,
}

impl Limits {
    /// No limit at all.
    pub const NONE: Self =
        Self { bytes: usize::MAX, units: usize::MAX, json_bytes: usize::MAX, lines: usize::MAX };

    /// With `change` applied to each limit.
    pub fn map(self, change: impl Fn(usize) -> usize) -> Self {
        Self {
            bytes: change(self.bytes),
            units: change(self.units),
            json_bytes: change(self.json_bytes),
            lines: change(self.lines),
        }
    }

    /// What is left after `text`, unless that does not fit.
    pub fn after(self, text: &str) -> Option<Self> {
        self.take(Size::of(text), text.matches('\n').count())
    }

    /// What is left after a text of this size with so many line breaks, unless that does not fit.
    pub const fn take(self, size: Size, lines: usize) -> Option<Self> {
        match (
            self.bytes.checked_sub(size.bytes),
            self.units.checked_sub(size.units),
            self.json_bytes.checked_sub(size.json_bytes),
            self.lines.checked_sub(lines),
        ) {
            (Some(bytes), Some(units), Some(json_bytes), Some(lines)) => {
                Some(Self { bytes, units, json_bytes, lines })
            }
            _ => None,
        }
    }

    /// How many bytes fit of one line that JSON does not escape.
    pub const fn plain_bytes(self) -> usize {
        let least = if self.bytes < self.units { self.bytes } else { self.units };
        if least < self.json_bytes { least } else { self.json_bytes }
    }

    /// How many bytes of the UTF-8 `text` fit, in whole characters. It reads no further than that.
    pub fn fit(self, text: &[u8]) -> usize {
        let worst = Size::of_byte(0).json_bytes;
        if text.len() <= self.bytes.min(self.units).min(self.json_bytes / worst).min(self.lines) {
            return text.len();
        }
        let mut left = self;
        let overflows = |&byte: &u8| {
            left.take(Size::of_byte(byte), usize::from(byte == b'\n'))
                .map(|rest| left = rest)
                .is_none()
        };
        floor_boundary(text, text.iter().position(overflows).unwrap_or(text.len()))
    }
}

/// The start of `text` that has at most so many UTF-16 `units`.
pub fn first_units(text: &str, units: usize) -> &str {
    &text[..Limits { units, ..Limits::NONE }.fit(text.as_bytes())]
}

/// The start of the character that lies at `offset` in the UTF-8 `text`.
pub fn floor_boundary(text: &[u8], offset: usize) -> usize {
    (0..=offset).rfind(|&at| !matches!(text.get(at), Some(0x80..=0xBF))).unwrap_or(0)
}
