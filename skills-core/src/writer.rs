//! Writes the strings and the cells of a [`Tree`].

use alloc::string::String;
use alloc::vec::Vec;

use crate::tables::{At, FILE_CELLS, FileCell, SKILL_CELLS, SkillCell, TREE_CELLS, Tree, TreeCell};

/// Its text must stay under 4 GiB.
#[derive(Default)]
pub struct Writer {
    /// All text so far.
    pub strings: String,
    /// The cells so far.
    pub cells: Vec<u8>,
}

impl Writer {
    /// Writes a number or a flag.
    pub fn number(&mut self, at: At, number: u64) {
        let end = (at.0 + 1) * 8;
        if self.cells.len() < end {
            // `resize` is slow in an unoptimised macro.
            self.cells.extend_from_slice(&alloc::vec![0; end - self.cells.len()]);
        }
        self.cells[end - 8..end].copy_from_slice(&number.to_le_bytes());
    }

    /// Writes a text.
    pub fn text(&mut self, at: At, text: &str) {
        let start = self.strings.len();
        self.strings.push_str(text);
        self.number(at, Tree::span(start as u32, self.strings.len() as u32));
    }

    /// Writes a list.
    pub fn list(&mut self, at: At, items: &[impl AsRef<str>]) {
        self.text(
            at,
            &items.iter().map(|item| item.as_ref().replace('\n', " ") + "\n").collect::<String>(),
        );
    }

    /// Copies the cells that `tree` has once.
    pub fn copy_tree(&mut self, tree: &Tree) {
        self.copy(tree, At(0), At(0), TreeCell::Routing as usize, TREE_CELLS);
    }

    /// Copies a skill's row, given the first cell of each.
    pub fn copy_skill(&mut self, tree: &Tree, from: At, to: At) {
        self.copy(tree, from, to, SkillCell::IsFallback as usize, SKILL_CELLS);
    }

    /// Copies a file's row, given the first cell of each.
    pub fn copy_file(&mut self, tree: &Tree, from: At, to: At) {
        self.copy(tree, from, to, FileCell::IsText as usize, FILE_CELLS);
    }

    fn copy(&mut self, tree: &Tree, from: At, to: At, texts: usize, cells: usize) {
        for cell in 0..cells {
            let from = At(from.0 + cell);
            let to = At(to.0 + cell);
            if cell < texts {
                self.text(to, tree.text(from))
            } else {
                self.number(to, tree.number(from))
            }
        }
    }
}
