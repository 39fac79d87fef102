//! The file in which `sow play` keeps its game.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use sowlang::{Problem, Session, limits};

use crate::disk::{Outputs, form_of, resolved, rewrite, unwritable};

pub(super) struct Scoresheet {
    outputs: Outputs,
    path: Option<PathBuf>,
    /// What each file of this game held when it was last read or written.
    own_files: BTreeMap<PathBuf, Vec<u8>>,
    /// The record that was resumed may say more than a copy would, so it stays until a move is made.
    untouched: Option<PathBuf>,
}

fn contents(path: &Path) -> Option<Vec<u8>> {
    let (file, mut bytes) = (path.is_file().then(|| File::open(path).ok())??, Vec::new());
    file.take(limits::GAME_BYTES as u64).read_to_end(&mut bytes).ok().map(|_| bytes)
}

impl Scoresheet {
    pub(super) fn new(outputs: Outputs, resumed: Option<&Path>) -> Scoresheet {
        let own_files =
            resumed.and_then(|it| Some((resolved(it), contents(it)?))).into_iter().collect();
        Scoresheet { outputs, path: None, own_files, untouched: resumed.map(resolved) }
    }

    pub(super) fn save_as(&mut self, path: &Path, session: &Session) -> Result<(), Problem> {
        form_of(path)?;
        if self.untouched != Some(resolved(path)) {
            self.write(path, session)?;
        }
        self.path = Some(path.into());
        Ok(())
    }

    /// After the game has changed.
    pub(super) fn update(&mut self, session: &Session) -> Result<(), Problem> {
        self.untouched = None;
        self.path.clone().map_or(Ok(()), |path| self.write(&path, session))
    }

    /// This game's own record is written over, unless something else has changed it.
    fn write(&mut self, path: &Path, session: &Session) -> Result<(), Problem> {
        let record = session.record(form_of(path)?)?;
        match self.own_files.get(&resolved(path)).filter(|_| path.exists()) {
            None => self.outputs.create(path)?.finish_with(&record)?,
            Some(own) if contents(path).as_ref() == Some(own) => rewrite(path, &record)?,
            Some(_) => {
                return Err(unwritable(path, "something else has changed it")
                    .with_help("choose another name"));
            }
        }
        self.own_files.insert(resolved(path), record.into());
        Ok(())
    }
}
