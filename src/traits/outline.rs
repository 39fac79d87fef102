//! The indented lines in which the vocabulary is written.

/// A line, with those that are indented under it.
#[derive(Clone, Debug)]
pub(super) struct Entry {
    pub(super) line: &'static str,
    pub(super) under: Vec<Entry>,
}

pub(super) fn read(text: &'static str) -> Vec<Entry> {
    let mut top: Vec<Entry> = Vec::new();
    for line in text.lines().filter(|it| !it.trim().is_empty() && !it.starts_with('#')) {
        let mut siblings = &mut top;
        for _ in 0..(line.len() - line.trim_start().len()) / 2 {
            let Some(last) = siblings.len().checked_sub(1) else { break };
            siblings = &mut siblings[last].under;
        }
        siblings.push(Entry { line: line.trim(), under: Vec::new() });
    }
    top
}

impl Entry {
    /// The rest of the line, if it starts with these words.
    pub(super) fn after(&self, key: &str) -> Option<&'static str> {
        let rest = self.line.strip_prefix(key)?;
        (rest.is_empty() || rest.starts_with(' ')).then(|| rest.trim())
    }

    /// The line under this one that starts with these words.
    pub(super) fn field(&self, key: &str) -> Option<&Entry> {
        self.under.iter().find(|it| it.after(key).is_some())
    }

    pub(super) fn text(&self, key: &str) -> Option<&'static str> {
        self.field(key)?.after(key)
    }

    pub(super) fn list(&self, key: &str) -> Vec<&'static str> {
        self.text(key).map_or(Vec::new(), |it| it.split(", ").collect())
    }

    pub(super) fn block(&self, key: &str) -> &[Entry] {
        self.field(key).map_or(&[], |it| &it.under)
    }
}
