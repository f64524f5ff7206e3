//! A file's media type, from its ending and from whether it is text.

const TEXT: &[(&str, &str)] = &[
    ("md markdown", "text/markdown"),
    ("mdx", "text/mdx"),
    ("html htm", "text/html"),
    ("css", "text/css"),
    ("scss", "text/x-scss"),
    ("csv", "text/csv"),
    ("tsv", "text/tab-separated-values"),
    ("js jsx", "text/javascript"),
    ("mjs cjs", "application/javascript"),
    ("json", "application/json"),
    ("geojson", "application/geo+json"),
    ("jsonld", "application/ld+json"),
    ("xml xsd xsl xslt", "text/xml"),
    ("xhtml", "application/xhtml+xml"),
    ("svg", "image/svg+xml"),
    ("yaml yml", "text/x-yaml"),
    ("toml", "text/x-toml"),
    ("sh", "application/x-sh"),
    ("sql", "application/x-sql"),
    ("rs", "text/x-rust"),
    ("lua", "text/x-lua"),
    ("ics", "text/calendar"),
    ("vtt", "text/vtt"),
];

const BINARY: &[(&str, &str)] = &[
    ("png", "image/png"),
    ("jpg jpeg", "image/jpeg"),
    ("gif", "image/gif"),
    ("webp", "image/webp"),
    ("avif", "image/avif"),
    ("bmp", "image/bmp"),
    ("ico", "image/x-icon"),
    ("tif tiff", "image/tiff"),
    ("pdf", "application/pdf"),
    ("zip", "application/zip"),
    ("gz", "application/gzip"),
    ("tgz", "application/x-compressed"),
    ("tar", "application/x-tar"),
    ("jar", "application/java-archive"),
    ("wasm", "application/wasm"),
    ("epub", "application/epub+zip"),
    ("doc", "application/msword"),
    ("xls", "application/vnd.ms-excel"),
    ("ppt", "application/vnd.ms-powerpoint"),
    ("docx", "application/vnd.openxmlformats-officedocument.wordprocessingml.document"),
    ("xlsx", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"),
    ("pptx", "application/vnd.openxmlformats-officedocument.presentationml.presentation"),
    ("ttf", "font/ttf"),
    ("otf", "application/font-sfnt"),
    ("woff", "application/font-woff"),
    ("woff2", "font/woff2"),
    ("mp3", "audio/mpeg"),
    ("wav", "audio/wav"),
    ("ogg", "audio/ogg"),
    ("mp4", "video/mp4"),
    ("mov", "video/quicktime"),
    ("webm", "video/webm"),
];

pub(crate) fn media_type(path: &str, is_text: bool) -> &'static str {
    let (table, otherwise) =
        if is_text { (TEXT, "text/plain") } else { (BINARY, "application/octet-stream") };
    let ending = crate::paths::file_name(path)
        .rsplit_once('.')
        .map_or(String::new(), |(_, ending)| ending.to_ascii_lowercase());
    table
        .iter()
        .find(|(endings, _)| endings.split(' ').any(|other| other == ending))
        .map_or(otherwise, |(_, media_type)| media_type)
}
