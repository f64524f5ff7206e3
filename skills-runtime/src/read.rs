//! Finds the file that a request means, however it is spelled.

use skills_core::tables::Tree;

use crate::folder::Folder;
use crate::request::{Form, Request, Shown};
use crate::{AnswerRef, CatalogRef, FileRef, ReadErrorRef, SkillRef};

impl<'a> CatalogRef<'a> {
    /// Answers as the `read_skill` tool does, with the whole file.
    ///
    /// `request` is a name, `name/path` or a URI. Also tolerated are a path as a skill cites it
    /// (after `../`, `{baseDir}/`, `${CLAUDE_SKILL_DIR}/` or `@`, or with a `#fragment`), a path
    /// that only one skill has without that skill's name, a path without its `references/` or its
    /// `.md`, a path from a repository's root such as `skills/name/path`, and white space or slashes around it. It is only ever looked up in the tables.
    ///
    /// # Errors
    ///
    /// When there is no such skill or document, or the request names a folder. The error lists what
    /// there is.
    pub fn read(&self, request: &str) -> Result<AnswerRef<'a>, ReadErrorRef<'a>> {
        self.read_among(request, &|_| true)
    }

    pub(crate) fn read_among(
        &self,
        request: &str,
        shown: Shown,
    ) -> Result<AnswerRef<'a>, ReadErrorRef<'a>> {
        let answer = |(file, form)| AnswerRef {
            file,
            form,
            wording: Tree::wording(self.lead()),
            is_on_disk: false,
        };
        // A name that really holds `#` wins, so each fragment is tried as part of the name first.
        let fragments = request.rmatch_indices('#').take(2).map(|(at, _)| &request[..at]);
        let mut spellings = [request].into_iter().chain(fragments);
        let tidied =
            || Request::parse(self, Request::normalize(request)).among(shown).as_cited(self, shown);
        let folder = || Folder::find(tidied().skill?, tidied().path);
        // With its slash, `api/` is the folder even beside an `api.md`.
        let is_folder = request.trim_end().ends_with('/') && folder().is_some();
        spellings
            .find_map(|text| self.find(text, shown).filter(|_| !is_folder))
            .map(answer)
            .ok_or_else(|| ReadErrorRef::new(*self, &tidied(), Request::trim(request), folder()))
    }

    /// The file that `request` names with nothing taken for a fragment.
    pub(crate) fn find(&self, request: &str, shown: Shown) -> Option<(FileRef<'a>, Form)> {
        // A file's name may itself end in white space, so the untidied request goes first.
        let exact = Request::parse(self, request).among(shown);
        if let Some(file) = exact.exact_file() {
            return Some((file, exact.form));
        }
        let text = Request::normalize(request);
        let tidied = Request::parse(self, text).among(shown);
        let file =
            |request: &Request<'_, 'a>| request.exact_file().or_else(|| request.tolerated_file());
        let in_one_skill = || {
            let mut files = self.having(request).filter(|file| shown(file.skill()));
            files.next().filter(|_| files.next().is_none())
        };
        let found = file(&tidied)
            .or_else(|| file(&tidied.as_cited(self, shown)))
            .or_else(in_one_skill)
            .or_else(|| self.find_from_repository(text, shown))?;
        Some((found, tidied.form))
    }

    /// The file at a path that ends in `skills/.../name/path`, as a skill's repository has it.
    fn find_from_repository(&self, text: &str, shown: Shown) -> Option<FileRef<'a>> {
        const MAX_CATEGORIES: usize = 8;
        let below =
            text.strip_prefix("skills/").or_else(|| Some(text.split_once("/skills/")?.1))?;
        let tails = core::iter::successors(Some(below), |tail| Some(tail.split_once('/')?.1));
        tails.take(MAX_CATEGORIES).find_map(|tail| {
            let (name, path) = tail.split_once('/')?;
            let way = &text[..text.len() - path.len() - 1];
            // Of namesakes, the one in that folder, or the one whose name stands before the path.
            let is_meant = |skill: &SkillRef| {
                !skill.has_namesake()
                    || way.ends_with(skill.folder())
                    || way.split('/').next() == Some(skill.name())
            };
            self.skill(name)
                .into_iter()
                .chain(self.namesakes(name))
                .filter(|skill| shown(*skill))
                .find(is_meant)?
                .file(path)
        })
    }
}
