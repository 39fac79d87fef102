//! `sow completions` and `sow man`, both made from the same definitions as `--help`.

use std::io;

use clap::CommandFactory;
use clap_mangen::Man;
use sowlang::Error;

use super::Cli;
use super::console::{Console, unprintable};

pub(super) fn completions(shell: clap_complete::Shell, console: &mut Console) -> Result<(), Error> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "sow", &mut script);
    console.print(&String::from_utf8_lossy(&script))
}

pub(super) fn man(console: &mut Console) -> Result<(), Error> {
    console.print(&man_page().map_err(unprintable)?)
}

/// One page with a section for each command, so that a single file installs it.
fn man_page() -> io::Result<String> {
    let mut cli = Cli::command().disable_help_subcommand(true);
    cli.build();
    let (top, mut page) = (Man::new(cli.clone()), Vec::new());
    top.render_title(&mut page)?;
    top.render_name_section(&mut page)?;
    top.render_synopsis_section(&mut page)?;
    top.render_description_section(&mut page)?;
    top.render_options_section(&mut page)?;
    let mut page = String::from_utf8_lossy(&page).into_owned() + ".SH COMMANDS\n";
    for command in cli.get_subcommands() {
        let is_common = |it: &clap::Arg| it.is_global_set() || it.get_id() == "help";
        let own = command.clone().mut_args(|it| if is_common(&it) { it.hide(true) } else { it });
        let (man, mut parts) = (Man::new(own), Vec::new());
        man.render_synopsis_section(&mut parts)?;
        man.render_description_section(&mut parts)?;
        man.render_options_section(&mut parts)?;
        man.render_extra_section(&mut parts)?;
        page += &format!(".SS {}\n", command.get_name());
        for line in String::from_utf8_lossy(&parts).lines() {
            page += if line.starts_with(".SH") { ".PP" } else { line };
            page.push('\n');
        }
    }
    Ok(page)
}
