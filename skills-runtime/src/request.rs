//! Resolves what a caller asked for. Nothing here touches a path on disk.

use skills_core::ROOT_PLACEHOLDERS;
use skills_core::tables::{At, Tree, TreeCell};

use crate::catalog::split_name;
use crate::{CatalogRef, FileRef, SkillRef};

/// Which skills a caller may learn of.
pub(crate) type Shown<'f> = &'f dyn Fn(SkillRef) -> bool;

/// How a caller spelled its request.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Form {
    Name,
    Path,
    Uri,
}

#[derive(Clone, Copy)]
pub(crate) struct Request<'a, 'c> {
    pub form: Form,
    pub name: &'a str,
    pub path: &'a str,
    pub skill: Option<SkillRef<'c>>,
}

pub(crate) const fn uri_prefix<'a>(tree: &'a Tree) -> &'a str {
    tree.text(At::tree(TreeCell::UriPrefix))
}

impl<'a, 'c> Request<'a, 'c> {
    /// Removes the white space and slashes around a request.
    pub fn trim(text: &str) -> &str {
        text.trim_matches(|c: char| c.is_whitespace() || c == '/')
    }

    /// Removes what a skill puts before a path to say that it starts at its own folder.
    pub fn strip_root(mut text: &str) -> &str {
        let marks = || ["@", "./"].into_iter().chain(ROOT_PLACEHOLDERS);
        while let Some(rest) = marks().find_map(|mark| text.strip_prefix(mark)) {
            text = rest;
        }
        text
    }

    /// Removes both, and any leading `../`.
    pub fn normalize(text: &str) -> &str {
        let mut text = Self::strip_root(Self::trim(text));
        while let Some(rest) = text.strip_prefix("../") {
            text = Self::strip_root(rest);
        }
        text
    }

    /// As if the catalog had only the skills that are `shown`.
    pub fn among(self, shown: Shown) -> Self {
        Self { skill: self.skill.filter(|skill| shown(*skill)), ..self }
    }

    /// Takes what follows the skill's name as that skill would cite it.
    pub fn as_cited(self, catalog: &CatalogRef<'c>, shown: Shown) -> Self {
        let path = Self::strip_root(self.path);
        match path.strip_prefix("../") {
            Some(beside) if self.skill.is_some() => {
                let cited = Self::parse(catalog, beside);
                let sibling = self.skill.and_then(|skill| catalog.sibling(skill, cited.name));
                Self { skill: sibling.or(cited.skill), ..cited }.among(shown)
            }
            _ => Self { path, ..self },
        }
    }

    pub fn parse(catalog: &CatalogRef<'c>, text: &'a str) -> Self {
        let split = |text: &'a str, form: Option<Form>| {
            let (name, path) = split_name(text);
            let form = form.unwrap_or(if path.is_some() { Form::Path } else { Form::Name });
            Self { form, name, path: path.unwrap_or_default(), skill: catalog.skill(name) }
        };
        let as_uris = catalog.trees().filter_map(|tree| {
            let mut request = split(text.strip_prefix(uri_prefix(tree))?, Some(Form::Uri));
            if !tree.text(At::tree(TreeCell::Groups)).is_empty() && request.exact_file().is_none() {
                let (name, path) = split_name(request.path);
                if let skill @ Some(_) = catalog.skill_in(request.name, name) {
                    request = Self { name, path: path.unwrap_or_default(), skill, ..request };
                }
            }
            // In a merged catalog, a skill has URIs only under its own tree's prefix.
            request.skill =
                request.skill.filter(|skill| uri_prefix(skill.tree) == uri_prefix(tree));
            Some(request)
        });
        as_uris
            .min_by_key(|request| (request.skill.is_none(), request.path.len()))
            .unwrap_or_else(|| split(text, None))
    }

    /// The file that an advertised form names.
    pub fn exact_file(&self) -> Option<FileRef<'c>> {
        let skill = self.skill?;
        match self.form {
            Form::Name => Some(skill.entry()),
            Form::Path => skill.file(self.path),
            Form::Uri => self.decoded_file().or_else(|| skill.file(self.path)),
        }
    }

    fn decoded_file(&self) -> Option<FileRef<'c>> {
        self.skill?.files().find(|file| decodes_to(self.path, file.path()))
    }

    pub fn tolerated_file(&self) -> Option<FileRef<'c>> {
        let skill = self.skill?;
        if self.path.is_empty() {
            return Some(skill.entry());
        }
        let with = |(folder, ending): (&str, &str)| {
            skill.files().find(|file| {
                file.path().strip_prefix(folder).and_then(|rest| rest.strip_suffix(ending))
                    == Some(self.path)
            })
        };
        [("", ".md"), ("references/", ""), ("references/", ".md")]
            .into_iter()
            .find_map(with)
            .or_else(|| self.decoded_file())
    }
}

impl<'a> CatalogRef<'a> {
    /// Each skill's file at a path that was cited without its skill's name.
    pub(crate) fn having<'r>(
        &self,
        request: &'r str,
    ) -> impl Iterator<Item = FileRef<'a>> + use<'a, 'r> {
        let whole = Request::trim(request);
        let path = Request::normalize(request);
        let is_marked = Request::strip_root(whole).len() < whole.len();
        let request = Request::parse(self, path);
        let names_a_skill = whole.contains("../")
            || request.skill.is_some()
            || self.namesakes(request.name).next().is_some();
        let count =
            if (is_marked || path.contains('/')) && !names_a_skill { usize::MAX } else { 0 };
        self.skills().take(count).filter_map(move |skill| skill.file(path))
    }
}

/// Whether `encoded` is `plain` with any of its bytes percent-encoded. A library would do this,
/// but without features this crate links none.
pub(crate) fn decodes_to(encoded: &str, plain: &str) -> bool {
    let digit = |byte: &u8| char::from(*byte).to_digit(16);
    let mut rest = encoded.as_bytes();
    let decoded = core::iter::from_fn(|| {
        let (byte, taken) = match rest {
            [b'%', high, low, ..] => digit(high)
                .zip(digit(low))
                .map_or((b'%', 1), |(high, low)| ((high * 16 + low) as u8, 3)),
            [byte, ..] => (*byte, 1),
            [] => return None,
        };
        rest = &rest[taken..];
        Some(byte)
    });
    decoded.eq(plain.bytes())
}
