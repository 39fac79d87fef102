//! Takes the Markdown, HTML and Project Gutenberg marks off an account, and leaves its lines.
//!
//! All input is read as Markdown and written out as HTML, line for line, and that is tokenized:
//! so a script or a comment stays whole though Markdown would end it at a blank line.

use std::collections::HashSet;

use html5gum::{DefaultEmitter, StartTag, State, Token, Tokenizer};
use pulldown_cmark::{CodeBlockKind, Event, LinkType, Options, Parser, Tag};

use super::sentences::{Form, SUPERSCRIPTS, is_among, split};

const BLOCKS: &str = "article aside blockquote body caption center dd details div dl dt figcaption \
    figure footer h1 h2 h3 h4 h5 h6 head header hr html li main nav ol option p pre section \
    summary table tbody td th thead title tr ul";
const SPANS: &str = "a b br cite code col em font i img input small span strong sub sup u wbr";
const ASIDES: &str = "caption del figcaption pre s strike table title";
/// In these a line end is only a space.
const FLOWING: &str = "caption dd figcaption h1 h2 h3 h4 h5 h6 li p td th";

/// What parts a line from the one before it, the weakest first.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub(super) enum Break {
    Space,
    Line,
    Block,
    Item,
}

pub(super) struct Line {
    pub(super) text: String,
    pub(super) number: usize,
    /// Its place among all lines, asides too. A whole page may be saved on one line.
    pub(super) order: usize,
    pub(super) after: Break,
    pub(super) form: Form,
    /// Of a heading.
    pub(super) level: usize,
    pub(super) is_bold: bool,
}

/// The plain words of a quoted stretch, which may begin or end inside its emphasis or its table.
pub(crate) fn without_markup(fragment: &str) -> String {
    let mut sentences = split(fragment);
    if sentences.iter().any(|it| it.form != Form::Aside) {
        sentences.retain(|it| it.form != Form::Aside);
    }
    let words = sentences.iter().flat_map(|it| it.text.split(' ')).filter(|&it| it != "|");
    let bare = words.map(|word| {
        let is_inside = |at: usize| {
            word[..at].ends_with(char::is_alphanumeric)
                && word[at + 1..].starts_with(char::is_alphanumeric)
        };
        let is_kept = |&(at, c): &(usize, char)| !"*_".contains(c) || word == "*" || is_inside(at);
        word.char_indices().filter(is_kept).map(|it| it.1).collect::<String>()
    });
    bare.collect::<Vec<_>>().join(" ")
}

/// The text with what only looks like Markdown escaped, and Gutenberg's boilerplate blanked.
fn guarded(text: &str) -> String {
    let find = |words| {
        text.lines().position(|it| {
            it.starts_with("***") && it.trim_start_matches(['*', ' ']).starts_with(words)
        })
    };
    let body = find("START OF TH").map_or(0, |at| at + 1)..find("END OF TH").unwrap_or(usize::MAX);
    let mut out = String::new();
    for (index, saved) in text.lines().enumerate() {
        let is_kept = body.contains(&index) && !saved.starts_with("~~~~");
        // With its indent a line would be code.
        let line = if is_kept { saved.trim_start() } else { "" };
        let digits = line.bytes().take_while(u8::is_ascii_digit).count();
        let is_label = line.split_once("]:").is_some_and(|it| !it.1.contains(['/', '#']));
        for (at, c) in line.char_indices() {
            let is_word = |c: char| c.is_ascii_alphanumeric();
            let is_plain = match c {
                '*' | '~' => line[..at].ends_with(is_word) && line[at + 1..].starts_with(is_word),
                // Markdown would drop any number here, and not only a list's.
                '.' | ')' => at > 0 && at == digits,
                '[' => at == 0 && is_label && !line.starts_with("[^"),
                _ => false,
            };
            if is_plain { out += &format!("&#{};", u32::from(c)) } else { out.push(c) }
        }
        out.push('\n');
    }
    out
}

fn line_ends(text: &str) -> Vec<usize> {
    text.match_indices('\n').map(|it| it.0).collect()
}

/// What is written before and after an element of Markdown.
fn tags(tag: &Tag, source: &str) -> (&'static str, &'static str) {
    const HEADINGS: [&str; 6] = ["<h1>", "<h2>", "<h3>", "<h4>", "<h5>", "<h6>"];
    // A paragraph may have a ruled line under it.
    let is_paragraph = || !source.starts_with('#') && source.contains(".\n");
    match tag {
        Tag::Heading { level, .. } if !is_paragraph() => (HEADINGS[*level as usize - 1], "</h1>"),
        Tag::CodeBlock(CodeBlockKind::Fenced(_)) => ("<pre>", "</pre>"),
        Tag::Item => ("<li><div>", "</li>"),
        Tag::Table(_) => ("<table>", "</table>"),
        Tag::Strong => ("<b>", "</b>"),
        Tag::Strikethrough | Tag::Image { .. } => ("<del>", "</del>"),
        Tag::Link { link_type: LinkType::Shortcut, id, .. } if id.parse::<u16>().is_ok() => {
            ("[", "]")
        }
        Tag::Emphasis | Tag::Link { .. } | Tag::HtmlBlock => ("", ""),
        _ => ("<div>", "</div>"),
    }
}

fn to_html(text: &str) -> String {
    let options = Options::ENABLE_TABLES
        | Options::ENABLE_STRIKETHROUGH
        | Options::ENABLE_FOOTNOTES
        | Options::ENABLE_TASKLISTS;
    let (ends, mut html, mut open) = (line_ends(text), String::new(), Vec::new());
    let (mut line, mut read) = (0, 0);
    for (event, range) in Parser::new_ext(text, options).into_offset_iter() {
        let behind = ends.partition_point(|&at| at < range.start).saturating_sub(line);
        let written = html.len();
        if behind > 0 {
            html += &format!("<wbr{}>", "\n".repeat(behind));
        }
        match event {
            Event::Start(tag) => {
                html += tags(&tag, &text[range.clone()]).0;
                open.push(tag);
            }
            Event::End(_) => {
                let Some(tag) = open.pop() else { continue };
                // The parser skips the cells that a row has beyond the table's head.
                if tag == Tag::TableRow {
                    html += text.get(read..range.end).unwrap_or_default().trim_matches(['|', '\n']);
                }
                html += tags(&tag, &text[range.clone()]).1;
            }
            Event::Text(words) => match open.last() {
                Some(Tag::CodeBlock(_)) => html += &words.replace('<', "&lt;"),
                Some(Tag::Link { dest_url, .. }) if *dest_url == words && words.contains('/') => {}
                // Markdown takes a comment for words if it holds a blank line.
                _ if text[range.start..].starts_with("<!--") => html += &words,
                _ => html += &words.replace('&', "&amp;").replace('<', "&lt;").replace('\n', " "),
            },
            Event::Code(code) => html += &code.replace('<', "&lt;"),
            Event::Html(raw) | Event::InlineHtml(raw) => html += &raw,
            Event::FootnoteReference(name) => html += &format!("[^{name}]"),
            Event::SoftBreak | Event::HardBreak => html.push('\n'),
            Event::Rule => html += "<hr>",
            _ => {}
        }
        line += html[written..].matches('\n').count();
        read = range.end;
    }
    // A comment that is never closed would hide all the rest.
    let tail = html.split_off(html.rfind("-->").unwrap_or(0));
    with_captions(&(html + &tail.replace("<!--", "&lt;!--")))
}

/// Sets each `[Illustration: …]` aside. It may run over several paragraphs.
fn with_captions(html: &str) -> String {
    let mut parts = html.split("[Illustration");
    let mut out = parts.next().unwrap_or_default().to_string();
    for part in parts {
        let mut depth = 1;
        let caption = part.split_once(|c| {
            depth += i32::from(c == '[') - i32::from(c == ']');
            depth == 0
        });
        out += &match caption.filter(|_| part.starts_with([':', ']'])) {
            Some((words, rest)) => format!("<del>{}</del>{rest}", words.trim_start_matches(':')),
            None => format!("[Illustration{part}"),
        };
    }
    out
}

/// Whether it is a tag, and not words such as `<hole>` or `a<b and c>d`.
fn is_markup(tag: &StartTag<usize>, name: &str, is_closed: bool) -> bool {
    let is_known = is_closed || is_among(name, BLOCKS) || is_among(name, SPANS);
    is_known && (name.len() > 1 || tag.attributes.is_empty())
        || tag.self_closing
        || tag.attributes.values().any(|it| !it.is_empty())
}

#[derive(Default)]
struct Page {
    /// The running text and the asides, apart, so that an aside does not part a sentence.
    lines: [Vec<Line>; 2],
    breaks: [Option<Break>; 2],
    asides: usize,
    lists: usize,
    bold: usize,
    level: usize,
    is_raised: bool,
    is_flowing: bool,
}

impl Page {
    fn part(&mut self, by: Break) {
        let pending = &mut self.breaks[usize::from(self.asides > 0)];
        if *pending < Some(by) {
            *pending = Some(by);
        }
    }

    fn tag(&mut self, name: &str, opens: bool) {
        let step = |depth: usize| if opens { depth + 1 } else { depth.saturating_sub(1) };
        if is_among(name, BLOCKS) {
            self.part(if opens && name == "li" { Break::Item } else { Break::Block });
            self.is_flowing = opens && is_among(name, FLOWING);
            let level = name.strip_prefix('h').and_then(|it| it.parse().ok());
            self.level = level.filter(|_| opens).unwrap_or(0);
        }
        match name {
            "br" => self.part(Break::Line),
            "b" | "strong" => self.bold = step(self.bold),
            "ol" | "ul" => self.lists = step(self.lists),
            "sup" => self.is_raised = opens,
            _ if is_among(name, ASIDES) => {
                self.asides = step(self.asides);
                self.breaks[1] = Some(Break::Block);
            }
            _ => {}
        }
    }

    fn write(&mut self, words: &str, mut number: usize) {
        let side = usize::from(self.asides > 0);
        let form = match (self.asides, self.level, self.lists) {
            (1.., _, _) => Form::Aside,
            (_, 1.., _) => Form::Heading,
            (_, _, 1..) => Form::Item,
            _ => Form::Prose,
        };
        for c in words.chars() {
            number += usize::from(c == '\n');
            if c.is_whitespace() {
                self.part(if c == '\n' && !self.is_flowing { Break::Line } else { Break::Space });
                continue;
            }
            let order = self.lines[0].len() + self.lines[1].len();
            let (after, lines) = (self.breaks[side].take(), &mut self.lines[side]);
            match (after, lines.last_mut()) {
                (None, Some(_)) => {}
                (Some(Break::Space), Some(line)) if line.number == number => line.text.push(' '),
                _ => {
                    let (after, level) = (after.unwrap_or(Break::Block), self.level);
                    let text = String::new();
                    lines.push(Line { text, number, order, after, form, level, is_bold: true });
                }
            }
            let Some(line) = lines.last_mut() else { continue };
            let digit = c.to_digit(10).filter(|_| self.is_raised);
            line.text.push(digit.map_or(c, |it| SUPERSCRIPTS[it as usize]));
            line.is_bold &= self.bold > 0 || c == ':';
        }
    }
}

/// The lines of the running text, and those of the asides.
pub(super) fn lines(text: &str) -> [Vec<Line>; 2] {
    let html = to_html(&guarded(text));
    let (ends, lowered) = (line_ends(&html), html.to_ascii_lowercase());
    let closed: HashSet<_> =
        lowered.split("</").skip(1).filter_map(|it| it.split(['>', ' ', '\n']).next()).collect();
    let number = |start| ends.partition_point(|&at| at < start) + 1;
    let mut tokens = Tokenizer::new_with_emitter(&html, DefaultEmitter::<usize>::new_with_span());
    let (mut page, mut is_hidden) = (Page::default(), false);
    while let Some(Ok(token)) = tokens.next() {
        match token {
            Token::StartTag(tag) => {
                let name = String::from_utf8_lossy(&tag.name);
                let (is_closed, number) = (closed.contains(&*name), number(tag.span.start));
                if !is_markup(&tag, &name, is_closed) {
                    page.write(html.get(tag.span.start..tag.span.end).unwrap_or_default(), number);
                } else if is_closed && is_among(&name, "script style") {
                    is_hidden = true;
                    tokens.set_state(State::RawText);
                } else if let Some(alt) = tag.attributes.get(&b"alt"[..]) {
                    page.tag("del", true);
                    page.write(&String::from_utf8_lossy(alt), number);
                    page.tag("del", false);
                } else {
                    page.tag(&name, true);
                }
            }
            Token::EndTag(tag) => {
                is_hidden = false;
                page.tag(&String::from_utf8_lossy(&tag.name), false);
            }
            Token::String(words) if !is_hidden => {
                page.write(&String::from_utf8_lossy(&words), number(words.span.start));
            }
            _ => {}
        }
    }
    page.lines
}
