//! `sow replay --save`: the games that agree, written out again.

use std::path::PathBuf;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use sowlang::text::count;
use sowlang::{Error, Form, Problem, Replayed};

use super::console::Console;
use crate::disk::{OutputFile, Outputs, form_of, is_standard_stream, unwritable};

#[derive(Args)]
#[group(skip)]
pub(super) struct Arguments {
    /// Write the games that agree to this file, or one a file into this folder/
    #[arg(long, short = 'o', value_name = "PATH")]
    pub(super) save: Option<PathBuf>,
    /// The form to write; without --save, to standard output [default: by the file's extension]
    #[arg(long, value_name = "FORM", ignore_case = true, value_parser = forms())]
    to: Option<Form>,
}

fn forms() -> impl TypedValueParser<Value = Form> {
    PossibleValuesParser::new(Form::ALL.iter().map(|it| it.about().0)).try_map(|name| {
        let is_called = |it: &Form| it.about().0.eq_ignore_ascii_case(&name);
        Form::ALL.iter().copied().find(is_called).ok_or("there is no such form")
    })
}

enum Target {
    StandardOutput,
    File(OutputFile),
    Folder(PathBuf),
}

pub(super) struct Exports {
    form: Form,
    target: Target,
    outputs: Outputs,
    written: usize,
}

impl Exports {
    /// `None` if nothing is to be written.
    pub(super) fn new(arguments: &Arguments, outputs: Outputs) -> Result<Option<Exports>, Problem> {
        let path = arguments.save.as_deref().filter(|path| !is_standard_stream(path));
        let form = match (arguments.to, path) {
            (None, Some(path)) => form_of(path)?,
            (form, _) => form.unwrap_or(Form::Ogn),
        };
        let target = match path {
            None if arguments.save.is_none() && arguments.to.is_none() => return Ok(None),
            None => Target::StandardOutput,
            Some(path) if path.is_dir() => Target::Folder(path.into()),
            Some(path) if path.to_string_lossy().ends_with(std::path::is_separator) => {
                std::fs::create_dir(path).map_err(|error| unwritable(path, error.kind()))?;
                Target::Folder(path.into())
            }
            Some(path) => Target::File(outputs.create(path)?),
        };
        Ok(Some(Exports { form, target, outputs, written: 0 }))
    }

    pub(super) fn takes_standard_output(&self) -> bool {
        matches!(self.target, Target::StandardOutput)
    }

    /// `number` counts all the games read, so that a file's name says which game it holds.
    pub(super) fn add(
        &mut self,
        number: usize,
        replayed: &Replayed,
        console: &mut Console,
    ) -> Result<(), Error> {
        let Some(text) = replayed.export(self.form).transpose()? else { return Ok(()) };
        let (_, extension, gap) = self.form.about();
        let gap = if self.written > 0 { gap } else { "" };
        self.written += 1;
        match &mut self.target {
            Target::StandardOutput => console.print(&format!("{gap}{text}")),
            Target::File(file) => Ok(file.write(&format!("{gap}{text}"))?),
            Target::Folder(folder) => {
                let path = folder.join(format!("game-{number:04}.{extension}"));
                Ok(self.outputs.create(&path)?.finish_with(&text)?)
            }
        }
    }

    /// `is_whole` says that every file was read to its end.
    pub(super) fn finish(
        self,
        games: usize,
        is_whole: bool,
        console: &mut Console,
    ) -> Result<(), Error> {
        let mut warn = |message: String| console.report(&Problem::new(message).warning());
        if let Target::File(file) = self.target {
            if !is_whole || self.written == 0 {
                let reason =
                    if is_whole { "no game agrees" } else { "some input could not be read" };
                warn(format!("nothing is written, as {reason}"));
                return Ok(());
            }
            file.finish()?;
            if self.form == Form::Ogn && self.written > 1 {
                warn(
                    "Aualé reads one game a file; give --save a folder to get a file for each"
                        .into(),
                );
            }
        }
        if self.written < games {
            warn(format!(
                "{} of {} written; only those that agree are",
                self.written,
                count(games, "game")
            ));
        }
        Ok(())
    }
}
