//! The parts of a skill that are searched, and what a word counts in each.

use skills_core::tables::SkillCell;

use crate::SkillRef;

/// A part of a skill, and the weight of a word in it.
pub(crate) type Field = (for<'a> fn(&SkillRef<'a>) -> &'a str, f32);

/// docs/eval.md says how these numbers were chosen.
pub(crate) const WHOLE_SKILL: &[Field] = &[
    (|skill| skill.name(), 2.0),
    (|skill| skill.description(), 1.0),
    (own_summary, 1.0),
    (|skill| skill.text(SkillCell::WhenToUse), 1.0),
    (|skill| skill.text(SkillCell::Headings), 0.3),
    (body, 0.1),
];

/// What a host shows of an installed skill.
pub(crate) const DESCRIPTION: &[Field] = WHOLE_SKILL.split_at(2).0;

/// How much a field's length counts against it.
const LENGTH_EFFECT: f32 = 0.75;

/// A summary that was cut from the description would count its words twice.
fn own_summary<'a>(skill: &SkillRef<'a>) -> &'a str {
    let letters = |text: &'a str| text.chars().filter(|c| c.is_alphanumeric());
    let mut description = letters(skill.description());
    let repeats = letters(skill.summary()).all(|letter| description.next() == Some(letter));
    if repeats { "" } else { skill.summary() }
}

fn body<'a>(skill: &SkillRef<'a>) -> &'a str {
    skill.entry().text().and_then(|text| text.split_once("\n---")).map_or("", |(_, body)| body)
}

/// The fields of one catalog. A word counts less in a field that is longer than others of its kind.
pub(super) struct Weights(Vec<(Field, f32)>);

impl Weights {
    pub fn new(fields: &[Field], skills: &[SkillRef]) -> Self {
        // Length in bytes is as good a measure as length in words, and needs no second pass.
        let mean_length = |(text, _): Field| {
            let lengths = skills.iter().map(|skill| text(skill).len()).filter(|length| *length > 0);
            let lengths: Vec<_> = lengths.collect();
            (lengths.iter().sum::<usize>() as f32 / lengths.len() as f32).max(1.0)
        };
        Self(fields.iter().map(|&field| (field, mean_length(field))).collect())
    }

    /// The text of each field of `skill`, and what a word counts there.
    pub fn texts<'a>(&self, skill: SkillRef<'a>) -> impl Iterator<Item = (&'a str, f32)> {
        self.0.iter().map(move |((text, weight), mean_length)| {
            let text = text(&skill);
            let length = text.len() as f32 / mean_length;
            (text, weight / (1.0 - LENGTH_EFFECT + LENGTH_EFFECT * length))
        })
    }
}
