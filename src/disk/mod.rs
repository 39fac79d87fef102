//! Output files: which existing ones may be replaced, and writing each whole or not at all.

pub(crate) mod seal;

use std::cell::OnceCell;
use std::collections::HashSet;
use std::fs::{self, File};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io::{self, BufWriter, Seek, Write};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, Once};

use same_file::Handle;
use sowlang::{Form, Problem};

use self::seal::{is_sealed, sealed};

/// Held while a temporary file has a name, so that Ctrl-C waits until it has none.
static RENAMING: Mutex<()> = Mutex::new(());
/// As a shell gives it for Ctrl-C.
pub(crate) const INTERRUPTED: i32 = 130;

/// What a command may replace: its own pages and figures, or with `--force` any file but an input.
pub(crate) struct Outputs {
    is_forced: bool,
    /// The paths that the command reads, with `-` for standard input.
    inputs: Vec<PathBuf>,
    identities: OnceCell<HashSet<u64>>,
}

/// A file in the making. It has no name until [`OutputFile::finish`], so nothing can leave it behind.
pub(crate) struct OutputFile {
    path: PathBuf,
    is_forced: bool,
    draft: BufWriter<File>,
}

pub(crate) fn is_standard_stream(path: &Path) -> bool {
    path == Path::new("-")
}

pub(crate) fn unwritable(path: &Path, reason: impl std::fmt::Display) -> Problem {
    Problem::new(format!("cannot write {}: {reason}", path.display()))
}

/// The form of the games in a file of this name.
pub(crate) fn form_of(path: &Path) -> Result<Form, Problem> {
    match &*path.extension().unwrap_or_default().to_string_lossy().to_lowercase() {
        "jsonl" | "ndjson" | "json" => Ok(Form::Trace),
        "csv" | "tsv" | "xlsx" | "sow" | "html" => {
            Err(unwritable(path, "games are not saved in that form")
                .with_help("end the name in .ogn, or in .jsonl for engine traces"))
        }
        _ => Ok(Form::Ogn),
    }
}

/// Stands for the file and not its name, so links and redirected input are seen through.
fn identity(path: &Path) -> Option<u64> {
    // Opening a named pipe could wait for ever.
    let open = || path.is_file().then(|| Handle::from_path(path).ok()).flatten();
    let handle = if is_standard_stream(path) { Handle::stdin().ok() } else { open() };
    Some(BuildHasherDefault::<DefaultHasher>::new().hash_one(handle?))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|it| *it != Path::new("")).unwrap_or(Path::new("."))
}

/// Where a path leads, whether or not a file is there yet.
pub(crate) fn resolved(path: &Path) -> PathBuf {
    let in_folder = || Some(fs::canonicalize(folder_of(path)).ok()?.join(path.file_name()?));
    fs::canonicalize(path).ok().or_else(in_folder).unwrap_or_else(|| path.into())
}

/// The permissions of the file that is to be replaced, if there is one.
fn replaceable(path: &Path, is_forced: bool) -> Result<Option<fs::Permissions>, Problem> {
    match fs::metadata(path) {
        Err(_) if path.is_symlink() => Err(unwritable(path, "it is a link that leads nowhere")),
        Err(_) => Ok(None),
        Ok(it) if !it.is_file() => Err(unwritable(path, "it is not an ordinary file")),
        Ok(it) if it.permissions().readonly() => Err(unwritable(path, "it is read-only")),
        Ok(it) if is_forced || is_sealed(path).unwrap_or(false) => Ok(Some(it.permissions())),
        Ok(_) => Err(unwritable(path, "it already exists")
            .with_help("choose another name, or give --force to replace it")),
    }
}

impl Outputs {
    pub(crate) fn new(inputs: impl IntoIterator<Item = PathBuf>, is_forced: bool) -> Outputs {
        Outputs { is_forced, inputs: inputs.into_iter().collect(), identities: OnceCell::new() }
    }

    pub(crate) fn create(&self, path: &Path) -> Result<OutputFile, Problem> {
        if is_standard_stream(path) {
            return Err(Problem::new("this output needs the name of a file, and not -"));
        }
        if path.to_string_lossy().ends_with(std::path::is_separator) {
            return Err(unwritable(path, "this output is one file, and not a folder"));
        }
        let inputs = || self.inputs.iter().filter_map(|it| identity(it)).collect();
        if identity(path).is_some_and(|it| self.identities.get_or_init(inputs).contains(&it)) {
            return Err(unwritable(path, "it is also an input").with_help("choose another name"));
        }
        replaceable(path, self.is_forced)?;
        // A link is written through, not replaced.
        let target = resolved(path);
        let draft =
            tempfile::tempfile_in(folder_of(&target)).map_err(|error| match error.kind() {
                io::ErrorKind::NotFound => unwritable(path, "there is no such folder"),
                kind => unwritable(path, kind),
            })?;
        Ok(OutputFile { path: target, is_forced: self.is_forced, draft: BufWriter::new(draft) })
    }
}

/// Replaces a file that the command was asked to edit.
pub(crate) fn rewrite(path: &Path, text: &str) -> Result<(), Problem> {
    Outputs::new([], true).create(path)?.finish_with(text)
}

impl OutputFile {
    pub(crate) fn is_at(&self, path: &Path) -> bool {
        self.path == resolved(path)
    }

    pub(crate) fn write(&mut self, text: &str) -> Result<(), Problem> {
        self.draft.write_all(text.as_bytes()).map_err(|error| unwritable(&self.path, error.kind()))
    }

    /// Writes all that the file is to hold.
    pub(crate) fn finish_with(mut self, text: &str) -> Result<(), Problem> {
        self.write(text)?;
        self.finish()
    }

    /// Writes a page or a figure, so that a later run may replace it.
    pub(crate) fn finish_sealed(self, markup: String) -> Result<(), Problem> {
        self.finish_with(&sealed(markup))
    }

    pub(crate) fn finish(self) -> Result<(), Problem> {
        // Another file may have come while the work went on.
        let replaced = replaceable(&self.path, self.is_forced)?;
        let path = self.path.clone();
        self.put_in_place(replaced).map_err(|error| unwritable(&path, error.kind()))
    }

    fn put_in_place(self, replaced: Option<fs::Permissions>) -> io::Result<()> {
        let mut draft = self.draft.into_inner()?;
        draft.rewind()?;
        static HANDLER: Once = Once::new();
        HANDLER.call_once(|| {
            let _ = ctrlc::set_handler(|| {
                let _renaming = RENAMING.lock();
                std::process::exit(INTERRUPTED)
            });
        });
        let _renaming = RENAMING.lock();
        // Opened as any new file is, so that it gets the usual permissions.
        let mut named = tempfile::Builder::new()
            .prefix(".sow-")
            .make_in(folder_of(&self.path), |it| File::create_new(it))?;
        if let Some(permissions) = &replaced {
            named.as_file().set_permissions(permissions.clone())?;
        }
        io::copy(&mut draft, named.as_file_mut())?;
        if replaced.is_some() {
            named.as_file().sync_all()?;
        }
        Ok(named.persist(&self.path).map(drop)?)
    }
}
