//! Words that say nothing about a topic. Manifests leave them out of tags, which users commit, so
//! this list never changes: a word that only search should skip needs a list of its own.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

pub(super) const STOP_WORDS: &str = "\
    a about after all also am an and any anything are as at be been before but by can could d \
    did do does doesn don each etc every everything for from get give got had has have here \
    how i if in into is isn it its just keep keeps let like ll m may me more most my need no \
    not now of on only or our out over own please re really s should so some something still \
    such t than that the their them then there these they this those to too up us use used \
    uses using ve very via want wants was we were what when where whether which while who why \
    will with won would you your 一个 一下 使用 可以 如何 怎么 或者 用于 以及 进行 这个 通过 需要 什么 帮我 时候";

/// For a word from [`words`](super::words()).
pub fn is_stop_word(word: &str) -> bool {
    static SET: LazyLock<FxHashSet<&str>> = LazyLock::new(|| STOP_WORDS.split(' ').collect());
    SET.contains(word)
}
