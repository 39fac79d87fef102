//! Finds rulesets: the games built into the program, and files.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::diagnostic::{Error, Problem, Source};

use crate::program::Ruleset;
use crate::syntax::ast::NoteKey;
use crate::syntax::parse;

use crate::text::words::{did_you_mean, folded, one_of, quoted};

/// The name and text of each file in rulesets/, by name.
const GAMES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/catalogue.rs"));

/// What messages call a ruleset that was given as text.
const UNNAMED: &str = "ruleset";

/// The name of every built-in game. Each can be given to [`Ruleset::load`].
///
/// ```
/// assert!(sowlang::catalogue().any(|name| name == "oware"));
/// ```
pub fn catalogue() -> impl Iterator<Item = &'static str> {
    GAMES.iter().map(|&(name, _)| name)
}

/// Every built-in game, with its name.
pub(crate) fn all_games() -> Result<Vec<(&'static str, Ruleset)>, Error> {
    static LOADED: OnceLock<Result<Vec<(&str, Ruleset)>, Error>> = OnceLock::new();
    let load = |name| Ok((name, Ruleset::built_in(name)?));
    // Loaded outside the lock, which a thread of the pool must not wait for while the pool is needed.
    let loaded = LOADED
        .get()
        .cloned()
        .unwrap_or_else(|| crate::parallel::map(catalogue(), load).into_iter().collect());
    LOADED.get_or_init(|| loaded).clone()
}

impl Ruleset {
    /// Loads a file, or else the built-in game with this name or alias.
    pub fn load(name_or_path: impl AsRef<Path>) -> Result<Ruleset, Error> {
        Ruleset::from_source(find(name_or_path.as_ref(), Path::new(""))?, &find_parent)
    }

    /// Loads a ruleset from its text. It may extend a built-in game, but reads no file.
    ///
    /// ```
    /// let text = "game \"Six-seed Kalah\"\nextends \"kalah\"\nset seeds to 6";
    /// assert_eq!(sowlang::Ruleset::parse(text)?.name(), "Six-seed Kalah");
    /// # Ok::<(), sowlang::Error>(())
    /// ```
    pub fn parse(text: &str) -> Result<Ruleset, Error> {
        Ruleset::from_source(Source::read(UNNAMED, text.as_bytes())?, &built_in_parent)
    }

    /// The files that it was read from, with those that it extends.
    pub fn files(&self) -> impl Iterator<Item = PathBuf> {
        self.model.sources.iter().map(|source| PathBuf::from(&source.name))
    }

    /// Loads a built-in game, whatever files there are.
    pub fn built_in(name: &str) -> Result<Ruleset, Error> {
        Ruleset::from_source(built_in(name)?, &|name, _| built_in(name))
    }

    /// Loads a ruleset from a stream, which messages call `name`. It may extend a file.
    pub fn read(name: &str, input: impl Read) -> Result<Ruleset, Error> {
        Ruleset::from_source(Source::read(name, input)?, &find_parent)
    }
}

/// Whether [`Ruleset::load`] takes a name for that of a file, even of one that is not there.
pub fn looks_like_path(name: &str) -> bool {
    name.contains(['/', '\\']) || name.to_lowercase().ends_with(".sow")
}

fn find(name: &Path, folder: &Path) -> Result<Source, Problem> {
    let path = folder.join(name);
    let (name, shown) = (name.to_string_lossy(), path.to_string_lossy());
    if !looks_like_path(&name) && !path.is_file() {
        let meant = path.with_extension("sow");
        return built_in(&name).map_err(|problem| match meant.is_file() {
            true => problem.with_help(format!("did you mean `{}`?", meant.display())),
            false => problem,
        });
    }
    Source::read(&shown, File::open(&path).map_err(|error| Problem::unreadable(&shown, &error))?)
}

/// A path after `extends` starts from the folder of the file that says it.
pub(crate) fn find_parent(name: &str, child: &Source) -> Result<Source, Problem> {
    if !looks_like_path(name) {
        return built_in(name);
    }
    find(Path::new(name), Path::new(&child.name).parent().unwrap_or(Path::new("")))
}

/// The parent of rules that were given as text, and must not lead to a file.
pub(crate) fn built_in_parent(name: &str, _: &Source) -> Result<Source, Problem> {
    if !looks_like_path(name) {
        return built_in(name);
    }
    let message = "these rules were given as text, so they cannot extend a file";
    Err(Problem::new(message).with_help("extend a built-in game, or copy the rules in"))
}

pub(crate) fn built_in(name: &str) -> Result<Source, Problem> {
    let wanted = folded(name);
    let source = |&(name, text): &(&str, &str)| Source::new(format!("rulesets/{name}.sow"), text);
    if let Some(game) = GAMES.iter().find(|(known, _)| folded(known) == wanted) {
        return Ok(source(game));
    }
    let called = |key| GAMES.iter().filter(|(_, text)| is_called(text, key, &wanted)).collect();
    let mut games: Vec<_> = called(NoteKey::Game);
    if games.is_empty() {
        games = called(NoteKey::AlsoCalled);
    }
    match games[..] {
        [game] => Ok(source(game)),
        [] => {
            let message = format!("there is no game or file called {}", quoted(name));
            let problem = Problem::new(message).with_help(did_you_mean(name, catalogue()));
            Err(problem.with_command("`sow list` shows the games"))
        }
        _ => Err(Problem::new(format!("several games are called {}", quoted(name)))
            .with_help(format!("choose {}", one_of(games.iter().map(|(name, _)| name))))),
    }
}

fn is_called(text: &str, key: NoteKey, wanted: &str) -> bool {
    // Parsing only the lines that give names keeps a look-up quick.
    let naming = text.lines().filter(|line| line.starts_with("game ") || line.starts_with("also "));
    let file = parse(0, &naming.collect::<Vec<_>>().join("\n"), &[], &mut Vec::new());
    let mut notes = file.statements.iter().flat_map(|statement| &statement.notes);
    notes.any(|note| note.key == key && folded(&note.text) == wanted)
}
