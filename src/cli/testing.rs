//! `sow test` and `sow cases`

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, value_parser};
use sowlang::{Error, TestOptions};

use super::Common;
use super::console::Console;
use super::examinee::Process;
use super::progress::Bar;

#[derive(Args)]
pub(super) struct Test {
    /// A file or a built-in game
    rules: PathBuf,
    /// The most questions to ask
    #[arg(long, value_name = "N", default_value_t = TestOptions::default().questions as u32, value_parser = value_parser!(u32).range(1..))]
    questions: u32,
    /// The seed of the positions
    #[arg(long, default_value_t = TestOptions::default().seed)]
    seed: u64,
    /// Wait so long for an answer, and five times as long for the first
    #[arg(long, value_name = "SECONDS", default_value_t = 2, value_parser = value_parser!(u16).range(1..))]
    time: u16,
    /// The program, with its arguments. It reads a line of JSON, and answers with one
    #[arg(last = true, required = true)]
    command: Vec<OsString>,
}

impl Test {
    pub(super) fn run(&self, common: &Common, console: &mut Console) -> Result<(), Error> {
        let (rules, mut options) = (common.load(&self.rules)?, TestOptions::default());
        (options.questions, options.seed) = (self.questions as usize, self.seed);
        let mut process = Process::new(&self.command, Duration::from_secs(self.time.into()))?;
        let tested = sowlang::test(&rules, &mut process, options, &Bar::new())?;
        drop(process);
        console.show(&tested)
    }
}

#[derive(Args)]
pub(super) struct Cases {
    /// A file or a built-in game
    rules: PathBuf,
    /// The seed of the positions
    #[arg(long, default_value_t = 1)]
    seed: u64,
}

impl Cases {
    /// The traces are JSON already.
    pub(super) fn run(&self, common: &Common, console: &mut Console) -> Result<(), Error> {
        let found = sowlang::cases(&common.load(&self.rules)?, self.seed, &Bar::new())?;
        let (traces, caught, changes) = (found.to_string(), found.caught, found.changes);
        console.print(&traces)?;
        let rest = if caught < changes {
            " No position was found in which the others matter."
        } else {
            ""
        };
        console.aside(&format!(
            "{} traces, which catch {caught} of {changes} small changes to the rules.{rest}\n",
            traces.lines().count()
        ));
        Ok(())
    }
}
