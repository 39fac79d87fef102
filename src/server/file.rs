//! The one file that the workbench was given.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use serde::Serialize;
use sowlang::text::read_text;
use sowlang::{Problem, limits};

use crate::disk::{resolved, rewrite, unwritable};

pub(crate) struct RulesFile {
    path: PathBuf,
}

/// The file as it is on disk now.
#[derive(Serialize)]
pub(super) struct OnDisk {
    /// The whole path, by which the browser keeps one file's edits from another's.
    path: String,
    name: String,
    text: String,
    /// Changes with the file's bytes. `None` if there is no such file.
    version: Option<String>,
    #[serde(skip)]
    has_returns: bool,
}

pub(super) enum Saving {
    Done(OnDisk),
    /// It is no longer what the edits were made to, and was left alone.
    Changed(OnDisk),
}

impl RulesFile {
    /// The file need not exist yet, but its folder must.
    pub(crate) fn open(path: &Path) -> Result<RulesFile, Problem> {
        let file = RulesFile { path: resolved(path) };
        if file.read()?.version.is_none() && !file.path.parent().is_some_and(Path::is_dir) {
            return Err(unwritable(path, "there is no such folder"));
        }
        Ok(file)
    }

    pub(super) fn read(&self) -> Result<OnDisk, Problem> {
        let path = self.path.to_string_lossy().into_owned();
        let bytes = self.bytes().map_err(|error| Problem::unreadable(&path, &error))?;
        let raw = bytes.as_deref().unwrap_or_default();
        let decoded = read_text(raw, limits::RULESET_BYTES)
            .map_err(|error| Problem::unreadable(&path, &error))?;
        // Decoding drops invisible marks, which a file that is saved again should keep.
        let whole = str::from_utf8(raw).ok().filter(|it| !it.contains('\0'));
        let whole = whole
            .map(|it| it.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n"));
        Ok(OnDisk {
            text: whole.unwrap_or(decoded),
            name: self.path.file_name().unwrap_or_default().to_string_lossy().into(),
            version: bytes.as_ref().map(|it| format!("{:032x}", xxhash_rust::xxh3::xxh3_128(it))),
            has_returns: bytes.is_some_and(|it| it.contains(&b'\r')),
            path,
        })
    }

    fn bytes(&self) -> io::Result<Option<Vec<u8>>> {
        match self.path.symlink_metadata() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            // A named pipe could wait for ever, and a link that has been put here leads to another file.
            Ok(found) if !found.is_file() => {
                return Err(io::Error::other("it is not an ordinary file"));
            }
            _ => {}
        }
        // In UTF-16 with returns, a file has up to four bytes for each of its text's.
        let mut bytes = Vec::new();
        File::open(&self.path)?.take(5 * limits::RULESET_BYTES as u64).read_to_end(&mut bytes)?;
        Ok(Some(bytes))
    }

    /// Writes UTF-8, with Windows line ends if the file had them.
    pub(super) fn save(
        &self,
        path: &str,
        text: &str,
        version: Option<&str>,
    ) -> Result<Saving, Problem> {
        // What could not be read again is not written.
        read_text(text.as_bytes(), limits::RULESET_BYTES)
            .map_err(|it| unwritable(&self.path, it))?;
        let now = self.read()?;
        if now.path != path || now.version.as_deref() != version {
            return Ok(Saving::Changed(now));
        }
        let text = if now.has_returns { text.replace('\n', "\r\n") } else { text.into() };
        rewrite(&self.path, &text)?;
        self.read().map(Saving::Done)
    }
}
