//! The index that script.js ranks the skills by.

use serde_json::{Map, json};
use skills_runtime::__private::Digest;
use skills_runtime::CatalogRef;

use super::html::{Html, html};

/// For each skill, how far its number is from the last, and then a capital for its score.
fn encode(scores: &[(u32, f32)]) -> String {
    let mut text = String::new();
    let mut last = 0;
    for &(skill, score) in scores {
        // The steps are finer for the small scores.
        let step = (score.sqrt() * 6.0).round().clamp(1.0, 26.0) as u8;
        text += &format!("{:x}{}", skill - last, char::from(b'A' + step - 1));
        last = skill;
    }
    text
}

/// It numbers the skills in the catalog's order.
pub(super) fn index(catalog: &CatalogRef) -> Html {
    let digest = Digest::new(&Vec::from_iter(catalog.skills()));
    let stems = Map::from_iter(
        digest.stems.iter().map(|(stem, scores)| (stem.clone(), encode(scores).into())),
    );
    let mut index = json!({"aliases": Vec::from_iter(Digest::aliases()), "forms": digest.forms, "stems": stems, "stop": Vec::from_iter(Digest::stop_words())});
    index.sort_all_objects();
    html!(
        r#"<script type="application/json" id="page:index">{}</script>"#,
        Html::trusted(index.to_string().replace('<', "\\u003c"))
    )
}
