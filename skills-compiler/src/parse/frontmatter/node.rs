//! A YAML value that knows where it stands and how it was written.

use std::ops::Range;
use std::rc::Rc;

use crate::text::quoted;

#[derive(Clone)]
#[allow(missing_docs)]
pub struct Node {
    pub span: Range<usize>,
    /// Shared with every alias of it.
    pub(crate) value: Rc<Value>,
}

pub(crate) enum Value {
    /// `plain` means unquoted, so that its text decides its type.
    Scalar {
        text: String,
        plain: bool,
    },
    List(Vec<Node>),
    Map(Vec<Field>),
}

#[allow(missing_docs)]
pub struct Field {
    pub key: String,
    pub key_span: Range<usize>,
    pub node: Node,
}

/// A scalar's type under the YAML 1.2 core schema.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Scalar {
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text,
}

impl Scalar {
    /// The type of `text` when it is unquoted.
    pub fn of(text: &str) -> Self {
        let radix = |prefix, radix| {
            let digits =
                text.strip_prefix(prefix).filter(|digits| !digits.starts_with(['+', '-']))?;
            i64::from_str_radix(digits, radix).ok()
        };
        match text {
            "" | "~" | "null" | "Null" | "NULL" => Self::Null,
            "true" | "True" | "TRUE" => Self::Bool(true),
            "false" | "False" | "FALSE" => Self::Bool(false),
            _ => match text.parse().ok().or_else(|| radix("0x", 16)).or_else(|| radix("0o", 8)) {
                Some(integer) => Self::Int(integer),
                // JSON has no infinity, so such a value stays text.
                None => text
                    .parse()
                    .ok()
                    .filter(|float: &f64| float.is_finite())
                    .map_or(Self::Text, Self::Float),
            },
        }
    }
}

#[allow(missing_docs)]
impl Node {
    pub(crate) fn scalar(&self) -> Option<Scalar> {
        match &*self.value {
            Value::Scalar { text, plain } => {
                Some(if *plain { Scalar::of(text) } else { Scalar::Text })
            }
            _ => None,
        }
    }

    /// Any scalar, as it was written.
    pub fn written(&self) -> Option<&str> {
        match &*self.value {
            Value::Scalar { text, .. } => Some(text),
            _ => None,
        }
    }

    pub fn string(&self) -> Option<&str> {
        self.written().filter(|_| self.scalar() == Some(Scalar::Text))
    }

    /// A boolean in any spelling that hosts take, those of YAML 1.1 included.
    pub fn flag(&self) -> Option<bool> {
        match self.written()?.trim().to_lowercase().as_str() {
            "true" | "yes" | "on" => Some(true),
            "false" | "no" | "off" => Some(false),
            _ => None,
        }
    }

    pub fn is_plain(&self) -> bool {
        matches!(*self.value, Value::Scalar { plain: true, .. })
    }

    pub fn is_blank(&self) -> bool {
        self.scalar() == Some(Scalar::Null)
            || self.string().is_some_and(|text| text.trim().is_empty())
    }

    pub fn items(&self) -> Option<&[Node]> {
        match &*self.value {
            Value::List(items) => Some(items),
            _ => None,
        }
    }

    pub fn fields(&self) -> Option<&[Field]> {
        match &*self.value {
            Value::Map(fields) => Some(fields),
            _ => None,
        }
    }

    pub fn field(&self, key: &str) -> Option<&Field> {
        self.fields()?.iter().find(|field| field.key == key)
    }

    /// The value of `key`, unless it is missing or blank.
    pub fn get(&self, key: &str) -> Option<&Node> {
        self.field(key).map(|field| &field.node).filter(|node| !node.is_blank())
    }

    /// Its type, for messages.
    pub fn noun(&self) -> &'static str {
        match (self.scalar(), self.items()) {
            (Some(Scalar::Null), _) => "empty",
            (Some(Scalar::Bool(_)), _) => "a boolean",
            (Some(Scalar::Int(_) | Scalar::Float(_)), _) => "a number",
            (Some(Scalar::Text), _) => "a string",
            (None, Some(_)) => "a list",
            (None, None) => "a map",
        }
    }

    /// Compact JSON, with keys in the author's order.
    pub fn to_json(&self) -> String {
        match &*self.value {
            Value::List(items) => {
                format!("[{}]", items.iter().map(Self::to_json).collect::<Vec<_>>().join(","))
            }
            Value::Map(fields) => {
                let pair =
                    |field: &Field| format!("{}:{}", quoted(&field.key), field.node.to_json());
                format!("{{{}}}", fields.iter().map(pair).collect::<Vec<_>>().join(","))
            }
            Value::Scalar { text, .. } => match self.scalar() {
                Some(Scalar::Null) => "null".into(),
                Some(Scalar::Bool(flag)) => flag.to_string(),
                Some(Scalar::Int(integer)) => integer.to_string(),
                Some(Scalar::Float(float)) => format!("{float:?}"),
                _ => quoted(text),
            },
        }
    }
}
