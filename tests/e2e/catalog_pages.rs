//! tests/interop/browser.py shows the same pages to a real browser.

use crate::support::Scratch;

#[test]
fn pages_are_reproducible_verified_and_hold_a_skills_text_as_text() {
    let scratch = Scratch::new();
    scratch.skill("skills/a", "<b>Bold</b>.", "").skill("skills/b", "d", "");
    let body = "<script>run()</script>\n\n[x](JavaScript:run()) [y](<r/ä b.md#top>) [z](../b/SKILL.md) ![p](https://example.com/p.png) ![s](r/i.svg) `r/i.svg`";
    scratch
        .write("skills/a/SKILL.md", scratch.read("skills/a/SKILL.md") + body)
        .write("skills/a/r/ä b.md", "# Top\n[back](../SKILL.md)")
        .write("skills/a/r/i.svg", "<svg onload='run()'/>");
    for out in ["one", "two", "two"] {
        scratch.run(&format!("pack --dir skills --pages --source it's/x --out {out}")).ok();
    }
    assert!(scratch.snapshot("one") == scratch.snapshot("two"));
    scratch.run("verify one").ok();
    let page = scratch.read("one/pages/a/index.html");
    for part in [
        "&lt;script&gt;run()",
        "x (JavaScript:run())",
        r#"<a href="../../pages/a/files/r/%C3%A4%20b.md.html#top">y</a>"#,
        r#"<a href="../../pages/b/index.html">z</a>"#,
        r#"<a href="https://example.com/p.png">p</a>"#,
        r#"<a href="../../pages/a/files/r/i.svg.html">s</a>"#,
        r#"i.svg.html"><code>r/i.svg</code></a>"#,
    ] {
        assert!(page.contains(part), "{part}");
    }
    assert!(scratch.read("one/pages/a/files/r/ä b.md.html").contains(r#"<h1 id="top">"#));
    assert!(scratch.read("one/pages/a/files/r/i.svg.html").contains("&lt;svg"));
    let home = scratch.read("one/index.html").replace("&#39;", "'");
    assert!(home.contains("&lt;b&gt;Bold") && home.contains(r"npx skills add 'it'\''s/x'"));
}

#[test]
fn a_file_gets_a_page_even_if_its_name_leaves_no_room_for_one() {
    let (scratch, long) = (Scratch::new(), "n".repeat(253));
    scratch.skill("skills/a", "d", "");
    let paths = [long.as_str(), "x", "x.html/y"];
    for (number, path) in paths.iter().enumerate() {
        scratch.write(&format!("skills/a/{path}"), format!("content {number}"));
    }
    scratch.run("pack --dir skills --pages --out out").ok();
    scratch.run("verify out").ok();
    let entry = scratch.read("out/pages/a/index.html");
    let links = entry.split(r#"href="../../"#).skip(1).map(|rest| rest.split('"').next().unwrap());
    let linked: String = links.map(|link| scratch.read(&format!("out/{link}"))).collect();
    for number in 0..paths.len() {
        assert!(linked.contains(&format!("content {number}")), "{number}");
    }
}
